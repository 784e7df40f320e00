//! The decks that recipes make, and the fixtures made from them.

use clap::ValueEnum;
use itertools::iproduct;

use super::*;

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
        (rules(4, 4, &[&[0, 1, 2], &[3, 4, 5], &[6, 7, 8], &[9, 10, 11]]), None),
    ];
    let random = &mut Random::new(0);
    for (rules, players) in tables {
        for (&kind, seed) in iproduct!(DeckKind::value_variants(), 0..7) {
            // A pair of two would be a win.
            if kind == DeckKind::HostagePair && rules.hand_size == 2 {
                continue;
            }
            let recipe = Recipe { kind, seed, players };
            let deck =
                recipe.make(&rules).unwrap_or_else(|why| panic!("{recipe:?} {rules:?}: {why}"));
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
        let deck = Recipe { kind: DeckKind::Rigged, seed, players: None }.make(&rules).unwrap();
        let copies = |card| deck.cards().iter().filter(|&&other| other == Card(card)).count();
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
            "a denomination that nobody prefers should have fewer than 4 cards, but the \
             deck has 4 of 9",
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
            legal.min_by_key(|&at| worth(&dealt[seat.0], held, at)).unwrap()
        };
        play(&fixture.deck, &ring.rules, 3000, &mut Random::new(0), choose).is_none()
    })
}

#[test]
fn the_fixture_decks_stop_each_way_of_hoarding() {
    for ring in [Ring::classic(), Ring::n_player()] {
        assert!(!stops_hoarder(&ring, |_, _, at| at as i64), "oldest first is fair");
        assert!(stops_hoarder(&ring, |_, _, at| -(at as i64)), "newest first");
        assert!(stops_hoarder(&ring, |_, held, at| -(held[at].0 as i64)), "largest first");
        let copies = |held: &[Card], at: usize| held.iter().filter(|&&it| it == held[at]).count();
        assert!(stops_hoarder(&ring, |_, held, at| copies(held, at) as i64), "pairs last");
        for place in 0..4 {
            let clings =
                |dealt: &[Card], held: &[Card], at: usize| i64::from(held[at] == dealt[place]);
            assert!(stops_hoarder(&ring, clings), "place {place}");
        }
    }
}

#[test]
fn a_fixture_deck_gives_a_win_that_is_drawn_and_not_preferred() {
    for Ring { rules, fixtures, .. } in [Ring::classic(), Ring::n_player()] {
        let deck = &fixtures.iter().find(|it| it.name == "drawn-win").unwrap().deck;
        let deal = deck.deal();
        let mut held = [&deal.hands[0][..], &deal.piles[0][..1]].concat();
        held.remove(rules.oldest_discard(Seat(0), &held));
        assert!(rules.wins(&held) && !rules.prefers(Seat(0), held[0]));
        assert_eq!(inspect(deck, &rules).winners, [Seat(0)].into(), "nobody can get in first");
    }
}

#[test]
fn a_flooded_hostage_deck_stops_a_hoarder_of_large_cards() {
    let mut ring = Ring::n_player();
    let recipe = Recipe { kind: DeckKind::Hostage, seed: 6, players: Some(2) };
    ring.fixtures.truncate(1);
    ring.fixtures[0].deck = recipe.make(&ring.rules).unwrap();
    assert!(stops_hoarder(&ring, |_, held, at| held[at].0 as i64));
}
