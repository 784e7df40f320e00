//! An instructor's checker: a program that reads an execution as JSON and prints its findings.
//!
//! Whatever goes wrong with it is our failure, and never a mark.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde::Deserialize;
use serde_json::json;

use super::config::{CaseSettings, Exercise};
use crate::finding::{Check, Finding, Label, Severity};
use crate::run::{Execution, Launch};
use crate::sandbox::{Command, End, Limits, Scratch};
use crate::submission::name_of;
use crate::util::disk::{files_under, name_within, put};
use crate::util::text;

/// The most of a program's files, in all, that a checker is shown.
const MAX_FILE_BYTES: u64 = 16 << 20;
/// The most errors, and the most warnings, that are kept for each check from one run of a checker.
const MAX_FINDINGS: usize = 50;
/// The name by which a checker points at a line of standard output.
const STDOUT: &str = "stdout";

/// What a checker found in one execution.
#[derive(Debug, Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// The checks that it could not decide, and why.
    pub undecided: BTreeMap<Check, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Printed {
    findings: Vec<PrintedFinding>,
    #[serde(default)]
    undecided: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PrintedFinding {
    check: String,
    message: String,
    severity: Option<Severity>,
    file: Option<String>,
    line: Option<u32>,
    help: Option<String>,
}

impl Exercise {
    /// What the checker finds, if there is one.
    pub(super) fn check(
        &self,
        launch: &Launch,
        case: &CaseSettings,
        execution: &Execution,
    ) -> io::Result<Report> {
        let Some(line) = &self.checker else { return Ok(Report::default()) };
        let failed = |how: String| {
            io::Error::other(format!("the checker `{line}` {how}, on the case `{}`", case.name))
        };
        let Some(mut files) = written(&execution.output)? else {
            let why = "the program wrote more to its files than a checker can be shown";
            let undecided = case.checks.iter().map(|&check| (check, why.to_owned()));
            return Ok(Report { findings: Vec::new(), undecided: undecided.collect() });
        };
        let given: BTreeMap<_, _> =
            case.files.iter().map(|(path, text)| (name_of(path), text)).collect();
        let request = json!({
            "schema": 1,
            "case": {
                "name": case.name,
                "arguments": case.arguments,
                "input": case.input,
                "files": given,
            },
            "ending": execution.ending(),
            "exit_status": execution.exit_status(),
            "stdout": execution.stdout,
            "files": files,
        });
        let printed = self.run(line, launch, &request.to_string())?.map_err(failed)?;
        let Printed { mut findings, undecided } = serde_json::from_slice(&printed)
            .map_err(|error| failed(format!("did not print findings as JSON ({error})")))?;
        // One limit for them all would let a flood of findings hide the only error of a check.
        let mut counts = BTreeMap::new();
        findings.retain(|it| {
            let count = counts.entry((it.check.clone(), it.severity)).or_insert(0);
            *count += 1;
            *count <= MAX_FINDINGS
        });
        let known = |name: &str| {
            let check = self.checks.iter().find(|check| check.name() == name).copied();
            let name = text::clip(name, 60);
            check.ok_or_else(|| failed(format!("names `{name}`, which is not among the `checks`")))
        };
        files.insert(STDOUT.to_owned(), execution.stdout.clone());
        let finding = |it: PrintedFinding| Ok(it.finding(known(&it.check)?, &files));
        let undecided =
            undecided.iter().map(|(name, why)| Ok((known(name)?, text::clip(why, 300).into())));
        Ok(Report {
            findings: findings.into_iter().map(finding).collect::<io::Result<_>>()?,
            undecided: undecided.collect::<io::Result<_>>()?,
        })
    }

    /// What the checker prints, or how it failed. It runs confined, in a copy of its files.
    fn run(
        &self,
        line: &str,
        launch: &Launch,
        request: &str,
    ) -> io::Result<Result<Vec<u8>, String>> {
        let folder = Scratch::new()?;
        for (path, bytes) in &self.checker_files {
            put(&folder.path().join(path), bytes)?;
        }
        folder.publish()?;
        let limits = Limits { cpu: launch.cpu, wall: launch.wall, ..Limits::default() };
        let command = Command::shell(line, folder.path()).limits(limits);
        let mut child = launch.readable.iter().fold(command, Command::read).spawn()?;
        child.send(request);
        child.close_input();
        let ran = child.wait()?;
        let said = String::from_utf8_lossy(&ran.stderr)
            .replace(&format!("{}/", folder.path().display()), "");
        let said = said.lines().next_back().map(|line| format!(" ({})", text::clip(line, 200)));
        Ok(match ran.end {
            End::Exited(0) => Ok(ran.stdout),
            end => Err(format!("{end}{}", said.unwrap_or_default())),
        })
    }
}

impl PrintedFinding {
    /// The finding, quoting the line that it points at if that is among `files`.
    fn finding(&self, check: Check, files: &BTreeMap<String, String>) -> Finding {
        let severity = self.severity.unwrap_or(Severity::Error);
        let mut finding = Finding::new(check, severity, text::clip(&self.message, 300));
        finding.help = self.help.as_ref().map(|help| text::clip(help, 600).into_owned());
        (finding.file, finding.line) = (self.file.clone(), self.line);
        let quoted = self.file.as_ref().zip(self.line).and_then(|(file, line)| {
            let text = text::lines(files.get(file)?).nth(line.checked_sub(1)? as usize)?;
            Some(Label::new(file, line, "").quoting(text))
        });
        finding.labels(quoted)
    }
}

/// The text of each file under `folder`, by its path there, unless there is too much of it.
fn written(folder: &Path) -> io::Result<Option<BTreeMap<String, String>>> {
    let (mut files, mut room) = (BTreeMap::new(), MAX_FILE_BYTES);
    for path in files_under(folder) {
        let Some(left) = room.checked_sub(path.metadata()?.len()) else {
            return Ok(None);
        };
        room = left;
        files.insert(
            name_within(folder, &path),
            String::from_utf8_lossy(&fs::read(&path)?).into_owned(),
        );
    }
    Ok(Some(files))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checker_is_shown_all_of_the_files_or_none() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("small"), "7").unwrap();
        assert_eq!(written(folder.path()).unwrap().unwrap()["small"], "7");
        fs::File::create(folder.path().join("large")).unwrap().set_len(MAX_FILE_BYTES).unwrap();
        assert_eq!(written(folder.path()).unwrap(), None);
    }
}
