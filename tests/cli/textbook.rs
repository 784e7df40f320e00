//! Correct textbook algorithms get no error, and each with one mistake planted in it gets one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::support::{Desk, has_jdk};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/textbook");

/// Each algorithm is a case of one exercise, to which all the right ones are one answer and all the
/// wrong ones another.
#[test]
#[ignore = "it runs sixty programs under every schedule"]
fn only_the_algorithms_with_a_planted_mistake_get_an_error() {
    if !has_jdk() {
        return;
    }
    let (desk, mut names) = (Desk::new(), BTreeSet::new());
    for file in fs::read_dir(SOURCES).unwrap().map(Result::unwrap) {
        let (name, right) = (file.file_name(), fs::read_to_string(file.path()).unwrap());
        let seeded = right.lines().map(|line| line.rsplit("// seeded:").next().unwrap());
        desk.write(format!("class/wrong/{}", name.display()), Vec::from_iter(seeded).join("\n"));
        desk.write(format!("class/right/{}", name.display()), &right);
        names.extend(
            right.split("case \"").skip(1).map(|it| it.split('"').next().unwrap().to_owned()),
        );
    }
    let cases = names.iter().map(|it| format!("[[case]]\nname = '{it}'\narguments = ['{it}']\n"));
    let head = "format = 1\ntitle = 'Textbook'\n[exercise]\ndriver = 'Driver'\n\
                [launch]\nsupplied = 'supplied'\n[schedules]\ncount = 36\n\
                [[rubric]]\nname = 'All'\npoints = { finishes = 1, data-race = 1 }\n";
    desk.write("sheet/assignment.toml", format!("{head}{}", String::from_iter(cases)));
    desk.write(
        "sheet/supplied/Driver.java",
        "class Driver { public static void main(String[] a) throws Exception { Textbook.main(a); } }",
    );
    desk.run("grade class -a sheet --out marks").exits(0);

    assert!(names.len() >= 25);
    for student in desk.json("marks/results.json")["students"].as_array().unwrap() {
        let (mut ran, mut errors) = (BTreeSet::new(), BTreeMap::new());
        for run in student["runs"].as_array().unwrap().iter().filter(|it| !it["schedule"].is_null())
        {
            let name = run["deck"].as_str().unwrap().to_owned();
            let findings = run["findings"].as_array().unwrap().iter();
            errors.extend(
                findings.filter(|it| it["severity"] == "error").map(|it| (name.clone(), it)),
            );
            ran.insert(name);
        }
        assert_eq!(ran, names, "{}", student["review"]);
        if student["id"] == "right" {
            assert!(errors.is_empty() && student["provisional"] != true, "{errors:#?}");
        } else {
            assert_eq!(
                Vec::from_iter(names.iter().filter(|it| !errors.contains_key(*it))),
                [""; 0]
            );
        }
    }
}
