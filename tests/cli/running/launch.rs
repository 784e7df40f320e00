//! Programs that expect more than the sheet promises still get to play, and are told so.

use serde_json::Value;

use super::{Change, Course, FINISH, START};
use crate::support::{Ran, has_jdk};

const OPEN_DECK: &str = "Paths.get(path)";
const READ_PATH: &str = "keyboard.nextLine().trim(), players";

#[test]
#[ignore = "it starts a JVM for each way that is tried"]
fn each_way_of_taking_the_deck_is_met_and_noted() {
    if !has_jdk() {
        return;
    }
    let cases: [(&str, &[Change], &str); 10] = [
        (
            "readers",
            &[("Edition", "keyboard.nextLine()", "new Scanner(System.in).nextLine()")],
            "src/CardGame.java",
        ),
        (
            "terminal",
            &[("Edition", "keyboard.nextLine()", "System.console().readLine()")],
            "given a terminal",
        ),
        (
            "prefix",
            &[("Edition", OPEN_DECK, r#"Paths.get("packs", path)"#)],
            "each with a copy of the deck",
        ),
        (
            "writes-a-deck",
            &[
                (
                    "CardGame",
                    START,
                    r#"new java.io.FileOutputStream("pack4.txt").write('7');
                    List<Integer> deck = Edition.readDeck(args);"#,
                ),
                ("Edition", OPEN_DECK, r#"Paths.get("packs", path)"#),
            ],
            "each with a copy of the deck",
        ),
        ("suffix", &[("Edition", OPEN_DECK, r#"Paths.get(path + ".txt")"#)], "without `.txt`"),
        (
            "resource",
            &[(
                "Edition",
                OPEN_DECK,
                r#"Paths.get(Edition.class.getResource("/" + path).getPath())"#,
            )],
            "src/CardGame.java",
        ),
        (
            "folder",
            &[("Player", r#"FileWriter("player"#, r#"FileWriter("../logs/all/player"#)],
            "`../logs/all` was made",
        ),
        (
            "joined",
            &[(
                "Player",
                r#"FileWriter("player"#,
                r#"FileWriter("My Game" + "/" + "kept" + "/player"#,
            )],
            "`My Game/kept` was made",
        ),
        (
            "swapped",
            &[
                (
                    "Edition",
                    "int players = 0;",
                    r#"System.out.print("Pack file: "); String path = keyboard.nextLine(); int players = 0;"#,
                ),
                ("Edition", READ_PATH, "path, players"),
                (
                    "CardGame",
                    FINISH,
                    r#"System.out.print("Start? (y/n) "); if (System.in.read() == 'y') Crew.runAll(players);"#,
                ),
            ],
            "src/CardGame.java",
        ),
        (
            "arguments",
            &[("Edition", "Scanner(System.in)", r#"Scanner(args[0] + "\n" + args[1])"#)],
            "given as arguments",
        ),
    ];
    let course = Course::new("standard");
    for (id, changes, _) in cases {
        course.enrol(id, changes);
    }
    let marks = course.grade_scheduled(1);
    for (id, _, note) in cases {
        marks.of(id).has_full_marks(95).is_told(note);
    }
}

#[test]
fn an_instructor_sets_one_students_launch_and_supplies_a_class_to_all() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");
    let password =
        r#"if (new java.util.Scanner(System.in).nextInt() == 1234) CardGame.main(args);"#;
    course.enrol("odd", &[("CardGame", "public static void main", "static void main")]);
    course.desk.write(
        "class/odd/Gate.java",
        format!(
            "class Gate {{ public static void \
            main(String[] args) throws Exception {{ {password} }} }}"
        ),
    );
    course.enrol("usual", &[]);
    course.desk.write("sheet/given/Pile.java", course.desk.read("class/usual/src/Pile.java"));
    std::fs::remove_file(course.desk.path("class/usual/src/Pile.java")).unwrap();
    course.set(r#"# supplied = "supplied""#, "supplied = 'given'\n[launch.student.odd]\nmain = 'Gate'\nanswers = ['1234', '{players}', '{deck}']");
    let marks = course.grade();
    marks.of("odd").has_full_marks(85).is_told("the instructor set how");
    marks.of("usual").has_full_marks(85);
}

#[test]
fn a_mistake_in_the_launch_is_shown_on_its_line() {
    for (new, cause) in [
        ("arguments = ['{dek}']", "only `{players}` and `{deck}`"),
        ("build = 'make'", "needs a `run` command"),
        ("supplied = 'nowhere'", "no such folder"),
        ("comand = 'x'", "unknown field `comand`"),
    ] {
        let course = Course::new("standard");
        course.set("arguments = []", new);
        Ran::of(&mut course.command()).exits(2).says(cause).says(new);
    }
}

#[test]
fn classic_passes_the_deck_however_the_program_takes_it() {
    if !has_jdk() {
        return;
    }
    let course = Course::of("classic", "standard");
    course.enrol("argument", &[]);
    course.enrol("prompt", &[("Edition", "args[0]", "new Scanner(System.in).nextLine()")]);
    course.enrol("named", &[("Edition", "args[0]", r#""deck.txt""#)]);
    course.enrol(
        "shuffles",
        &[("CardGame", START, &format!("{START} java.util.Collections.rotate(deck, 5);"))],
    );
    let marks = course.grade();
    for id in ["argument", "prompt", "named"] {
        marks.of(id).has_full_marks(90);
    }
    assert!(marks.of("shuffles").share() < 1.0);
}

#[test]
#[ignore = "it starts a JVM for each bad input"]
fn bad_input_must_start_no_game_and_crash_nothing() {
    if !has_jdk() {
        return;
    }
    let course = Course::of("n-player", "standard");
    course.enrol("right", &[]);
    // While it asks again, its main thread waits for ever, which is no hang.
    let reads = "List<Integer> deck = Edition.readDeck(args);";
    let reads_aside =
        "var read = new java.util.concurrent.FutureTask<>(() -> Edition.readDeck(args));
        Thread reader = new Thread(read);
        reader.setDaemon(true);
        reader.start();
        List<Integer> deck = read.get();";
    let throws = ("CardGame", "throws IOException, InterruptedException", "throws Exception");
    course.enrol("aside", &[("CardGame", reads, reads_aside), throws]);
    course.enrol(
        "wrong",
        &[
            ("Edition", "card < 0", "false"),
            ("Edition", "IOException | IllegalArgumentException problem", "IOException problem"),
            (
                "Edition",
                r#"System.out.println("Invalid: that is not a positive whole number.");"#,
                "System.exit(1);",
            ),
        ],
    );
    for (marks, full) in [(course.grade(), 90), (course.grade_scheduled(1), 100)] {
        let runs = marks.of("right").has_full_marks(full).0["runs"].as_array().unwrap();
        let is_a_trial = |run: &&Value| run["deck"].as_str().unwrap().starts_with("bad input");
        assert_eq!(runs.iter().filter(is_a_trial).count(), 14);
        marks.of("aside").has_full_marks(full);
        let runs = marks.of("wrong").0["runs"].as_array().unwrap();
        let findings = runs.iter().flat_map(|run| run["findings"].as_array().unwrap());
        let found: Vec<String> = findings
            .map(|it| {
                ["severity", "check", "message"].map(|key| it[key].as_str().unwrap()).join(" ")
            })
            .collect();
        assert_eq!(
            found,
            [
                "error bad-input given a deck that is one card short, a thread died of \
             IllegalArgumentException",
                "error bad-input given a deck with a card too many, a thread died of \
             IllegalArgumentException",
                "error bad-input given a deck with a negative card, the program started a game",
                "error bad-input given a deck with a word for a card, a thread died of \
             NumberFormatException",
                "error bad-input given a whole deck with a word after it, a thread died of \
             NumberFormatException",
                "error bad-input given a deck with no cards, a thread died of \
             IllegalArgumentException",
                "warning bad-input given 0 for the number of players, the program stopped and \
             did not ask again",
                "warning bad-input given a negative number of players, the program stopped and \
             did not ask again",
                "warning bad-input given a word for the number of players, the program stopped \
             and did not ask again",
                "error bad-input given a short deck, and then a file that does not exist, a thread \
             died of IllegalArgumentException",
                "error bad-input given a file that does not exist, and then a deck with a word for \
             a card, a thread died of NumberFormatException",
                "error bad-input given a deck with a word for a card, and then a deck of only one \
             card, a thread died of NumberFormatException",
            ]
        );
    }
}

#[test]
fn a_missing_jdk_is_our_problem() {
    let course = Course::new("standard");
    course.enrol("ann", &[]);
    Ran::of(course.command().env_remove("JAVA_HOME").env("PATH", course.desk.path("empty")))
        .says("JDK");
    course.marks().of("ann").has_status("grader-error").is_told("no `javac` on the PATH");
}
