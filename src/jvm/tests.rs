//! Building projects as students lay them out.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use super::*;
use crate::sandbox::{Limits, Scratch};
use crate::submission::Refusal;
use crate::submission::samples::{folder, zip};
use crate::util::disk::files_under;

/// The one compiler of all these tests.
fn compiler() -> Option<&'static Compiler> {
    static COMPILER: OnceLock<Compiler> = OnceLock::new();
    let jdk = Jdk::for_a_test()?;
    Some(COMPILER.get_or_init(|| Compiler::new(jdk)))
}

fn request(work: &Path) -> Request<'_> {
    Request { work, supplied: None, usual_main: "CardGame", main: None, harness: None }
}

fn build(compiler: &Compiler, source: &[u8]) -> Result<Build, Refusal> {
    compiler.build(request(folder(&[("CardGame.java", source)]).path()))
}

/// `CardGame`, after `more` source.
fn game(more: &str, expression: &str) -> Vec<u8> {
    [more.as_bytes(), &printing("CardGame", expression)].concat()
}

fn is_out_of_reach(built: &Result<Build, Refusal>, words: &str) -> bool {
    matches!(built, Err(Refusal::OutOfReach(why)) if why.contains(words))
}

fn printing(class: &str, expression: &str) -> Vec<u8> {
    format!(
        "public class {class} {{\n  public static void main(String[] a) {{ \
            System.out.print({expression}); }}\n}}"
    )
    .into()
}

fn output(build: &Build) -> String {
    let folder = Scratch::new().unwrap();
    String::from_utf8(build.command(folder.path(), Limits::default(), &[]).run().unwrap().stdout)
        .unwrap()
}

#[test]
fn only_what_the_main_class_reaches_is_compiled_wherever_it_lies() {
    let Some(compiler) = compiler() else { return };
    let main =
        [b"package a.b; import c.Card;\n".as_slice(), &printing("Cardgame", "Card.N + Suit.N")]
            .concat();
    let work = folder(&[
        ("x/src/Cardgame.java", &main),
        ("x/src/Card.java", b"package c; public class Card { public static int N = 40; }"),
        ("x/src/Parts.java", b"package a.b; class Rank {} class Suit { static int N = 2; }"),
        ("x/src/CardTest.java", b"package c; import org.junit.Test; class CardTest { Card c; }"),
        ("x/src/Broken.java", b"package a.b; class Broken {"),
        ("Card.java", b"package c; public class Card { public static int N = 0; }"),
        ("MakePack.java", &printing("MakePack", "0")),
        ("old/Cardgame.java", &[b"package a.b;".as_slice(), &printing("Cardgame", "0")].concat()),
    ]);
    let build = compiler.build(request(work.path())).unwrap();
    assert_eq!(output(&build), "42");
    let label = build.sources.label("a.b.Cardgame$1", "Cardgame.java", 2, "here").unwrap();
    assert_eq!(
        (label.file.as_str(), label.text.as_str()),
        ("x/src/Cardgame.java", "public class Cardgame {")
    );
    assert_eq!(build.other_mains, ["MakePack"]);
    let chosen = compiler.build(Request { main: Some("MakePack"), ..request(work.path()) });
    assert_eq!(chosen.unwrap().main_class, "MakePack");
}

#[test]
fn what_javac_would_reject_unread_is_repaired_and_said() {
    let Some(compiler) = compiler() else { return };
    let wide: Vec<u8> = "\u{feff}class B { static String s = \"ü\"; }"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let main = game("\u{feff}import org.junit.Test;\r\n", "B.s + C.s");
    let work = folder(&[
        ("CardGame-1.java", &main),
        ("B.java", &wide),
        ("C.java", b"class C { static String s = \"\xE9\"; }"),
    ]);
    let build = compiler.build(request(work.path())).unwrap();
    assert_eq!(output(&build), "üé");
    assert_eq!(
        build.notes[1..],
        [
            "to compile, CardGame-1.java, B.java and C.java had to be saved as plain UTF-8",
            "to compile, CardGame-1.java had to be renamed CardGame.java",
            "an unused import of something missing was left out: CardGame-1.java:1",
        ]
    );
    assert_eq!(fs::read(work.path().join("CardGame-1.java")).unwrap(), main);
}

