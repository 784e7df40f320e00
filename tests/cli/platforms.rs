//! Marks on their way out: gradebooks, JUnit, Gradescope, PrairieLearn and Autolab.

use std::fs::{self, File};
use std::process::Command;

use serde_json::{Value, json};

use crate::class::{GRADE, class};
use crate::support::{Desk, Ran, has_jdk, has_program};

#[test]
fn a_canvas_gradebook_is_filled_in_and_the_unmatched_are_listed() {
    let desk = class("classic", &["ab123", "stranger"]);
    let book = |quiz: &str, marks: [&str; 2]| {
        format!(
            "\u{feff}Student;ID;SIS User ID;SIS Login ID;Section;Quiz (7);Ring game (8);Final Score\n\
             \x20   Points Possible;;;;;10,00;50,00;(read only)\n\
             One, A;101;9001;AB123;1;{quiz};{};80\n\
             Two, B;102;early;cd456;1;;{};\n\
             Three, C;103;9003;ef789;1;5;;\n",
            marks[0], marks[1]
        )
    };
    desk.write("canvas.csv", book("7,5", ["", "1"]).replace('\n', "\r\n"));
    desk.run(&format!("{GRADE} --gradebook canvas.csv"))
        .exits(2)
        .says("canvas.csv:1: name one column")
        .says("`Ring game (8)`");
    let ran = desk.run(&format!("{GRADE} --gradebook canvas.csv --column ring")).exits(0);
    ran.says("2 marks").says("gradebook:\n  stranger: no row").says("class:\n  Three, C (103)\n");
    assert_eq!(desk.read("marks/gradebook.csv"), book("7,5", ["50", "46,25"]));
}

#[test]
fn a_moodle_worksheet_is_filled_in_whatever_its_language() {
    let desk = class("classic", &["A One_11_assignsubmission_file"]);
    fs::rename(desk.path("class/early"), desk.path("class/B Two_12_assignsubmission_file"))
        .unwrap();
    desk.run(GRADE).exits(0);
    for (header, who) in [
        ("Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)", "Participant "),
        ("ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert", "Teilnehmer/in"),
    ] {
        let sheet = |marks: [&str; 2]| {
            format!(
                "\u{feff}{header}\n{who}12,B Two,ok,{},100.00,-\n{who}11,A One,ok,{},100.00,-\n",
                marks[0], marks[1]
            )
        };
        desk.write("moodle.csv", sheet(["", ""]));
        desk.run("report marks --gradebook moodle.csv").exits(0);
        assert_eq!(desk.read("marks/gradebook.csv"), sheet(["92.5", "100"]));
    }
    desk.write("other.csv", "a,b,c\n1,2,3\n");
    desk.run("report marks --gradebook other.csv").exits(2).says("other.csv:1: this is neither");
}

