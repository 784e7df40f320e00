//! The flow of cards through one pile, and the `draw-order` check.
//!
//! A pile has one player who discards to it and one who draws from it. So, however the threads
//! interleave, what is drawn followed by what is left equals what was dealt followed by what is
//! discarded.

use super::remainder::{Recent, Remainder};
use super::table::{Listed, Player, Step, Table, shown};
use crate::finding::{Check, Finding};
use crate::games::ring::rules::{Card, Seat};
use crate::games::ring::transcript::Move;
use crate::util::text::count;

const STACK: &str = "is the pile used as a stack? Draw from the top and discard to the bottom: \
                     first in, first out.";

/// One pile, and who uses it.
#[derive(Clone, Copy)]
pub struct Pile<'a> {
    pub table: &'a Table<'a>,
    pub seat: Seat,
    /// Top first. `None` stands for a card that cannot be known.
    pub dealt: &'a [Option<Card>],
    pub drawer: &'a Player<'a>,
    pub feeder: &'a Player<'a>,
    pub listed: Option<Listed<'a>>,
}

/// A card in a pile, and the discard that put it there, with the turns made before that.
#[derive(Clone, Copy)]
pub struct Supply {
    pub card: Option<Card>,
    pub discard: Option<(usize, Move)>,
}

pub enum Flow {
    /// Every draw is the top card. `None` if a file is not whole, so that the end is unknown.
    InOrder(Option<Remainder>),
    WrongCard {
        turn: usize,
        draw: Move,
        top: Supply,
    },
    /// A draw from a pile that the files leave empty.
    Overdrawn {
        turn: usize,
        draw: Move,
    },
}

impl Flow {
    pub fn is_misdrawn(&self) -> bool {
        matches!(self, Self::WrongCard { .. })
    }
}

