//! The analysis against players that share no code with it: random ones, and on small tables an
//! exhaustive search of every play.

mod exhaustive;
mod made;

use rayon::prelude::*;

use super::*;
use crate::games::ring::Ring;
use crate::games::ring::rules::{Card, Preferences};

const TRAP: &str = "7 5 3 1 2 3 0 7 2 8 6 6 1 6 0 4 9 7 8 2 0 7 3 1 10 5 4 5 4 9 9 8";

fn parse(text: &str, rules: &Rules) -> Deck {
    Deck::parse("deck", text, rules).unwrap()
}

fn rules(hand_size: usize, pile_size: usize, prefers: &[&[u64]]) -> Rules {
    let lists = prefers.iter().map(|cards| cards.iter().copied().map(Card).collect());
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
        let legal: Vec<usize> =
            (0..held.len()).filter(|&at| rules.may_discard(seat, held, held[at])).collect();
        legal[random.below(legal.len())]
    })
}

/// Holds the analysis to `games` random games, and replays its trap.
fn cross_examine(deck: &Deck, rules: &Rules, games: usize) -> Ends {
    let analysis = inspect(deck, rules);
    let random = &mut Random::new(1);
    let context = format!("{:?}\n{analysis:?}", deck.to_string().replace('\n', " "));
    for _ in 0..games {
        let turns = if analysis.ends == Ends::Always { 100_000 } else { 400 };
        match play_at_random(deck, rules, turns, random) {
            Some(seat) => assert!(
                analysis.winners.union(&analysis.undecided).any(|&s| s == seat),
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
         every further 7. The one that it keeps stops anybody else from collecting them."
    );
    assert!(!always_ends(&parse(TRAP, &rules), &rules, DealtWin::Declared));
}

#[test]
fn a_deck_that_cannot_end_is_proved_so() {
    let rules = Ring::n_player().rules;
    let ends = |text| inspect(&parse(text, &rules), &rules).ends;
    assert_eq!(ends("1 1 1 2 2 2 3 3"), Ends::Never);
    assert_eq!(ends("1 5 5 5 5 2 3 4"), Ends::Never, "the 1 is never given up");
    assert_eq!(ends("2 5 5 5 5 1 3 4"), Ends::Sometimes, "the 5s may win before the 1 comes");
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
        let recipe = Recipe { kind: DeckKind::Rigged, seed, players: None };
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
    assert!(sometimes > 20 && unknown <= 2, "{sometimes} sometimes, {unknown} unknown");
}

#[test]
#[ignore = "plays 100,000 games"]
fn few_of_a_thousand_rigged_decks_are_unknown() {
    let [always, sometimes, never, unknown] = shuffled_rigged_decks(1000, 100);
    println!("{always} always, {sometimes} sometimes, {never} never, {unknown} unknown");
    assert!(unknown <= 50);
}
