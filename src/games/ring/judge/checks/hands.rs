//! One player's hand, followed from turn to turn: the `turn`, `hand`, `strategy`, `hoarding` and
//! `missed-win` checks.

use crate::finding::{Cause, Check, Finding, Label};
use crate::games::ring::judge::policy::{Leniency, Policy};
use crate::games::ring::judge::table::{Player, Step, Table, Turn, is_hand, shown};
use crate::games::ring::rules::Card;
use crate::games::ring::transcript::{Move, MoveKind, Shown};
use crate::util::text;

/// The help for a player who looks for its win with one card too many in its hand.
pub const COUNTS_TOO_SOON: &str = "the equal cards were counted while the hand still had the \
                                   drawn card as an extra one. \
                                   Discard first, and then look for a win.";

/// A finding, and the number of whole turns that its player had made before the one at fault.
#[derive(Clone, Debug)]
pub struct Fault {
    pub turn: usize,
    pub finding: Finding,
}

/// What one player's own file shows.
#[derive(Default)]
pub struct Played {
    /// The turns, as far as draws and discards pair up.
    pub turns: usize,
    /// Whether they pair up to the end.
    pub paired: bool,
    /// How many of them were begun with a known hand, and one more if it is known at the end.
    pub followed: usize,
    /// The first fault of each kind.
    pub faults: Vec<Fault>,
    /// The hand that the moves leave, if they can be followed that far.
    pub hand: Option<Vec<Card>>,
    /// Whether a winning hand was held after some turn, or printed.
    pub held_win: bool,
    /// Whether it held enough equal cards before its last discard.
    pub won_before_discard: bool,
    /// The last hand printed.
    pub last_shown: Option<(Label, Vec<Card>)>,
}

impl Played {
    pub fn fault(&self, check: Check) -> Option<&Fault> {
        self.faults.iter().find(|fault| fault.finding.check == check)
    }
}

#[derive(Clone, Copy)]
struct Held {
    card: Card,
    /// How many turns the player had made when it came, counting the one that brought it.
    since: usize,
    /// The draw that brought it, unless it was dealt.
    draw: Option<Move>,
}

/// Follows `player` from the hand `dealt`. Without one, only the pairing of moves is checked.
pub fn follow(
    table: &Table<'_>,
    policy: &Policy,
    player: &Player<'_>,
    dealt: Option<&[Card]>,
) -> Played {
    let mut follower = Follower {
        table,
        policy,
        player,
        name: table.name(player.seat),
        held: dealt
            .unwrap_or_default()
            .iter()
            .map(|&card| Held { card, since: 0, draw: None })
            .collect(),
        cards: dealt.unwrap_or_default().to_vec(),
        scratch: Vec::new(),
        sure: dealt.is_some(),
        keeps_dealt_win: dealt.is_some_and(|hand| table.rules.wins(hand)),
        last_turn: None,
        played: Played { paired: true, ..Played::default() },
    };
    let late = player.history.and_then(|history| history.late_move).unwrap_or(0);
    let (mut last_shown, mut before_late_turn) = (None, None);
    for step in player.steps() {
        match step {
            Step::Turn(turn) => follower.turn(turn),
            Step::Shown(hand, half) => {
                // A closing hand may already show a turn that is logged after it.
                let closing = player.history.is_some_and(|history| {
                    history.mentions.iter().any(|mention| mention.line <= hand.line)
                });
                if hand.line <= late && closing && !follower.agrees(&hand, half) {
                    before_late_turn = Some(hand.clone());
                } else {
                    follower.shown(&hand, half);
                }
                last_shown = Some(hand);
            }
            Step::Unpaired(moved, instead) => follower.unpaired(&moved, instead.as_ref()),
        }
    }
    if let Some(hand) = before_late_turn {
        follower.shown(&hand, None);
    }
    follower.empty_move();
    let Follower { mut played, sure, cards, .. } = follower;
    played.last_shown =
        last_shown.map(|hand| (player.label_hand(&hand, ""), hand.cards().collect()));
    played.held_win |= sure && table.rules.wins(&cards);
    played.followed += usize::from(sure);
    played.hand = sure.then_some(cards);
    played
}

