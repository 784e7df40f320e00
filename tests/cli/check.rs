//! `check` on small games written out by hand.

use serde_json::{Value, json};

use crate::support::Desk;

const DECK: &str = "1 2 1 2 1 5 6 7 8 9 1 3 4 4 5 6";
const GAME: [(&str, &str); 4] = [
    (
        "player1_output.txt",
        "player 1 initial hand 1 1 1 6
player 1 draws a 8 from deck 1
player 1 discards a 6 to deck 2
player 1 current hand is 1 1 1 8
player 1 draws a 1 from deck 1
player 1 discards a 8 to deck 2
player 1 current hand is 1 1 1 1
player 1 wins
player 1 exits
player 1 final hand: 1 1 1 1
",
    ),
    (
        "player2_output.txt",
        "player 2 initial hand 2 2 5 7
player 2 draws a 9 from deck 2
player 2 discards a 5 to deck 1
player 2 current hand is 2 2 7 9
player 1 has informed player 2 that player 1 has won
player 2 exits
player 2 hand: 2 2 7 9
",
    ),
    ("deck1_output.txt", "deck1 contents: 4 5 5\n"),
    ("deck2_output.txt", "deck2 contents: 3 4 6 6 8\n"),
];
const CHECK: &str = "check game --deck deck.txt -a n-player";

/// The game above, with `change` made to each file's name and text.
fn game(change: impl Fn(&str, &str) -> (String, Vec<u8>)) -> Desk {
    let desk = Desk::new();
    desk.write("deck.txt", DECK);
    for (name, text) in GAME {
        let (name, bytes) = change(name, text);
        desk.write(format!("game/{name}"), bytes);
    }
    desk
}

fn replacing(pairs: &[(&str, &str)]) -> Desk {
    let change =
        |text: &str| pairs.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    game(|name, text| (change(name), change(text).into()))
}

