//! The analysis against players that share no code with it: random ones, and on small tables an
//! exhaustive search of every play.

use std::collections::VecDeque;

use clap::ValueEnum;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::*;
use crate::assignment::Ring;
use crate::rules::{Card, Preferences};

const TRAP: &str = "7 5 3 1 2 3 0 7 2 8 6 6 1 6 0 4 9 7 8 2 0 7 3 1 10 5 4 5 4 9 9 8";

fn parse(text: &str, rules: &Rules) -> Deck {
    Deck::parse("deck", text, rules).unwrap()
}

fn rules(hand_size: usize, pile_size: usize, prefers: &[&[u64]]) -> Rules {
    let lists = prefers
        .iter()
        .map(|cards| cards.iter().copied().map(Card).collect());
    Rules {
        players: Some(prefers.len()),
        hand_size,
        pile_size,
        preferences: Preferences::Listed(lists.collect()),
        hoarding_turns: 100,
    }
}

/// Plays with random timing for at most `turns` turns. `choose` gives the place of each discard.
fn play(
    deck: &Deck,
    rules: &Rules,
    turns: usize,
    random: &mut Random,
    mut choose: impl FnMut(Seat, &[Card], &mut Random) -> usize,
) -> Option<Seat> {
    let (mut deal, players) = (deck.deal(), deck.players());
    if let Some(seat) = Seat::all(players).find(|seat| rules.wins(&deal.hands[seat.0])) {
        return Some(seat);
    }
    (0..turns).find_map(|_| {
        let seat = Seat(random.below(players));
        let hand = &mut deal.hands[seat.0];
        hand.push(*deal.piles[seat.0].first()?);
        deal.piles[seat.0].remove(0);
        let at = choose(seat, hand, random);
        assert!(
            rules.may_discard(seat, hand, hand[at]),
            "player {seat} may not discard {}",
            hand[at]
        );
        deal.piles[seat.next(players).0].push(hand.remove(at));
        rules.wins(hand).then_some(seat)
    })
}

fn play_at_random(deck: &Deck, rules: &Rules, turns: usize, random: &mut Random) -> Option<Seat> {
    play(deck, rules, turns, random, |seat, held, random| {
        let legal: Vec<usize> = (0..held.len())
            .filter(|&at| rules.may_discard(seat, held, held[at]))
            .collect();
        legal[random.below(legal.len())]
    })
}

/// Holds the analysis to `games` random games, and replays its trap.
fn cross_examine(deck: &Deck, rules: &Rules, games: usize) -> Ends {
    let analysis = inspect(deck, rules);
    let random = &mut Random::new(1);
    let context = format!("{:?}\n{analysis:?}", deck.to_string().replace('\n', " "));
    for _ in 0..games {
        let turns = if analysis.ends == Ends::Always {
            100_000
        } else {
            400
        };
        match play_at_random(deck, rules, turns, random) {
            Some(seat) => assert!(
                analysis
                    .winners
                    .union(&analysis.undecided)
                    .any(|&s| s == seat),
                "{context}"
            ),
            None => assert_ne!(analysis.ends, Ends::Always, "{context}"),
        }
    }
    if let Some(trap) = &analysis.trap {
        let mut told: Vec<_> = trap.discards.iter().map(|cards| cards.iter()).collect();
        let winner = play(deck, rules, 2000, random, |seat, held, _| {
            let told = told[seat.0].next();
            let goes = |card: &Card| {
                told.map_or(rules.may_discard(seat, held, *card), |told| told == card)
            };
            held.iter().position(goes).unwrap()
        });
        assert_eq!(winner, None, "{context}");
    }
    analysis.ends
}

#[test]
fn the_trap_deck_is_explained() {
    let rules = Ring::classic().rules;
    let analysis = inspect(&parse(TRAP, &rules), &rules);
    assert_eq!(analysis.ends, Ends::Sometimes);
    assert_eq!(
        analysis.why,
        "If each player discards its oldest card, player 4 comes to hold 6 6 6 7 and throws back \
         every further 7. It keeps one that anybody else would need."
    );
    assert!(!always_ends(
        &parse(TRAP, &rules),
        &rules,
        DealtWin::Declared
    ));
}

#[test]
fn a_deck_that_cannot_end_is_proved_so() {
    let rules = Ring::n_player().rules;
    let ends = |text| inspect(&parse(text, &rules), &rules).ends;
    assert_eq!(ends("1 1 1 2 2 2 3 3"), Ends::Never);
    assert_eq!(
        ends("1 5 5 5 5 2 3 4"),
        Ends::Never,
        "the 1 is never given up"
    );
    assert_eq!(
        ends("2 5 5 5 5 1 3 4"),
        Ends::Sometimes,
        "the 5s may win before the 1 comes"
    );
    assert_eq!(ends("2 3 4 5 1 1 1 1"), Ends::Always);
}

