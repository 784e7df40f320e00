//! Tables small enough that every play can be searched.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use itertools::{Itertools, iproduct};

use super::*;

/// Every state of a small table, with the hands sorted, and whose turn it is.
#[derive(Clone, PartialEq, Eq, Hash)]
struct State(Vec<Vec<Card>>, Vec<VecDeque<Card>>, usize);

/// Whether some play is won, and whether some fair play is endless, by search of every play.
fn ground_truth(deck: &Deck, rules: &Rules) -> (bool, bool) {
    let (deal, players) = (deck.deal(), deck.players());
    let mut states =
        vec![State(deal.hands, deal.piles.into_iter().map(VecDeque::from).collect(), 0)];
    let mut numbers: HashMap<State, usize> = HashMap::default();
    // Each move: from, to, and who discards what.
    let mut moves: Vec<(usize, usize, (usize, Card))> = Vec::new();
    let (mut won, mut from) = (false, 0);
    while let Some(State(hands, piles, turn)) = states.get(from).cloned() {
        let held = [&hands[turn][..], &[piles[turn][0]]].concat();
        for at in (0..held.len()).filter(|&at| rules.may_discard(Seat(turn), &held, held[at])) {
            let mut next = State(hands.clone(), piles.clone(), (turn + 1) % players);
            next.0[turn] = [&held[..at], &held[at + 1..]].concat();
            next.0[turn].sort();
            next.1[turn].pop_front();
            next.1[next.2].push_back(held[at]);
            if rules.wins(&next.0[turn]) {
                won = true;
                continue;
            }
            let to = *numbers.entry(next.clone()).or_insert_with(|| {
                states.push(next);
                states.len() - 1
            });
            moves.push((from, to, (turn, held[at])));
        }
        from += 1;
    }
    // Strike out each state with no way on, or from which some unwanted card can never go. From
    // what is left, a player who discards each in its turn plays fairly for ever.
    let mut alive: HashSet<usize> = (0..states.len()).collect();
    let duties = iproduct!(0..players, deck.cards().iter().copied().unique());
    let duties = Vec::from_iter(duties.filter(|&(seat, card)| !rules.prefers(Seat(seat), card)));
    loop {
        let before = alive.len();
        moves.retain(|(from, to, _)| alive.contains(from) && alive.contains(to));
        alive = moves.iter().map(|step| step.0).collect();
        let mut sources = vec![Vec::new(); states.len()];
        moves.iter().for_each(|&(from, to, _)| sources[to].push(from));
        for &(seat, card) in &duties {
            let mut pending: Vec<usize> =
                moves.iter().filter(|step| step.2 == (seat, card)).map(|step| step.0).collect();
            let mut can = HashSet::default();
            while let Some(state) = pending.pop() {
                if can.insert(state) {
                    pending.extend(&sources[state]);
                }
            }
            alive.retain(|state| can.contains(state) || !states[*state].0[seat].contains(&card));
        }
        if alive.len() == before {
            return (won, !alive.is_empty());
        }
    }
}

/// Random small tables, with preferences that may overlap, tie or be missing.
fn small_tables(seeds: std::ops::Range<u64>) -> Vec<Ends> {
    let verdict = |seed| {
        let random = &mut Random::new(seed);
        let (players, hand, pile) =
            [(1, 4, 4), (2, 2, 2), (2, 3, 1), (2, 3, 2), (2, 4, 1), (3, 2, 1)][random.below(6)];
        let kinds = 3 + random.below(4);
        let mut cards =
            |count: usize| (0..count).map(|_| random.below(kinds) as u64).collect::<Vec<_>>();
        let prefers: Vec<Vec<u64>> =
            (0..players).map(|seat| cards((seed as usize >> (2 * seat)) % 4)).collect();
        let rules = rules(hand, pile, &prefers.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let deck =
            Deck::new(cards(players * (hand + pile)).into_iter().map(Card).collect(), &rules)
                .unwrap();
        if deck.deal().hands.iter().any(|hand| rules.wins(hand)) {
            return None;
        }
        let ends = cross_examine(&deck, &rules, 2);
        let claimed = match ends {
            Ends::Always => (true, false),
            Ends::Sometimes => (true, true),
            Ends::Never => (false, true),
            Ends::Unknown => return Some(ends),
        };
        assert_eq!(
            claimed,
            ground_truth(&deck, &rules),
            "seed {seed}: {rules:?} {:?}",
            deck.cards()
        );
        Some(ends)
    };
    seeds.into_par_iter().filter_map(verdict).collect()
}

#[test]
fn verdicts_on_small_tables_match_a_search_of_every_play() {
    let verdicts = small_tables(0..150);
    for ends in [Ends::Always, Ends::Sometimes, Ends::Never] {
        assert!(verdicts.contains(&ends), "no deck was `{ends}`");
    }
}

#[test]
#[ignore = "searches every play of thousands of decks"]
fn verdicts_on_many_small_tables_match_a_search_of_every_play() {
    let verdicts = small_tables(150..2500);
    let unknown = verdicts.iter().filter(|&&ends| ends == Ends::Unknown).count();
    println!("{} decks, {unknown} unknown", verdicts.len());
    assert!(unknown * 4 < verdicts.len());
}
