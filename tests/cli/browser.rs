//! The HTML report, in a real browser.

use serde_json::json;

use crate::chromium::Tab;
use crate::support::{Desk, has_program};

const SHOWN: &str =
    "[...document.querySelectorAll('#class tbody tr:not([hidden]) a')].map(a => a.textContent)";
const CAPTION: &str = "document.getElementById('caption').textContent";

#[test]
#[ignore = "needs Chromium"]
fn the_report_works_by_keyboard_in_the_dark_and_on_a_phone() {
    if !has_program("chromium") {
        return;
    }
    let (desk, mut tab) = (Desk::new(), Tab::new());
    desk.run("demo --out marks").exits(0);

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
    assert_eq!(tab.eval("[...document.querySelector('#ring .hand').querySelectorAll('.card')].map(card => card.textContent)"), json!(dealt));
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
    assert_eq!(tab.complaints(), Vec::<&serde_json::Value>::new());
}
