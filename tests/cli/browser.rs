//! The HTML report, in a real browser.

use serde_json::{Value, json};

use crate::chromium::Tab;
use crate::class::{GRADE, class, student};
use crate::gallery;
use crate::marking::{REPORT, course};
use crate::support::{Desk, has_jdk, has_program};

const SHOWN: &str = "[...document.querySelectorAll('#class tbody tr:not([hidden]) td:first-child a')].map(a => a.textContent)";
const CAPTION: &str = "document.getElementById('caption').textContent";

#[test]
#[ignore = "needs Chromium"]
fn the_report_works_by_keyboard_and_in_the_dark() {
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

    tab.call(
        "Emulation.setEmulatedMedia",
        json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}),
    );
    assert_eq!(tab.eval("getComputedStyle(document.body).backgroundColor"), "rgb(18, 22, 20)");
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

fn resize(tab: &mut Tab, width: u32) {
    let screen = json!({"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": false});
    tab.call("Emulation.setDeviceMetricsOverride", screen);
}

#[test]
#[ignore = "needs Chromium"]
fn nothing_is_cut_off_at_320_pixels_or_on_paper() {
    let Some((desk, mut tab)) = demo() else { return };
    let long = "ALongNameThatHasNoPlaceToBreak".repeat(2);
    desk.copy("marks/sample-class/racy-ending", format!("marks/sample-class/{long}"));
    desk.write("marks/sample-class/ring-shifted/Notes.py", format!("print('{long}')\n"));
    desk.run("grade marks/sample-class --out marks --markers ann,bo --double").exits(0);
    for (marker, points) in [("ann", 1), ("bo", 2)] {
        let row = format!("id,adjustment,comment\ncorrect,-{points},{long}");
        desk.write(format!("marks/markers/{marker}.csv"), row);
    }
    let mut stored = desk.json("marks/store/students/ring-shifted.json");
    let step = |it| json!({"thread": format!("player {it}"), "what": "wrote", "source": long});
    stored["outcome"]["runs"][0]["outcomes"]["findings"][0]["steps"] =
        Value::from_iter((1..=8).map(step));
    desk.write("marks/store/students/ring-shifted.json", stored.to_string());
    desk.run("report marks").exits(0);
    let cut = "[...document.querySelectorAll('main *')].filter(it => it.checkVisibility() && (\
        it.getBoundingClientRect().right > document.documentElement.clientWidth || \
        !it.closest('svg, select') && getComputedStyle(it).overflow != 'visible' && \
        (it.scrollWidth > it.clientWidth || it.scrollHeight > it.clientHeight))).map(it => it.outerHTML)";
    let ids = ["racy-ending", "ring-shifted", "correct", &long];
    let pages = ids.iter().flat_map(|id| ["feedback", "handed-in"].map(|it| format!("{it}/{id}")));
    for page in pages.chain(["index".to_owned()]) {
        tab.open(&desk.path(format!("marks/{page}.html")));
        tab.eval("document.querySelector('nav')?.removeAttribute('hidden')");
        for (media, width) in [("screen", 320), ("print", 680)] {
            tab.call("Emulation.setEmulatedMedia", json!({"media": media}));
            resize(&mut tab, width);
            assert_eq!(tab.eval(cut), json!([]), "{media}: {page:?}");
        }
    }
    // Without this, a printer leaves backgrounds out, and the bars are backgrounds.
    assert_eq!(tab.eval("getComputedStyle(document.body).printColorAdjust"), "exact");
}

