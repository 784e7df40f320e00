//! One look at how a student's program deals and wires its ring.
//!
//! It does so in the same way every time. A long game shows how. In a game of a few turns a wrong
//! set-up looks just like a wrong draw, and the reverse, and among hundreds of schedules some game
//! is that short. So the set-up is settled first, and every game is then judged in its light.

use std::io;

use super::config::Ring;
use super::judge::{Completeness, Convention, Start};
use super::rules::Deck;
use super::transcript::Transcript;

/// One game to look at.
pub type Sample<'a> = (&'a Deck, Transcript, Completeness);

/// The convention that the first telling game shows, if that is the handout's, and otherwise the
/// first that two games show. No more `samples` are taken than that needs.
pub fn settle<'a>(
    ring: &Ring,
    samples: impl IntoIterator<Item = io::Result<Sample<'a>>>,
) -> io::Result<Option<Convention>> {
    let (mut seen, mut of_two) = (Vec::new(), None);
    for sample in samples {
        let (deck, transcript, completeness) = sample?;
        match ring.read(&transcript, Start::Deck(deck, None), completeness).convention() {
            // With two players, a ring that runs backwards is the same ring.
            shown if deck.players() <= 2 => of_two = of_two.or(shown),
            Some(shown) if shown == Convention::RIGHT || seen.contains(&shown) => {
                return Ok(Some(shown));
            }
            shown => seen.extend(shown),
        }
    }
    Ok(seen.first().copied().or(of_two))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::Check;
    use crate::games::ring::generator::game;

    /// A program that takes its piles' cards in an order of its own, for which we have no name.
    #[test]
    fn a_deal_that_a_long_game_shows_is_no_wrong_draw_in_a_short_one() {
        let ring = Ring::n_player();
        let sample = |deck, seed| {
            let mut cards = Deck::cards(deck).to_vec();
            cards[4 * deck.players()..].rotate_left(3);
            let misdealt = Deck::new(cards, &ring.rules).unwrap();
            let game = game(&ring, &misdealt, None, seed).unwrap();
            let transcript = Transcript::from_files(&game.files, &ring.layout);
            (deck, transcript, game.completeness)
        };
        let decks = || ring.fixtures.iter().map(|fixture| &fixture.deck);
        let convention = settle(&ring, decks().map(|deck| Ok(sample(deck, 0)))).unwrap();
        assert!(convention.is_some_and(|it| it != Convention::RIGHT));
        for (deck, seed) in decks().flat_map(|deck| (0..4).map(move |seed| (deck, seed))) {
            let (_, transcript, completeness) = sample(deck, seed);
            let judged = ring.read(&transcript, Start::Deck(deck, convention), completeness);
            let others: Vec<_> = judged
                .findings
                .iter()
                .filter(|it| it.is_error() && it.check != Check::Deal)
                .collect();
            assert!(others.is_empty(), "{others:?}");
        }
    }

    /// Lines of several threads may be so mixed up that no deal at all explains the hands.
    #[test]
    fn garbled_hands_do_not_make_a_known_deal_a_wrong_draw() {
        let ring = Ring::n_player();
        let files = |deck: &Deck| {
            let (hands, piles) = deck.cards().split_at(4 * deck.players());
            let face_down = hands.iter().chain(piles.rchunks(deck.players()).flatten());
            let dealt = Deck::new(face_down.copied().collect(), &ring.rules).unwrap();
            game(&ring, &dealt, None, 1).unwrap().files
        };
        let (deck, completeness) = (&ring.fixtures[0].deck, Completeness::Finished);
        let mut files = files(deck);
        let transcript = Transcript::from_files(&files, &ring.layout);
        let convention = settle(&ring, [Ok((deck, transcript, completeness))]).unwrap();
        for text in files.values_mut().rev().take(2) {
            let lines = text.lines().filter(|it| !it.contains("initial"));
            *text = lines.map(|it| it.replace("hand is", "hand is 70 80 90 99") + "\n").collect();
        }
        let transcript = Transcript::from_files(&files, &ring.layout);
        let judged = ring.read(&transcript, Start::Deck(deck, convention), completeness);
        let errors = judged.findings.iter().filter(|it| it.is_error());
        assert_eq!(Vec::from_iter(errors.map(|it| it.check)), [Check::Hand]);
    }
}
