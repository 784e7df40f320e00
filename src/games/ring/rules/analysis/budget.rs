//! A limit on the work of a search or a proof.

/// How much more work may be done. It counts steps and not time, so that a deck gets the same
/// answer on every machine.
pub struct Budget(usize);

impl Budget {
    pub fn new(steps: usize) -> Self {
        Self(steps)
    }

    /// `None` once the budget is spent.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.0 = self.0.saturating_sub(steps);
        (self.0 > 0).then_some(())
    }
}
