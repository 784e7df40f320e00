//! The assignment's three ways to play. None looks ahead, and none is random, not even `random`.

use std::str::FromStr;

use super::pile::{Move, Piles};
use super::redeals::Redeals;
use super::table::Table;

/// A way to choose moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "camelCase")]
pub enum Style {
    /// Makes each move that it comes across.
    #[default]
    Random,
    /// Looks for moves to the foundations first.
    Biased,
    /// Makes every move to the foundations, then one other, and deals only as a last resort.
    StrongBiased,
}

impl Style {
    pub const ALL: [Self; 3] = [Self::Random, Self::Biased, Self::StrongBiased];

    /// Plays to the end of the game, telling `watch` each move. Returns the number of rounds.
    pub fn play(self, table: &mut Table, watch: impl FnMut(Move)) -> u32 {
        let mut player = Player { table, watch, idle_redeals: 0 };
        let mut rounds = 0;
        loop {
            player.round(self);
            rounds += 1;
            if !player.goes_on() {
                return rounds;
            }
        }
    }
}

impl FromStr for Style {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let style = Self::ALL.into_iter().find(|style| style.to_string() == name);
        style.ok_or("the styles are `random`, `biased` and `strongBiased`")
    }
}

struct Player<'a, W> {
    table: &'a mut Table,
    watch: W,
    /// Redeals since a card was last played.
    idle_redeals: u32,
}

impl<W: FnMut(Move)> Player<'_, W> {
    fn round(&mut self, style: Style) {
        match style {
            Style::Random => {
                self.sweep(Piles::TARGETS);
                self.redeal();
                self.deal();
            }
            Style::Biased => {
                self.sweep(Piles::FOUNDATIONS);
                self.sweep(Piles::WINGS);
                self.redeal();
                self.deal();
            }
            Style::StrongBiased => {
                while self.sweep(Piles::FOUNDATIONS) {}
                if !self.play_first(Piles::WINGS) && !self.deal() {
                    self.redeal();
                }
            }
        }
    }

    /// Moving a card from a wing to an empty wing does not keep a game alive: it could go back
    /// and forth for ever. So could an unlimited stock, once a whole pass has played nothing.
    fn goes_on(&self) -> bool {
        let table = &*self.table;
        let cycling = table.limit == Redeals::Unlimited && self.idle_redeals >= 2;
        !cycling
            && (table.can_deal() || table.can_redeal() || !table.sources(Piles::TARGETS).is_empty())
    }

    /// Goes once through the pairs of a pile and one of `targets`, in order, and makes each move
    /// that is open when its turn comes. Returns whether there was one.
    #[inline(always)]
    fn sweep(&mut self, targets: Piles) -> bool {
        let mut unvisited = Piles::ALL;
        while let Some(from) = (self.table.sources(targets) & unvisited).first() {
            let mut untried = targets;
            while let Some(to) = (self.table.targets(from) & untried).first() {
                self.play_card(Move { from, to });
                untried = untried.after(to);
            }
            unvisited = unvisited.after(from);
        }
        unvisited != Piles::ALL
    }

    /// Makes the first move of a sweep, if it has one.
    fn play_first(&mut self, targets: Piles) -> bool {
        let first = self.table.sources(targets).first().and_then(|from| {
            let to = (self.table.targets(from) & targets).first()?;
            Some(Move { from, to })
        });
        first.inspect(|&step| self.play_card(step)).is_some()
    }

    fn play_card(&mut self, step: Move) {
        self.idle_redeals = 0;
        self.make(step);
    }

    fn deal(&mut self) -> bool {
        let possible = self.table.can_deal();
        if possible {
            self.make(Move::DEAL);
        }
        possible
    }

    fn redeal(&mut self) {
        if self.table.can_redeal() {
            self.idle_redeals += 1;
            self.make(Move::REDEAL);
        }
    }

    #[inline(always)]
    fn make(&mut self, step: Move) {
        self.table.make(step);
        (self.watch)(step);
    }
}
