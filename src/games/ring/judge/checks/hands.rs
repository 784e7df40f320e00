//! One player's hand, followed from turn to turn: the `turn`, `hand`, `strategy`, `hoarding` and
//! `missed-win` checks.

use crate::finding::{Cause, Check, Finding, Label, Severity};
use crate::games::ring::judge::policy::{Leniency, Policy};
use crate::games::ring::judge::table::{Player, Step, Table, Turn, is_hand, shown};
use crate::games::ring::rules::Card;
use crate::games::ring::transcript::{
    Event, Move, MoveKind, PlayerHistory, PrintedHand, WinMention,
};
use crate::util::text;

/// The help for a player who looks for its win with one card too many in its hand.
pub const COUNTS_TOO_SOON: &str = "the equal cards were counted while the hand still had the \
                                   drawn card as an extra one. \
                                   Discard first, and then look for a win.";

/// A finding, and the number of whole turns that its player had made before the one at fault.
#[derive(Clone, Debug)]
pub struct Misplay {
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
    /// Whether it leaves out half of a turn, and moves again before its closing lines.
    pub skips_in_play: bool,
    /// How many of them were begun with a known hand, and one more if it is known at the end.
    pub followed: usize,
    /// The first fault of each kind.
    pub faults: Vec<Misplay>,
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
    pub fn fault(&self, check: Check) -> Option<&Misplay> {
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
    let cards = dealt.unwrap_or_default();
    let mut follower = Follower {
        table,
        policy,
        player,
        name: table.name(player.seat),
        held: cards.iter().map(|&card| Held { card, since: 0, draw: None }).collect(),
        cards: cards.to_vec(),
        scratch: Vec::new(),
        sure: dealt.is_some(),
        keeps_dealt_win: dealt.is_some_and(|hand| table.rules.wins(hand)),
        last_turn: None,
        played: Played { paired: true, ..Played::default() },
    };
    let mut last_shown = None;
    for step in player.steps() {
        match step {
            Step::Turn(turn) => follower.turn(turn),
            Step::Hand(hand, half) => follower.shown(last_shown.insert(hand), half),
            Step::Unpaired(moved, instead) => follower.unpaired(&moved, instead.as_ref()),
        }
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
        self.report_in(self.played.turns, finding);
    }

    /// Whatever is wrong after the closing lines have begun comes of their being written too soon.
    fn report_in(&mut self, turn: usize, mut finding: Finding) {
        if self.player.mentions().any(|mention| Some(mention.line) <= finding.line) {
            finding = finding.following(Cause::Unjoined);
        }
        self.played.faults.push(Misplay { turn, finding });
    }

    fn turn(&mut self, turn: Turn) {
        if self.sure {
            self.played.followed += 1;
            if self.table.rules.wins(&self.cards) {
                self.plays_on(&turn.draw);
            }
            let (card, since) = (turn.draw.card, self.played.turns + 1);
            self.held.push(Held { card, since, draw: Some(turn.draw) });
            self.cards.push(card);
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
            |held: &&Held| !self.renumberings().any(|it| rules.prefers(seat, it(&held.card)));
        if let Some(held) = self.held.iter().take_while(overdue).find(unwanted)
            && self.is_new(Check::Hoarding)
        {
            self.report(self.hoards(held, &turn.discard));
        }
    }

    /// A player numbered from 0 may fairly prefer what the rule gives for its own number.
    fn renumberings(&self) -> impl Iterator<Item = impl Fn(&Card) -> Card> {
        (0..2 - self.table.first_player)
            .map(|by| move |card: &Card| Card(card.0.saturating_add(by)))
    }

    fn may_discard(&self, card: Card) -> bool {
        let may = |held: &[Card], card| self.table.rules.may_discard(self.player.seat, held, card);
        may(&self.cards, card)
            || self
                .renumberings()
                .any(|it| may(&Vec::from_iter(self.cards.iter().map(&it)), it(&card)))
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
        let legal = text::list(&legal).replace(" and ", " or ");
        let note = format!("it holds {}, so only {legal} may go", shown(&self.cards));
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
        // One statement picks the discard, so it is one mistake whichever card it gets wrong.
        let finding = Finding::error(Check::Hoarding, message)
            .caused_by(Cause::breach_of(Check::Strategy))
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
        let (severity, message, when) = match self.last_turn {
            None => (
                self.policy.severity(Leniency::DealtWin),
                "is dealt a winning hand, and draws",
                "before the first turn",
            ),
            Some(_) => (Severity::Error, "draws while it holds a winning hand", "after every turn"),
        };
        let won_at = self.last_turn.map(|it| it.discard.line.max(it.draw.line));
        let finding = Finding::new(Check::MissedWin, severity, format!("player {name} {message}"))
            .label(here)
            .labels(won_at.map(|line| self.player.label_line(line, "this turn won the game")))
            .help(match self.player.mentions().any(|mention| mention.line < draw.line) {
                true => "take no more turns once the game is won".to_owned(),
                false => format!("look for a win {when}, whatever the denomination"),
            });
        self.played.held_win = true;
        self.played.faults.retain(|fault| fault.finding.check != Check::MissedWin);
        self.report(finding);
    }

    fn agrees(&mut self, hand: &PrintedHand<'_>, half: Option<Move>) -> bool {
        if hand.cards().eq(self.cards.iter().copied()) {
            return true;
        }
        self.scratch.clone_from(&self.cards);
        is_hand(&mut self.scratch, hand.cards(), half)
    }

    fn shown(&mut self, hand: &PrintedHand<'_>, half: Option<Move>) {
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
        // The fault may lie in the turn just made.
        self.report_in(self.played.turns.saturating_sub(1), finding);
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
        self.played.faults.push(Misplay { turn, finding });
    }

    fn unpaired(&mut self, moved: &Move, instead: Option<&Move>) {
        let (name, card) = (self.name, moved.card);
        if self.sure && moved.half == MoveKind::Draw && self.table.rules.wins(&self.cards) {
            self.plays_on(moved);
        }
        let (message, this, other) = match moved.half {
            MoveKind::Draw => (format!("draws a {card} and does not discard"), "draw", "discard"),
            MoveKind::Discard => (format!("discards a {card} without drawing"), "discard", "draw"),
        };
        let alike = self.cards.iter().filter(|&&held| held == card).count() + 1;
        let is_a_claim =
            |it: &WinMention| it.winner.is_none_or(|(winner, _)| winner == name.into());
        let claims_at_once = self.sure
            && alike >= self.table.rules.hand_size
            && self.player.mentions().any(is_a_claim);
        let help = if instead.is_none() && moved.half == MoveKind::Draw && claims_at_once {
            COUNTS_TOO_SOON
        } else if instead.is_none() && moved.half == self.player.lead {
            "did it stop in the middle of a turn? \
             A draw and its discard are one action, even when the game is won."
        } else {
            "what happens when the pile is empty? \
             Wait for a card, then draw and discard as one action."
        };
        let finding =
            Finding::error(Check::Turn, format!("player {name} {message}"))
                .label(self.player.label_line(moved.line, format!("no {other} goes with this")))
                .labels(instead.map(|it| {
                    self.player.label_line(it.line, format!("another {this} comes first"))
                }))
                .help(help);
        // A hand that is printed within the broken turn is wrong because of it.
        self.played.faults.retain(|fault| {
            fault.finding.check != Check::Hand || fault.turn + 1 < self.played.turns
        });
        (self.sure, self.played.paired) = (false, false);
        let is_overtaken = self.player.history.is_some_and(|history| history.late_move.is_some());
        let mut events = self.player.history.into_iter().flat_map(PlayerHistory::events);
        self.played.skips_in_play =
            !is_overtaken && events.any(|it| matches!(it, Event::Move(it) if it.line > moved.line));
        let finding = if is_overtaken { finding.following(Cause::Unjoined) } else { finding };
        // Its other half may be a move of no card at all, which is reported as that.
        let until = instead.map_or(u32::MAX, |other| other.line);
        if self.player.empty_move().is_none_or(|(_, line)| line > until) {
            self.report(finding);
        }
    }
}
