//! Proofs that a player must win, and that a player cannot.
//!
//! Each pile has one producer and one consumer, so timing never changes what a player draws; only
//! discards do. A player first draws its own pile. Next comes what the player before it makes of
//! its own hand and pile, and so on up the ring. A proof follows every choice of discard along that
//! chain, one draw at a time, until [`Collector`] can settle the rest for cards in any order.

use foldhash::{HashMap, HashSet};

use super::budget::Budget;
use super::census::Census;
use super::collector::Collector;
use crate::games::ring::rules::{Card, Seat};

/// How far up the ring a proof follows the discards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    OwnPile,
    WholeRing,
}

/// What a hand means for the claim that is being proved.
enum Claim {
    Holds,
    Open,
    Fails,
}

/// The hands of a player and of those before it, nearest first, each in order.
type Chain = Vec<Vec<Card>>;

pub struct Prover<'a> {
    census: &'a Census<'a>,
    reach: Reach,
    budget: Budget,
    /// Stands for every card that makes no difference to the claim, which merges many cases.
    blank: Card,
    /// The denominations of which a hand's worth can stay clear of those who prefer them.
    loose: Option<Vec<Card>>,
}

impl<'a> Prover<'a> {
    /// The steps that one prover may take: about a tenth of a second.
    pub const STEPS: usize = 300_000;

    pub fn new(census: &'a Census<'a>, reach: Reach) -> Self {
        Self {
            census,
            reach,
            budget: Budget::new(Self::STEPS),
            blank: census.unused_card(),
            loose: None,
        }
    }

    /// A player who wins in every fair play unless another does so first, even if no dealt win is
    /// declared, and the number of its draws that the proof had to follow.
    pub fn sure_winner(&mut self) -> Option<(Seat, usize)> {
        self.census.seats().find_map(|seat| {
            let mut collector = Collector::new(self.census, seat);
            let draws =
                self.prove(seat, None, |hand, budget| match collector.outlook(hand, budget) {
                    outlook if !outlook.may_rest => Claim::Holds,
                    outlook if outlook.may_win => Claim::Open,
                    _ => Claim::Fails,
                })?;
            Some((seat, draws))
        })
    }

    /// Whether `seat` is proved to win in no legal play.
    pub fn cannot_win(&mut self, seat: Seat) -> bool {
        let rules = self.census.rules;
        let mut collector = Collector::new(self.census, seat);
        let with_preferred = self.prove(seat, None, |hand, budget| match hand {
            _ if rules.wins(hand) && rules.prefers(seat, hand[0]) => Claim::Fails,
            _ if collector.outlook(hand, budget).may_win => Claim::Open,
            _ => Claim::Holds,
        });
        // Whoever has once held a preferred card always holds one, and wins with no other kind.
        let committed = |hand: &[Card]| hand.iter().any(|&card| rules.prefers(seat, card));
        if with_preferred.is_none() || committed(&self.census.deal.hands[seat.0]) {
            return with_preferred.is_some();
        }
        let mut others = self.loose().into_iter().filter(|&card| !rules.prefers(seat, card));
        others.all(|card| {
            let claim = |hand: &[Card], _: &mut Budget| match hand {
                _ if committed(hand) => Claim::Holds,
                _ if hand.iter().all(|&held| held == card) => Claim::Fails,
                _ => Claim::Open,
            };
            self.prove(seat, Some(card), claim).is_some()
        })
    }

    fn loose(&mut self) -> Vec<Card> {
        if self.loose.is_none() {
            let mut out_of_play: HashMap<Card, usize> = HashMap::default();
            for seat in self.census.seats() {
                for (card, copies) in self.kept_from_own_cards(seat).unwrap_or_default() {
                    *out_of_play.entry(card).or_default() += copies;
                }
            }
            let enough = |card: &Card| {
                self.census.copies(*card)
                    >= self.census.rules.hand_size + out_of_play.get(card).unwrap_or(&0)
            };
            self.loose = Some(self.census.winning_cards().filter(enough).collect());
        }
        self.loose.clone().unwrap_or_default()
    }