#[test]
#[ignore = "needs Chromium"]
fn the_focus_goes_to_the_viewer_stays_in_sight_and_comes_back() {
    let Some((desk, mut tab)) = demo() else { return };
    resize(&mut tab, 320);
    tab.open(&desk.path("marks/feedback/racy-ending.html"));
    let focus = "(it => (box => it.contains(document.elementFromPoint(box.x + 2, box.y + 2)) && \
        (it.id || it.dataset.game))(it.getClientRects()[0]))(document.activeElement)";
    tab.press("[data-game='1']", "Enter", 13);
    assert_eq!(tab.eval(focus), "turn");
    // Past the last turn and the first, too.
    for (control, key, code) in
        [("forward", "Enter", 13), ("turn", "Home", 36), ("back", "Enter", 13)]
    {
        tab.press(&format!("#{control}"), key, code);
        assert_eq!(tab.eval("document.activeElement.id"), control);
    }
    tab.press("#return", "Enter", 13);
    assert_eq!(tab.eval("document.activeElement.dataset.game"), "1");
    assert_eq!(
        tab.eval("document.activeElement.getBoundingClientRect().bottom <= innerHeight"),
        true
    );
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

const HEADINGS: &str = "[...document.querySelectorAll('h2')].map(it => it.textContent)";

#[test]
#[ignore = "needs Chromium"]
fn a_long_review_list_is_whole_and_the_way_back_finds_its_place_in_either_list() {
    if !has_program("chromium") {
        return;
    }
    let (desk, mut tab) = (class("classic", &["Zoë Núñez"]), Tab::new());
    (10..60).for_each(|number| desk.write(format!("class/s{number}/readme.txt"), ""));
    desk.run(GRADE).exits(0);
    for (list, next) in [("review", "s41"), ("class", "s41")] {
        tab.open(&desk.path("marks/index.html"));
        tab.leave(&format!("document.querySelector('#{list} [data-stem=s40]').click()"), "s40");
        tab.leave("document.getElementById('next').click()", next);
        tab.leave("document.getElementById('all').click()", "The ring game");
        let place = "(it => [it.closest('[id]').id, it.textContent, document.getElementById('filter').value, \
            (box => document.elementFromPoint(box.x + 2, box.y + 2) == it)(it.getBoundingClientRect())])\
            (document.activeElement)";
        assert_eq!(tab.eval(place), json!([list, next, "", true]));
    }
    let list = "(it => [it.children.length, it.scrollHeight - it.clientHeight])(document.querySelector('.reasons'))";
    assert_eq!(tab.eval(list), json!([52, 0]));
    tab.eval("document.getElementById('search').focus()");
    tab.call("Input.insertText", json!({"text": "nunez zoe"}));
    assert_eq!(tab.eval(SHOWN), json!(["Zoë Núñez"]));
    assert_eq!(tab.complaints(), Vec::<&Value>::new());
}

#[test]
#[ignore = "needs Chromium"]
fn a_marker_is_shown_what_is_left_to_mark_the_work_itself_and_each_disagreement() {
    if !has_program("chromium") {
        return;
    }
    let (desk, mut tab) = (course(REPORT), Tab::new());
    desk.copy("right", "class/kay");
    desk.write("class/kay/doc/My report.md", "<script>alert(1)</script> was my design");
    desk.write("class/kay/src/pile.py", "import queue\npile = []  # <b>\n");
    desk.run(&format!("{GRADE} --markers ann,bo --double")).exits(0);
    tab.open(&desk.path("marks/index.html"));
    assert_eq!(tab.eval(HEADINGS)[0], "Still to mark 1");
    tab.leave("document.querySelector('#to-mark a').click()", "kay");
    assert_eq!(
        tab.eval("document.querySelectorAll('.listing code')[2].textContent"),
        "pile = []  # <b>"
    );
    let report = text(&mut tab, "document.querySelector('#files a').getAttribute('href')");
    assert!(
        report.ends_with(".txt")
            && desk.read(format!("marks/handed-in/{report}")).ends_with("design")
    );

    let headings = "id,Report,comment,comment on Report,source_comments";
    let comments = "\"One.\r\nTwo.\",\"Clear.\nShort.\",pile.py:2: no lock";
    desk.write("marks/markers/ann.csv", format!("{headings}\nkay,12,{comments}"));
    desk.write("marks/markers/bo.csv", "id,Report\nkay,15.5");
    desk.run("report marks").exits(0);
    tab.open(&desk.path("marks/index.html"));
    let marks = "[...document.querySelectorAll('#review .disputed')]";
    assert_eq!(
        tab.eval(&format!("{marks}.map(it => it.innerText)")),
        json!(["Report 12", "Report 15.5"])
    );
    assert_eq!(tab.eval(&format!("new Set({marks}.map(it => it.offsetTop)).size")), 1);

    tab.leave("document.querySelector('#review a').click()", "kay");
    assert_eq!(
        tab.eval("document.querySelector('#changes').innerText"),
        "From the marker: One.\nTwo."
    );
    assert_eq!(tab.eval("document.querySelector('.marks .comment').innerText"), "Clear.\nShort.");
    tab.leave("document.querySelector('#comments a').click()", "kay");
    assert_eq!(
        tab.eval("document.querySelector(':target').innerText"),
        "2\npile = []  # <b>\nno lock"
    );
    assert_eq!(tab.complaints(), Vec::<&Value>::new());
}

#[test]
#[ignore = "needs Chromium"]
fn the_words_and_the_ticks_agree_with_the_mark() {
    let Some((desk, mut tab)) = demo() else { return };
    let signs = "Object.fromEntries([...document.querySelectorAll('.marks td:first-child')].map(it => \
                 [it.firstChild.textContent, getComputedStyle(it, '::before').content[1]]))";
    tab.open(&desk.path("marks/feedback/two-winners.html"));
    let signs = tab.eval(signs);
    assert_eq!([&signs["one-winner"], &signs["deal"]], ["!", "✓"]);
    tab.open(&desk.path("marks/index.html"));
    let faults =
        "document.querySelector('#class [data-stem=two-winners]').closest('tr').cells[2].innerText";
    assert_eq!(tab.eval(faults), "warned: one-winner");

    let open_words =
        "document.body.innerText.match(/so far|undecided|provisional|not marked yet/) != null";
    let page = desk.path("marks/feedback/prints-objects.html");
    tab.open(&page);
    assert_eq!(tab.eval(open_words), true);
    let whole = "[[override]]\nstudent = 'prints-objects'\nscore = 9\nreason = 'Agreed'";
    for (settled, set) in [("yes", ""), ("", whole)] {
        desk.write("marks/manual.csv", format!("id,settled\nprints-objects,{settled}"));
        desk.write("marks/overrides.toml", set);
        desk.run("report marks").exits(0);
        for page in [&page, &desk.path("marks/index.html")] {
            tab.open(page);
            assert_eq!(tab.eval(open_words), false, "{page:?}");
        }
        assert_eq!(tab.eval(HEADINGS)[0], "No work needs review");
    }
}

/// The hand that each player last logged, sorted, in the run that `replay` plays again.
fn logged_hands(desk: &Desk, replay: &str) -> Vec<Vec<u64>> {
    let _ = std::fs::remove_dir_all(desk.path("game"));
    let command = format!("{} --no-shrink --out ../game", &replay["cardring ".len()..]);
    desk.command(&command).current_dir(desk.path("marks")).output().unwrap();
    let hand = |player| {
        let log = desk.read(format!("game/player{player}_output.txt"));
        let line = log.lines().rfind(|line| line.contains("hand")).unwrap();
        let mut cards = Vec::from_iter(line.rsplit(' ').take(4).map(|it| it.parse().unwrap()));
        cards.sort_unstable();
        cards
    };
    (1..=4).map(hand).collect()
}

#[test]
#[ignore = "needs Chromium, and grades the gallery's races"]
fn each_race_of_the_gallery_is_pictured_as_it_happened_and_has_help() {
    if !has_program("chromium") || !has_jdk() {
        return;
    }
    let (desk, mut tab) = (Desk::new(), Tab::new());
    desk.run("init work -a n-player").exits(0);
    let manifest = desk.read("work/assignment.toml");
    let (settings, _) = manifest.split_once("\n[[deck]]").unwrap();
    let tie = "name = 'tie'\nkind = 'tie'\nseed = 1\nplayers = 4";
    let decks = format!("[[deck]]\nname = 'standard'\n[[deck]]\n{tie}\n");
    desk.write("work/assignment.toml", format!("{settings}\n{decks}"));
    let races = gallery::races();
    for name in races.keys() {
        gallery::write(&desk.path("class"), "n-player", name).unwrap();
    }
    // This one flushes nothing before it hangs.
    desk.write("class/buffered/CardGame.java", include_str!("../../src/cli/demo/CardGame.java"));
    desk.run(GRADE).exits(0);

    let (cards, mut pictured) =
        ("tableAfter(games[chooser.selectedIndex].scene, Infinity)", Vec::new());
    let hands = "[...document.querySelectorAll('#ring .hand')].map(hand => \
                 [...hand.querySelectorAll('.card')].map(it => +it.textContent))";
    for name in races.keys().map(String::as_str).chain(["buffered"]) {
        tab.open(&desk.path(format!("marks/feedback/{name}.html")));
        assert_eq!(
            tab.eval("document.querySelectorAll('.finding.error:not(:has(.help))').length"),
            0
        );
        if tab.eval("document.querySelector('article:first-of-type [data-game]') == null") == true {
            continue;
        }
        pictured.push(name);
        tab.press("[data-game]", "Enter", 13);
        let finding = &student(&desk, name)["summary"][0];
        let all = format!("(it => [it.hands, it.piles].flat(2).length)({cards})");
        assert_eq!(tab.eval(&all), 32, "{name}");
        let mut hands: Vec<Vec<u64>> = serde_json::from_value(tab.eval(hands)).unwrap();
        if name == "buffered" {
            let winner =
                "[...document.querySelectorAll('#ring .winner .card')].map(it => it.textContent)";
            assert_eq!(tab.eval(&format!("new Set({winner}).size")), 1);
        } else {
            // In this deadlock each player has drawn a card, and waits to discard one.
            assert!(hands.iter().all(|hand| hand.len() == 4 + usize::from(name == "lock-order")));
            hands.iter_mut().for_each(|hand| (hand.truncate(4), hand.sort_unstable()).1);
            assert_eq!(hands, logged_hands(&desk, finding["replay"].as_str().unwrap()), "{name}");
        }
        let clipped = "(({x, y, width, height}, box) => [box.x - x, box.y - y, x + width - box.x - box.width, \
            y + height - box.y - box.height].some(room => room < 0))(ring.viewBox.baseVal, ring.getBBox())";
        assert_eq!(tab.eval(clipped), false, "{name}");
        let waits = text(&mut tab, "document.getElementById('waits').innerText");
        let notes =
            finding["labels"].as_array().unwrap().iter().map(|it| it["note"].as_str().unwrap());
        for note in notes.filter(|note| note.contains(" is waiting ")) {
            assert!(waits.contains(&note.replace('`', "")), "{name}: {waits}");
        }
    }
    let expected = "check-then-set check-then-take if-for-while lock-order lost-wake-up \
                    pile-written-early sleep-for-a-wait told-too-late buffered";
    assert_eq!(pictured.join(" "), expected);

    let conflict = "[...document.querySelectorAll('.conflict .source')].map(it => it.textContent)";
    assert_eq!(tab.eval(conflict), json!(["while (winner == 0) {", "winner = id;"]));
    assert_eq!(tab.complaints(), Vec::<&Value>::new());
}
