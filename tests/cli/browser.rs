//! The HTML report, in a real browser.

use serde_json::{Value, json};

use crate::chromium::Tab;
use crate::class::{GRADE, class, student};
use crate::support::{Desk, has_program};

const SHOWN: &str =
    "[...document.querySelectorAll('#class tbody tr:not([hidden]) a')].map(a => a.textContent)";
const CAPTION: &str = "document.getElementById('caption').textContent";

#[test]
#[ignore = "needs Chromium"]
fn the_report_works_by_keyboard_in_the_dark_and_on_a_phone() {
    let Some((desk, mut tab)) = demo() else { return };
    tab.open(&desk.path("marks/index.html"));
    assert_eq!(tab.eval("document.querySelector('section a').textContent"), "prints-objects");
    tab.press("th.mark button", "Enter", 13);
    assert_eq!(tab.eval(SHOWN)[0], "prints-objects");
    tab.press("[data-check=final-pile]", "Enter", 13);
    assert_eq!(tab.eval(SHOWN), json!(["racy-ending", "writes-piles-early"]));
    tab.eval("document.getElementById('search').focus()");
    tab.call("Input.insertText", json!({"text": "RACY"}));
    assert_eq!(tab.eval(SHOWN), json!(["racy-ending"]));

    tab.open(&desk.path("marks/feedback/pile-is-a-stack.html"));
    assert!(tab.eval(CAPTION).as_str().unwrap().contains("but the top of pile"));
    assert_eq!(tab.eval("document.querySelectorAll('#ring .wrong').length"), 1);
    tab.press("#turn", "Home", 36);
    assert_eq!(tab.eval(CAPTION), "The deal.");
    let deck = include_str!("../../fixtures/n-player/decks/standard.txt");
    let dealt: Vec<&str> = deck.lines().step_by(4).take(4).collect();
    let hand = "[...document.querySelector('#ring .hand').querySelectorAll('.card')]";
    assert_eq!(tab.eval(&format!("{hand}.map(card => card.textContent)")), json!(dealt));
    tab.press("#forward", "Enter", 13);
    assert!(tab.eval(CAPTION).as_str().unwrap().starts_with("Turn 1: player 1 draws"));

    let mut pages = vec![desk.path("marks/index.html")];
    pages
        .extend(desk.path("marks/feedback").read_dir().unwrap().map(|entry| entry.unwrap().path()));
    tab.call(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 360, "height": 740, "deviceScaleFactor": 2, "mobile": true}),
    );
    tab.call(
        "Emulation.setEmulatedMedia",
        json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}),
    );
    for page in pages.iter().filter(|page| page.extension().unwrap() == "html") {
        tab.open(page);
        assert_eq!(tab.eval("document.documentElement.scrollWidth"), 360, "{page:?}");
        assert_eq!(tab.eval("getComputedStyle(document.body).backgroundColor"), "rgb(18, 22, 20)");
    }
    assert_eq!(tab.complaints(), Vec::<&Value>::new());
}

fn demo() -> Option<(Desk, Tab)> {
    has_program("chromium").then(|| {
        let desk = Desk::new();
        desk.demo_without_java();
        (desk, Tab::new())
    })
}

