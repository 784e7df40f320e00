//! `cardring fixtures`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::Style;
use similar::{ChangeTag, TextDiff};

use super::{AssignmentArg, Exit};
use crate::assignment::{self, AnyGame, Assignment};
use crate::fixtures::{self, Difference, SnapshotDir};
use crate::games::ring::rules::Cards;
use crate::games::ring::{Fixture, StaleDeck};
use crate::games::{HANDOUT, MARKERS, StaleFile};
use crate::report::style::{DIM, GREEN, RED, YELLOW};
use crate::util::disk;
use crate::util::folder::Folder;
use crate::util::text::{count, list, printable, printable_lines, shell_word};

/// Without `--full`, only this many diffs are shown, and this many lines of each.
const BRIEF_DIFFS: usize = 3;
const BRIEF_LINES: usize = 24;

/// Test an assignment: play its decks, grade its known answers, and compare both with snapshots
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cardring fixtures -a coursework\n  \
                        cardring fixtures -a coursework --update")]
pub struct Fixtures {
    /// Bring the snapshots, the handout and the generated decks up to date with the rules
    #[arg(long)]
    update: bool,
    /// Show every diff in full
    #[arg(long)]
    full: bool,
    /// Test every built-in assignment
    #[arg(long, conflicts_with = "assignment")]
    all: bool,
    #[command(flatten)]
    assignment: AssignmentArg,
}