    /// The cards of `seat`'s hand and pile that it is sure never to pass on.
    fn kept_from_own_cards(&mut self, seat: Seat) -> Option<Vec<(Card, usize)>> {
        let (seats, mut collector) = ([seat], Collector::new(self.census, seat));
        let mut chains = HashSet::from_iter([vec![self.dealt_hand(&seats, None)]]);
        for &card in &self.census.deal.piles[seat.0] {
            chains = self.pass_down(chains, &seats, None, card)?;
        }
        let each = chains.iter().map(|chain| collector.kept(&chain[0], &mut self.budget));
        each.reduce(|least, kept| least.into_iter().zip(kept).map(|(a, b)| a.min(b)).collect())
    }

    /// Proves that `claim` comes to hold of `seat`'s hand whatever anyone discards, and returns the
    /// most draws that this takes. The claim sees only the cards that `seat` prefers, and
    /// `watched`.
    fn prove(
        &mut self,
        seat: Seat,
        watched: Option<Card>,
        mut claim: impl FnMut(&[Card], &mut Budget) -> Claim,
    ) -> Option<usize> {
        let piles = if self.reach == Reach::OwnPile { 1 } else { usize::MAX };
        let mut seats = Vec::new();
        let mut chains = HashSet::from_iter([Chain::new()]);
        let mut draws = 0;
        for source in self.census.upstream(seat).take(piles) {
            seats.push(source);
            let hand = self.dealt_hand(&seats, watched);
            chains = chains.into_iter().map(|chain| [chain, vec![hand.clone()]].concat()).collect();
            let mut pile = self.census.deal.piles[source.0].iter();
            loop {
                chains = self.still_open(chains, &mut claim)?;
                if chains.is_empty() {
                    return Some(draws);
                }
                let Some(&card) = pile.next() else { break };
                chains = self.pass_down(chains, &seats, watched, card)?;
                draws += 1;
            }
        }
        None
    }

    /// The chains for which the claim is still open, unless it fails for one.
    fn still_open(
        &mut self,
        chains: HashSet<Chain>,
        claim: &mut impl FnMut(&[Card], &mut Budget) -> Claim,
    ) -> Option<HashSet<Chain>> {
        // In order, so that what is left of the budget does not depend on the hasher's seed.
        let mut chains = Vec::from_iter(chains);
        chains.sort_unstable();
        let mut open = HashSet::default();
        for chain in chains {
            self.budget.spend(1)?;
            match claim(&chain[0], &mut self.budget) {
                Claim::Holds => {}
                Claim::Open => _ = open.insert(chain),
                Claim::Fails => return None,
            }
        }
        Some(open)
    }

    /// The last of `seats` draws `card`, and each nearer one then draws what was just discarded.
    fn pass_down(
        &mut self,
        chains: HashSet<Chain>,
        seats: &[Seat],
        watched: Option<Card>,
        card: Card,
    ) -> Option<HashSet<Chain>> {
        let card = self.as_seen(seats, watched, card);
        let mut cases: HashSet<(Chain, Card)> =
            chains.into_iter().map(|chain| (chain, card)).collect();
        for (place, &seat) in seats.iter().enumerate().rev() {
            let mut next = HashSet::default();
            for (chain, drawn) in cases {
                let mut held = [&chain[place][..], &[drawn]].concat();
                held.sort_unstable();
                for (at, &discard) in held.iter().enumerate() {
                    if !held[..at].contains(&discard)
                        && self.census.rules.may_discard(seat, &held, discard)
                    {
                        self.budget.spend(seats.len())?;
                        let mut chain = chain.clone();
                        chain[place] = [&held[..at], &held[at + 1..]].concat();
                        next.insert((chain, self.as_seen(&seats[..place], watched, discard)));
                    }
                }
            }
            cases = next;
        }
        Some(cases.into_iter().map(|(chain, _)| chain).collect())
    }

    /// The hand of the last of `seats`.
    fn dealt_hand(&self, seats: &[Seat], watched: Option<Card>) -> Vec<Card> {
        let dealt = seats.last().map_or(&[][..], |seat| &self.census.deal.hands[seat.0]);
        let mut hand: Vec<Card> =
            dealt.iter().map(|&card| self.as_seen(seats, watched, card)).collect();
        hand.sort_unstable();
        hand
    }

    /// `card` itself if it is watched or one of `seats` prefers it, and otherwise a blank.
    fn as_seen(&self, seats: &[Seat], watched: Option<Card>, card: Card) -> Card {
        let matters = watched == Some(card)
            || seats.iter().any(|&seat| self.census.rules.prefers(seat, card));
        if matters { card } else { self.blank }
    }
}
