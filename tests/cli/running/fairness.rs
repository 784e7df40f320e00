//! Programs that a person would start, and mistakes that a person would name and charge once.

use super::{Change, Course, START};
use crate::support::has_jdk;

const ASK_COUNT: &str = "Please enter the number of players:";
const READ_PACK: &str = "return readPack(keyboard.nextLine().trim(), players);";

#[test]
fn what_a_person_could_start_is_started() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");
    let reads = r#"java.nio.file.Files.readString(java.nio.file.Path.of("art/hello.txt"));
        CardGame.class.getResourceAsStream("/words.properties").close();"#;
    course.enrol("data", &[("CardGame", START, &format!("{reads} {START}"))]);
    course.desk.write("class/data/art/hello.txt", "Hello");
    course.desk.write("class/data/src/main/resources/words.properties", "ask=How many?");
    course.enrol("wordy", &[("Edition", ASK_COUNT, "Total players (a pack has 8 cards each):")]);
    let rules = r"1. Load a pack file\n2. Play until you win\nEnter n:";
    course.enrol("banner", &[("Edition", ASK_COUNT, rules)]);
    let confirms = r#"List<Integer> pack = readPack(keyboard.nextLine().trim(), players);
        System.out.println("Begin a new game?");
        if (!keyboard.nextLine().equals("yes")) System.exit(0);
        return pack;"#;
    course.enrol("confirms", &[("Edition", READ_PACK, confirms)]);
    let marks = course.grade_scheduled(1);
    for id in ["data", "wordy", "banner", "confirms"] {
        assert!(marks.of(id).has_full_marks(95).0["jdk"].as_u64().unwrap() >= 11);
    }
}

#[test]
fn what_we_cannot_start_is_undecided_with_the_reason() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");
    let first = |statement: &str| format!("{statement}; {START}");
    let dialog = first(r#"javax.swing.JOptionPane.showInputDialog("Players?")"#);
    course.enrol("dialog", &[("CardGame", START, &dialog)]);
    course.enrol("arguments", &[("CardGame", START, &first("System.out.println(args[3])"))]);
    course.enrol("lombok", &[("Table", "final class", "@lombok.Getter final class")]);
    let marks = course.grade_scheduled(1);
    for (id, reason) in [("dialog", "a dialog"), ("arguments", "arguments"), ("lombok", "Lombok")] {
        let student = marks.of(id).has_status("graded").is_provisional(true);
        assert_eq!(student.0["undecided"], student.0["max_score"], "{:#}", student.0);
        assert!(student.0["review"][0].as_str().unwrap().contains(reason), "{:#}", student.0);
    }
}

#[test]
fn one_mistake_costs_one_check() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");
    course.use_decks(&["tie", "rigged-1"]);
    let backwards = "return (number + piles.size() - 2) % piles.size() + 1;";
    let mistakes: [(&str, Change); 3] = [
        ("ring", ("Table", "return number % piles.size() + 1;", backwards)),
        ("draw-order", ("Pile", "cards.removeFirst()", "cards.removeLast()")),
        (
            "deal",
            (
                "CardGame",
                "(round + 4) * count + i",
                "4 * count + (round * count + i + 5) % (4 * count)",
            ),
        ),
    ];
    for (check, change) in mistakes {
        course.enrol(check, &[change]);
    }
    let marks = course.grade_scheduled(4);
    for (check, _) in mistakes {
        assert_eq!(marks.of(check).with("failed"), [check], "{:#}", marks.of(check).0);
    }
}

#[test]
fn a_game_that_never_gets_going_is_named_for_what_stopped_it() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("rigged-1");
    course.use_decks(&["standard"]);
    course.enrol("refuses", &[("Edition", "players < 1", "players < 4")]);
    let four =
        "deck = new ArrayList<>(deck); while (deck.size() < 32) deck.add(99); int count = 4;";
    course.enrol("fixed", &[("CardGame", "int count = deck.size() / 8;", four)]);
    course.enrol("run", &[("Crew", "threads.forEach(Thread::start);", "threads.get(0).run();")]);
    let marks = course.grade_scheduled(1);
    marks.of("refuses").is_told("refuses a valid deck").is_told("this deck is for 3 players");
    marks.of("fixed").is_told("the program seats 4 players, not 3");
    let run = marks.of("run").is_told("the program starts no thread");
    assert_eq!(run.is_shown("src/CardGame.java", "Crew.runAll").with("failed"), ["threads"]);
}

#[test]
fn the_new_decks_and_trials_catch_what_the_others_let_through() {
    if !has_jdk() {
        return;
    }
    let course = Course::of("n-player", "standard");
    course.enrol(
        "slips",
        &[
            ("Edition", "card < 0", "card < 1"),
            ("Edition", "players < 1", "players < 2"),
            ("Edition", r#"System.out.println("player " + player + " wins");"#, ""),
            ("Player", r#""_output.txt")"#, r#""_output.txt", true)"#),
        ],
    );
    let stale = "static final List<Integer> deck = new ArrayList<>(); private static \
            List<Integer> readPack";
    course.enrol(
        "stale",
        &[
            ("Edition", "List<Integer> deck = new ArrayList<>();", ""),
            ("Edition", "private static List<Integer> readPack", stale),
        ],
    );
    let marks = course.grade();
    marks
        .of("slips")
        .has_full_marks(90)
        .is_told("refuses the card 0")
        .is_told("refuses a single player")
        .is_told("the winner is not named on the console")
        .is_told("appends to the output of an earlier game");
    assert_eq!(marks.of("stale").is_told("refuses a good one").with("failed"), ["bad-input"]);
}