impl Fixtures {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let names: Vec<PathBuf> = match self.all {
            true => Folder::built_in().map(|dir| dir.path().to_owned()).collect(),
            false => vec![self.assignment.assignment.clone()],
        };
        let mut passed = true;
        for name in names {
            passed &= self.run_one(out, &name)?;
        }
        Ok(Exit::passing(passed))
    }

    fn run_one(&self, out: &mut impl Write, name: &Path) -> anyhow::Result<bool> {
        let snapshots = SnapshotDir::find(name)?;
        let update = self.update && snapshots.dir.is_some();
        let name = printable(&name.to_string_lossy()).into_owned();
        let remedy = format!("`cardring fixtures -a {} --update`", shell_word(&name));

        let mut decks = assignment::stale_decks(&snapshots.assignment)?;
        let remade = if update { remake(out, &snapshots, std::mem::take(&mut decks))? } else { 0 };
        for deck in &decks {
            writeln!(out, "{RED}stale{RED:#}    {} {}", Fixture::file(&deck.name), deck.why)?;
        }
        if decks.iter().any(|deck| deck.old.is_none()) {
            writeln!(
                out,
                "{RED}failed{RED:#}: {name} cannot be played until {remedy} makes those decks"
            )?;
            return Ok(false);
        }

        // A stale deck is played as an update would make it, so the diffs show what an update does.
        let mut assignment = Assignment::open(&snapshots.assignment)?;
        if let AnyGame::Ring(ring) = &mut assignment.game {
            for fixture in &mut ring.fixtures {
                if let Some(deck) = decks.iter().find(|deck| deck.name == fixture.name) {
                    fixture.deck = deck.anew.clone()?;
                }
            }
        }
        let (mut today, stored) = (assignment.game().snapshots(), snapshots.read()?);
        fixtures::grade_answers(&assignment, &mut today)?;
        let mut differences = fixtures::differences(&stored, &today.snapshots);
        // A game that could not be played says nothing about whether its snapshot is still wanted.
        differences.retain(|it| it.new.is_some() || today.faults.is_empty());
        // The rule change shows best on a deck that has stayed the same.
        let is_of_a_stale_deck =
            |name: &str| decks.iter().any(|it| name.strip_prefix("deck-") == Some(&it.name));
        differences.sort_by_key(|it| is_of_a_stale_deck(it.name));
        let files = assignment.game().stale_files(&assignment.folder);
        for StaleFile { name, old, new } in &files {
            if update {
                disk::write(&snapshots.assignment.join(name), new)?;
                writeln!(
                    out,
                    "{GREEN}rewrote{GREEN:#}  {name}, which students should be given again"
                )?;
            } else {
                writeln!(out, "{RED}stale{RED:#}    {name}, which does not match the rules")?;
                show_diff(out, old, new, self.full)?;
            }
        }
        let is_unmarked = assignment.exercise().is_none()
            && assignment.folder.text(HANDOUT).is_ok_and(|it| !it.contains(MARKERS[0]));
        if is_unmarked && !differences.is_empty() {
            let [begin, end] = MARKERS;
            writeln!(
                out,
                "{YELLOW}warning{YELLOW:#}: {HANDOUT} may be stale. To have its rules kept up \
                 to date, put the lines `{begin}` and `{end}` in it."
            )?;
        }
        self.tell(out, &differences, snapshots.dir.as_deref().filter(|_| update))?;
        for warning in &today.warnings {
            writeln!(out, "{YELLOW}warning{YELLOW:#}: {warning}")?;
        }
        for fault in &today.faults {
            writeln!(out, "{RED}error{RED:#}: {}", printable_lines(fault))?;
        }

        let place = snapshots.dir.as_deref().map_or("the binary".into(), Path::to_string_lossy);
        let (place, changes) = (printable(&place), count(differences.len(), "snapshot"));
        if !today.faults.is_empty() {
            let errors = count(today.faults.len(), "error");
            writeln!(out, "{RED}failed{RED:#}: {name} has {errors} that `--update` cannot mend")?;
        } else if update && remade + files.len() + differences.len() > 0 {
            let decks = count(remade, "deck");
            writeln!(
                out,
                "{GREEN}updated{GREEN:#}: {decks} made anew, {changes} changed in {place}"
            )?;
        } else if decks.len() + files.len() + differences.len() > 0 {
            let decks = (!decks.is_empty()).then(|| count(decks.len(), "deck"));
            let files = files.into_iter().map(|file| file.name);
            let changes = (!differences.is_empty()).then_some(changes);
            let all = list(decks.into_iter().chain(files).chain(changes));
            writeln!(out, "{RED}failed{RED:#}: {name} has {all} out of date")?;
            writeln!(out, "If the change is meant, run {remedy}.")?;
            return Ok(false);
        } else {
            let (played, all) = (today.summary, count(stored.len(), "snapshot"));
            writeln!(out, "{GREEN}ok{GREEN:#}: {name}: {played}; {all} in {place} match")?;
        }
        if self.update && !update {
            writeln!(
                out,
                "Built-in snapshots cannot be changed. `cardring init DIR` writes a copy that can."
            )?;
        }
        Ok(today.faults.is_empty())
    }

    /// Tells of each difference. Given a folder to `update`, it also stores today's snapshot there.
    fn tell(
        &self,
        out: &mut impl Write,
        differences: &[Difference<'_>],
        update: Option<&Path>,
    ) -> anyhow::Result<()> {
        let mut diffs = 0;
        for &Difference { name, old, new } in differences {
            let (file, both) = (printable(name) + ".snap", old.zip(new));
            diffs += usize::from(both.is_some());
            let is_shown = self.full || update.is_none() && diffs <= BRIEF_DIFFS;
            let (state, deed, remark) = match (old, new) {
                (None, _) => ("missing", "added", String::new()),
                (_, None) => ("stale", "removed", ", which is no longer used".to_owned()),
                _ if is_shown => ("changed", "rewrote", String::new()),
                _ => ("changed", "rewrote", format!(" {DIM}(--full shows how){DIM:#}")),
            };
            if let Some(dir) = update {
                fixtures::put_snapshot(dir, name, new)?;
                let size = new.map(|new| size_of_diff(old.map_or("", String::as_str), new));
                writeln!(out, "{GREEN}{deed:<8}{GREEN:#} {file}{}", size.unwrap_or_default())?;
            } else {
                writeln!(out, "{RED}{state:<8}{RED:#} {file}{remark}")?;
            }
            if let Some((old, new)) = both.filter(|_| is_shown) {
                show_diff(out, old, new, self.full)?;
            }
        }
        Ok(())
    }
}

