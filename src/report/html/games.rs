//! The games that a student's page can step through: one for each finding that has a place in one.

use serde_json::{Value, json};

use crate::finding::{Check, Ending, Finding, Run};
use crate::report::Feedback;

/// What `student.js` calls games, and for each mistake the index of the one that shows it. If no
/// mistake has a game, one whole game is shown.
pub fn of(feedback: &Feedback<'_>) -> (Vec<Value>, Vec<Option<usize>>) {
    let mut games = Vec::new();
    let places = feedback.mistakes.iter().map(|mistake| {
        games.push(at_finding(mistake.run, mistake.finding)?);
        Some(games.len() - 1)
    });
    let places = places.collect();
    if games.is_empty() {
        games.extend(feedback.marked.result.runs.iter().find_map(whole));
    }
    (games, places)
}

fn name(run: &Run) -> String {
    let schedule = run.schedule().map(|it| format!(", schedule {it}")).unwrap_or_default();
    format!("deck {}{schedule}", run.name)
}

/// A game that was played to its end, with no move that is wrong or in doubt.
fn whole(run: &Run) -> Option<Value> {
    let is_sound = run.ending.is_none_or(|it| it == Ending::Finished)
        && run.outcomes.errors().all(|error| error.check == Check::FinalPile)
        && run.verdict().blocked.is_empty();
    let mut scene = run.picture.as_ref().filter(|_| is_sound)?.value()?.as_object()?.clone();
    scene.retain(|key, _| !["faults", "scenes"].contains(&key.as_str()));
    let winner = json!(Vec::from_iter(run.winner.map(|number| number.saturating_sub(1))));
    scene.entry("claims").or_insert(winner);
    Some(json!({"name": name(run), "scene": scene, "fault": null}))
}

fn at_finding(run: &Run, finding: &Finding) -> Option<Value> {
    let Finding { check, file, line, message, severity, .. } = finding;
    let place = json!([check, file, line]);
    let picture = run.picture.as_ref()?.value()?;
    let fault = picture["faults"].as_array()?.iter().find(|it| it[0] == place)?;
    Some(json!({
        "name": format!("{check}: {}", name(run)),
        "scene": fault[1],
        "fault": {"file": file, "line": line, "message": message, "severity": severity},
    }))
}
