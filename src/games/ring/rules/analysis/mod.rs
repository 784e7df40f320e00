//! Whether a deck's games end, who can win them, and decks made so that they do end.
//!
//! A play is *legal* if every discard follows the preference rule, and *fair* if every player keeps
//! moving and sooner or later discards each card that it does not prefer. `always` and `never` rest
//! on proofs about all such plays, and `sometimes` on two plays that were found.

mod budget;
mod census;
mod collector;
mod explain;
mod kind;
mod make;
mod playout;
mod proof;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use derive_more::Display;
use serde::Serialize;

pub use kind::{DeckKind, rigged_recipe};
pub use make::Recipe;
pub use playout::Trap;

use super::{Deck, Rules, Seat};
use crate::util::random::Random;
use budget::Budget;
use census::Census;
use playout::{Aim, Playout, Steering};
use proof::{Prover, Reach};

/// Whether fair, legal play ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
pub enum Ends {
    Always,
    Sometimes,
    Never,
    Unknown,
}

/// All that [`inspect`] learnt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    pub ends: Ends,
    /// The proof, the endless play, or what was tried, in a sentence or two.
    pub why: String,
    /// The players who win some play that was found.
    pub winners: BTreeSet<Seat>,
    /// The players who win none that was found, but are not proved unable to.
    pub undecided: BTreeSet<Seat>,
    pub trap: Option<Trap>,
}

/// Whether a player who is dealt a winning hand is bound to say so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DealtWin {
    Declared,
    MayBeMissed,
}

/// Whether every fair, legal play of the deck is proved to end.
pub fn always_ends(deck: &Deck, rules: &Rules, dealt_win: DealtWin) -> bool {
    let census = Census::new(deck, rules);
    let proved = |reach| Prover::new(&census, reach).sure_winner().is_some();
    (dealt_win == DealtWin::Declared && !census.dealt_winners().is_empty())
        || proved(Reach::OwnPile)
        || proved(Reach::WholeRing)
}

/// Fails, with the reason, unless players who discard their oldest card finish a game of the deck.
pub fn oldest_first_ends(deck: &Deck, rules: &Rules) -> Result<(), String> {
    let census = Census::new(deck, rules);
    if census.winning_cards().next().is_none() {
        return Err(explain::never(&census));
    }
    match playout::play(&census, None, &mut Budget::new(40 * Playouts::STEPS)) {
        Some(Playout::Won(_)) => Ok(()),
        Some(Playout::Trapped(trap)) => Err(explain::trap(&census, &trap)),
        None => Err("Nobody had won after millions of turns.".to_owned()),
    }
}

/// Says whether the deck's games end, taking a dealt win to be declared.
pub fn inspect(deck: &Deck, rules: &Rules) -> Analysis {
    let census = Census::new(deck, rules);
    let dealt = census.dealt_winners();
    if !dealt.is_empty() {
        return Analysis {
            ends: Ends::Always,
            why: explain::dealt_win(&dealt, always_ends(deck, rules, DealtWin::MayBeMissed)),
            winners: dealt.into_iter().collect(),
            undecided: BTreeSet::new(),
            trap: None,
        };
    }

    let mut near = Prover::new(&census, Reach::OwnPile);
    let mut sure = near.sure_winner();
    let mut search = Playouts::new(&census);
    search.undecided.extend(census.seats().filter(|&seat| !near.cannot_win(seat)));
    search.run(sure.is_none());

    // The long proofs are for what the plays left open.
    if sure.is_none() && search.trap.is_none() {
        sure = Prover::new(&census, Reach::WholeRing).sure_winner();
    }
    let mut far = Prover::new(&census, Reach::WholeRing);
    search.undecided.retain(|&seat| !far.cannot_win(seat));

    let Playouts { winners, undecided, trap, plays, .. } = search;
    let (ends, why) = match (sure, &trap) {
        (Some((seat, draws)), _) => (Ends::Always, explain::always(&census, seat, draws)),
        _ if winners.is_empty() && undecided.is_empty() => (Ends::Never, explain::never(&census)),
        (_, Some(trap)) if !winners.is_empty() => (Ends::Sometimes, explain::trap(&census, trap)),
        _ => (Ends::Unknown, explain::unknown(&census, plays, !winners.is_empty(), trap.as_ref())),
    };
    Analysis { ends, why, winners, undecided, trap }
}

/// A search for a play that never ends, and for one that each player wins.
struct Playouts<'a> {
    census: &'a Census<'a>,
    budget: Budget,
    plays: usize,
    winners: BTreeSet<Seat>,
    undecided: BTreeSet<Seat>,
    trap: Option<Trap>,
}

impl<'a> Playouts<'a> {
    /// About a fifth of a second.
    const STEPS: usize = 30_000_000;
    const TRIES: usize = 200;

    fn new(census: &'a Census<'a>) -> Self {
        Self {
            census,
            budget: Budget::new(Self::STEPS),
            plays: 0,
            winners: BTreeSet::new(),
            undecided: BTreeSet::new(),
            trap: None,
        }
    }

    fn run(&mut self, may_trap: bool) -> Option<()> {
        let (census, rules) = (self.census, self.census.rules);
        let winning: Vec<_> = census.winning_cards().collect();
        let random = &mut Random::new(0);
        // Steering holds cards back, and must stop before that becomes hoarding.
        let longest = rules.hoarding_turns.saturating_sub(rules.hand_size + 1).min(100);
        if !self.undecided.is_empty() {
            self.play(None)?;
        }
        for attempt in 0..Self::TRIES {
            // Short plays first, since they are the easiest to follow.
            let rounds = (4 + attempt * 4).min(longest);
            if may_trap && self.trap.is_none() {
                self.play(Some(Steering { aim: Aim::Hinder, rounds, random }))?;
            }
            for seat in self.undecided.clone() {
                let cards = census.preferred_wins(seat);
                let cards = if cards.is_empty() || attempt % 4 == 3 { &winning } else { &cards };
                if self.undecided.contains(&seat) && !cards.is_empty() {
                    let aim = Aim::Help(seat, cards[random.below(cards.len())]);
                    self.play(Some(Steering { aim, rounds: longest, random }))?;
                }
            }
        }
        Some(())
    }

    fn play(&mut self, steering: Option<Steering<'_>>) -> Option<()> {
        self.plays += 1;
        match playout::play(self.census, steering, &mut self.budget)? {
            Playout::Won(seats) => {
                for seat in seats {
                    self.undecided.remove(&seat);
                    self.winners.insert(seat);
                }
            }
            Playout::Trapped(trap) => {
                let length = |trap: &Trap| trap.discards[0].len();
                self.trap = self.trap.take().into_iter().chain([trap]).min_by_key(length);
            }
        }
        self.budget.spend(0)
    }
}
