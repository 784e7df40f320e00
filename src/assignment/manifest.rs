//! `assignment.toml` as it is written, and the [`Assignment`] that it describes.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;
use toml::Spanned;

use super::answer::{self, Answer, AnswerEntry};
use super::deadline::{self, Deadline, DeadlineTable};
use super::rubric::{self, Marking, Rubric, RubricEntry};
use super::scheme::Scheme;
use crate::finding::{Check, Verdict};
use crate::games::Game;
use crate::games::exercise::Exercise;
use crate::games::exercise::config::{CaseEntry, ExerciseTable};
use crate::games::ring::config::{self as ring, FileNames, LinesTable, RulesTable};
use crate::games::ring::decks::{self, DeckEntry};
use crate::games::ring::judge::{Completeness, Policy};
use crate::games::ring::launch::USUAL_MAIN;
use crate::games::ring::{Fixture, Ring, StaleDeck};
use crate::games::wing::config::{self as wing, WingTable};
use crate::games::wing::{Library, Wing};
use crate::harness::Terms;
use crate::run::Launch;
use crate::schedule::Schedules;
use crate::util::disk::has_suffix;
use crate::util::folder::{Folder, MANIFEST};
use crate::util::text::InputError;
use crate::util::toml_file::TomlFile;

/// Read first and alone, so that a newer file is told apart from a wrong one.
#[derive(Deserialize)]
struct Version {
    format: Spanned<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    #[serde(rename = "format")]
    _format: u32,
    title: String,
    wing: Option<Spanned<WingTable>>,
    exercise: Option<Spanned<ExerciseTable>>,
    #[serde(default)]
    case: Vec<CaseEntry>,
    rules: Option<RulesTable>,
    files: Option<FileNames>,
    lines: Option<Spanned<LinesTable>>,
    severity: Option<Policy>,
    #[serde(default)]
    deck: Vec<DeckEntry>,
    #[serde(default)]
    launch: super::launch::LaunchTable,
    #[serde(default)]
    schedules: Schedules,
    #[serde(default)]
    marking: Marking,
    rubric: Option<Spanned<Vec<RubricEntry>>>,
    #[serde(default)]
    answer: Vec<AnswerEntry>,
    deadline: Option<DeadlineTable>,
}

/// The rules, wording, decks, launch and rubric that work is held to.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub(crate) title: String,
    pub(crate) folder: Folder,
    pub(crate) game: AnyGame,
    pub(crate) launch: Launch,
    pub(crate) schedules: Schedules,
    pub(crate) rubric: Rubric,
    pub(crate) answers: Vec<Answer>,
    pub(crate) deadline: Option<Deadline>,
}

/// The settings of whichever game students are asked to program.
#[derive(Clone, Debug)]
pub enum AnyGame {
    Ring(Ring),
    Wing(Wing),
    Exercise(Exercise),
}

impl AnyGame {
    fn as_game(&self) -> &dyn Game {
        match self {
            Self::Ring(ring) => ring,
            Self::Wing(wing) => wing,
            Self::Exercise(exercise) => exercise,
        }
    }
}

impl Assignment {
    /// Opens a built-in assignment by its name, or else the folder at that path.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self, InputError> {
        load(Folder::find(name_or_path.as_ref())?)
    }

    /// Judges the finished game whose files are anywhere under `folder`, as `cardring check` does.
    pub fn check(
        &self,
        folder: impl AsRef<Path>,
        deck: impl AsRef<Path>,
    ) -> Result<Verdict, InputError> {
        self.ring()?.judge_folder(folder.as_ref(), deck.as_ref(), Completeness::Finished)
    }

    pub(crate) fn game(&self) -> &dyn Game {
        self.game.as_game()
    }

    /// The ring game, for commands that make sense for no other.
    pub(crate) fn ring(&self) -> Result<&Ring, InputError> {
        let cause = match &self.game {
            AnyGame::Ring(ring) => return Ok(ring),
            AnyGame::Wing(_) => {
                "is Eagle's Wing, and this command is for the ring game; see `cardring wing`"
            }
            AnyGame::Exercise(_) => "is an exercise, and this command is for the ring game",
        };
        Err(InputError::of(self.folder.path().display(), cause))
    }

    /// The decks on which every student is graded, if the game has any.
    pub(crate) fn fixtures(&self) -> &[Fixture] {
        self.ring().map_or(&[], |ring| &ring.fixtures)
    }

    pub(crate) fn exercise(&self) -> Option<&Exercise> {
        if let AnyGame::Exercise(exercise) = &self.game { Some(exercise) } else { None }
    }

    pub(crate) fn scheme(&self) -> Scheme {
        let decks = self.fixtures().iter().filter(|it| it.hidden).map(|it| it.name.as_str());
        let hidden = decks.chain(self.exercise().into_iter().flat_map(Exercise::hidden));
        Scheme {
            title: self.title.clone(),
            rubric: self.rubric.clone(),
            deadline: self.deadline.clone(),
            hidden: hidden.map(str::to_owned).collect(),
        }
    }

    /// The files that grading needs, by their paths within the folder. An instructor's folder may
    /// hold much else, even the class's work and marks.
    pub(crate) fn files(&self) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
        let decks = self.fixtures().iter().map(|fixture| Fixture::file(&fixture.name).into());
        let of_exercise = self.exercise().into_iter().flat_map(Exercise::files);
        let mut files =
            Vec::from_iter(of_exercise.map(|(path, bytes)| (path.into(), bytes.into())));
        for part in decks.chain([MANIFEST.into()]).chain(self.launch.supplied.clone()) {
            files.extend(self.folder.files_under(&part)?);
        }
        files.sort();
        files.dedup();
        Ok(files)
    }

    /// The same, for another machine. If the tests came with no jar, this machine's JUnit goes too.
    pub(crate) fn portable_files(&self) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
        let mut files = self.files()?;
        let has_jars = files.iter().any(|(path, _)| has_suffix(path, &["jar"]));
        if let (Some(harness), Some(supplied), false) =
            (&self.launch.harness, &self.launch.supplied, has_jars)
        {
            // Without one, the other machine may yet have its own.
            for jar in harness.jars(|_| false, &[]).unwrap_or_default() {
                files.push((supplied.join(jar.file_name().unwrap_or_default()), fs::read(jar)?));
            }
        }
        Ok(files)
    }
}

