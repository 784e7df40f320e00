//! Lines as students word them, and what each is taken to say.

use super::Ignored;
use super::clause::Clause;
use super::meaning::Interpreter;
use super::shape::Slot;
use crate::games::ring::Ring;

fn read(line: &str) -> String {
    let layout = Ring::n_player().layout;
    let (meaning, numbers) = Interpreter::with(&layout, &Ignored::new(), |interpreter| {
        let (meaning, numbers) = interpreter.read(line.as_bytes());
        (meaning, numbers.to_vec())
    });
    let some = |slot: &Option<Slot>| slot.map_or("?".into(), |slot| numbers[slot].to_string());
    let clauses = meaning.clauses().map(|clause| match clause {
        Clause::Move { half, card, pile, .. } => {
            format!("{half:?} {} @{}", numbers[*card], some(pile))
        }
        Clause::Hand { cards, .. } => format!("Hand {:?}", &numbers[cards.clone()]),
        Clause::Pile { pile, cards } => {
            format!("Pile {} {:?}", some(pile), &numbers[cards.clone()])
        }
        Clause::Bare(cards) => format!("Bare {:?}", &numbers[cards.clone()]),
        Clause::Wins { winner } => format!("Wins {}", some(winner)),
        Clause::Informed { winner } => format!("Informed {}", some(winner)),
        Clause::Outcome { won } => format!("Won {won}"),
        other => format!("{other:?}"),
    });
    clauses.collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn all_read_as(expected: &str, lines: &[&str]) {
    for line in lines {
        assert_eq!(read(line), expected, "{line}");
    }
}

#[test]
fn moves() {
    all_read_as(
        "Draw 7 @2",
        &[
            "PLAYER2 DRAWS CARD 7 FROM DECK2.",
            "[12:30:01] turn 5: player 2 drew a 7 from pile #2",
            "player 2 picks up Card{value=7} from the draw pile 2",
            "player 2 draws from deck 2: 7",
            "p2 has drawn a SEVEN from deck: 2",
            "card 7 was drawn from deck 2 by player 2",
            "player 2 draws a 7 from 2",
            "player 2 is waitingplayer 2 draws a 7 from deck 2",
        ],
    );
    all_read_as(
        "Discard 7 @3",
        &[
            "player 2 discard a 7 to deck3",
            "player 2 disgards 7 from their hand to the bottom of deck 3",
            "\x1b[31mplayer 2 discards a 7 to deck 3\x1b[0m",
        ],
    );
    all_read_as(
        "Draw 7 @?; Discard 5 @?; Hand [2, 2, 7, 9]",
        &["P2 drew 7, discarded 5 -> hand: 2-2-7-9"],
    );
    all_read_as("GarbledMove(Draw)", &["player 2 draws a Card@1b6d from deck 2"]);
    all_read_as("EmptyMove(Draw)", &["player 2 draws a -1 from deck 2"]);
    all_read_as("EmptyMove(Discard)", &["player 2 discards a null"]);
}

#[test]
fn a_time_or_a_counter_is_no_card() {
    for stamp in ["12:01:02", "(12:01)", "2025-03-01T12:01:02.345", "[17]", "(3 ms)", "t=9", "@ 9"]
    {
        let stamped = |line: &str| [format!("{line} {stamp}"), format!("{stamp} | {line}")];
        for (meaning, line) in [
            ("Hand [1, 1, 2, 4]", "player 1 current hand is 1 1 2 4"),
            ("Draw 7 @?", "player 1 draws a 7"),
            ("Pile 2 [5, 6]", "deck2 contents: 5 6"),
        ] {
            all_read_as(meaning, &stamped(line).each_ref().map(String::as_str));
        }
    }
}

#[test]
fn hands() {
    all_read_as(
        "Hand [1, 1, 2, 13]",
        &[
            "player 4 intial hand [1, 1, 2, 13]",
            "player 4 starts with 1 1 2 13",
            "player 4 hand after turn 9: 1 1 2 13",
            "Hand of player 4 is now: |1|1|2|13|",
            "player 4's currentHand = ACE ACE TWO KING",
            "player 4 cards: Card 1, Card 1, Card 2 and Card 13",
        ],
    );
    all_read_as(
        "Exits; Hand [1, 2]",
        &["player 4 exits with hand 1 2", "player 4 exitsplayer 4 final hand: 1 2"],
    );
    all_read_as("GarbledCards", &["player 4 hand: [LCard;@4554617c", "player 4 hand: 1 null 2 3"]);
}

#[test]
fn claims_and_notices() {
    all_read_as(
        "Wins 3",
        &["Player 3 has WON!", "the winner is player 3", "game won by player 3", "Winner: 3"],
    );
    all_read_as(
        "Informed 3",
        &[
            "player 3 informs player 1 that 3 has won with hand 3 3 3 3",
            "player 1 has been informed that player 3 has won",
            "player 1 was notified by player 3 that they have won",
            "player 3 has told player 1 of their victory",
            "Player 3 has let Player 1 know that they have won",
            "player 1 notified that player 3 won",
            "player 3 has informed player 1 that they won",
        ],
    );
    all_read_as("Exits; Wins 3", &["player 1 exits because player 3 has won"]);
    all_read_as("Won false", &["player 2 WIN no", "Win: false", "player 2 loses"]);
    all_read_as("Wins ?", &["player 3 declares victory", "player 3 detected a winner"]);
    all_read_as("Informed ?", &["another player has won"]);
}

#[test]
fn piles() {
    all_read_as(
        "Pile 2 [5, 6]",
        &[
            "Deck 2 contains [5, 6]",
            "deck2: 5,6",
            "cards in deck 2: 5 6",
            "cards in deck number 2: 5 6",
            "deck 2 (2 cards): 5 6",
            "deck 2 final state: 5 6",
            "final contents of deck 2 are 5 6",
        ],
    );
    let parted = ["deck2 contents: 5 6, 7", "deck2 contents: 5, 6 7", "deck2: 5 6 7, 3 in all"];
    all_read_as("Pile 2 [5, 6, 7]", &parted);
    all_read_as("Pile ? [5, 6]", &["Final cards left in deck: 5 6", "cards in the deck are 5 6"]);
    all_read_as("Pile ? [5]", &["cards left in deck: 5"]);
    all_read_as("Pile ? [5, 6]", &["DRAWPILE 5 6", "Draw pile: 5 6", "player 2 deck: 5 6"]);
    all_read_as("Pile 2 []", &["deck 2 is empty", "deck2 contents: (empty)", "deck2 contents: []"]);
}

#[test]
fn a_blank_file_is_an_empty_pile_where_piles_are_bare_lists() {
    let listed = |other: &str| {
        let files = [("deck1_output.txt", "\n"), ("deck2_output.txt", other)];
        let files = files.map(|(name, text)| (name.to_owned(), text.to_owned()));
        let game = super::Transcript::from_files(&files.into(), &Ring::n_player().layout);
        game.histories[&super::Role::Pile(1)].listings.get(&None).map(|it| it.cards.len())
    };
    assert_eq!([listed("5 6"), listed("deck2 contents: 5 6"), listed("")], [Some(0), None, None]);
}

#[test]
fn what_did_not_happen_is_chatter() {
    all_read_as(
        "",
        &[
            "player 1 is waiting to draw from deck 1",
            "player 1 can't draw, as deck 1 is empty",
            "player 1 will discard 4",
            "player 1 has not won yet",
            "player 1 checks for a win",
            "no winner",
            "player 1 hand size 4",
            "deck 1 has 4 cards",
            "player 1 prefers 1",
        ],
    );
}