/// Writes each deck anew, or none if one cannot be made. Returns how many.
fn remake(
    out: &mut impl Write,
    snapshots: &SnapshotDir,
    stale: Vec<StaleDeck>,
) -> anyhow::Result<usize> {
    let decks = stale.iter().map(|deck| deck.anew.clone()).collect::<Result<Vec<_>, _>>()?;
    for (stale, deck) in stale.iter().zip(&decks) {
        let file = Fixture::file(&stale.name);
        disk::write(&snapshots.assignment.join(&file), deck.to_string())?;
        writeln!(
            out,
            "{GREEN}remade{GREEN:#}   {file}, which {}",
            stale.why.replacen("is ", "was ", 1)
        )?;
        // The instructor may have edited the deck by hand, so its cards must not be lost.
        if let Some(old) = &stale.old {
            writeln!(out, "         {DIM}it held {}{DIM:#}", Cards(old.cards()))?;
        }
    }
    Ok(decks.len())
}

fn size_of_diff(old: &str, new: &str) -> String {
    let diff = TextDiff::from_lines(old, new);
    let lines = |tag| diff.iter_all_changes().filter(|change| change.tag() == tag).count();
    format!(" (+{} -{})", lines(ChangeTag::Insert), lines(ChangeTag::Delete))
}

/// Shows a diff, or its start, with the words that changed in bold.
fn show_diff(out: &mut impl Write, old: &str, new: &str, full: bool) -> io::Result<()> {
    let most = if full { usize::MAX } else { BRIEF_LINES };
    let diff = TextDiff::from_lines(old, new);
    let mut lines = Vec::new();
    for (nth, group) in diff.grouped_ops(2).iter().enumerate() {
        lines.extend((nth > 0).then(|| format!("{DIM}     ...{DIM:#}")));
        for change in group.iter().flat_map(|op| diff.iter_inline_changes(op)) {
            let (sign, style) = match change.tag() {
                ChangeTag::Delete => ('-', RED),
                ChangeTag::Insert => ('+', GREEN),
                ChangeTag::Equal => (' ', Style::new()),
            };
            let number = change.old_index().map_or(String::new(), |index| (index + 1).to_string());
            let words = change.iter_strings_lossy().map(|(changed, words)| {
                let style = if changed { style.bold().underline() } else { style };
                format!("{style}{}{style:#}", printable(words.trim_end_matches('\n')))
            });
            lines.push(format!(
                "{DIM}{number:>6}{DIM:#} {style}{sign}{style:#} {}",
                words.collect::<String>()
            ));
        }
    }
    lines.iter().take(most).try_for_each(|line| writeln!(out, "{line}"))?;
    if lines.len() > most {
        writeln!(out, "{DIM}     ... and {} more, which --full shows{DIM:#}", lines.len() - most)?;
    }
    writeln!(out)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The same files as `cardring fixtures` reads, so `cargo insta review` can update them too.
    #[test]
    fn the_built_in_assignments_match_their_snapshots() {
        for dir in Folder::built_in() {
            let assignment = Assignment::open(dir.path()).unwrap();
            let today = assignment.game().snapshots();
            assert_eq!((&today.faults, &today.warnings), (&Vec::new(), &Vec::new()));
            let mut settings = insta::Settings::new();
            settings.set_snapshot_path(Path::new("../../snapshots").join(dir.path()));
            settings.set_prepend_module_to_snapshot(false);
            settings.set_omit_expression(true);
            for (name, text) in today.snapshots {
                settings.bind(|| insta::assert_snapshot!(name, text));
            }
        }
    }
}