impl Pile<'_> {
    /// The number by which findings call it.
    pub fn name(&self) -> u64 {
        self.table.pile_name(self.seat)
    }

    /// The numbers of the players who draw from it and who feed it.
    pub fn users(&self) -> [u64; 2] {
        [self.drawer, self.feeder].map(|player| self.table.name(player.seat))
    }

    pub fn known_deal(&self) -> Vec<Card> {
        self.dealt.iter().flatten().copied().collect()
    }

    pub fn flow(&self) -> Flow {
        let (mut fed_whole, mut last_discards) = (self.feeder.complete, Recent::default());
        let discards = self.feeder.steps().filter_map(|step| match step {
            Step::Turn(turn) => {
                last_discards.push(turn.discard);
                Some(turn.discard)
            }
            Step::Hand(..) => None,
            Step::Unpaired(..) => {
                fed_whole = false;
                None
            }
        });
        let dealt = self.dealt.iter().map(|&card| Supply { card, discard: None });
        let fed = discards.enumerate().map(|(turn, discard)| Supply {
            card: Some(discard.card),
            discard: Some((turn, discard)),
        });
        let mut supply = dealt.chain(fed);

        let (mut turn, mut last_draws) = (0, Recent::default());
        for step in self.drawer.steps() {
            let draw = match step {
                Step::Turn(turn) => turn.draw,
                Step::Hand(..) => continue,
                Step::Unpaired(..) => return Flow::InOrder(None),
            };
            match supply.next() {
                Some(top) if top.card.is_none_or(|card| card == draw.card) => last_draws.push(draw),
                Some(top) => return Flow::WrongCard { turn, draw, top },
                None if fed_whole => return Flow::Overdrawn { turn, draw },
                None => return Flow::InOrder(None),
            }
            turn += 1;
        }
        if !(self.drawer.complete && self.feeder.complete) {
            return Flow::InOrder(None);
        }
        let cards = supply.map(|supply| supply.card).collect();
        Flow::InOrder(fed_whole.then_some(Remainder { cards, last_draws, last_discards }))
    }

    pub fn wrong_card(&self, draw: &Move, top: Supply) -> Finding {
        let (name, [drawer, _], wanted) = (self.name(), self.users(), shown(top.card.as_slice()));
        let message = format!(
            "player {drawer} draws a {}, but the top of pile {name} is a {wanted}",
            draw.card
        );
        let finding = Finding::error(Check::DrawOrder, message)
            .label(self.drawer.label_card(draw, format!("expected {wanted}")));
        let finding = match top.discard {
            Some((_, discard)) => finding.label(
                self.feeder.label_card(&discard, "every card before this one has been drawn"),
            ),
            None => finding
                .note(format!("pile {name} was dealt {}, top first", shown(&self.known_deal()))),
        };
        finding.help(if self.is_stack() {
            STACK
        } else {
            "can two threads change this pile at once? Draw its top card, under its lock."
        })
    }

    /// Whether every draw could be right if the last card in were the first out.
    fn is_stack(&self) -> bool {
        let mut stack = self.dealt.to_vec();
        let mut discards = self.feeder.turns().map(|turn| turn.discard.card);
        let mut draws = self.drawer.turns().map(|turn| turn.draw.card).take(4).peekable();
        if draws.peek() == stack.first().and_then(Option::as_ref) {
            return false;
        }
        draws.all(|card| {
            while stack.last().is_none_or(|top| top.is_some_and(|top| top != card)) {
                let Some(next) = discards.next() else {
                    return false;
                };
                stack.push(Some(next));
            }
            stack.pop().is_some()
        })
    }

    /// Where the dealt cards are unknown, any first draws look right. But if the final listing
    /// lacks a discard, and the pile's player drew just such a card, it drew that one too soon.
    pub fn stacked_draw(&self) -> Option<Finding> {
        let is_whole = self.drawer.complete && self.feeder.complete;
        let listed = self.listed.filter(|_| is_whole && self.dealt.contains(&None))?;
        let mut listed = listed.cards().to_vec();
        let draws: Vec<Move> = self.drawer.turns().map(|turn| turn.draw).collect();
        let discards: Vec<Move> = self.feeder.turns().map(|turn| turn.discard).collect();
        if listed.len() + draws.len() != self.dealt.len() + discards.len() {
            return None;
        }
        let mut due = discards.iter().skip(draws.len().saturating_sub(self.dealt.len()));
        let gone = due.find(|discard| {
            let place = listed.iter().position(|&card| card == discard.card);
            place.map(|place| listed.swap_remove(place)).is_none()
        })?;
        let draw = draws.iter().take(self.dealt.len()).find(|draw| draw.card == gone.card)?;
        let (name, [drawer, _]) = (self.name(), self.users());
        let message =
            format!("player {drawer} draws a {} that is not yet the top of pile {name}", draw.card);
        let finding = Finding::error(Check::DrawOrder, message)
            .label(self.drawer.label_card(draw, "a dealt card should come first"))
            .label(self.feeder.label_card(gone, "this card joins the bottom of the pile"))
            .label(self.listed?.label("and should still be here"));
        Some(finding.help(STACK))
    }

    /// Either the feeder's file lacks its end, or the card came from nowhere.
    pub fn overdrawn(&self, turn: usize, draw: &Move) -> Finding {
        let (name, [drawer, feeder]) = (self.name(), self.users());
        if let Some(history) = self.feeder.history.filter(|history| !history.is_closed()) {
            let message = format!("player {feeder}'s file stops before its game does");
            return Finding::error(Check::Files, message)
                .label(self.feeder.label_line(history.facts.last_line, "the file ends here"))
                .label(self.drawer.label_card(draw, "this card was discarded later"))
                .help("is the file flushed and closed before the program exits?");
        }
        let (dealt, fed) =
            (count(self.dealt.len(), "card"), count(turn - self.dealt.len(), "discard"));
        let last = self.feeder.turns().last();
        let message = format!("player {drawer} draws a {} that nobody has discarded", draw.card);
        Finding::error(Check::Causality, message)
            .label(
                self.drawer.label_card(draw, format!("this is draw {} from pile {name}", turn + 1)),
            )
            .labels(
                last.map(|last| self.feeder.label_card(&last.discard, "the last card to join it")),
            )
            .note(format!("pile {name} was dealt {dealt}, and player {feeder} logs {fed}"))
            .help("is every turn logged, and does a player wait while its pile is empty?")
    }
}