/// Each finding, as `severity[check]: message`.
fn findings(desk: &Desk, command: &str) -> Vec<String> {
    let verdict = desk.run(&format!("{command} --json")).json();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let line = |f: &Value| {
        format!("{}[{}]: {}", text(&f["severity"]), text(&f["check"]), text(&f["message"]))
    };
    verdict["findings"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_legal_game_passes() {
    assert_eq!(replacing(&[]).run(CHECK).exits(0).stdout, "pass: player 1 wins\n");
}

#[test]
fn a_finding_is_drawn_on_the_students_own_lines() {
    let desk = replacing(&[("3 4 6 6 8", "3 4 6 6")]);
    let expected = "\
error[final-pile]: pile 2 is missing the last card that player 1 put on it
 --> deck2_output.txt:1:17
  |
1 | deck2 contents: 3 4 6 6
  |                 ^^^^^^^ expected 3 4 6 6 8
  |
 ::: player1_output.txt:6:21
  |
6 | player 1 discards a 8 to deck 2
  |                     - this card is nowhere at the end
  |
  = help: was pile 2 written before player 1 had stopped? Join every player first.

fail: player 1 wins, 1 error
";
    assert_eq!(desk.run(CHECK).exits(1).stdout, expected);
    let verdict = desk.run(&format!("{CHECK} --json")).exits(1).json();
    let first = &verdict["findings"][0];
    assert_eq!(
        json!([verdict["schema"], verdict["verdict"], verdict["winner"]]),
        json!([1, "fail", 1])
    );
    assert_eq!(
        json!([first["check"], first["file"], first["line"]]),
        json!(["final-pile", "deck2_output.txt", 1])
    );
}

#[test]
fn a_reworded_line_is_a_warning_with_a_diff() {
    let ran = replacing(&[("draws a", "drew card")]).run(CHECK).exits(0);
    ran.says("- player 1 drew card 8 from deck 1")
        .says("+ player 1 draws a 8 from deck 1")
        .says("2 more lines");
}

#[test]
fn how_a_file_is_saved_does_not_matter() {
    let wide = |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    type Saving<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let savings: [Saving<'_>; 7] = [
        &|text| text.replace('\n', "\r\n").into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| wide(&format!("\u{feff}{}", text.replace('\n', "\r\n"))),
        &|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        &|text| format!("\n{}", text.replace('\n', "\n \n\n")).into(),
        &|text| format!(" {}", text.replace(' ', " \t ").replace('\n', "  \n ")).into(),
    ];
    for (wrong, expected) in [
        ("", vec![]),
        (
            " 6 8",
            vec!["error[final-pile]: pile 2 is missing the last 2 cards that player 1 put on it"],
        ),
    ] {
        for save in savings {
            let desk = game(|name, text| (name.into(), save(&text.replace(wrong, ""))));
            desk.write("deck.txt", save(&DECK.replace(' ', "\n")));
            assert_eq!(findings(&desk, CHECK), expected);
        }
    }
}

#[test]
fn each_other_reading_is_one_warning_which_an_assignment_can_make_an_error() {
    let swap_turn = |name: &str, text: &str| {
        let mut lines: Vec<&str> = text.lines().collect();
        let draws: Vec<usize> =
            (0..lines.len()).filter(|&at| lines[at].contains("draws")).collect();
        draws.into_iter().for_each(|at| lines.swap(at, at + 1));
        (name.to_owned(), lines.join("\n").into_bytes())
    };
    let dealing = |deck: &str| {
        let desk = replacing(&[]);
        desk.write("deck.txt", deck);
        desk
    };
    let turn = "player 2 draws a 9 from deck 2\n\
                player 2 discards a 5 to deck 1\n\
                player 2 current hand is 2 2 7 9\n";
    let late = format!("player 2 hand: 2 2 7 9\n{turn}");
    let from_zero = [
        ("player 1", "player 0"),
        ("player 2", "player 1"),
        ("deck 1", "deck 0"),
        ("deck 2", "deck 1"),
        ("player1", "player0"),
        ("player2", "player1"),
        ("deck1", "deck0"),
        ("deck2", "deck1"),
    ];
    for (case, desk, finding) in [
        (
            "deck-from-bottom",
            dealing("6 5 4 4 3 1 9 8 7 6 5 1 2 1 2 1"),
            "[deal]: the deck is dealt from its last card",
        ),
        (
            "piles-face-down",
            dealing("1 2 1 2 1 5 6 7 5 6 4 4 1 3 8 9"),
            "[deal]: the piles are dealt face down, so the last card is on top",
        ),
        (
            "piles-bottom-first",
            replacing(&[("4 5 5", "5 5 4"), ("3 4 6 6 8", "8 6 6 4 3")]),
            "[final-pile]: the piles are listed bottom first",
        ),
        (
            "piles-sorted",
            dealing("1 2 1 2 1 5 6 7 8 9 1 6 5 4 4 3"),
            "[final-pile]: the piles are listed in sorted order",
        ),
        ("numbered-from-zero", replacing(&from_zero), "[format]: the players are numbered from 0"),
        ("discard-first", game(swap_turn), "[turn]: each discard is logged before its draw"),
        (
            "turn-after-exit",
            replacing(&[(turn, ""), ("player 2 hand: 2 2 7 9\n", &late)]),
            "[turn]: a last turn is logged after the closing lines",
        ),
    ] {
        assert_eq!(findings(&desk, CHECK), [format!("warning{finding}")]);
        desk.run("init strict -a n-player").exits(0);
        desk.edit(
            "strict/assignment.toml",
            &format!("{case} = \"warning\""),
            &format!("{case} = \"error\""),
        );
        assert_eq!(
            findings(&desk, "check game --deck deck.txt -a strict"),
            [format!("error{finding}")]
        );
    }
}

#[test]
fn a_pile_that_is_listed_bottom_first_and_too_early_is_said_to_be_early() {
    let desk = replacing(&[("4 5 5", "5 5 4"), ("3 4 6 6 8", "6 6 4 3")]);
    assert_eq!(
        findings(&desk, CHECK),
        [
            "error[final-pile]: pile 2 is missing the last card that player 1 put on it",
            "warning[final-pile]: the piles are listed bottom first"
        ]
    );
}

#[test]
fn a_win_that_comes_of_a_late_draw_is_not_called_false() {
    let late = "player 2 hand: 2 2 2 9\nplayer 2 draws a 2 from deck 2\nplayer 2 wins\n";
    let desk = replacing(&[
        ("2 2 5 7", "2 2 5 2"),
        ("is 2 2 7 9", "is 2 2 2 9"),
        ("player 2 hand: 2 2 7 9\n", late),
        ("3 4 6 6 8", "2 4 6 6 8"),
    ]);
    desk.write("deck.txt", "1 2 1 2 1 5 6 2 8 9 1 2 4 4 5 6");
    assert_eq!(
        findings(&desk, CHECK),
        ["warning[turn]: a last turn is logged after the closing lines"]
    );
}

#[test]
fn a_program_that_counts_from_zero_is_told_so_in_one_numbering() {
    let from_zero = [("player 1", "player 0"), ("player 2", "player 1"), ("has informed", "tells")];
    let names = [("player1", "player0"), ("player2", "player1")];
    let ran = replacing(&[&from_zero[..], &names].concat()).run(CHECK);
    ran.says("+ player 1 has informed player 2 that player 1 has won");

    // Each player names the other's piles, which only the numbering from 0 can make sense of.
    let desk = replacing(&[("deck 1", "deck one"), ("deck 2", "deck 0"), ("deck one", "deck 1")]);
    assert_eq!(
        findings(&desk, CHECK),
        [
            "error[ring]: player 1 draws from pile 1, not pile 0",
            "warning[format]: the piles are numbered from 0"
        ]
    );
}

#[test]
fn what_cannot_be_read_goes_to_a_person_and_accuses_nobody() {
    for change in [
        ("draws a", "zieht"),
        ("discards a 5", "discards a Card@1b6d"),
        ("player 1 wins", "player 1: hooray"),
    ] {
        let desk =
            replacing(&[change, ("player 1 has informed player 2 that player 1 has won\n", "")]);
        let verdict = desk.run(&format!("{CHECK} --json")).exits(1).json();
        let [finding] = &verdict["findings"].as_array().unwrap()[..] else { panic!("{verdict:#}") };
        assert_eq!(json!([finding["check"], finding["review"]]), json!(["format", true]));
        assert_eq!(verdict["blocked"][0]["why"], "the moves cannot be read");
    }
}

#[test]
fn chatter_and_odd_layouts_accuse_nobody() {
    let initial = "player 2 initial hand 2 2 5 7\n";
    for changes in [
        &[("player 2 exits", "winner found\nplayer 2 detected a winner\nplayer 2 exits")][..],
        &[("player 1 draws", "has won: false\nplayer 1 draws")],
        &[
            ("player 1 wins", "player 1 declares victory"),
            ("player 1 has informed", "nobody knows"),
        ],
        &[(initial, ""), ("player 2 exits\n", &format!("player 2 exits\n{initial}"))],
        &[("deck1 contents: 4 5 5", "Left over: 4, 5, 5"), ("deck2 contents:", "9 3 4 6\n")],
        &[("\nplayer", "player")],
        &[("a 9 from deck 2", "a 9 and adds 9 to its hand")],
        &[("player 1 has informed player 2 that player 1 has won", "got word: the winner is 1")],
        &[("hand is 1 1 1 8", "hand is\nACE\nACE\nACE\nEIGHT")],
    ] {
        replacing(changes).run(CHECK).exits(0).says("pass: player 1 wins");
    }
}

#[test]
fn a_stack_is_named_even_in_a_short_game() {
    let desk = replacing(&[("4 5 5", "5 4 5")]);
    desk.write("deck.txt", "1 2 1 2 1 5 6 7 5 3 4 4 1 6 8 9");
    assert_eq!(
        findings(&desk, CHECK),
        ["error[draw-order]: player 1 draws a 8, but the top of pile 1 is a 5"]
    );
    desk.run(CHECK).says("is the pile used as a stack?");
}

#[test]
fn a_winner_that_was_never_set_is_not_taken_for_player_1() {
    let desk =
        replacing(&[("that player 1 has", "that player -1 has"), ("r 1 has in", "r -1 has in")]);
    assert_eq!(
        findings(&desk, CHECK)[0],
        "error[one-winner]: player 2 is told that player -1 won, but player 1 did"
    );
}

#[test]
fn to_hear_of_a_rival_who_also_held_a_winning_hand_is_as_grave_as_a_tie() {
    let told = |rival: &str| {
        let desk = Desk::new();
        desk.write("deck.txt", format!("1 2 3 1 2 3 1 2 3 1 {rival} 4 {}", "5 6 7 ".repeat(4)));
        let loses = |player, winner, hand: &str| {
            format!(
                "player {player} initial hand {hand}\nplayer {winner} has informed player {player} \
                 that player {winner} has won\nplayer {player} exits\nplayer {player} hand: {hand}\n"
            )
        };
        let wins = "player 1 initial hand 1 1 1 1\nplayer 1 wins\nplayer 1 exits\n\
                    player 1 final hand: 1 1 1 1\n";
        let files = [wins.into(), loses(2, 1, &format!("2 2 2 {rival}")), loses(3, 2, "3 3 3 4")];
        for (seat, text) in (1..).zip(files) {
            let pile = format!("deck{seat} contents:{}\n", format!(" {}", seat + 4).repeat(4));
            desk.write(format!("game/player{seat}_output.txt"), text);
            desk.write(format!("game/deck{seat}_output.txt"), pile);
        }
        findings(&desk, CHECK)
    };
    let message = "[one-winner]: player 3 is told that player 2 won, but player 1 did";
    assert_eq!(told("2"), [format!("warning{message}")]);
    assert_eq!(told("9"), [format!("error{message}")]);
}

#[test]
fn players_who_count_from_zero_keep_their_seats_when_the_first_leaves_no_file() {
    let desk = Desk::new();
    desk.write("deck.txt", "3 2 4 2 5 2 6 2 7 8 7 8 7 8 7 8");
    desk.write("game/player1_output.txt", "player 1 initial hand 2 2 2 2\nplayer 1 wins\n");
    desk.write("game/deck1_output.txt", "deck1 contents: 8 8 8 8\n");
    let mut errors = findings(&desk, CHECK);
    errors.retain(|it| it.starts_with("error") && !it.starts_with("error[files]"));
    assert_eq!(errors, [""; 0]);
}

/// The checks that fail in a game of `DECK` whose four files read like this.
fn errors_in(texts: [&str; 4]) -> Vec<String> {
    let text_of = |name: &str| texts[GAME.iter().position(|file| file.0 == name).unwrap()];
    let found = findings(&game(|name, _| (name.to_owned(), text_of(name).into())), CHECK);
    let errors = found.iter().filter_map(|finding| finding.strip_prefix("error[")?.split_once(']'));
    errors.map(|(check, _)| check.to_owned()).collect()
}

#[test]
fn a_shuffled_game_with_piles_written_early_is_not_taken_for_a_wrong_ring() {
    let errors = errors_in([
        "player 1 initial hand 1 1 1 1\nplayer 1 wins\n",
        "player 2 initial hand 2 2 8 9\nplayer 2 draws a 3\nplayer 2 discards a 8\nplayer 1 wins\n",
        "deck1 contents: 4 4 5 5\n",
        "deck2 contents: 6 6 7 8\n",
    ]);
    assert_eq!(errors, ["deal", "final-pile"]);
}

#[test]
fn the_chatter_of_a_player_with_no_turn_hides_no_fault() {
    let idle = "player 2 initial hand 2 2 5 7\nid 2 likes 2\nid 2 has 4 left\nplayer 1 wins\n";
    let errors = errors_in([GAME[0].1, idle, "deck1 contents: 4 5\n", "deck2 contents: 9 3 4 6\n"]);
    assert_eq!(errors, ["final-pile"]);
}

#[test]
fn a_ring_that_skips_a_player_is_told_by_its_cards_alone() {
    let desk = Desk::new();
    desk.write("deck.txt", Vec::from_iter((10..42).map(|card: usize| card.to_string())).join(" "));
    for seat in 0..4 {
        // It passes on the four cards dealt to the pile before its own, then its feeder's first.
        let cards = [0, 4, 8, 12]
            .map(|row| 26 + row + (seat + 3) % 4)
            .into_iter()
            .chain([26 + (seat + 1) % 4]);
        let turn =
            |card| format!("player {0} draws a {card}\nplayer {0} discards a {card}\n", seat + 1);
        desk.write(
            format!("game/player{}_output.txt", seat + 1),
            cards.map(turn).collect::<String>(),
        );
    }
    let found = findings(&desk, "check game --deck deck.txt --cut-off");
    let errors: Vec<&String> =
        found.iter().filter(|finding| finding.starts_with("error")).collect();
    assert_eq!(
        errors,
        ["error[ring]: each player uses the piles on both sides of its own, so the cards \
             skip a player"]
    );
}

#[test]
fn a_wrong_draw_in_a_wrong_ring_is_told_of_the_pile_that_the_line_names() {
    let desk = Desk::new();
    desk.write("deck.txt", Vec::from_iter((10..42).map(|card: usize| card.to_string())).join(" "));
    for (own, before) in [(1, 4), (2, 1), (3, 2), (4, 3)] {
        let card = 29 + before;
        let turn = format!(
            "player {own} draws a {card} from deck {before}\n\
             player {own} discards a {card} to deck {own}\n"
        );
        desk.write(format!("game/player{own}_output.txt"), turn);
    }
    let found = findings(&desk, "check game --deck deck.txt --cut-off");
    let misdrawn = "error[draw-order]: player 1 draws a 33, but the top of pile 4 is a 29";
    assert!(found.contains(&misdrawn.to_owned()), "{found:?}");
}

#[test]
fn a_pile_that_is_right_is_not_blamed_for_others_that_are_sorted() {
    let desk = Desk::new();
    desk.write("deck.txt", "1 2 3 1 3 2 1 4 5 1 5 4  9 9 9 8 8 8 7 7 7 6 6 6");
    for (seat, pile) in [(1, "6 7 8 9"), (2, "6 7 8 9"), (3, "9 8 7 6")] {
        desk.write(format!("game/player{seat}_output.txt"), "player 1 wins\n");
        desk.write(format!("game/deck{seat}_output.txt"), format!("deck{seat} contents: {pile}"));
    }
    let mut found = findings(&desk, CHECK);
    found.retain(|it| it.contains("[final-pile]"));
    assert_eq!(found, ["error[final-pile]: pile 1 has the right cards in the wrong order"]);
}

#[test]
fn an_instructors_own_wording_is_read() {
    let desk = replacing(&[("draws a", "zieht")]);
    desk.run("init german -a n-player").exits(0);
    desk.edit("german/assignment.toml", "draws a", "zieht");
    assert_eq!(findings(&desk, "check game --deck deck.txt -a german"), [""; 0]);
}

#[test]
fn an_instructors_own_wording_is_read_in_a_windows_code_page() {
    for (verb, code_page) in [
        ("défausse", encoding_rs::WINDOWS_1252),
        ("legt zurück", encoding_rs::WINDOWS_1252),
        ("сбрасывает", encoding_rs::WINDOWS_1251),
    ] {
        let saved = |text: &str| code_page.encode(&text.replace("discards a", verb)).0.into_owned();
        let desk = game(|name, text| (name.into(), saved(text)));
        desk.run("init own -a n-player").exits(0);
        desk.edit("own/assignment.toml", "discards a", verb);
        assert_eq!(findings(&desk, "check game --deck deck.txt -a own"), [""; 0], "{verb}");
    }
}

#[test]
fn a_file_is_read_under_any_suffix_that_the_assignment_asks_for() {
    let desk = replacing(&[("_output.txt", ".md")]);
    desk.run("init own -a n-player").exits(0);
    desk.edit("own/assignment.toml", "{player}_output.txt", "{player}.md");
    desk.edit("own/assignment.toml", "{pile}_output.txt", "{pile}.md");
    assert_eq!(findings(&desk, "check game --deck deck.txt -a own"), [""; 0]);
}

#[test]
fn a_draw_from_an_empty_pile_is_one_fault_of_play() {
    for nothing in ["null", "-1"] {
        let turn = format!(
            "player 2 draws a {nothing} from deck 2\nplayer 2 discards a 7 to deck 1\n\
             player 2 current hand is 2 2 9 {nothing}\nplayer 1 has informed"
        );
        let desk = replacing(&[("player 1 has informed", &turn), ("4 5 5", "4 5 5 7")]);
        assert_eq!(
            findings(&desk, CHECK),
            ["error[draw-order]: player 2 draws from pile 2 and gets no card"]
        );
    }
}

#[test]
fn only_the_last_game_in_an_appended_file_is_judged() {
    let desk =
        game(|name, text| (name.into(), format!("{}{text}", text.replace('5', "55")).into()));
    assert_eq!(findings(&desk, CHECK), ["warning[format]: this file holds more than one game"]);
}

#[test]
fn a_game_that_was_cut_off_is_judged_as_far_as_it_goes() {
    let desk = game(|name, text| (name.into(), text[..text.len() / 2].into()));
    desk.run(&format!("{CHECK} --cut-off")).exits(0).says("not checked, as the game has no ending");
    desk.edit("game/player2_output.txt", "draws a 9", "draws a 3");
    assert_eq!(
        findings(&desk, &format!("{CHECK} --cut-off")),
        ["error[draw-order]: player 2 draws a 3, but the top of pile 2 is a 9"]
    );
}

#[test]
fn classic_needs_its_last_three_lines_to_the_letter() {
    let check = "check game --deck game/cards.txt";
    let played = || {
        let desk = Desk::new();
        desk.run("play --schedule 1 --out game").exits(0);
        desk
    };
    let desk = played();
    desk.edit("game/player1_output.txt", "discards a ", "discards ");
    assert_eq!(findings(&desk, check), [""; 0]);
    desk.edit("game/player1_output.txt", "DRAWPILE", "Draw pile:");
    assert_eq!(
        findings(&desk, check),
        ["error[format]: the line for a pile's contents is not worded as in the handout"]
    );

    // All players on one stream, each line with its player's name.
    let desk = played();
    for player in 1..=4 {
        let text = desk.read(format!("game/player{player}_output.txt"));
        let named = |line: &str| {
            if line.starts_with("player") {
                format!("{line}\n")
            } else {
                format!("player {player} {line}\n")
            }
        };
        let before = std::fs::read_to_string(desk.path("one/console.txt")).unwrap_or_default();
        desk.write("one/console.txt", before + &text.lines().map(named).collect::<String>());
    }
    let found = findings(&desk, "check one --deck game/cards.txt");
    assert!(found.iter().all(|finding| finding.contains("[format]")), "{found:#?}");
    assert!(found.contains(
        &"warning[format]: the players write to one place, not to a file each".to_owned()
    ));
}

#[test]
fn garbage_is_a_finding_or_a_refusal_and_reaches_no_terminal() {
    let binary: Vec<u8> =
        (0..40_000u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    let long = "player 1 hand: 1 ".repeat(80_000);
    let huge = format!("player 1 draws a {} from deck 1\n\u{1b}[2J", "9".repeat(400));
    for garbage in [&binary, long.as_bytes(), huge.as_bytes(), b"\xff\xe0\x00\x1b", b"\xff\xfe\x00"]
    {
        let desk = replacing(&[]);
        desk.write("game/player1_output.txt", garbage);
        let judged = crate::support::Ran::of(
            desk.command(CHECK).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"),
        )
        .exits(1);
        assert!(
            !judged.stdout.contains("\u{1b}[2J")
                && !judged.stdout.contains('\0')
                && judged.stdout.len() < 20_000
        );
        desk.write("deck.txt", garbage);
        assert!(!desk.run(CHECK).exits(2).says("deck.txt:").stderr.contains('\u{1b}'));
    }
}

#[test]
fn a_hand_that_is_printed_again_after_a_dealt_win_tells_of_no_turn() {
    let desk = replacing(&[]);
    desk.write("deck.txt", "1 2 1 2 1 5 1 7 8 9 6 3 4 4 5 6");
    let hands =
        |n, cards| format!("player {n} initial hand {cards}\nplayer {n} current hand is {cards}\n");
    let won = "player 1 wins\nplayer 1 exits\nplayer 1 final hand: 1 1 1 1\n";
    let lost = "player 1 has informed player 2 that player 1 has won\nplayer 2 exits\n\
                player 2 hand: 2 2 5 7\n";
    desk.write("game/player1_output.txt", hands(1, "1 1 1 1") + won);
    desk.write("game/player2_output.txt", hands(2, "2 2 5 7") + lost);
    desk.write("game/deck1_output.txt", "deck1 contents: 8 6 4 5\n");
    desk.write("game/deck2_output.txt", "deck2 contents: 9 3 4 6\n");
    desk.run(CHECK).exits(0);
}