fn text(tab: &mut Tab, script: &str) -> String {
    tab.eval(script).as_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs Chromium"]
fn back_finds_each_page_as_it_was_and_next_follows_the_table() {
    let Some((desk, mut tab)) = demo() else { return };
    let title = "The ring game";
    tab.open(&desk.path("marks/index.html"));
    tab.press("th.mark button", "Enter", 13);
    tab.press("th.mark button", "Enter", 13);
    tab.press("[data-check=final-pile]", "Enter", 13);
    let view = json!(["writes-piles-early", "racy-ending"]);
    assert_eq!(tab.eval(SHOWN), view);
    let first = "document.querySelector('#class tbody tr:not([hidden]) a').click()";
    tab.leave(first, "writes-piles-early");
    tab.leave("history.back()", title);
    assert_eq!(tab.eval(SHOWN), view);

    tab.leave(first, "writes-piles-early");
    tab.leave("document.getElementById('next').click()", "racy-ending");
    tab.press("[data-game='1']", "Enter", 13);
    tab.press("#back", "Enter", 13);
    let seen = format!("[document.getElementById('games').value, {CAPTION}]");
    let before = tab.eval(&seen);
    tab.leave("document.getElementById('previous').click()", "writes-piles-early");
    tab.leave("history.back()", "racy-ending");
    assert_eq!(tab.eval(&seen), before);
    tab.leave("document.getElementById('next').click()", title);
    assert_eq!(tab.eval(SHOWN), view);

    tab.open(&desk.path("marks/feedback/racy-ending.html"));
    assert_eq!(tab.eval("document.querySelector('nav').hidden"), true);
    assert!(!desk.read("marks/feedback/racy-ending.html").contains("writes-piles-early"));
    assert_eq!(tab.complaints(), Vec::<&Value>::new());
}

#[test]
#[ignore = "needs Chromium"]
fn each_of_a_students_findings_opens_its_own_game() {
    let Some((desk, mut tab)) = demo() else { return };
    tab.open(&desk.path("marks/feedback/racy-ending.html"));
    let findings = student(&desk, "racy-ending")["summary"].as_array().unwrap().clone();
    assert_eq!(findings.len(), 3);
    for (at, finding) in findings.iter().enumerate().rev() {
        tab.press(&format!("article:nth-of-type({}) [data-game]", at + 1), "Enter", 13);
        let caption = text(&mut tab, CAPTION);
        assert!(caption.contains(&finding["message"].as_str().unwrap()[1..]), "{caption}");
        let game = text(&mut tab, "document.getElementById('games').value");
        let (_, deck) = game.split_once(": deck ").unwrap();
        assert!(finding["seen"].as_str().unwrap().starts_with(&format!("the game on {deck},")));
    }
    assert_eq!(tab.complaints(), Vec::<&Value>::new());
}

#[test]
#[ignore = "needs Chromium"]
fn on_a_phone_every_step_of_a_race_is_in_view() {
    let Some((desk, mut tab)) = demo() else { return };
    let mut stored = desk.json("marks/store/students/ring-shifted.json");
    let step = |thread| json!({"thread": thread, "what": format!("{thread} wrote `winner`")});
    let steps = ["player 1", "player 2", "player 3", "player 4"].map(step);
    stored["outcome"]["runs"][0]["outcomes"]["findings"][0]["steps"] = json!(steps);
    desk.write("marks/store/students/ring-shifted.json", stored.to_string());
    desk.run("report marks").exits(0);
    let edges = "[...document.querySelectorAll('.steps td + td:not(:empty)')].map(it => \
                 it.getBoundingClientRect().right)";
    for (width, columns) in [(1200, 4), (390, 1)] {
        let screen =
            json!({"width": width, "height": 844, "deviceScaleFactor": 1, "mobile": false});
        tab.call("Emulation.setDeviceMetricsOverride", screen);
        tab.open(&desk.path("marks/feedback/ring-shifted.html"));
        assert_eq!(tab.eval(&format!("new Set({edges}).size")), columns);
        assert_eq!(tab.eval(&format!("{edges}.filter(edge => edge <= {width}).length")), 4);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn on_a_phone_the_buttons_keep_still_and_the_picture_can_be_read() {
    let Some((desk, mut tab)) = demo() else { return };
    let phone = json!({"width": 390, "height": 844, "deviceScaleFactor": 2, "mobile": true});
    tab.call("Emulation.setDeviceMetricsOverride", phone);
    tab.open(&desk.path("marks/feedback/racy-ending.html"));
    let button = "document.getElementById('back').getBoundingClientRect().top";
    let smallest = "Math.min(...[...document.querySelectorAll('#ring text')].map(it => \
                    parseFloat(getComputedStyle(it).fontSize) * it.getScreenCTM().a))";
    for game in 0..3 {
        tab.press(&format!("[data-game='{game}']"), "Enter", 13);
        let place = tab.eval(button);
        for _ in 0..4 {
            assert!(tab.eval(smallest).as_f64().unwrap() >= 12.0);
            tab.press("#back", "Enter", 13);
            assert_eq!(tab.eval(button), place);
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_large_class_prints_whole_and_is_searched_without_accents() {
    if !has_program("chromium") {
        return;
    }
    let (desk, mut tab) = (class("classic", &["Zoë Núñez"]), Tab::new());
    (0..60).for_each(|number| desk.write(format!("class/s{number}/readme.txt"), ""));
    desk.run(GRADE).exits(0);
    tab.open(&desk.path("marks/index.html"));
    let is_cut =
        "(list => list.scrollHeight > list.clientHeight)(document.querySelector('.reasons'))";
    assert_eq!(tab.eval(is_cut), true);
    tab.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    assert_eq!(tab.eval(is_cut), false);
    // Without this, a printer leaves backgrounds out, and the bars are backgrounds.
    let bars = "['.spread i', '.bar i'].map(it => \
                getComputedStyle(document.querySelector(it)).printColorAdjust)";
    assert_eq!(tab.eval(bars), json!(["exact", "exact"]));

    tab.call("Emulation.setEmulatedMedia", json!({"media": "screen"}));
    tab.eval("document.getElementById('search').focus()");
    tab.call("Input.insertText", json!({"text": "nunez zoe"}));
    assert_eq!(tab.eval(SHOWN), json!(["Zoë Núñez"]));
}
