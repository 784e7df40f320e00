//! Marks on their way out: gradebooks, JUnit, Gradescope, PrairieLearn and Autolab.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::class::{GRADE, class};
use crate::marking::unpacked;
use crate::support::{Desk, Ran, has_jdk, has_program};

#[test]
fn a_canvas_gradebook_is_filled_in_and_the_unmatched_are_listed() {
    let desk = class("classic", &["ab123", "stranger"]);
    let export = "\u{feff}Student;ID;SIS User ID;SIS Login ID;Section;\
                  Notes;Quiz (7);Ring game (8);Override Score\r\n\
                  \x20   Points Possible;;;;;;10,00;50,00;\r\n\
                  One, A;101;9001;AB123;1;ill;7,5;50,00;80\r\n\
                  Two, B;102;early;cd456;1;;;1;\r\n\
                  Three, C;103;9003;ef789;1;;5;;\r\n";
    desk.write("canvas.csv", export);
    desk.run(&format!("{GRADE} --gradebook canvas.csv"))
        .exits(2)
        .says("canvas.csv:1: name one column")
        .says("`Ring game (8)`");
    let ran = desk.run(&format!("{GRADE} --gradebook canvas.csv --column ring")).exits(0);
    let ran = ran.says("that the gradebook had:\n  Two, B (102): from 1 to 46,25\nGraded");
    ran.says("2 marks").says("gradebook:\n  stranger: no row").says("class:\n  Three, C (103)\n");
    let import = "\u{feff}Student;ID;SIS User ID;SIS Login ID;Section;Ring game (8)\n\
                  \x20   Points Possible;;;;;50,00\n\
                  One, A;101;9001;AB123;1;50\n\
                  Two, B;102;early;cd456;1;46,25\n\
                  Three, C;103;9003;ef789;1;\n";
    assert_eq!(desk.read("marks/gradebook.csv"), import);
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
        let worksheet = |marks: [&str; 2]| {
            format!(
                "\u{feff}{header}\n{who}12,B Two,ok,{},100.00,-\n{who}11,A One,ok,{},100.00,-\n",
                marks[0], marks[1]
            )
        };
        desk.write("moodle.csv", worksheet(["", ""]));
        desk.run("report marks --gradebook moodle.csv").exits(0);
        assert_eq!(desk.read("marks/gradebook.csv"), worksheet(["92.5", "100"]));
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
        let count = "count(//testsuite[@name='right']//failure) = 0 and \
                     count(//testcase[@name='early: final-pile']/failure) = 1";
        Ran::of(Command::new("xmllint").args(["--xpath", count]).arg(desk.path("junit.xml")))
            .exits(0)
            .says("true");
    }
}

/// The first block of docs/platforms.md that is marked as `language` and has `word` in it.
fn documented(language: &str, word: &str) -> &'static str {
    let blocks = include_str!("../../docs/platforms.md").split("```");
    blocks.filter_map(|it| it.strip_prefix(language)).find(|it| it.contains(word)).unwrap().trim()
}

/// Runs a shell line in `desk` with cardring on the path, and its two streams as one.
fn shell(desk: &Desk, line: &str) -> Ran {
    let bin = Path::new(env!("CARGO_BIN_EXE_cardring")).parent().unwrap().display();
    let line = format!("PATH='{bin}':$PATH; exec 2>&1\n{line}");
    Ran::of(Command::new("sh").args(["-c", &line]).current_dir(desk.path("")))
}

#[test]
fn the_documented_entry_point_leaves_results_for_prairielearn() {
    let desk = class("classic", &[]);
    desk.copy("work", "grade/tests");
    desk.copy("class/early", "grade/student");
    let grade = || {
        shell(&desk, &documented("sh", "--prairielearn").replace("/grade/", "grade/")).exits(0);
        desk.json("grade/results/results.json")
    };
    let results = grade();
    assert_eq!(
        json!([results["score"], results["tests"][1]["points"], results["tests"][1]["max_points"]]),
        json!([0.925, 25, 32.5])
    );
    desk.write("grade/tests/assignment.toml", "damaged");
    assert!(grade()["format_errors"][0].as_str().unwrap().contains("not the student's fault"));

    desk.copy("work", "grade/tests");
    fs::remove_dir_all(desk.path("grade/student")).unwrap();
    desk.write("grade/student/readme.txt", "");
    assert!(grade()["format_errors"][0].as_str().unwrap().contains("No work was found"));
}

#[test]
fn the_documented_makefile_ends_with_scores_whose_maxima_are_the_same_for_everyone() {
    let desk = class("classic", &["right"]);
    desk.edit("work/assignment.toml", "name = \"Output\"", "name = \"Part 1: output\"");
    desk.copy("work", "coursework");
    shell(&desk, "tar -cf autograde.tar coursework && rm -r coursework").exits(0);
    // Make runs each line that starts with a tab, and adds a line of its own if one fails.
    let recipe = documented("make", "--autolab").lines().filter_map(|it| it.strip_prefix('\t'));
    let recipe = Vec::from_iter(recipe).join("\n");
    let [right, early] = ["right", "early"].map(|work| {
        let ran = shell(&desk, &format!("set -e; tar -cf handin.zip -C class/{work} .\n{recipe}"));
        let ran = ran.exits(0).says("maxima: Part 1  output 9.52, Dealing and piles 24.77, ");
        let last: Value = serde_json::from_str(ran.stdout.lines().last().unwrap()).unwrap();
        serde_json::from_value::<BTreeMap<String, f64>>(last["scores"].clone()).unwrap()
    });
    let totals = [&right, &early].map(|it| (it.values().sum::<f64>() * 100.0).round());
    assert_eq!(totals, [10_000.0, 9250.0]);
    assert!(right.keys().eq(early.keys()));
    let lost = right.keys().filter(|&problem| early[problem] != right[problem]);
    assert_eq!(Vec::from_iter(lost), ["Dealing and piles"]);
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
            "grade --single {work} -a work --out {id}-marks \
             --gradescope gs.json --prairielearn pl.json --autolab"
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
#[ignore = "it grades a Java program"]
fn the_steps_of_a_race_reach_every_autograder_and_the_page_that_is_handed_back() {
    if !has_jdk() {
        return;
    }
    let desk = Desk::new();
    desk.run("init work -a n-player").exits(0);
    let manifest = desk.read("work/assignment.toml");
    let (settings, _) = manifest.split_once("\n[[deck]]").unwrap();
    desk.write("work/assignment.toml", format!("{settings}\n[[deck]]\nname = 'rigged-2'\n"));
    let racy = include_str!("../../src/cli/demo/CardGame.java");
    desk.write("class/Kay Orr_7_assignsubmission_file/CardGame.java", racy);
    let formats = "--junit junit.xml --gradescope gs.json --prairielearn pl.json --autolab";
    let autolab = desk.run(&format!("{GRADE} {formats}")).exits(0).stdout;
    desk.run("export feedback marks --for moodle --out back.zip").exits(0);
    let (_, page) = unpacked(&desk, "back.zip").remove(0);
    let files = ["junit.xml", "gs.json", "pl.json"].map(|file| desk.read(file));
    for told in files.into_iter().chain([autolab, page]) {
        let steps = ["was held up", "while (winner == 0) {", "winner = id;", "CardGame.java:21"];
        assert!(steps.iter().all(|step| told.contains(step)), "{told}");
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
