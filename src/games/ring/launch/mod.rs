//! Giving a program its deck, in the way that its author would.

mod handover;
mod hints;
mod prompts;

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

pub use handover::{Handover, Handovers, Pattern, USUAL_MAIN};

use super::config::Ring;
use super::judge_run::{ENDLESS_TURNS, left_a_game};
use super::rules::Deck;
use super::transcript::{self, Files, Line, Transcript, Values, base_name};
use crate::run::{
    Answers, DataFile, Execution, FOLDER, Input, Length, Prober, Program, Stop, WORK,
};
use crate::sandbox::End;
use hints::{MAX_FOLDERS, PathHints};
use prompts::Dialogue;

/// What the deck's file is called.
const DECK: &str = "pack.txt";
/// What the file of a bad deck is called, where a good one follows it.
const FIRST_TRY: &str = "first.txt";
/// How often a program is run again because it named a folder that it missed.
const MAX_RETRIES: usize = 2;
/// A player who has written this much has usually made a thousand turns, where a game takes dozens.
const BYTES_A_PLAYER: u64 = 96 << 10;

/// A departure from the handout that a program may need before it plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Workaround {
    None,
    Copies,
    NoSuffix,
    WholePath,
    FinalNewline,
    DeckFirst,
    /// It asks whether to start, and takes this for yes.
    Consent(&'static str),
    /// Its prompts mislead us.
    InOrder,
    Arguments(&'static [&'static str]),
    NoFolders,
}

const AS_ARGUMENTS: &str = "the number of players and the deck had to be given as arguments";

/// In the order in which they are tried, each with what the student is told.
const WORKAROUNDS: [(Workaround, &str); 12] = [
    (
        Workaround::Copies,
        "the program did not play until the folders that its source names were made, each with a \
         copy of the deck",
    ),
    (Workaround::NoSuffix, "the deck's name had to be given without `.txt`"),
    (Workaround::WholePath, "the deck had to be given by its absolute path"),
    (Workaround::FinalNewline, "the deck's last line had to be ended differently"),
    (Workaround::DeckFirst, "the deck had to be given before the number of players"),
    (Workaround::Consent("y"), ""),
    (Workaround::Consent("yes"), ""),
    (Workaround::InOrder, ""),
    (Workaround::Arguments(&["{players}", "{deck}"]), AS_ARGUMENTS),
    (Workaround::Arguments(&["{deck}", "{players}"]), AS_ARGUMENTS),
    (Workaround::Arguments(&["{deck}"]), "the deck had to be given as an argument"),
    (Workaround::NoFolders, "the program had to be left to make its own folders"),
];

/// What a program is told: a player count and a deck file, either of which may be bad.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub players: String,
    /// The file's lines, or `None` for a file that is missing.
    pub cards: Option<Vec<String>>,
    /// A bad deck that is offered first: its lines, or `None` for a file that is missing.
    pub first_try: Option<Option<Vec<String>>>,
}

impl From<&Deck> for Offer {
    fn from(deck: &Deck) -> Self {
        Self {
            players: deck.players().to_string(),
            cards: Some(deck.cards().iter().map(ToString::to_string).collect()),
            first_try: None,
        }
    }
}

/// How one program takes its deck.
#[derive(Debug)]
pub struct LaunchMode<'a> {
    ring: &'a Ring,
    program: &'a Program,
    hints: PathHints,
    workaround: Workaround,
    /// The program's own files and their text, at each place where it may look for them.
    data: Vec<(String, Option<String>)>,
}

impl<'a> LaunchMode<'a> {
    /// The first mode in which the program starts a game of `deck`, and that run. If there is none,
    /// it is the plain mode and its run.
    pub fn find(ring: &'a Ring, prober: Prober<'a>, deck: &Deck) -> io::Result<(Self, Execution)> {
        let (program, workaround) = (prober.native.program, Workaround::None);
        let data = program.data_files.iter().filter(|file| !is_of_a_game(ring, file));
        let data = data.flat_map(DataFile::copies).collect();
        let literals = program.java().map_or(&[][..], |build| &build.literals);
        let hints = PathHints::of(literals, &program.folders);
        let mut mode = Self { ring, program, hints, workaround, data };
        let plain = mode.probe(prober, deck)?;
        if has_started(ring, &plain)
            || program.missing_file(&plain).is_some()
            || opens_a_window(&plain)
        {
            return Ok((mode, plain));
        }
        for (workaround, _) in WORKAROUNDS {
            mode.workaround = workaround;
            let execution = mode.probe(prober, deck)?;
            if has_started(ring, &execution) {
                return Ok((mode, execution));
            }
            // Trying everything on a program that floods each time would take long and find
            // nothing.
            if execution.stop.is_a_time_out() {
                break;
            }
        }
        Ok((Self { workaround: Workaround::None, ..mode }, plain))
    }