#[test]
fn an_error_is_shown_on_the_students_own_line() {
    let Some(compiler) = compiler() else { return };
    let work = folder(&[("src/CardGame.java", &printing("CardGame", "score"))]);
    let Err(Refusal::Rejected(why)) = compiler.build(request(work.path())) else {
        panic!("it built")
    };
    assert!(why.starts_with("src/CardGame.java:2: cannot find symbol\n"), "{why}");
    assert!(why.ends_with("System.out.print(score); }"), "{why}");
}

/// Programs that need a later JDK than 17, each of which prints 7.
fn newer_programs() -> Vec<Vec<u8>> {
    vec![
        game("", "java.util.List.of(7).getFirst()"),
        game("", "Math.clamp(9L, 0, 7)"),
        game(
            "class Hand extends java.util.ArrayList<Integer> {{ add(7); }}",
            "new Hand().getLast()",
        ),
        game("", "switch ((Object) 7) { case Integer n -> n; default -> 0; }"),
        game("record C(int n) {}", "(Object) new C(7) instanceof C(int n) ? n : 0"),
        game("", "java.util.Optional.of(1).map(_ -> 7).get()"),
        b"void main() { IO.print(7); }".to_vec(),
    ]
}

#[test]
fn newer_java_is_never_the_students_fault_and_their_own_slips_are() {
    let Some(jdk) = Jdk::for_a_test() else { return };
    let compiler = Compiler::new(jdk).alone();
    for source in newer_programs() {
        let built = build(&compiler, &source);
        let is_undecided =
            ["a newer JDK", "a preview"].iter().any(|it| is_out_of_reach(&built, it));
        assert!(built.is_ok() || is_undecided, "{built:?}");
    }
    for (more, expression) in [
        ("class CardList {}", "new CardList().getFirst()"),
        ("class Pile {} class CardList extends Pile {}", "new CardList().getFirst()"),
        ("import cards.Deck;", "new Deck()"),
        ("", "1 +"),
    ] {
        let built = build(&compiler, &game(more, expression));
        assert!(matches!(built, Err(Refusal::Rejected(_))), "{expression}: {built:?}");
    }
}

#[test]
fn a_newer_jdk_builds_what_the_usual_one_cannot() {
    let Some(compiler) = compiler() else { return };
    let newest = compiler.newer().unwrap_or(compiler).jdk.version();
    match build(compiler, &newer_programs()[0]) {
        Ok(build) => assert_eq!((output(&build).as_str(), build.jdk.version() >= 21), ("7", true)),
        Err(error) => assert!(newest < 21, "{error}"),
    }
}

#[test]
fn work_that_needs_a_build_tool_is_not_refused_as_wrong() {
    let Some(compiler) = compiler() else { return };
    let lombok = game("import lombok.Getter; @Getter class Card { int n; }", "new Card().getN()");
    assert!(is_out_of_reach(&build(compiler, &lombok), "needs Lombok"));
    let library = game("import org.example.text.Pad;\n", "Pad.left(1)");
    assert!(is_out_of_reach(&build(compiler, &library), "the library `org.example.text`"));
}

