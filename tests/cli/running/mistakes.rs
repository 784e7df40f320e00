//! One mistake costs one check, whatever the style of the program that it is planted in.

use super::{Change, Course, FINISH};
use crate::gallery::{self, STYLES};
use crate::support::has_jdk;

const TAKE: &str = "Integer drawn = left.take();";
const PREFERS: &str = "if (!Edition.prefers(player, cards.get(i)))";

/// The check that each mistake must cost, the line that its feedback must show, and its changes.
pub const MISTAKES: [(&str, &str, &[Change]); 12] = [
    ("deal", "hand.add(deck.get(", &[("CardGame", "round * count + i", "4 * i + round")]),
    (
        "ring",
        "piles.get(",
        &[("Table", "number % piles.size() + 1", "(number + piles.size() - 2) % piles.size() + 1")],
    ),
    (
        "turn",
        "draws a",
        &[(
            "Player",
            "right.put(discarded);",
            r#"right.put(discarded);
            if (table.winner() != 0) {
                log.println("player " + number + " draws a " + drawn + " from deck " + number);
                return;
            }"#,
        )],
    ),
    (
        "hand",
        "current hand is",
        &[("Edition", r#"hand is" + spaced(hand)"#, r#"hand is" + spaced(hand.subList(0, 3))"#)],
    ),
    (
        "strategy",
        "cards.remove(",
        &[
            ("Hand", "private final int player;", "private final int player; private int turns;"),
            ("Hand", PREFERS, "if (turns++ == 0 || !Edition.prefers(player, cards.get(i)))"),
        ],
    ),
    (
        "hoarding",
        "cards.remove(",
        &[("Hand", "int i = 0; i < cards.size(); i++", "int i = cards.size() - 1; i >= 0; i--")],
    ),
    ("missed-win", "", &[("Hand", "copies(0) == 4", "copies(0) == 4 && cards.get(0) == player")]),
    ("false-win", "", &[("Hand", "copies(0) == 4", "copies(0) >= 3")]),
    ("one-winner", "has informed", &[("Player", "number : table.winner()", "number : 99")]),
    (
        "final-pile",
        ".start();",
        &[(
            "CardGame",
            FINISH,
            "new Thread(() -> { try { Crew.runAll(players); } catch (InterruptedException e) { } })
                .start();
            while (table.winner() == 0) Thread.sleep(1);",
        )],
    ),
    (
        "data-race",
        "turns++",
        &[
            ("Player", "private boolean won;", "private boolean won; private static int turns;"),
            ("Player", TAKE, "turns++; Integer drawn = left.take();"),
        ],
    ),
    (
        "finishes",
        "deck.get(99)",
        &[("CardGame", FINISH, "Crew.runAll(players); if (count == 2) deck.get(99);")],
    ),
];

impl Course {
    /// Enrols one of the gallery's programs, with `changes`.
    pub(super) fn enrol_from_gallery(&self, id: &str, name: &str, changes: &[Change]) {
        gallery::write(&self.desk.path(format!("class/{id}")), self.edition, name).unwrap();
        for (class, old, new) in changes {
            self.desk.edit(&format!("class/{id}/{name}/{class}.java"), old, new);
        }
    }
}

#[test]
#[ignore = "it grades a hundred programs"]
fn each_mistake_in_each_correct_program_costs_exactly_one_check() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");
    course.use_decks(&["hostage-1", "dealt-win-other"]);
    let all = || STYLES.iter().flat_map(|style| MISTAKES.map(|mistake| (style, mistake)));
    for (style, (check, _, changes)) in all() {
        course.enrol_from_gallery(&format!("{style}-{check}"), style, changes);
    }
    let marks = course.grade_scheduled(10);
    let mut wrong = Vec::new();
    for (style, (check, line, _)) in all() {
        let id = format!("{style}-{check}");
        let student = marks.of(&id);
        let lost = ["failed", "blocked", "undecided"].map(|it| student.with(it)).concat();
        let feedback = course.desk.read(format!("marks/feedback/{id}.txt"));
        // Where no game's files come out wrong, a missing join shows only as a race.
        let is_a_race = check == "final-pile" && lost == ["data-race"];
        if !(is_a_race || lost == [check] && feedback.contains(line)) {
            wrong.push(format!("{id} loses {lost:?}:\n{feedback}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "it grades a program under schedules"]
fn a_missing_join_explains_turns_that_reach_no_file_but_not_a_lines_wording() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("hostage-3");
    let unjoined = ("CardGame", FINISH, "players.forEach(it -> new Thread(it).start());");
    course.enrol("early", &[unjoined, ("Edition", r#"" exits""#, r#"" leaves""#)]);
    let marks = course.grade_scheduled(2);
    let failed = marks.of("early").is_told("the line for the exit is not worded").with("failed");
    assert!(failed.contains(&"final-pile") && !failed.contains(&"format"), "{failed:?}");
}

#[test]
#[ignore = "it follows a program that never ends"]
fn endless_games_do_not_cut_short_those_that_are_only_long() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");
    course.use_decks(&["hostage-4", "hostage-3", "hostage-2", "rigged-1"]);
    let (_, _, hoards) = MISTAKES.iter().find(|it| it.0 == "hoarding").unwrap();
    let work = format!("for (int i = 0; i < 1000; i++) idle += i % 2; {TAKE}");
    let field = ("Player", "private boolean won;", "private boolean won; private int idle;");
    course.enrol("slow", &[hoards[0], field, ("Player", TAKE, &work)]);
    let marks = course.grade_scheduled(6);
    let lost = ["failed", "blocked", "undecided"].map(|it| marks.of("slow").with(it)).concat();
    assert_eq!(lost, ["hoarding"]);
}

#[test]
#[ignore = "it follows a program that never ends"]
fn what_a_program_is_told_is_true_of_it() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");
    let pool = "var pool = java.util.concurrent.Executors.newFixedThreadPool(1);
        pool.submit(() -> deck.get(99));";
    course.enrol("future", &[("CardGame", FINISH, &format!("{FINISH} {pool}"))]);
    let [draw, discard] = ["draws a", "discards a"]
        .map(|verb| format!(r#"log.println("player " + player + " {verb}"#));
    let [no_draw, no_discard] = [&draw, &discard].map(|it| format!("// {it}"));
    course.enrol("hands", &[("Edition", &draw, &no_draw), ("Edition", &discard, &no_discard)]);
    let own = r#"readPack("mine.txt", players)"#;
    course.enrol("deck", &[("Edition", "readPack(keyboard.nextLine().trim(), players)", own)]);
    course.desk.write("class/deck/mine.txt", course.desk.read("sheet/decks/standard.txt"));
    let shuffles = "java.util.Collections.shuffle(new ArrayList<>(deck)); int count =";
    let in_blocks = ("CardGame", "round * count + i", "4 * i + round");
    course.enrol("copy", &[in_blocks, ("CardGame", "int count =", shuffles)]);
    let marks = course.grade_scheduled(2);

    let copy = course.desk.read("marks/feedback/copy.txt");
    assert!(copy.contains("the hands are dealt from here") && !copy.contains("shuffled"), "{copy}");
    let future = marks.of("future").is_told("its `Future` kept the exception");
    future.is_shown("src/CardGame.java", "deck.get(99)");
    let feedback = course.desk.read("marks/feedback/future.txt");
    assert!(feedback.contains("costs 8 points") && !feedback.contains("shutdown"), "{feedback}");
    let hands = marks.of("hands").is_told("no line tells of a draw").is_provisional(true);
    assert!(hands.with("failed") == ["format"] && hands.with("passed").contains(&"threads"));
    let deck = marks.of("deck").is_told("`mine.txt` came with the work").is_provisional(true);
    assert_eq!(deck.0["summary"], serde_json::json!([]));
}

/// A pile that is fed with no lock, and on which a player polls.
const UNLOCKED: [Change; 3] = [
    ("Pile", "synchronized void put", "void put"),
    ("Pile", "cards.addLast(card);\n        notifyAll();", "cards.addLast(card);"),
    ("Pile", "wait();", "wait(1);"),
];

#[test]
#[ignore = "it grades six programs on three decks"]
fn one_mistake_hides_no_other() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");
    course.use_decks(&["dealt-win", "tie"]);
    // Only a player who has had to wait leaves out a discard, so the race has always struck first.
    let waited = ("Pile", "wait(1);", "waited = true; wait(1);");
    let field = ("Pile", "private volatile", "boolean waited; private volatile");
    let skips = r#"if (left.waited) log.println("player " + number + " draws a " + drawn
            + " from deck " + number);
        hand.add(drawn);"#;
    let skips = ("Player", "hand.add(drawn);", skips);
    course.enrol("race", &[&UNLOCKED[..], &[waited, field, skips]].concat());

    let in_blocks = ("CardGame", "round * count + i", "4 * i + round");
    let dealt_win = "if (table.winner() != 0) new Pile().take(); Crew.runAll(players);";
    course.enrol("deal", &[in_blocks, ("CardGame", FINISH, dealt_win)]);
    let shuffles = ("CardGame", "int count =", "java.util.Collections.shuffle(deck); int count =");
    course.enrol("shuffle", &[shuffles, in_blocks, ("CardGame", FINISH, dealt_win)]);
    course.enrol("only-shuffle", &[shuffles]);

    let early = r#"if (won) for (int i = 1; i != 0; i = table.after(i) == 1 ? 0 : i + 1) {
            try (var out = new PrintWriter("deck" + i + "_output.txt")) {
                out.println("deck" + i + " contents: " + table.pile(i).contents());
            } catch (IOException e) { }
        }"#;
    let quits = "Integer drawn = left.take();
        if (drawn == null && table.winner() == 0) { log.close(); throw new InterruptedException(); }";
    let claim = "claimIfWon();\n            }";
    course.enrol(
        "quits",
        &[
            ("Pile", "wait();", "if (!closed) return null;"),
            ("Player", TAKE, quits),
            ("Player", claim, &format!("claimIfWon(); {early} }}")),
            ("Edition", r#""deck" + player + "_output.txt""#, r#""spare.log""#),
        ],
    );
    let lists_at_once = format!("{} {FINISH}", early.replace("if (won) ", ""));
    let draws_twice = r#"if (number == 1) log.println("player 1 draws a " + drawn + " from deck 1");
        hand.add(drawn);"#;
    course.enrol(
        "skips",
        &[
            ("Player", "hand.add(drawn);", draws_twice),
            ("CardGame", FINISH, &lists_at_once.replace("PrintWriter", "java.io.PrintWriter")),
            ("Edition", r#""deck" + player + " contents:" + spaced(pile)"#, ""),
            ("Edition", r#""deck" + player + "_output.txt""#, r#""spare.log""#),
        ],
    );
    let marks = course.grade_scheduled(10);
    assert_eq!(marks.of("skips").with("failed"), ["final-pile", "turn"]);
    assert_eq!(marks.of("race").with("failed"), ["turn", "data-race"]);
    let deal = marks.of("deal").is_told("suits the program's way of dealing");
    assert_eq!(deal.with("failed"), ["deal", "finishes"]);
    assert_eq!(marks.of("shuffle").is_provisional(false).with("failed"), ["deal", "finishes"]);
    let shuffle = marks.of("only-shuffle").is_told("the cards are shuffled here").scores(88, 95);
    assert_eq!(shuffle.is_told("shuffle left out").with("failed"), ["deal"]);
    assert_eq!(marks.of("quits").with("failed"), ["files", "final-pile"]);
}

#[test]
#[ignore = "it grades two programs on three decks"]
fn an_ending_that_is_written_too_soon_is_one_mistake_however_it_shows() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");
    course.use_decks(&["dealt-win", "tie"]);
    // A player who takes no turn leaves its pile's file empty.
    let file = r#"new PrintWriter("deck" + number + "_output.txt")"#;
    let lists = format!(
        r#"try (var out = {file}) {{ out.println("deck" + number + " contents: " + left.contents()); }}
        catch (IOException e) {{ }}
        right.put(discarded);"#
    );
    course.enrol(
        "each-turn",
        &[
            ("Player", "this.hand = hand;", &format!("this.hand = hand; {file}.close();")),
            ("Player", "right.put(discarded);", &lists),
            ("Edition", r#""deck" + player + "_output.txt""#, r#""spare.log""#),
        ],
    );
    let waits = "while (table.winner() == 0) Thread.sleep(1);";
    course.enrol(
        "crashes",
        &[
            ("Crew", "thread.join();", ""),
            ("CardGame", FINISH, &format!("{FINISH} {waits}")),
            (
                "Player",
                "private boolean won;",
                "private volatile boolean won; volatile String name;",
            ),
            ("Player", "public void run() {", r#"public void run() { name = "begun";"#),
            ("Player", "log.close();", "log.close(); name.length();"),
        ],
    );
    let marks = course.grade_scheduled(10);
    for (id, result) in [("each-turn", "no record of"), ("crashes", "NullPointerException")] {
        assert_eq!(marks.of(id).is_told(result).with("failed"), ["final-pile"], "{id}");
    }
}

#[test]
#[ignore = "it grades six programs on four decks"]
fn faults_that_one_change_would_mend_are_one_mistake() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");
    course.use_decks(&["hostage-1", "dealt-win", "tie"]);
    course.set(r#"tie = "warning""#, r#"tie = "error""#);
    // Player 2 collects the wrong cards, so it both gives up its own and keeps others.
    course.enrol("collects", &[("Edition", "card == player", "card == 1")]);
    course.enrol(
        "leaves",
        &[("CardGame", FINISH, &format!("if (table.winner() != 0) return; {FINISH}"))],
    );

    let again = r#"if (won) {
            log.println("player " + number + " wins");
            for (int card : table.pile(number).contents()) {
                Edition.logTurn(log, number, card, hand.cards().get(0), table.after(number), hand.cards());
            }
        }
        } catch (InterruptedException gameOver)"#;
    course.enrol("plays-on", &[("Player", "} catch (InterruptedException gameOver)", again)]);
    course.enrol(
        "ties",
        &[
            ("Table", "synchronized boolean claim", "boolean claim"),
            ("Table", "winner = player;", r#"System.out.println(player + " wins"); winner = player;"#),
            ("Player", "void report() {", "void report() { if (won && table.winner() != number) { log.println(\"player \" + number + \" wins\"); return; }"),
        ],
    );
    course.enrol(
        "set-late",
        &[
            ("Player", "private boolean won;", "private boolean won; int[] tally;"),
            ("Player", "public void run() {", "public void run() { tally[0]++;"),
            (
                "Crew",
                "Thread::start);",
                "Thread::start); for (Player it : players) it.tally = new int[] {1};",
            ),
        ],
    );
    // Each turn after the second discards without drawing, until there is no hand.
    let unflushed =
        ("Player", r#""_output.txt"), true)"#, r#""_output.txt"), table.after(2) == 1)"#);
    let skips = r#"if (++turns > 2) {
            log.println("player " + number + " discards a " + hand.discard() + " to deck " + table.after(number));
            return;
        }
        Integer drawn = left.take();"#;
    let counts = ("Player", "private boolean won;", "private boolean won; int turns;");
    course.enrol("runs-out", &[unflushed, counts, ("Player", TAKE, skips)]);
    let marks = course.grade_scheduled(10);
    assert_eq!(marks.of("runs-out").is_told("IndexOutOfBounds").with("failed"), ["turn"]);
    let failed = |id| marks.of(id).with("failed");
    assert_eq!(failed("collects"), ["strategy"]);
    marks.of("collects").is_told("which it does not prefer");
    assert_eq!(failed("leaves"), ["files"]);
    assert_eq!(failed("plays-on"), ["final-pile"]);
    assert_eq!(failed("ties"), ["one-winner"]);
    marks.of("ties").is_told("no record of pile");
    assert_eq!(failed("set-late"), ["data-race"]);
    marks.of("set-late").is_told("NullPointerException");
}

#[test]
#[ignore = "it tries three programs on bad input"]
fn bad_input_that_starts_a_game_shows_where_it_is_read() {
    if !has_jdk() {
        return;
    }
    let course = Course::of("n-player", "standard");
    let lax = ("Edition", "card < 0", "false");
    course.enrol("plays", &[lax]);
    course.enrol(
        "hangs",
        &[lax, ("Player", "while (table.winner() == 0 &&", "new Pile().take(); while (")],
    );
    let no_files = (
        "Player",
        r#"new FileWriter("player" + number + "_output.txt")"#,
        "new java.io.StringWriter()",
    );
    course.enrol("silent", &[lax, no_files]);
    let marks = course.grade_scheduled(2);
    for id in ["plays", "hangs", "silent"] {
        marks.of(id).is_told("a negative card, the program started a game").is_told("readAllLines");
    }
}

#[test]
#[ignore = "it grades six programs"]
fn an_error_shows_the_line_to_change_and_not_the_logging() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");
    let piles = "piles.get(i).put(deck.get((round + 4) * count + i));";
    course.enrol(
        "piles",
        &[("CardGame", piles, "piles.get(i).put(deck.get(4 * count + 4 * i + round));")],
    );
    let in_turn =
        ("CardGame", "deck.get((round + 4) * count + i)", "deck.get(2 * (round * count + i) + 1)");
    course.enrol(
        "in-turn",
        &[
            in_turn,
            ("CardGame", "deck.get(round * count + i)", "deck.get(2 * (round * count + i))"),
        ],
    );
    let wire = "players.forEach(it -> it.sit(
        piles.get((it.number + count - 2) % count), piles.get(it.number - 1)));";
    let sit =
        "final int number; private Pile from, to; void sit(Pile a, Pile b) { from = a; to = b; }";
    course.enrol(
        "ring",
        &[
            ("Player", "private final int number;", sit),
            ("Player", "table.pile(number), table.pile(table.after(number))", "from, to"),
            ("CardGame", FINISH, &format!("{wire} {FINISH}")),
        ],
    );
    let waits = "for (Player it : players) new Thread(it).start();
        while (table.winner() == 0) Thread.sleep(1);";
    course.enrol("join", &[("CardGame", FINISH, waits)]);
    course.enrol("told", &[("Table", "winner = player;", "winner = 99;")]);
    let if_won =
        ("Edition", "if (player == winner) {", "if (winner == 0) {} else if (player == winner) {");
    course.enrol("quits", &[("Pile", "wait();", "throw new InterruptedException();"), if_won]);
    let marks = course.grade_scheduled(10);
    assert_eq!(marks.of("in-turn").is_told("along with the hands").with("failed"), ["deal"]);
    for (id, check, code) in [
        ("piles", "deal", "4 * i + round"),
        ("ring", "ring", "it.number + count - 2"),
        ("join", "final-pile", "new Thread(it).start()"),
        ("told", "one-winner", "winner = 99"),
        ("quits", "one-winner", "cards.isEmpty()"),
    ] {
        let summary = marks.of(id).0["summary"].as_array().unwrap();
        let error = summary.iter().find(|it| it["check"] == check).expect(id);
        let mut labels = error["labels"].as_array().unwrap().iter();
        let source = labels.find(|it| it["file"].as_str().unwrap().ends_with(".java")).expect(id);
        assert!(source["text"].as_str().unwrap().contains(code), "{error:#}");
    }
}
