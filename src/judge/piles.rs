//! The flow of cards through one pile: the `draw-order` and `final-pile` checks.
//!
//! A pile has one player who discards to it and one who draws from it. So, however the threads
//! interleave, what is drawn followed by what is left equals what was dealt followed by what is
//! discarded.

use std::collections::VecDeque;

use super::Case;
use super::table::{Listed, Player, Step, Table, same_cards, shown};
use crate::finding::{Check, Finding, Label};
use crate::rules::Card;
use crate::text::count;
use crate::transcript::Move;

/// How many of the last moves are kept, to explain a pile that was written too early.
const RECENT: usize = 8;

/// One pile, and who uses it.
#[derive(Clone, Copy)]
pub struct Pile<'a> {
    /// Top first. `None` stands for a card that cannot be known.
    pub dealt: &'a [Option<Card>],
    pub drawer: &'a Player<'a>,
    pub feeder: &'a Player<'a>,
}

/// A card in a pile, and the discard that put it there, with the turns made before that.
#[derive(Clone, Copy)]
pub struct Supply {
    pub card: Option<Card>,
    pub discard: Option<(usize, Move)>,
}

pub enum Flow {
    /// Every draw is the top card. `None` if a file is not whole, so that the end is unknown.
    InOrder(Option<Rest>),
    WrongCard {
        turn: usize,
        draw: Move,
        top: Supply,
    },
    /// A draw from a pile that the files leave empty.
    Overdrawn { turn: usize, draw: Move },
}

/// A pile at the end of the game.
pub struct Rest {
    /// Top first.
    cards: Vec<Option<Card>>,
    last_draws: VecDeque<Move>,
    last_discards: VecDeque<Move>,
}

fn remember(recent: &mut VecDeque<Move>, moved: Move) {
    if recent.len() == RECENT {
        recent.pop_front();
    }
    recent.push_back(moved);
}

impl Pile<'_> {
    pub fn flow(&self) -> Flow {
        let mut feeder_whole = self.feeder.complete;
        let mut last_discards = VecDeque::new();
        let discards = self.feeder.steps().filter_map(|step| match step {
            Step::Turn(turn) => Some(turn.discard),
            Step::Shown(..) => None,
            Step::Unpaired(..) => {
                feeder_whole = false;
                None
            }
        });
        let discards = discards
            .inspect(|&discard| remember(&mut last_discards, discard))
            .enumerate();
        let dealt = self.dealt.iter().map(|&card| Supply {
            card,
            discard: None,
        });
        let mut supply = dealt.chain(discards.map(|(turn, moved)| Supply {
            card: Some(moved.card),
            discard: Some((turn, moved)),
        }));

        let (mut turn, mut last_draws) = (0, VecDeque::new());
        for step in self.drawer.steps() {
            let draw = match step {
                Step::Turn(turn) => turn.draw,
                Step::Shown(..) => continue,
                Step::Unpaired(..) => return Flow::InOrder(None),
            };
            match supply.next() {
                Some(top) if top.card.is_none_or(|card| card == draw.card) => {
                    remember(&mut last_draws, draw)
                }
                Some(top) => return Flow::WrongCard { turn, draw, top },
                None if feeder_whole => return Flow::Overdrawn { turn, draw },
                None => return Flow::InOrder(None),
            }
            turn += 1;
        }
        if !(self.drawer.complete && self.feeder.complete) {
            return Flow::InOrder(None);
        }
        let cards = supply.map(|supply| supply.card).collect();
        Flow::InOrder(feeder_whole.then_some(Rest {
            cards,
            last_draws,
            last_discards,
        }))
    }

    pub fn wrong_card(&self, table: &Table<'_>, name: u64, draw: &Move, top: Supply) -> Finding {
        let (drawer, wanted) = (table.name(self.drawer.seat), shown(top.card.as_slice()));
        let finding = Finding::error(
            Check::DrawOrder,
            format!(
                "player {drawer} draws a {}, but the top of pile {name} is a {wanted}",
                draw.card
            ),
        )
        .label(self.drawer.label_card(draw, format!("expected {wanted}")));
        let finding = match top.discard {
            Some((_, discard)) => finding.label(
                self.feeder
                    .label_card(&discard, "every card before this one has been drawn"),
            ),
            None => finding.note(format!(
                "pile {name} was dealt {}, top first",
                shown(&self.dealt.iter().flatten().copied().collect::<Vec<_>>())
            )),
        };
        finding.help(if self.is_stack() {
            "is the pile used as a stack? Draw from the top and discard to the bottom: first in, first out."
        } else {
            "can two threads change this pile at once? Draw its top card, under its lock."
        })
    }

    /// Whether the first draws would all be right if the last card in were the first out.
    fn is_stack(&self) -> bool {
        let mut stack: Vec<Card> = self.dealt.iter().flatten().copied().collect();
        let mut discards = self
            .feeder
            .turns()
            .map(|turn| turn.discard.card)
            .take(RECENT * 2);
        let mut draws = self
            .drawer
            .turns()
            .take(4)
            .map(|turn| turn.draw.card)
            .peekable();
        let first_is_not_top = draws.peek() != stack.first();
        first_is_not_top
            && draws.all(|card| {
                while stack.last() != Some(&card) {
                    let Some(next) = discards.next() else {
                        return false;
                    };
                    stack.push(next);
                }
                stack.pop().is_some()
            })
    }

    /// Why `listed` is not `rest`.
    pub fn wrong_rest(
        &self,
        table: &Table<'_>,
        name: u64,
        rest: &Rest,
        listed: Listed<'_>,
    ) -> Finding {
        let (drawer, feeder) = (table.name(self.drawer.seat), table.name(self.feeder.seat));
        let expected = rest.known();
        let here = listed.label(format!("expected {}", shown(&expected)));
        let early = |player: u64| {
            format!(
                "was pile {name} written before player {player} had stopped? Join every player first."
            )
        };
        let last =
            |moves: &VecDeque<Move>, n: usize, player: &Player<'_>, note: &str| -> Option<Label> {
                moves
                    .get(moves.len().checked_sub(n)?)
                    .map(|moved| player.label_card(moved, note))
            };
        let cards = |n: usize| {
            if n == 1 {
                "card".to_owned()
            } else {
                format!("{n} cards")
            }
        };
        let (message, help, proof) = match rest.earlier_state(&listed.listing.cards) {
            Some((0, lost)) => (
                format!(
                    "pile {name} is missing the last {} that player {feeder} put on it",
                    cards(lost)
                ),
                early(feeder),
                vec![last(
                    &rest.last_discards,
                    lost,
                    self.feeder,
                    "this card is nowhere at the end",
                )],
            ),
            Some((kept, lost)) => (
                format!(
                    "pile {name} still lists the last {} that player {drawer} drew from it",
                    cards(kept)
                ),
                early(drawer),
                vec![
                    last(
                        &rest.last_draws,
                        kept,
                        self.drawer,
                        "this card had left the pile",
                    ),
                    last(
                        &rest.last_discards,
                        lost,
                        self.feeder,
                        "and this one had joined it",
                    ),
                ],
            ),
            None if same_cards(&expected, &listed.listing.cards) => (
                format!("pile {name} has the right cards in the wrong order"),
                "list a pile from its top card, which is the next to be drawn".to_owned(),
                vec![],
            ),
            None => (
                format!("pile {name}'s final contents do not follow from the moves"),
                "is every move logged, and is the pile written after every player has stopped?"
                    .to_owned(),
                vec![
                    last(
                        &rest.last_draws,
                        1,
                        self.drawer,
                        "the last card to leave it",
                    ),
                    last(
                        &rest.last_discards,
                        1,
                        self.feeder,
                        "the last card to join it",
                    ),
                ],
            ),
        };
        Finding::error(Check::FinalPile, message)
            .label(here)
            .labels(proof.into_iter().flatten())
            .help(help)
    }

    pub fn overdrawn(&self, table: &Table<'_>, name: u64, turn: usize, draw: &Move) -> Finding {
        let (drawer, feeder) = (table.name(self.drawer.seat), table.name(self.feeder.seat));
        let discards = turn - self.dealt.len();
        Finding::error(
            Check::Causality,
            format!(
                "player {drawer} draws a {} that nobody has discarded",
                draw.card
            ),
        )
        .label(
            self.drawer
                .label_card(draw, format!("this is draw {} from pile {name}", turn + 1)),
        )
        .labels(self.feeder.turns().last().map(|last| {
            self.feeder
                .label_card(&last.discard, "the last card to join it")
        }))
        .note(format!(
            "pile {name} was dealt {}, and player {feeder} logs {}",
            count(self.dealt.len(), "card"),
            count(discards, "discard")
        ))
        .help("is every turn logged, and does a player wait while its pile is empty?")
    }
}

