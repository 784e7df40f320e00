//! The games that a student's page can step through: one for each finding that has a place in one.

use serde::Serialize;
use serde_json::{Value, json};

use crate::finding::{Check, Finding, Run, Severity};
use crate::report::Feedback;

/// What `student.js` calls a game. Seats are counted from 0.
#[derive(Serialize)]
pub struct Game<'a> {
    name: String,
    picture: Value,
    claims: Value,
    fault: Option<&'a str>,
    severity: Option<Severity>,
    player: Value,
    pile: Value,
    is_over: bool,
    next_line: Option<u32>,
}

/// The games, and for each mistake the index of the game that shows it. If no mistake has a game,
/// one whole game is shown.
pub fn of<'a>(feedback: &Feedback<'a>) -> (Vec<Game<'a>>, Vec<Option<usize>>) {
    let mut games = Vec::new();
    let places = feedback.mistakes.iter().map(|mistake| {
        games.push(at_finding(mistake.run, mistake.finding)?);
        Some(games.len() - 1)
    });
    let places = places.collect();
    if games.is_empty() {
        let runs = feedback.marked.result.runs.iter();
        // Where a check was blocked, the picture may lack moves that could not be read.
        let may_show = |run: &&Run| run.verdict().blocked.is_empty();
        games.extend(runs.filter(may_show).find_map(whole));
    }
    (games, places)
}

fn whole<'a>(run: &Run) -> Option<Game<'a>> {
    let mut picture = run.picture.as_ref()?.as_object()?.clone();
    picture.remove("scenes");
    let winner = || json!(Vec::from_iter(run.winner.map(|number| number.saturating_sub(1))));
    let schedule = run.schedule().map(|it| format!(", schedule {it}")).unwrap_or_default();
    Some(Game {
        name: format!("deck {}{schedule}", run.name),
        claims: picture.remove("claims").unwrap_or_else(winner),
        is_over: picture.get("stops_at_fault") != Some(&Value::Bool(true)),
        picture: picture.into(),
        fault: None,
        severity: None,
        player: Value::Null,
        pile: Value::Null,
        next_line: None,
    })
}

fn at_finding<'a>(run: &Run, finding: &'a Finding) -> Option<Game<'a>> {
    let mut game = whole(run).filter(|_| finding.check != Check::Format)?;
    game.name = format!("{}: {}", finding.check, game.name);
    (game.fault, game.severity) = (Some(finding.message.as_str()), Some(finding.severity));
    let Some(scenes) = run.picture.as_ref()?["scenes"].as_array() else {
        // A picture that was stored in format 1 has no scenes, and goes only as far as its first
        // error.
        let first = run.outcomes.errors().find(|error| error.check != Check::Format);
        if !game.is_over {
            game.player = game.picture["turns"].as_array()?.last()?[0].clone();
            game.claims = json!([]);
        }
        return first.is_some_and(|first| first.is_like(finding)).then_some(game);
    };
    let place = json!([finding.check, finding.file, finding.line]);
    let Some(scene) =
        scenes.iter().find(|it| json!([it["check"], it["file"], it["line"]]) == place)
    else {
        // Of the findings that are at no line of the game, only that it never ended shows in it.
        return (finding.check == Check::Finishes).then_some(game);
    };
    (game.player, game.pile) = (scene["player"].clone(), scene["pile"].clone());
    match scene["at"].as_str()? {
        "deal" => {
            let hands = scene["hands"].as_array()?.iter();
            let hands = Vec::from_iter(hands.map(|it| it.as_array().cloned().unwrap_or_default()));
            game.picture =
                json!({"skipped": 0, "hands": hands, "piles": scene["piles"], "turns": []});
            game.claims = json!([]);
        }
        "move" => (game.picture, game.claims) = (scene["game"].clone(), json!([])),
        "lone-draw" => {
            let draw =
                json!([scene["player"], scene["from"], scene["card"], null, null, scene["line"]]);
            game.picture["turns"].as_array_mut()?.push(draw);
        }
        // No order of turns explains this line, so the picture goes only as far as the player
        // gets before it.
        _ if finding.check == Check::Causality => {
            let line = finding.line?;
            let is_later =
                |turn: &Value| turn[0] == scene["player"] && turn[5].as_u64() > Some(line.into());
            let turns = game.picture["turns"].as_array_mut()?;
            if let Some(later) = turns.iter().position(is_later) {
                turns.truncate(later);
                game.claims = json!([]);
            }
            game.next_line = Some(line);
        }
        _ => return Some(game),
    }
    Some(Game { is_over: false, ..game })
}