#[test]
fn a_class_that_only_calls_a_main_has_none_and_no_damage_to_one_panics() {
    let Some(compiler) = compiler() else { return };
    let caller = "class Caller { void go() { CardGame.main(null); } }";
    let built = build(compiler, &game(caller, "new Caller() + \"x\" + 7L")).unwrap();
    let bytes = |name| fs::read(built.class_path[0].join(format!("{name}.class"))).unwrap();
    let parse = |bytes: &[u8]| classes::ClassFile::parse(String::new(), bytes);
    assert_eq!(["CardGame", "Caller"].map(|it| parse(&bytes(it)).unwrap().has_main), [true, false]);

    let (whole, mut random) = (bytes("CardGame"), crate::util::random::Random::new(1));
    let damage = |_: &usize| {
        let mut damaged = whole.clone();
        for _ in 0..=random.below(4) {
            damaged[random.below(whole.len())] = random.next_u64() as u8;
        }
        damaged.truncate(random.below(4 * whole.len()));
        parse(&damaged).is_some()
    };
    let read = (0..20_000).filter(damage).count();
    assert!((1..20_000).contains(&read), "{read} damaged classes were read");
}

#[test]
fn classes_alone_are_run_as_they_came() {
    let Some(compiler) = compiler() else { return };
    let main = [b"package p;".as_slice(), &printing("Go", "\"logs/\" + 7L * a.length")].concat();
    let built = compiler.build(request(folder(&[("Go.java", &main)]).path())).unwrap();
    let mut class = fs::read(built.class_path[0].join("p/Go.class")).unwrap();
    let work = folder(&[("cards.jar/Go.class", &class), ("Cut.class", &class[..40])]);
    let build = compiler.build(request(work.path())).unwrap();
    assert_eq!(
        (output(&build).as_str(), &build.literals[..]),
        ("logs/0", &["logs/".to_owned()][..])
    );
    class[7] = 200;
    let newer = compiler.build(request(folder(&[("Go.class", &class)]).path()));
    assert!(is_out_of_reach(&newer, "a newer JDK"));
}

#[test]
fn the_instructors_sources_and_jars_are_built_against_and_win() {
    let Some(compiler) = compiler() else { return };
    let library = [b"package lib;".as_slice(), &printing("Lib", "Math.abs(0)")].concat();
    let library = compiler.build(request(folder(&[("Lib.java", &library)]).path())).unwrap();
    let supplied = folder(&[(
        "Card.java",
        b"class Card { static String s = \"given \"; public static void main(String[] demo) {} }",
    )]);
    let class = fs::read(files_under(&library.class_path[0]).next().unwrap()).unwrap();
    fs::write(supplied.path().join("lib.jar"), zip(&[("lib/Lib.class", &class)])).unwrap();
    let work = folder(&[
        ("CardGame.java", &printing("CardGame", "Card.s + lib.Lib.class.getName()")),
        ("Card.java", b"class Card { static String s = \"own \"; }"),
        ("Lib.java", b"package lib; class Lib {}"),
    ]);
    let build = compiler.build(Request { supplied: Some(supplied.path()), ..request(work.path()) });
    let in_jars =
        |build: &Build| build.uses(true).unwrap().iter().any(|it| it.0 == "java.lang.Math.abs");
    assert_eq!(
        build.map(|it| (output(&it), in_jars(&it))).unwrap(),
        ("given lib.Lib".into(), false)
    );

    fs::remove_file(work.path().join("Lib.java")).unwrap();
    fs::rename(supplied.path().join("lib.jar"), work.path().join("lib.jar")).unwrap();
    let build = compiler.build(request(work.path())).unwrap();
    assert_eq!((output(&build), in_jars(&build)), ("own lib.Lib".into(), true));
}

#[test]
fn the_compile_server_passes_every_lint() {
    let Some(compiler) = compiler() else { return };
    let folder = Scratch::new().unwrap();
    fs::write(folder.path().join("Compiler.java"), compiler::SERVER).unwrap();
    let options = ["-Xlint:all", "-Werror", "-d", "."].map(str::to_owned);
    assert_eq!(compiler.javac(folder.path(), &options, &["Compiler.java".into()]).unwrap(), []);
}