#[test]
fn a_dealt_win_may_be_the_only_way_to_end() {
    let rules = Ring::n_player().rules;
    let deck = parse("5 5 5 5 1 2 3 4", &rules);
    assert!(always_ends(&deck, &rules, DealtWin::Declared));
    assert!(!always_ends(&deck, &rules, DealtWin::MayBeMissed));
}

/// The share of each verdict, as always, sometimes, never and unknown.
fn shuffled_rigged_decks(decks: u64, games: usize) -> [usize; 4] {
    let rules = Ring::classic().rules;
    let verdict = |seed| {
        let recipe = Recipe {
            kind: DeckKind::Rigged,
            seed,
            players: None,
        };
        let mut cards = recipe.make(&rules).unwrap().cards().to_vec();
        Random::new(seed).shuffle(&mut cards);
        cross_examine(&Deck::new(cards, &rules).unwrap(), &rules, games)
    };
    let verdicts: Vec<Ends> = (1..=decks).into_par_iter().map(verdict).collect();
    [Ends::Always, Ends::Sometimes, Ends::Never, Ends::Unknown]
        .map(|ends| verdicts.iter().filter(|&&v| v == ends).count())
}

#[test]
fn random_play_contradicts_no_verdict() {
    let [_, sometimes, _, unknown] = shuffled_rigged_decks(40, 10);
    assert!(
        sometimes > 20 && unknown <= 2,
        "{sometimes} sometimes, {unknown} unknown"
    );
}

#[test]
#[ignore = "plays 100,000 games"]
fn few_of_a_thousand_rigged_decks_are_unknown() {
    let [always, sometimes, never, unknown] = shuffled_rigged_decks(1000, 100);
    println!("{always} always, {sometimes} sometimes, {never} never, {unknown} unknown");
    assert!(unknown <= 50);
}

/// Every state of a small table, with the hands sorted, and whose turn it is.
#[derive(Clone, PartialEq, Eq, Hash)]
struct State(Vec<Vec<Card>>, Vec<VecDeque<Card>>, usize);

