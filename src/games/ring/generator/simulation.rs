//! A table of players who follow the rules, but for one fault.

use std::collections::VecDeque;

use super::{Fault, GeneratedGame};
use crate::games::ring::Ring;
use crate::games::ring::judge::Completeness;
use crate::games::ring::rules::{Card, Deal, Deck, Rules, Seat};
use crate::games::ring::transcript::{Files, Layout, Line, Values};
use crate::util::random::Random;

pub struct Simulation<'a> {
    rules: &'a Rules,
    layout: &'a Layout,
    fault: Option<Fault>,
    /// Whether the fault has shown yet.
    shown: bool,
    /// Who makes a fault that needs only one player.
    culprit: Seat,
    random: Random,
    hands: Vec<Vec<Card>>,
    piles: Vec<VecDeque<Card>>,
    turns: Vec<usize>,
    lines: Vec<Vec<String>>,
}

impl<'a> Simulation<'a> {
    pub fn new(ring: &'a Ring, deck: &Deck, fault: Option<Fault>, seed: u64) -> Self {
        let Ring { rules, layout, .. } = ring;
        let (mut random, players) = (Random::new(seed), deck.players());
        let mut cards = deck.cards().to_vec();
        if fault == Some(Fault::Shuffled) {
            random.shuffle(&mut cards);
        }
        let deal = if fault == Some(Fault::DealtInBlocks) {
            let (hands, piles) = cards.split_at(players * rules.hand_size);
            let blocks =
                |cards: &[Card], size: usize| cards.chunks(size).map(<[Card]>::to_vec).collect();
            Deal { hands: blocks(hands, rules.hand_size), piles: blocks(piles, rules.pile_size) }
        } else {
            Deck::new(cards, rules).as_ref().unwrap_or(deck).deal()
        };
        let differs = |(dealt, right): (&Vec<Card>, &Vec<Card>)| {
            dealt.iter().any(|card| !right.contains(card))
        };
        // Dealing from the bottom is no fault, but another way to read the handout.
        let reversed = Deck::new(deck.cards().iter().rev().copied().collect(), rules);
        let misdealt = |deck: &Deck| deal.hands.iter().zip(&deck.deal().hands).any(differs);
        Self {
            rules,
            layout,
            fault,
            shown: misdealt(deck) && reversed.as_ref().is_ok_and(misdealt),
            culprit: Seat(random.below(players)),
            random,
            piles: deal.piles.into_iter().map(VecDeque::from).collect(),
            hands: deal.hands,
            turns: vec![0; players],
            lines: vec![Vec::new(); players],
        }
    }

    pub fn run(mut self) -> Option<GeneratedGame> {
        for seat in self.seats() {
            self.say_hand(seat, Line::InitialHand);
        }
        let winners = self.play();
        if let Some(&winner) = winners.first() {
            self.play_on();
            self.close(&winners, winner);
        }
        let finished = !winners.is_empty();
        let files = self.files(finished);
        let completeness = if finished { Completeness::Finished } else { Completeness::Endless };
        // A hoarder is found out only by a game that it keeps from ending.
        let is_as_asked = self.fault.is_none() || self.shown && finished != self.has(Fault::Hoards);
        is_as_asked.then_some(GeneratedGame { files, completeness })
    }

    fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        Seat::all(self.hands.len())
    }

    fn has(&self, fault: Fault) -> bool {
        self.fault == Some(fault)
    }

    /// Whether to make `fault` now, which is done once, at the first chance.
    fn plant(&mut self, fault: Fault, chance: bool) -> bool {
        let now = self.has(fault) && !self.shown && chance;
        self.shown |= now;
        now
    }

    fn source(&self, seat: Seat) -> Seat {
        if self.has(Fault::RingShifted) { seat.previous(self.hands.len()) } else { seat }
    }

    /// Whether a player has a card to draw, and a reason to.
    fn may_draw(&self, seat: Seat) -> bool {
        !self.holds_win(seat) && !self.piles[self.source(seat).0].is_empty()
    }

    fn holds_win(&self, seat: Seat) -> bool {
        self.rules.wins(&self.hands[seat.0])
    }

    /// Plays until someone claims, or for long enough to show that nobody may. Gives the claimants.
    fn play(&mut self) -> Vec<Seat> {
        let players = self.hands.len();
        let long = self.rules.hoarding_turns + 4 * self.rules.cards_each();
        for _ in 0..4 * long * players {
            let seat = Seat(self.random.below(players));
            let (turns, can_draw) =
                (self.turns[seat.0], !self.piles[self.source(seat).0].is_empty());
            if self.holds_win(seat) && !self.plant(Fault::PlaysOnAfterWin, turns > 0 && can_draw) {
                let holders: Vec<Seat> =
                    self.seats().filter(|&seat| self.holds_win(seat)).collect();
                if self.plant(Fault::TwoWinners, holders.len() > 1) {
                    return holders;
                } else if !self.has(Fault::TwoWinners) {
                    return vec![seat];
                }
            } else if self.plant(Fault::ClaimsTooSoon, turns > 2) {
                return vec![seat];
            } else if turns >= long {
                break;
            } else if can_draw {
                self.turn(seat);
            }
        }
        Vec::new()
    }

    /// Losers may play on a little before they hear.
    fn play_on(&mut self) {
        for seat in self.seats() {
            let hears_late = self.random.below(3) == 0 && !self.has(Fault::ClaimsTooSoon);
            if hears_late && self.may_draw(seat) {
                self.turn(seat);
            }
        }
        // Any sooner, and a later discard would make it a draw of the wrong card.
        let starved =
            self.seats().find(|&seat| !self.holds_win(seat) && self.piles[seat.0].is_empty());
        if let Some(seat) = starved.filter(|_| self.plant(Fault::DrawsFromEmptyPile, true)) {
            self.turn(seat);
        }
    }

    fn turn(&mut self, seat: Seat) {
        let (from, turns) = (self.source(seat), self.turns[seat.0]);
        let to = from.next(self.hands.len());
        self.draw(seat, from);
        let place = self.choose(seat);
        let discarded = self.hands[seat.0].remove(place);
        self.piles[to.0].push_back(discarded);
        self.say(seat, Line::Discard, to, &[discarded]);
        let mut printed = self.hands[seat.0].clone();
        if self.plant(Fault::MisprintedHand, seat == self.culprit && turns > 0) {
            printed[0] = Card(printed[0].0 + 1);
        }
        self.say(seat, Line::Hand, seat, &printed);
        self.turns[seat.0] += 1;
        self.shown |=
            self.has(Fault::RingShifted) && self.hands.len() > 1 && turns >= self.rules.pile_size;
    }

    fn draw(&mut self, seat: Seat, from: Seat) {
        let pile = &self.piles[from.0];
        let differs = |place: usize| pile.get(place).is_some_and(|card| Some(card) != pile.front());
        // Among the dealt cards, a wrong draw could pass for another way of dealing.
        let past_the_deal = self.turns[seat.0] >= self.rules.pile_size;
        let (last, second_differs) = (pile.len().saturating_sub(1), differs(1));
        let place = if self.has(Fault::PileAsStack) {
            self.shown |= past_the_deal && differs(last);
            last
        } else {
            usize::from(self.plant(Fault::SkipsTopCard, past_the_deal && second_differs))
        };
        let card = self.piles[from.0].remove(place).unwrap_or(self.hands[seat.0][0]);
        self.hands[seat.0].push(card);
        self.say(seat, Line::Draw, from, &[card]);
    }

    /// The place in the hand of the card to discard.
    fn choose(&mut self, seat: Seat) -> usize {
        let hand = &self.hands[seat.0];
        let (mut legal, illegal): (Vec<usize>, Vec<usize>) =
            (0..hand.len()).partition(|&place| self.rules.may_discard(seat, hand, hand[place]));
        if self.has(Fault::Hoards) && seat == self.culprit && legal.first() == Some(&0) {
            // It clings to its first card, and to any twin, since either may be taken to have gone.
            let others: Vec<usize> =
                legal.iter().copied().filter(|&place| hand[place] != hand[0]).collect();
            let unwanted = !self.rules.prefers(seat, hand[0]);
            self.shown = unwanted && self.turns[seat.0] > self.rules.hoarding_turns;
            if others.is_empty() {
                self.culprit = Seat(usize::MAX);
            } else {
                legal = others;
            }
        }
        if self.plant(Fault::DiscardsPreferred, !illegal.is_empty()) {
            return illegal[0];
        }
        legal[self.random.below(legal.len())]
    }

    fn close(&mut self, winners: &[Seat], winner: Seat) {
        let players = self.hands.len();
        let informs = self.layout.lines.contains_key(&Line::Informed);
        for seat in self.seats() {
            let won = winners.contains(&seat);
            if self.plant(Fault::StopsMidTurn, !won && self.may_draw(seat)) {
                self.draw(seat, self.source(seat));
            }
            // To name a rival who also holds a winning hand would be a tie.
            let other = winner.next(players);
            let can_misname = informs && !won && other != seat && !self.holds_win(other);
            let named =
                if self.plant(Fault::NamesWrongWinner, can_misname) { other } else { winner };
            let values = Values { winner: named.number() as u64, ..Values::of(seat) };
            let news = self.layout.line(if won { Line::Wins } else { Line::Informed }, values);
            let needed =
                self.turns[winner.0] > self.rules.pile_size + 1 && seat == winner.previous(players);
            let place = if self.plant(Fault::NewsTooSoon, informs && !won && needed) {
                1
            } else {
                self.lines[seat.0].len()
            };
            self.lines[seat.0].splice(place..place, news);
            self.say_hand(seat, Line::Exits);
            self.say_hand(seat, if won { Line::Won } else { Line::Lost });
            self.say_hand(seat, if won { Line::WinnerHand } else { Line::LoserHand });
        }
    }

    fn files(&mut self, finished: bool) -> Files {
        let mut files = Files::new();
        for seat in self.seats() {
            let text: String = self.lines[seat.0].iter().map(|line| format!("{line}\n")).collect();
            files.insert(self.layout.player_file(seat), text);
            let pile = if self.layout.pile_file.is_some() { seat } else { self.source(seat) };
            let mut cards = Vec::from(self.piles[pile.0].clone());
            let last_was_discarded =
                self.turns[pile.previous(self.hands.len()).0] > 0 && !cards.is_empty();
            if self.plant(Fault::PileWrittenEarly, last_was_discarded && pile >= self.culprit) {
                cards.pop();
            }
            let listing = Values { cards: &cards, ..Values::of(seat) };
            if let Some(line) = self.layout.line(Line::Pile, listing).filter(|_| finished) {
                files.entry(self.layout.pile_file(seat)).or_default().push_str(&(line + "\n"));
            }
        }
        if self.plant(Fault::MissingFile, true) {
            files.remove(&self.layout.player_file(self.culprit));
        }
        files
    }

    fn say_hand(&mut self, seat: Seat, line: Line) {
        self.say(seat, line, seat, &self.hands[seat.0].clone());
    }

    fn say(&mut self, seat: Seat, line: Line, pile: Seat, cards: &[Card]) {
        let values = Values { cards, pile: pile.number() as u64, ..Values::of(seat) };
        let text = match (self.fault, line) {
            (Some(Fault::Reworded), Line::Draw) => {
                Some(format!("Player {seat} drew card {} from pile {pile}.", cards[0]))
            }
            (Some(Fault::CardsAsObjects), Line::Draw) => {
                Some(format!("player {seat} draws a Card@{:x}", self.random.next_u64() as u32))
            }
            _ => return self.lines[seat.0].extend(self.layout.line(line, values)),
        };
        self.shown = true;
        self.lines[seat.0].extend(text);
    }
}
