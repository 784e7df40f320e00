//! The picture of a game that did not finish: how the table stood, and who waits for what.
//!
//! A program that hangs has seldom flushed its files, so they may stop long before its game did.
//! The scheduler saw each line as it was made. Where that does not settle how the table stood,
//! there is no picture.

use super::config::Ring;
use super::judge::{Completeness, Reading, Scene, Start, Wait};
use super::judge_run::as_made;
use crate::finding::{Check, Ending};
use crate::run::DeedKind::{Add, Remove};
use crate::run::{Doing, Execution, Frame, ThreadState, Threading};

/// `written` is the game as the files have it.
pub fn scene(
    ring: &Ring,
    start: Start<'_>,
    execution: &Execution,
    written: &Reading<'_>,
) -> Option<Scene> {
    if execution.ending() == Ending::Endless {
        let mut scene = written.picture()?.whole;
        scene.after = "The files stop here, and the program was still playing.";
        return Some(scene);
    }
    let mut scene = match written.is_cut_short() {
        true => as_played(ring, start, execution.threading.as_ref()?, written)?,
        false => table_of(written)?,
    };
    scene.after = "Nobody moves again.";
    let mut add = |name: &str, note: String, words: String, frames: &[Frame]| {
        let place = frames.first().map(|it| format!(", at {}", it.place)).unwrap_or_default();
        let (player, words) = (scene.seat(name), format!("{name} {words}{place}"));
        scene.waits.push(Wait { player, note, words });
    };
    for crash in &execution.crashes {
        let name = crash.thread.as_deref().unwrap_or("a thread");
        add(name, "died".into(), format!("died of {}", crash.class()), &crash.frames);
    }
    for ThreadState { name, doing, frames } in &execution.threads {
        let note = match doing {
            Doing::Exiting => continue,
            Doing::Locking(Some(holder)) | Doing::LockedOut(holder)
                if holder.starts_with("player") =>
            {
                format!("waits for {holder}")
            }
            Doing::Running => "goes round a loop".to_owned(),
            _ => "waits".to_owned(),
        };
        add(name, note, format!("is {doing}"), frames);
    }
    Some(scene)
}

/// A record that is at odds with itself does not show where the cards were.
fn table_of(game: &Reading<'_>) -> Option<Scene> {
    let mut errors = game.findings.iter().filter(|it| it.is_error());
    let is_sound = errors.all(|it| {
        ![Check::Format, Check::Turn, Check::DrawOrder, Check::Hand, Check::Causality]
            .contains(&it.check)
    });
    Some(game.picture().filter(|_| is_sound)?.whole)
}

fn as_played(
    ring: &Ring,
    start: Start<'_>,
    threading: &Threading,
    written: &Reading<'_>,
) -> Option<Scene> {
    let (lines, transcript) = (threading.every_line()?, as_made(ring, threading)?);
    let game = ring.read(&transcript, start, Completeness::CutOff);
    let has_all = game.turns().into_iter().zip(written.turns()).all(|(made, read)| made >= read);
    let mut scene = table_of(&game).filter(|_| has_all)?;
    scene.forget_lines();

    // A thread may have stopped in the middle of a turn that it had yet to log.
    let seats = Vec::from_iter((0..threading.threads()).map(|it| scene.seat(&threading.name(it))));
    let mut nameless_draws = 0;
    for (thread, &seat) in seats.iter().enumerate().skip(1) {
        let logged = lines.iter().rfind(|it| it.thread == thread).map_or(0, |it| it.event);
        let since = threading.deeds().iter().filter(|it| it.thread == thread && it.at >= logged);
        let moves = Vec::from_iter(since.map(|it| it.kind).filter(|it| matches!(it, Add | Remove)));
        let Some(&first) = moves.first() else { continue };
        match (moves.iter().filter(|&&it| it == Add).count(), first, seat) {
            (0, _, Some(seat)) if scene.next_draw(seat).is_none() => {}
            (1, Remove, Some(seat)) => scene.add_draw(seat)?,
            (1, Remove, None) => nameless_draws += 1,
            _ => return None,
        }
    }
    // A thread has no name until it logs a turn. If all such have drawn, it is no matter which is which.
    let nameless = Vec::from_iter((0..scene.size()).filter(|&seat| !seats.contains(&Some(seat))));
    if nameless_draws == nameless.len() {
        for seat in nameless {
            scene.add_draw(seat)?;
            scene.waits.push(Wait {
                player: Some(seat),
                note: "stops mid-turn".into(),
                words: String::new(),
            });
        }
    } else if nameless_draws > 0 {
        return None;
    }
    Some(scene)
}