struct Follower<'a> {
    table: &'a Table<'a>,
    policy: &'a Policy,
    player: &'a Player<'a>,
    name: u64,
    /// Oldest first.
    held: Vec<Held>,
    /// The cards of `held`.
    cards: Vec<Card>,
    scratch: Vec<Card>,
    /// Whether the hand is known. After one fault it is not, and nothing more is said of it.
    sure: bool,
    /// Whether it was dealt a winning hand, and has held it ever since.
    keeps_dealt_win: bool,
    last_turn: Option<Turn>,
    played: Played,
}

impl Follower<'_> {
    fn is_new(&self, check: Check) -> bool {
        self.played.fault(check).is_none()
    }

    fn report(&mut self, finding: Finding) {
        self.played.faults.push(Fault { turn: self.played.turns, finding });
    }

    fn turn(&mut self, turn: Turn) {
        if self.sure {
            self.played.followed += 1;
            if self.table.rules.wins(&self.cards) {
                self.plays_on(&turn.draw);
            }
            self.held.push(Held {
                card: turn.draw.card,
                since: self.played.turns + 1,
                draw: Some(turn.draw),
            });
            self.cards.push(turn.draw.card);
            let alike = |card| self.cards.iter().filter(|&&held| held == card).count();
            self.played.won_before_discard = alike(turn.discard.card) >= self.table.rules.hand_size;
            self.discard(&turn);
            self.keeps_dealt_win &= self.table.rules.wins(&self.cards);
        }
        self.played.turns += 1;
        self.last_turn = Some(turn);
    }

    fn discard(&mut self, turn: &Turn) {
        let (rules, seat, card) = (self.table.rules, self.player.seat, turn.discard.card);
        // Of equal cards the oldest goes, which is the reading least likely to find hoarding.
        let Some(place) = self.cards.iter().position(|&held| held == card) else {
            let message = format!("player {} discards a {card} that it does not hold", self.name);
            let note = format!("it holds {}", shown(&self.cards));
            let finding = Finding::error(Check::Hand, message)
                .label(self.player.label_card(&turn.discard, note))
                .help("is the card that is logged the one that leaves the hand?");
            self.sure = false;
            return self.report(finding);
        };
        if !self.may_discard(card) && self.is_new(Check::Strategy) {
            self.report(self.bad_discard(&turn.discard));
        }
        self.held.remove(place);
        self.cards.remove(place);
        let overdue = |held: &&Held| self.played.turns + 1 - held.since > rules.hoarding_turns;
        let unwanted =
            |held: &&Held| !rules.prefers(seat, held.card) && !self.prefers_as_numbered(held.card);
        if let Some(held) = self.held.iter().take_while(overdue).find(unwanted)
            && self.is_new(Check::Hoarding)
        {
            self.report(self.hoards(held, &turn.discard));
        }
    }

    /// A player numbered from 0 may fairly prefer what the rule gives for its own number.
    fn prefers_as_numbered(&self, card: Card) -> bool {
        self.table.first_player == 0
            && self.table.rules.prefers(self.player.seat, Card(card.0.saturating_add(1)))
    }

    fn may_discard(&self, card: Card) -> bool {
        let (rules, seat) = (self.table.rules, self.player.seat);
        let up = |card: &Card| Card(card.0.saturating_add(1));
        rules.may_discard(seat, &self.cards, card)
            || self.table.first_player == 0
                && rules.may_discard(
                    seat,
                    &self.cards.iter().map(up).collect::<Vec<_>>(),
                    up(&card),
                )
    }

    fn bad_discard(&self, discard: &Move) -> Finding {
        let (rules, seat) = (self.table.rules, self.player.seat);
        let mut legal: Vec<Card> =
            self.cards.iter().copied().filter(|&card| self.may_discard(card)).collect();
        legal.sort_unstable();
        legal.dedup();
        let help = if legal.iter().all(|&card| rules.prefers(seat, card)) {
            "with only preferred cards, discard one of the denomination that there are fewer of"
                .to_owned()
        } else {
            let preferred = text::list(rules.preferences.of(seat).map(|card| format!("{card}s")));
            format!("player {} collects {preferred}, and discards any other card first", self.name)
        };
        let note = format!(
            "it holds {}, so only {} may go",
            shown(&self.cards),
            text::list(&legal).replace(" and ", " or ")
        );
        let message =
            format!("player {} discards a {}, which it should keep", self.name, discard.card);
        Finding::error(Check::Strategy, message)
            .label(self.player.label_card(discard, note))
            .help(help)
    }

    fn hoards(&self, held: &Held, discard: &Move) -> Finding {
        let (card, limit) = (held.card, self.table.rules.hoarding_turns);
        let message = format!(
            "player {} keeps a {card}, which it does not prefer, for over {limit} turns",
            self.name
        );
        let note = format!("{} turns on, the {card} has still not gone", limit + 1);
        let help = "does the choice always fall on the same place in the hand? \
                    Discard the oldest unwanted card, or one at random.";
        let finding = Finding::error(Check::Hoarding, message)
            .label(self.player.label_line(discard.line, note))
            .help(help);
        match held.draw {
            Some(draw) => finding.label(self.player.label_card(&draw, "it was drawn here")),
            None => finding.note(format!("the {card} was dealt to player {}", self.name)),
        }
    }

    fn plays_on(&mut self, draw: &Move) {
        // Holding on to a dealt win is one fault however long it lasts, and may be only a warning.
        let known = self.played.fault(Check::MissedWin);
        if known.is_some_and(|fault| fault.finding.is_error() || self.keeps_dealt_win) {
            return;
        }
        let name = self.name;
        let here =
            self.player.label_line(draw.line, format!("it already holds {}", shown(&self.cards)));
        let finding = match self.last_turn {
            None => Finding::new(
                Check::MissedWin,
                self.policy.severity(Leniency::DealtWin),
                format!("player {name} is dealt a winning hand, and draws"),
            )
            .label(here)
            .help("look for a win before the first turn, whatever the denomination"),
            Some(last) => Finding::error(
                Check::MissedWin,
                format!("player {name} draws while it holds a winning hand"),
            )
            .label(here)
            .label(
                self.player
                    .label_line(last.discard.line.max(last.draw.line), "this turn won the game"),
            )
            .help("look for a win after every turn, whatever the denomination"),
        };
        self.played.held_win = true;
        self.played.faults.retain(|fault| fault.finding.check != Check::MissedWin);
        self.report(finding);
    }

    fn agrees(&mut self, hand: &Shown<'_>, half: Option<Move>) -> bool {
        if hand.cards().eq(self.cards.iter().copied()) {
            return true;
        }
        self.scratch.clone_from(&self.cards);
        is_hand(&mut self.scratch, hand.cards(), half)
    }

    fn shown(&mut self, hand: &Shown<'_>, half: Option<Move>) {
        if !self.sure || self.agrees(hand, half) {
            return;
        }
        let printed: Vec<Card> = hand.cards().collect();
        let message = match self.last_turn {
            _ if printed.len() != self.cards.len() && half.is_none() => {
                format!("player {} shows {}", self.name, text::count(printed.len(), "card"))
            }
            Some(_) => format!("player {}'s hand does not follow from its moves", self.name),
            None => format!("player {} shows a hand that it was not dealt", self.name),
        };
        let mut finding = Finding::error(Check::Hand, message)
            .label(self.player.label_hand(hand, format!("expected {}", shown(&self.cards))))
            .help("is the hand printed after the whole deal, and before the first draw?");
        if let Some(Turn { draw, discard }) = self.last_turn {
            let help =
                "is the hand printed after both the draw and the discard, and by its own thread?";
            finding = finding
                .label(self.player.label_card(&draw, "this card came"))
                .label(self.player.label_card(&discard, "this card went"))
                .help(help);
        }
        self.sure = false;
        // A closing hand that another thread prints may be caught in the middle of a turn.
        if self.player.mentions().any(|mention| mention.line <= hand.line) {
            finding = finding.following(Cause::Unjoined);
        }
        // The fault may lie in the turn just made.
        self.played.faults.push(Fault { turn: self.played.turns.saturating_sub(1), finding });
    }

    /// Reports a draw or a discard of `null` or -1.
    fn empty_move(&mut self) {
        let Some((half, line)) = self.player.empty_move() else {
            return;
        };
        let (name, pile) = (self.name, self.table.pile_name(self.player.seat));
        let mut empty_moves = self.table.players.iter().filter_map(Player::empty_move);
        let finding = match half {
            MoveKind::Draw => {
                let message = format!("player {name} draws from pile {pile} and gets no card");
                Finding::error(Check::DrawOrder, message)
                    .help("is the pile empty? Wait until it has a card, and only then draw.")
            }
            // Some player drew the `null`, which is the real fault. This one only passes it on.
            _ if empty_moves.any(|(half, _)| half == MoveKind::Draw) => return,
            MoveKind::Discard => {
                Finding::error(Check::Hand, format!("player {name} discards no card at all")).help(
                    "can the choice of a discard come up with nothing? Some card must always go.",
                )
            }
        };
        let turn = self.player.turns().take_while(|turn| turn.draw.line < line).count();
        let finding = finding.label(self.player.label_line(line, "this is not a card"));
        self.played.faults.push(Fault { turn, finding });
    }

    fn unpaired(&mut self, moved: &Move, instead: Option<&Move>) {
        let (name, card) = (self.name, moved.card);
        if self.sure && moved.half == MoveKind::Draw && self.table.rules.wins(&self.cards) {
            self.plays_on(moved);
        }
        let (message, note, again) = match moved.half {
            MoveKind::Draw => (
                format!("player {name} draws a {card} and does not discard"),
                "no discard goes with this",
                "another draw comes first",
            ),
            MoveKind::Discard => (
                format!("player {name} discards a {card} without drawing"),
                "no draw goes with this",
                "another discard comes first",
            ),
        };
        let alike = self.cards.iter().filter(|&&held| held == card).count() + 1;
        let claims_at_once = self.sure
            && alike >= self.table.rules.hand_size
            && self
                .player
                .mentions()
                .any(|mention| mention.winner.is_none_or(|(n, _)| n == name.into()));
        let help = if instead.is_none() && moved.half == MoveKind::Draw && claims_at_once {
            COUNTS_TOO_SOON
        } else if instead.is_none() && moved.half == self.player.lead {
            "did it stop in the middle of a turn? \
             A draw and its discard are one action, even when the game is won."
        } else {
            "what happens when the pile is empty? \
             Wait for a card, then draw and discard as one action."
        };
        let finding = Finding::error(Check::Turn, message)
            .label(self.player.label_line(moved.line, note))
            .labels(instead.map(|other| self.player.label_line(other.line, again)))
            .help(help);
        // A hand that is printed within the broken turn is wrong because of it.
        self.played.faults.retain(|fault| {
            fault.finding.check != Check::Hand || fault.turn + 1 < self.played.turns
        });
        (self.sure, self.played.paired) = (false, false);
        let is_overtaken = self.player.history.is_some_and(|history| history.late_move.is_some());
        let finding = if is_overtaken { finding.following(Cause::Unjoined) } else { finding };
        // Its other half may be a move of no card at all, which is reported as that.
        let until = instead.map_or(u32::MAX, |other| other.line);
        if self.player.empty_move().is_none_or(|(_, line)| line > until) {
            self.report(finding);
        }
    }
}