#[test]
fn junit_has_a_case_of_its_own_name_for_each_check() {
    let desk = class("classic", &["right"]);
    desk.write("class/early/tie/player1_output.txt", b"player 1 draws a \xff\xe0\x00\x1b<&");
    desk.run(&format!("{GRADE} --junit junit.xml")).exits(0);
    let xml = desk.read("junit.xml");
    assert!(xml.contains(r#"name="right: final-pile""#) && xml.contains("error[final-pile]"));
    if has_program("xmllint") {
        let count = "count(//testsuite[@name='right']//failure) = 0 and count(//testcase[@name='early: final-pile']/failure) = 1";
        Ran::of(Command::new("xmllint").args(["--xpath", count]).arg(desk.path("junit.xml")))
            .exits(0)
            .says("true");
    }
}

#[test]
fn one_students_results_go_to_prairielearn_and_autolab() {
    let desk = class("classic", &["right"]);
    desk.edit("work/assignment.toml", "name = \"Output\"", "name = \"Part 1: output\"");
    let ran = desk
        .run("grade --single class/early -a work --out one --prairielearn pl.json --autolab")
        .exits(1);
    let scores: Value = serde_json::from_str(ran.stdout.lines().last().unwrap()).unwrap();
    assert_eq!(
        json!([scores["scores"]["Part 1  output"], scores["scores"]["Dealing and piles"]]),
        json!([12.5, 25])
    );
    let results = desk.json("pl.json");
    assert_eq!(
        json!([results["score"], results["tests"][1]["points"], results["tests"][1]["max_points"]]),
        json!([0.925, 25, 32.5])
    );

    desk.write("nothing/readme.txt", "");
    desk.run("grade --single nothing -a work --out one --prairielearn pl.json").exits(1);
    assert_eq!(desk.json("pl.json")["gradable"], false);
    desk.run(&format!("{GRADE} --autolab")).exits(2).says("grade with --single");
}

#[test]
fn an_override_of_the_whole_score_reaches_every_platform() {
    let desk = class("classic", &[]);
    desk.write("nothing/readme.txt", "");
    for (work, id) in [("class/early", "early"), ("nothing", "nothing")] {
        desk.run(&format!("grade --single {work} -a work --out {id}-marks")).exits(1);
        let results = desk.json(format!("{id}-marks/results.json"));
        let half = results["students"][0]["max_score"].as_f64().unwrap() / 2.0;
        let set = format!("[[override]]\nstudent = '{id}'\nscore = {half}\nreason = 'Agreed'\n");
        desk.write(format!("{id}-marks/overrides.toml"), set);
        let ran = desk.run(&format!(
            "grade --single {work} -a work --out {id}-marks --gradescope gs.json --prairielearn pl.json --autolab"
        ));
        let autolab: Value = serde_json::from_str(ran.stdout.lines().last().unwrap()).unwrap();
        let problems = autolab["scores"].as_object().unwrap().values();
        let total: f64 = problems.map(|score| score.as_f64().unwrap()).sum();
        assert_eq!(total.round(), 50.0, "{id}");
        assert_eq!(desk.json("gs.json")["score"], 50, "{id}");
        assert_eq!(desk.json("pl.json")["score"], 0.5, "{id}");
    }
}

#[test]
#[ignore = "packs the binary, and grades three Java programs on every deck"]
fn the_exported_autograder_grades_right_wrong_and_unbuildable_work() {
    if !has_jdk() || !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        return;
    }
    let desk = Desk::new();
    desk.run("export gradescope -a n-player --out autograder.zip").exits(0);
    zip::ZipArchive::new(File::open(desk.path("autograder.zip")).unwrap())
        .unwrap()
        .extract(desk.path("autograder/source"))
        .unwrap();
    fs::copy(desk.path("autograder/source/run_autograder"), desk.path("autograder/run_autograder"))
        .unwrap();
    Ran::of(Command::new("sh").arg("-n").arg(desk.path("autograder/source/setup.sh"))).exits(0);
    let grade = || {
        Ran::of(&mut Command::new(desk.path("autograder/run_autograder"))).exits(0);
        desk.json("autograder/results/results.json")
    };
    let gallery = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/gallery");
    desk.copy(format!("{gallery}/base"), "autograder/submission");
    desk.copy(format!("{gallery}/editions/n-player"), "autograder/submission");
    let right = grade();
    assert_eq!(right["score"], 100, "{right:#}");
    assert!(right["tests"].as_array().unwrap().iter().all(|test| test["status"] == "passed"));

    desk.edit("autograder/submission/Edition.java", " contents:", " contents: 77");
    let wrong = grade();
    assert_eq!(
        json!([wrong["score"], wrong["tests"][1]["status"]]),
        json!([94, "failed"]),
        "{wrong:#}"
    );
    assert!(wrong["tests"][1]["output"].as_str().unwrap().contains("error[final-pile]"));

    desk.edit("autograder/submission/Edition.java", "{", "{ not Java");
    let unbuildable = grade();
    assert_eq!(json!([unbuildable["score"], unbuildable["output_format"]]), json!([0, "text"]));
    assert!(unbuildable["output"].as_str().unwrap().contains("Edition.java"));
}
