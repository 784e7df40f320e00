//! What a run shows of a program of which nothing is known.

use std::io;

use super::{Request, WHOLE};
use crate::finding::{Check, Doubt, Ending, Finding, Outcome, Outcomes, Run};
use crate::run::{Case, Crash, DataFile, Execution, Input, Judge, Native, Patience, Stop};
use crate::sandbox::End;

/// How many steps of each schedule are looked at, of a program that does not end on real threads.
const SAMPLE_STEPS: u64 = 150_000;

const LACKS_INPUT: &str = "the program wants input, which `--input FILE` gives it";
const LACKS_ARGUMENTS: &str = "the program wants arguments, which go after `--`";
const LACKS_A_FILE: &str = "the program wants a file that is not there; put it beside the source \
                            and explore the whole folder, or give its text with `--input FILE`";
const DIES_EARLY: &str = "the program died before it started a thread; if it wants arguments, they \
                          go after `--`, and `--input FILE` gives it input";
const ONLY_IDLE: &str = "all the work was done, and these threads only wait for more";

/// Judges only how a program ends. It need not end at all, so long as it gets somewhere.
pub struct Explorer {
    pub case: Case,
    /// Whether it ended on real threads.
    ends: bool,
}

impl Judge for Explorer {
    fn judge(&self, case: &Case, execution: &Execution) -> io::Result<Run> {
        let fault = execution.fault(Check::Finishes);
        let grave = |why| Outcome::unknown(Doubt::Grave, why);
        let (mut ending, mut stated) = (execution.ending(), Outcome::Pass);
        let fault = match (execution.crashes.first(), execution.stop) {
            (Some(crash), _) => match lack(case, execution, crash) {
                Some(why) => {
                    stated = grave(why);
                    fault.map(Finding::into_warning)
                }
                None => fault,
            },
            // With no handout to go by, a program may end with whatever status it likes.
            _ if execution.exit_status().is_some() => fault.map(Finding::into_warning),
            _ if execution.is_idle() => fault.map(|it| it.into_warning().note(ONLY_IDLE)),
            (None, Stop::Asks) => {
                stated = grave(LACKS_INPUT);
                None
            }
            _ if self.is_cut_off(execution) => {
                let goes_round = matches!(execution.stop, Stop::Spins | Stop::BusyWaits);
                ending = Ending::Endless;
                if self.ends {
                    stated = grave("the program takes too many steps to be followed to its end");
                } else if goes_round && !execution.is_lively() {
                    stated = grave(
                        "its threads go round their loops and show no progress, which may be a \
                         livelock",
                    );
                }
                None
            }
            _ => fault,
        };
        let outcomes: Outcomes = execution.outcomes(self, Vec::new(), fault);
        Ok(Run::new(&case.name, Some(ending), outcomes.with([Check::Finishes], &stated)))
    }
}

impl Explorer {
    /// Only a run on real threads can tell a long program from one that is meant to go on for ever.
    pub fn new(request: &Request<'_>, native: Native<'_>) -> io::Result<Self> {
        let mut input = Input {
            ends: request.input.is_some(),
            files: native.program.data_files.iter().flat_map(DataFile::copies).collect(),
            ..Input::test(request.arguments.to_vec(), request.input.clone().unwrap_or_default())
        };
        let ends = matches!(native.run(&input, Patience::Brief)?.stop, Stop::Ended(End::Exited(_)));
        input.length.sample_steps = (!ends).then_some(SAMPLE_STEPS);
        Ok(Self { case: Case { salt: Vec::new(), ..Case::named(WHOLE, input) }, ends })
    }

    /// Whether it was stopped only because it went on for long.
    fn is_cut_off(&self, execution: &Execution) -> bool {
        match execution.stop {
            Stop::PlaysOn | Stop::OutOfTime | Stop::Spins => true,
            Stop::BusyWaits => !self.ends && (execution.is_lively() || execution.has_contention()),
            _ => false,
        }
    }
}

/// What the program was not given, if it may have died of that and of no fault of its own.
fn lack(case: &Case, execution: &Execution, crash: &Crash) -> Option<&'static str> {
    let says = |words: &str| crash.message.as_ref().is_some_and(|it| it.ends_with(words));
    let is_alone = execution.threading.as_ref().is_some_and(|it| it.threads() == 1);
    let arguments = case.input.arguments.len();
    match &*crash.class() {
        "FileNotFoundException" | "NoSuchFileException" => Some(LACKS_A_FILE),
        "NoSuchElementException" if says("No line found") => Some(LACKS_INPUT),
        "ArrayIndexOutOfBoundsException"
            if crash.is_main
                && says(&format!("Index {arguments} out of bounds for length {arguments}"))
                && (is_alone || arguments == 0) =>
        {
            Some(LACKS_ARGUMENTS)
        }
        _ => (is_alone && !crash.is_an_assertion()).then_some(DIES_EARLY),
    }
}