fn fits<'a>(cards: impl ExactSizeIterator<Item = &'a Option<Card>>, listed: &[Card]) -> bool {
    cards.len() == listed.len()
        && cards
            .zip(listed)
            .all(|(card, listed)| card.is_none_or(|card| card == *listed))
}

/// The orders in which a pile may be listed: the right one, then the other readings.
pub const ORDERS: [Option<Case>; 3] = [None, Some(Case::PilesBottomFirst), Some(Case::PilesSorted)];

impl Rest {
    pub fn known(&self) -> Vec<Card> {
        self.cards.iter().flatten().copied().collect()
    }

    pub fn is_listed_as(&self, listed: &[Card], order: Option<Case>) -> bool {
        match order {
            None => fits(self.cards.iter(), listed),
            Some(Case::PilesSorted) => listed.is_sorted() && same_cards(&self.known(), listed),
            Some(_) => fits(self.cards.iter().rev(), listed),
        }
    }

    /// Whether `listed` is this pile with one card changed.
    pub fn differs_by_one(&self, listed: &[Card]) -> bool {
        let changed = self
            .cards
            .iter()
            .zip(listed)
            .filter(|&(card, listed)| *card != Some(*listed));
        self.cards.len() == listed.len() && changed.count() == 1
    }

    /// If `listed` is the pile as it was shortly before the end: the draws and discards since.
    fn earlier_state(&self, listed: &[Card]) -> Option<(usize, usize)> {
        (0..=self.last_draws.len()).find_map(|kept| {
            let drawn = self
                .last_draws
                .iter()
                .skip(self.last_draws.len() - kept)
                .map(|draw| Some(draw.card));
            let then: Vec<Option<Card>> = drawn.chain(self.cards.iter().copied()).collect();
            let lost = then.len().checked_sub(listed.len())?;
            (lost <= self.last_discards.len() && fits(then[..listed.len()].iter(), listed))
                .then_some((kept, lost))
        })
    }
}
