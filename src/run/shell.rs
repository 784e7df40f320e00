//! An assignment's `build` and `run` lines, and whose fault it is when one fails.

use std::io;
use std::path::Path;

use crate::sandbox::{self, Command, End, Scratch};

/// `line` with a place for the program's arguments: at its end, or else just inside the brackets
/// that end it.
pub fn taking_arguments(line: &str) -> io::Result<String> {
    let line = line.trim_end_matches(|c: char| c.is_whitespace() || c == ';');
    let inside = line.trim_end_matches(|c: char| c.is_whitespace() || ";)}".contains(c));
    let candidates = match line.contains("$@") {
        true => vec![line.to_owned()],
        false => [line, inside].map(|head| format!("{head} \"$@\"{}", &line[head.len()..])).into(),
    };
    for candidate in candidates {
        if parses(&candidate)? {
            return Ok(candidate);
        }
    }
    Err(not_shell(line))
}

/// Fails if a line that ended so was failed by this machine or by the assignment, and not by the
/// student's work.
pub fn rule_out_machine(line: &str, end: End) -> io::Result<()> {
    sandbox::check_room()?;
    if !parses(line)? {
        return Err(not_shell(line));
    }
    // These are the shell's statuses for a command that it cannot execute, or cannot find.
    if !matches!(end, End::Exited(126 | 127)) {
        return Ok(());
    }
    sandbox::check_executable()?;
    for tool in tools(line) {
        if !succeeds(Command::shell(&format!("command -v {tool}"), Scratch::new()?.path()))? {
            let cause = format!("this machine cannot run `{line}`, as it has no `{tool}`");
            return Err(io::Error::other(cause));
        }
    }
    Ok(())
}

/// A file that `line` names, that the program complained of, and that `work` lacks.
pub fn missing_file<'a>(line: &'a str, complaint: &str, work: &Path) -> Option<&'a str> {
    let words = line.split(|c: char| c.is_whitespace() || ";&|()".contains(c));
    let is_a_file =
        |word: &&str| word.contains(['.', '/']) && word.ends_with(char::is_alphanumeric);
    words.filter(is_a_file).filter(|word| !word.starts_with(['/', '-'])).find(|word| {
        let name = word.rsplit('/').next().unwrap_or(word);
        complaint.contains(name)
            && !crate::util::disk::files_under(work).any(|it| it.ends_with(name))
    })
}

/// The commands of a line that are the machine's to provide. A path, as `./game`, is the student's.
fn tools(line: &str) -> impl Iterator<Item = &str> {
    let is_a_name = |word: &&str| {
        word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_alphanumeric() || "+-._".contains(c))
    };
    let commands = line.split([';', '&', '|', '(', '\n']);
    let names = commands.filter_map(|it| it.split_whitespace().find(|word| !word.contains('=')));
    names.filter(is_a_name)
}

fn parses(line: &str) -> io::Result<bool> {
    succeeds(Command::new("/bin/sh", Scratch::new()?.path()).args(["-n", "-c", line]))
}

fn succeeds(command: Command) -> io::Result<bool> {
    Ok(command.run()?.end == End::Exited(0))
}

fn not_shell(line: &str) -> io::Error {
    io::Error::other(format!("the assignment's line `{line}` is not valid shell"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_reach_the_last_command_of_any_line() {
        for line in ["echo", "echo;", "(cd . && echo)", "{ echo; }", "echo $(true)", "echo \"$@\""]
        {
            let folder = Scratch::new().unwrap();
            let command = Command::shell(&taking_arguments(line).unwrap(), folder.path());
            assert_eq!(command.arg("4").run().unwrap().stdout, b"4\n", "{line}");
        }
        assert!(taking_arguments("(echo").is_err());
    }

    #[test]
    fn a_missing_tool_is_the_machines_fault_and_a_missing_file_is_not() {
        let is_ours = |line| rule_out_machine(line, End::Exited(127)).is_err();
        assert!(is_ours("no-such-tool game.py") && is_ours("cd src && A=1 no-such-tool"));
        assert!(!is_ours("sh game.sh") && !is_ours("cd src && ./game 2>&1"));
    }
}