/// Whether some play is won, and whether some fair play is endless, by search of every play.
fn ground_truth(deck: &Deck, rules: &Rules) -> (bool, bool) {
    let (deal, players) = (deck.deal(), deck.players());
    let mut states = vec![State(
        deal.hands,
        deal.piles.into_iter().map(VecDeque::from).collect(),
        0,
    )];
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
    let duties: HashSet<(usize, Card)> = moves
        .iter()
        .map(|step| step.2)
        .chain(unwanted(&states, rules))
        .collect();
    loop {
        let before = alive.len();
        moves.retain(|(from, to, _)| alive.contains(from) && alive.contains(to));
        alive = moves.iter().map(|step| step.0).collect();
        let mut sources = vec![Vec::new(); states.len()];
        moves
            .iter()
            .for_each(|&(from, to, _)| sources[to].push(from));
        for &(seat, card) in duties
            .iter()
            .filter(|&&(seat, card)| !rules.prefers(Seat(seat), card))
        {
            let mut pending: Vec<usize> = moves
                .iter()
                .filter(|step| step.2 == (seat, card))
                .map(|step| step.0)
                .collect();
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

fn unwanted(states: &[State], rules: &Rules) -> Vec<(usize, Card)> {
    let hands = states[0].0.iter().enumerate();
    let cards = hands.flat_map(|(seat, hand)| hand.iter().map(move |&card| (seat, card)));
    cards
        .filter(|&(seat, card)| !rules.prefers(Seat(seat), card))
        .collect()
}

/// Random small tables, with preferences that may overlap, tie or be missing.
fn small_tables(seeds: std::ops::Range<u64>) -> Vec<Ends> {
    let verdict = |seed| {
        let random = &mut Random::new(seed);
        let (players, hand, pile) = [
            (1, 4, 4),
            (2, 2, 2),
            (2, 3, 1),
            (2, 3, 2),
            (2, 4, 1),
            (3, 2, 1),
        ][random.below(6)];
        let kinds = 3 + random.below(4);
        let mut cards = |count: usize| {
            (0..count)
                .map(|_| random.below(kinds) as u64)
                .collect::<Vec<_>>()
        };
        let prefers: Vec<Vec<u64>> = (0..players)
            .map(|seat| cards((seed as usize >> (2 * seat)) % 4))
            .collect();
        let rules = rules(
            hand,
            pile,
            &prefers.iter().map(Vec::as_slice).collect::<Vec<_>>(),
        );
        let deck = Deck::new(
            cards(players * (hand + pile))
                .into_iter()
                .map(Card)
                .collect(),
            &rules,
        )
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
    let verdicts = small_tables(150..5000);
    let unknown = verdicts
        .iter()
        .filter(|&&ends| ends == Ends::Unknown)
        .count();
    println!("{} decks, {unknown} unknown", verdicts.len());
    assert!(unknown * 4 < verdicts.len());
}

#[test]
fn every_kind_is_made_under_any_sensible_rules() {
    let tables = [
        (Ring::classic().rules, None),
        (Ring::n_player().rules, Some(2)),
        (Ring::n_player().rules, Some(9)),
        (rules(3, 4, &[&[0, 1], &[2, 3], &[4, 5]]), None),
        (rules(5, 2, &[&[7], &[3], &[5]]), None),
        (rules(2, 1, &[&[1], &[2]]), None),
        (rules(4, 4, &[&[1, 2], &[2, 3], &[3, 4], &[4, 1]]), None),
        (
            rules(4, 4, &[&[0, 1, 2], &[3, 4, 5], &[6, 7, 8], &[9, 10, 11]]),
            None,
        ),
    ];
    let random = &mut Random::new(0);
    for (rules, players) in tables {
        for (&kind, seed) in DeckKind::value_variants()
            .iter()
            .flat_map(|kind| (0..7).map(move |seed| (kind, seed)))
        {
            let recipe = Recipe {
                kind,
                seed,
                players,
            };
            let deck = recipe
                .make(&rules)
                .unwrap_or_else(|why| panic!("{recipe:?} {rules:?}: {why}"));
            assert!(
                kind.describes(&deck, &rules) && always_ends(&deck, &rules, DealtWin::MayBeMissed)
            );
            assert!(
                play_at_random(&deck, &rules, 100_000, random).is_some(),
                "{recipe:?} {rules:?}"
            );
        }
    }
}

#[test]
fn a_rigged_deck_follows_the_classic_recipe() {
    let rules = Ring::classic().rules;
    for seed in 1..=20 {
        let deck = Recipe {
            kind: DeckKind::Rigged,
            seed,
            players: None,
        }
        .make(&rules)
        .unwrap();
        let copies = |card| {
            deck.cards()
                .iter()
                .filter(|&&other| other == Card(card))
                .count()
        };
        let mut low: Vec<usize> = (0..8).map(copies).collect();
        assert_eq!(
            low.iter().position(|&n| n == 4).map(|card| card as u64 / 2),
            Some((seed - 1) % 4)
        );
        low.sort_unstable();
        assert_eq!(low, [3, 3, 3, 3, 3, 3, 3, 4]);
        assert!((8..40).map(copies).all(|n| n < 4));
    }
}

#[test]
fn each_departure_from_the_recipe_is_named() {
    let rules = Ring::classic().rules;
    assert_eq!(rigged_recipe(&parse(TRAP, &rules), &rules), Ok(()));
    let deck = parse(&TRAP.replace("10", "9").replacen('5', "3", 1), &rules);
    assert_eq!(
        rigged_recipe(&deck, &rules).unwrap_err(),
        [
            "just one preferred denomination should have 4 cards, but 3 and 7 have",
            "each other preferred denomination should have 3 cards, but the deck has 2 of 5",
            "a denomination that nobody prefers should have fewer than 4 cards, but the deck has 4 of 9",
        ]
    );
}

/// Whether some fixture deck never ends for players who discard the legal card of least `worth`.
/// That is given the player's dealt hand, the cards held, oldest first, and a place among them.
fn stops_hoarder(ring: &Ring, worth: impl Fn(&[Card], &[Card], usize) -> i64) -> bool {
    ring.fixtures.iter().any(|fixture| {
        let dealt = fixture.deck.deal().hands;
        let choose = |seat: Seat, held: &[Card], _: &mut Random| {
            let legal = (0..held.len()).filter(|&at| ring.rules.may_discard(seat, held, held[at]));
            legal
                .min_by_key(|&at| worth(&dealt[seat.0], held, at))
                .unwrap()
        };
        play(
            &fixture.deck,
            &ring.rules,
            3000,
            &mut Random::new(0),
            choose,
        )
        .is_none()
    })
}

#[test]
fn the_fixture_decks_stop_each_way_of_hoarding() {
    for ring in [Ring::classic(), Ring::n_player()] {
        assert!(
            !stops_hoarder(&ring, |_, _, at| at as i64),
            "oldest first is fair"
        );
        assert!(
            stops_hoarder(&ring, |_, _, at| -(at as i64)),
            "newest first"
        );
        assert!(
            stops_hoarder(&ring, |_, held, at| -(held[at].0 as i64)),
            "largest first"
        );
        for place in 0..4 {
            let clings =
                |dealt: &[Card], held: &[Card], at: usize| i64::from(held[at] == dealt[place]);
            assert!(stops_hoarder(&ring, clings), "place {place}");
        }
    }
}

#[test]
fn a_flooded_hostage_deck_stops_a_hoarder_of_large_cards() {
    let mut ring = Ring::n_player();
    let recipe = Recipe {
        kind: DeckKind::Hostage,
        seed: 6,
        players: Some(2),
    };
    ring.fixtures.truncate(1);
    ring.fixtures[0].deck = recipe.make(&ring.rules).unwrap();
    assert!(stops_hoarder(&ring, |_, held, at| held[at].0 as i64));
}