fn read(folder: &Folder) -> Result<(TomlFile, Manifest), InputError> {
    let name = folder.path().join(MANIFEST).display().to_string();
    let source = TomlFile { name, text: folder.text(MANIFEST)? };
    source.check_format(&source.parse::<Version>()?.format)?;
    let manifest = source.parse()?;
    Ok((source, manifest))
}

/// The decks that no longer fit the assignment's rules. Unlike opening the assignment, this works
/// even when they are missing or of the wrong size.
pub fn stale_decks(name_or_path: &Path) -> Result<Vec<StaleDeck>, InputError> {
    let folder = Folder::find(name_or_path)?;
    let (source, manifest) = read(&folder)?;
    match manifest.rules {
        Some(table) => {
            decks::stale(&source, &folder, &ring::rules(&source, table)?, &manifest.deck)
        }
        None => Ok(Vec::new()),
    }
}

fn load(folder: Folder) -> Result<Assignment, InputError> {
    let (source, manifest) = read(&folder)?;
    let policy = manifest.severity.as_ref();
    let suits_the_exercise = |it: &Policy| manifest.exercise.is_some() && it.is_only_of_races();
    let of_the_ring = [
        ("[rules]", manifest.rules.is_some()),
        ("[files]", manifest.files.is_some()),
        ("[lines]", manifest.lines.is_some()),
        ("[severity]", policy.is_some_and(|it| !suits_the_exercise(it))),
        ("[[deck]]", !manifest.deck.is_empty()),
    ];
    let of_the_ring = of_the_ring.into_iter().find_map(|(name, is_there)| is_there.then_some(name));
    let (mut launch, handovers) = manifest.launch.read(&source, &folder)?;
    let prices =
        |check| manifest.rubric.iter().flat_map(Spanned::get_ref).any(|it| it.prices(check));
    let clash = |span, one: &str, other: &str| {
        Err(source.error(span, format!("an assignment has `{one}` or `{other}`, not both")))
    };
    let game = match (manifest.wing, manifest.exercise, of_the_ring) {
        (Some(wing), Some(_), _) => return clash(wing.span(), "[wing]", "[exercise]"),
        (Some(wing), _, Some(other)) => return clash(wing.span(), "[wing]", other),
        (_, Some(exercise), Some(other)) => return clash(exercise.span(), "[exercise]", other),
        (_, None, _) if !manifest.case.is_empty() => {
            return Err(source.error(0..0, "`[[case]]` needs the table `[exercise]`"));
        }
        (Some(table), None, None) => {
            let library = launch.supplied.clone().and_then(|it| Library::find(&folder, &it));
            AnyGame::Wing(wing::wing(&source, table.into_inner(), library)?)
        }
        (None, Some(table), None) => {
            let charges_races = policy.is_some_and(Policy::charges_every_race);
            let charges =
                [(Check::BusyWait, prices(Check::BusyWait)), (Check::DataRace, charges_races)];
            let charges = charges.into_iter().filter_map(|(it, is)| is.then_some(it)).collect();
            let terms =
                Terms { charges, fails_on_races: !prices(Check::DataRace), tells_all: false };
            let exercise =
                Exercise::new(&source, &folder, &mut launch, table, manifest.case, terms);
            AnyGame::Exercise(exercise?)
        }
        (None, None, _) => {
            let rules = ring::rules(&source, source.table("rules", manifest.rules)?)?;
            let files = source.table("files", manifest.files)?;
            let lines = source.table("lines", manifest.lines)?;
            launch.usual_main.get_or_insert_with(|| USUAL_MAIN.to_owned());
            AnyGame::Ring(Ring {
                handovers,
                layout: ring::layout(&source, files, lines)?,
                policy: manifest.severity.unwrap_or_default(),
                fixtures: decks::fixtures(&source, &folder, &rules, manifest.deck)?,
                asks_for_rigged_deck: prices(Check::RiggedDeck),
                rules,
            })
        }
    };
    let checks = game.as_game().checks();
    // With no rubric at all, every check of the exercise's own shares the points.
    let sharing = match &game {
        AnyGame::Exercise(it) if manifest.rubric.is_none() => it.own_checks().collect(),
        AnyGame::Exercise(it) => it.own.junit.iter().map(|test| test.check).collect(),
        _ => Vec::new(),
    };
    let rubric = rubric::rubric(&source, manifest.marking, manifest.rubric, &checks, sharing)?;
    Ok(Assignment {
        title: manifest.title,
        game,
        launch,
        schedules: manifest.schedules,
        answers: answer::answers(&source, manifest.answer, &rubric)?,
        rubric,
        deadline: manifest.deadline.map(|it| deadline::deadline(&source, it)).transpose()?,
        folder,
    })
}