    /// Runs the program, and again with any folders that it says that it missed.
    fn probe(&mut self, prober: Prober<'_>, deck: &Deck) -> io::Result<Execution> {
        let run = |mode: &Self| try_out(mode.ring, prober, &mode.input(deck, &deck.into()));
        let mut execution = run(self)?;
        for _ in 0..MAX_RETRIES {
            if self.hints.learn(&execution.stderr) | self.hints.learn(&execution.stdout) {
                execution = run(self)?;
            }
        }
        Ok(execution)
    }

    /// What the student is told of it.
    pub fn note(&self) -> Option<&'static str> {
        WORKAROUNDS.iter().find(|it| it.0 == self.workaround && !it.1.is_empty()).map(|it| it.1)
    }

    /// The note that names each file which the program asks for and was not given, as it would have
    /// been played or judged in place of ours.
    pub fn withheld(&self) -> Option<String> {
        let files = self.program.data_files.iter().filter(|file| is_of_a_game(self.ring, file));
        let files = crate::util::text::quoted(files.map(|file| file.path.display()));
        (!files.is_empty()).then(|| {
            format!(
                "{files} came with the work; what looks like a deck or an old game is not given \
                 to the program, which must play the deck that it is told to"
            )
        })
    }

    /// The input that makes `offer`, which is `deck` or was made from it.
    pub fn input(&self, deck: &Deck, offer: &Offer) -> Input {
        let (handover, workaround) = (self.ring.handover(&self.program.launch), self.workaround);
        let path_of = |file: &str| match workaround {
            Workaround::NoSuffix => file.replace(".txt", ""),
            Workaround::WholePath => format!("{FOLDER}/{file}"),
            _ => file.to_owned(),
        };
        let path = path_of(DECK);
        let fill = |it: &str| handover::fill(it, &offer.players, &path);
        let filled = |patterns: &[Pattern]| Vec::from_iter(patterns.iter().map(|it| fill(&it.0)));
        let arguments = match workaround {
            Workaround::Arguments(patterns) => patterns.iter().copied().map(fill).collect(),
            _ => filled(&handover.arguments),
        };
        let answers: Arc<dyn Answers> = match (&handover.answers, workaround) {
            (Some(script), _) => Arc::new(filled(script)),
            (None, Workaround::InOrder) => Arc::new(vec![offer.players.clone(), path]),
            (None, _) => {
                let tries = offer.first_try.iter().map(|_| path_of(FIRST_TRY)).chain([path]);
                let consent =
                    if let Workaround::Consent(word) = workaround { Some(word) } else { None };
                let is_deck_first = workaround == Workaround::DeckFirst || handover.allows_own_deck;
                Arc::new(Dialogue::new(&offer.players, tries.collect(), is_deck_first, consent))
            }
        };

        // Some Java readers take a final newline for an empty card; elsewhere it is the custom.
        let is_custom = self.program.java().is_none();
        let end = if is_custom != (workaround == Workaround::FinalNewline) { "\n" } else { "" };
        // A deck comes after the program's own files, and so replaces one of the same name.
        let mut files = self.data.clone();
        let first_try = offer.first_try.as_ref().map(|cards| (FIRST_TRY, cards));
        for (name, cards) in first_try.into_iter().chain([(DECK, &offer.cards)]) {
            let text = cards.as_ref().map(|cards| cards.join("\n") + end);
            let places = self.deck_places(name, &offer.players);
            files.extend(places.into_iter().map(|place| (place, text.clone())));
        }
        let folders = self.hints.folders.iter().filter(|_| workaround != Workaround::NoFolders);
        let folders = folders.take(MAX_FOLDERS).cloned().collect();
        let length = self.length(deck);
        Input {
            arguments,
            answers,
            folders,
            files,
            length,
            is_a_test: false,
            ends: false,
            unshuffled: None,
        }
    }

    /// Where a deck called `file` is written.
    fn deck_places(&self, file: &str, players: &str) -> BTreeSet<String> {
        let mut places = BTreeSet::from([file.to_owned()]);
        if !matches!(self.workaround, Workaround::Copies | Workaround::NoSuffix) {
            return places;
        }
        // A resource is looked for in the main class's package.
        let package = self.program.java().and_then(|build| build.main_class.rsplit_once('.'));
        let package = package.map(|(package, _)| package.replace('.', "/") + "/");
        for prefix in self.hints.prefixes.iter().chain(&package).map(String::as_str).chain(["\\"]) {
            // Some programs pick their own file by the number of players.
            places.extend([file, &format!("{players}.txt")].map(|name| format!("{prefix}{name}")));
            places.extend(prefix.starts_with('\\').then(|| format!("../{WORK}{prefix}{file}")));
        }
        if self.ring.handover(&self.program.launch).allows_own_deck {
            let is_a_deck = |file: &&String| {
                let name = base_name(file).to_lowercase();
                ["pack", "deck", "card", "input"].iter().any(|word| name.contains(word))
            };
            places.extend(self.hints.files.iter().filter(is_a_deck).take(MAX_FOLDERS).cloned());
        }
        places
    }

    fn length(&self, deck: &Deck) -> Length {
        // A card goes round the ring in about as many turns as the deck has cards.
        let longest_game = self.ring.rules.hoarding_turns.max(100).max(2 * deck.cards().len());
        // Lines about waiting to discard, of which a right program may write many, are not turns.
        let mut turn_words = vec!["discards".to_owned(), "discarded".to_owned()];
        let [draw, discard] = [Line::Draw, Line::Discard]
            .map(|line| self.ring.layout.line(line, Values::default()).unwrap_or_default());
        let own_words = discard.split_whitespace().filter(|word| !draw.contains(word));
        turn_words.extend(own_words.max_by_key(|word| word.len()).map(str::to_owned));
        Length {
            milestone_words: turn_words,
            milestones: 10 * longest_game * deck.players(),
            bytes: BYTES_A_PLAYER * deck.players() as u64,
            wordy_below: ENDLESS_TURNS * deck.players(),
            sample_steps: None,
        }
    }
}

