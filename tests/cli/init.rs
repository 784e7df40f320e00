//! `init`, and mistakes in the folder that it writes.

use crate::support::Desk;

#[test]
fn init_overwrites_nothing() {
    let desk = Desk::new();
    desk.run("init work -a n-player").exits(0);
    assert!(desk.read("work/handout.md").contains("deck1_output.txt"));
    desk.run("init work").exits(2).says("work: is not empty");
    assert!(desk.read("work/assignment.toml").contains(r#"prefers = ["i"]"#));
}

#[test]
fn a_mistake_in_the_assignment_is_shown_on_its_line() {
    for (old, new, cause) in [
        ("format = 1", "format = 2", "needs a newer cardring"),
        ("hand_size = 4", "hand_size = 0", "from 2 to 16"),
        ("hand_size = 4", r#"hand_size = "4""#, "invalid type: string"),
        ("hand_size = 4", "handsize = 4", "unknown field `handsize`"),
        (r#"prefers = ["2i-2""#, r#"prefers = ["2j-2""#, "`2j-2` is not a formula"),
        (r#"prefers = ["2i-2", "2i-1"]"#, "prefers = [[0], [1]]", "2 lists need `players = 2`"),
        ("draws a {card}", "draws a {crd}", "`{crd}` means nothing here"),
        ("draws a {card}", "draws one", "needs `{card}`"),
        ("draw = ", "drew = ", "unknown variant `drew`"),
        (r#"tie = "error""#, r#"tie = "fatal""#, "unknown variant `fatal`"),
        ("files = 5", "fils = 5", "`fils` is not a check of this assignment"),
        ("files = 5", "files = -5", "points run from 0"),
        ("turn = 6", "deal = 6", "would be charged twice"),
        ("player{player}_", "../player{player}_", "without a folder"),
    ] {
        let desk = Desk::new();
        desk.run("init work").exits(0);
        let text = desk.read("work/assignment.toml");
        let line = 1 + text.lines().position(|line| line.contains(old)).unwrap();
        desk.edit("work/assignment.toml", old, new);
        let place = format!("work/assignment.toml:{line}: ");
        desk.run("init copy -a work").exits(2).says(&place).says(cause).says(new);
    }
}