#[test]
fn what_one_project_does_to_the_compiler_costs_no_other() {
    let Some(jdk) = Jdk::for_a_test() else { return };
    let compiler = Compiler::new(jdk);
    let (sound, broken) = (game("", "7"), game("", "score"));
    // The broken one starts the newest JDK's server, while the other is being built.
    std::thread::scope(|scope| {
        let neighbour = scope.spawn(|| build(&compiler, &broken).unwrap_err());
        while !neighbour.is_finished() {
            build(&compiler, &sound).unwrap();
        }
    });
    compiler.kill_server();
    assert_eq!(output(&build(&compiler, &sound).unwrap()), "7");
}

#[test]
fn a_driver_follows_the_students_package_and_is_never_replaced() {
    let Some(compiler) = compiler() else { return };
    let box_ = "public class Box { static int n = 7; }";
    let fake =
        "@SuppressWarnings({\"x\"}) class Driver {\n public static void main(String[] a) {} }\n";
    let build = |heading: &str, files: &[(&str, String)]| {
        let driver = [heading.as_bytes(), &printing("Driver", "Box.n")].concat();
        let supplied = folder(&[("Driver.java", &driver)]);
        let work = folder(&Vec::from_iter(files.iter().map(|(name, it)| (*name, it.as_bytes()))));
        let supplied = Some(supplied.path());
        compiler.build(Request { supplied, main: Some("Driver"), ..request(work.path()) })
    };
    for (heading, files) in [
        ("", vec![("Box.java", format!("package hw.one;\n{box_}"))]),
        ("package hw;", vec![("Box.java", box_.to_owned())]),
        ("import hw.Box;\n", vec![("Box.java", format!("package mine; {box_}"))]),
        ("", vec![("Box.java", format!("{fake}{box_}"))]),
        ("", vec![("Driver.java", format!("package hw; {fake}{box_}"))]),
        ("", vec![("Box.java", box_.to_owned()), ("Driver.java", format!("package a; {fake}"))]),
    ] {
        let build = build(heading, &files).unwrap();
        assert_eq!(output(&build), "7", "{files:?}");
        let is_supplied = |file: &str| {
            let (class, file) = (build.main_class.clone(), Some(file.to_owned()));
            build.sources.is_supplied(&crate::schedule::Place { class, file, line: 1 })
        };
        assert!(is_supplied("Driver.java") && !is_supplied("Box.java"));
    }
    let slip = format!("package hw;\n{fake}class Box {{ static int n = seven; }}");
    let why = build("", &[("Box.java", slip)]).unwrap_err().to_string();
    assert!(why.starts_with("Box.java:4: cannot find symbol"), "{why}");
}

#[test]
fn a_prebuilt_class_does_not_replace_a_supplied_one() {
    let Some(compiler) = compiler() else { return };
    let card = |word: &str| format!("class Card {{ static String s = \"{word}\"; }}");
    let built = build(compiler, &game(&card("own"), "Card.s")).unwrap();
    let supplied = folder(&[("Card.java", card("given").as_bytes())]);
    let classes = Request { supplied: Some(supplied.path()), ..request(&built.class_path[0]) };
    assert_eq!(output(&compiler.build(classes).unwrap()), "given");
}

#[test]
fn a_preview_feature_is_enabled_or_else_undecided() {
    let Some(compiler) = compiler() else { return };
    let build = |expression| build(compiler, &game("", expression));
    if compiler.newer().unwrap_or(compiler).jdk.version() == 25 {
        for expression in ["StableValue.of(7).orElseThrow()", "7L instanceof int n ? n : 0"] {
            let built = build(expression).unwrap();
            let adopted = compiler.build(request(&built.class_path[0])).unwrap();
            assert_eq!([output(&built), output(&adopted)], ["7", "7"]);
        }
    }
    let withdrawn = build(r#"STR."\{7}""#);
    assert!(withdrawn.is_ok() || is_out_of_reach(&withdrawn, "a preview"), "{withdrawn:?}");
}