/// A short run that shows whether the program starts a game on `input`.
///
/// After a crash only a native run has the whole stack trace, which may name a missing folder. And
/// only the watchdog tells a flood of complaints from a game that writes nothing until it ends.
pub fn try_out(ring: &Ring, prober: Prober<'_>, input: &Input) -> io::Result<Execution> {
    prober.run(input, |it| it.crashes.is_empty() && (it.is_conclusive() || left_a_game(ring, it)))
}

/// Whether a file that came with a program is a deck or an old game's output, and so would be
/// played or judged in place of ours.
fn is_of_a_game(ring: &Ring, file: &DataFile) -> bool {
    let name = file.path.to_string_lossy();
    let files = Files::from([(name.to_string(), file.text.clone())]);
    !file.text.contains(char::is_alphabetic)
        || transcript::role(&name, &ring.layout).is_some()
        || Transcript::from_files(&files, &ring.layout).has_turns()
}

fn opens_a_window(execution: &Execution) -> bool {
    let thrown = execution.crashes.iter().filter_map(|crash| crash.class.as_ref());
    thrown.chain([&execution.stderr, &execution.stdout]).any(|it| it.contains("HeadlessException"))
}

/// Why a program that ran like this, and no better in any other mode, started no game.
pub fn why_not_started(execution: &Execution) -> String {
    let lacks_arguments = execution.crashes.first().is_some_and(|crash| {
        let line = crash.frames.first().and_then(|frame| frame.label.as_ref());
        crash.class() == "ArrayIndexOutOfBoundsException"
            && line.is_some_and(|line| line.text.contains("args["))
    });
    let said = format!("{}{}", execution.tail, execution.stderr).to_lowercase();
    let why = match execution.crashes.first() {
        _ if opens_a_window(execution) => "it opens a window or a dialog".to_owned(),
        _ if lacks_arguments || said.contains("usage") => {
            "it wants arguments that we could not guess; give them under `[launch.student]`".into()
        }
        Some(crash) => format!("it died of {} first", crash.class()),
        None if execution.stop == Stop::Asks => "it went on asking for input".to_owned(),
        None if execution.stop == Stop::Floods => format!("it {}", execution.stop),
        None => "it stopped first".to_owned(),
    };
    format!("the program never started a game: {why}")
}

/// Whether a run got past its input. One that hangs, fills its heap or loses a player did, even if
/// it flushed no file.
pub fn has_started(ring: &Ring, execution: &Execution) -> bool {
    let is_past_input = execution
        .crashes
        .first()
        .is_some_and(|crash| !crash.is_main || crash.class.as_deref() == Some("OutOfMemoryError"));
    let gave_up = matches!(
        execution.stop,
        Stop::Ended(End::Exited(_) | End::Signalled(_)) | Stop::Asks | Stop::Floods
    );
    !opens_a_window(execution) && (is_past_input || !gave_up || left_a_game(ring, execution))
}
