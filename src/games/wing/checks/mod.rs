//! Grading an Eagle's Wing program, which shows nothing but its arguments and one line of output.
//!
//! Students' rules and shuffles may differ from ours, so most checks compare a program with itself.
//! This file runs it; `trial` reads what it printed, and `examiner` decides.

mod examiner;
mod interface;
mod seeds;
#[cfg(test)]
mod tests;
mod trial;

use std::io;

use crate::games::wing::Wing;
use crate::grade::{Outcome, Status};
use crate::run::{Program, lacks_its_tool};

use crate::jvm::Exception;
use crate::sandbox::Scratch;
use crate::text;
use trial::{Crash, Trial};

/// Runs a built program through every trial.
pub fn examine(wing: &Wing, program: &Program) -> Outcome {
    match examiner::examine(wing, |arguments| run(program, arguments)) {
        Ok(runs) => Outcome { notes: program.notes.clone(), runs, ..Outcome::default() },
        Err(error) => Outcome::failed(Status::GraderError, error),
    }
}

fn run(program: &Program, arguments: &str) -> io::Result<Trial> {
    let folder = Scratch::new()?;
    let ran = program.command(folder.path())?.args(arguments.split_whitespace()).run()?;
    if program.launch.run.as_ref().is_some_and(|line| lacks_its_tool(line, ran.end)) {
        return Err(io::Error::other("this machine cannot start the assignment's `run` command"));
    }
    let here = format!("{}/", folder.path().display());
    let [stdout, stderr] =
        [ran.stdout, ran.stderr].map(|bytes| text::decode(&bytes).replace(&here, ""));
    Ok(Trial {
        arguments: arguments.to_owned(),
        end: ran.end,
        crash: crash(program, &stderr),
        stdout,
        stderr,
    })
}

/// The error that nothing caught, if there was one. Its exit status is 1, just like a refusal's.
fn crash(program: &Program, stderr: &str) -> Option<Crash> {
    let Some((build, (exception, _))) = program.java().zip(Exception::first_in(stderr)) else {
        let has_died = ["Traceback (most recent call last)", " panicked at "]
            .iter()
            .any(|words| stderr.contains(words));
        return has_died.then(|| Crash { what: "an uncaught error".to_owned(), place: None });
    };
    let place = exception.frames.iter().filter(|frame| !frame.is_jdk()).find_map(|frame| {
        let (file, line) = frame.place.as_ref()?;
        build.sources.label(&frame.class, file, *line, "thrown here")
    });
    Some(Crash { what: text::clip(&exception.what, 160).into_owned(), place })
}
