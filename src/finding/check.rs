//! The checks that work is held to. All that is known of a check is in its row here.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::sync::{Mutex, PoisonError};

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// What a check is made from. A check applies to the kinds of work that can give its evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    /// What the players wrote of a ring game.
    Transcript,
    /// A transcript that lists the final piles.
    PileListings,
    /// A transcript of a game on a deck that we gave the program.
    KnownDeck,
    /// A rigged deck that the student handed in.
    RiggedDeck,
    /// Runs of a program.
    Runs,
    /// Runs on input that must be refused.
    BadInput,
    /// Runs under the scheduler.
    Schedules,
    /// The built code of a program whose exercise forbids something.
    Code,
    /// Runs of calls on one class.
    Calls,
    /// The results that an Eagle's Wing program prints.
    WingResults,
    /// Such results, from a program that shares our rules and shuffle.
    ExactResults,
}

impl Evidence {
    /// Why a check does not apply to work that cannot give this.
    pub fn lack(self) -> &'static str {
        match self {
            Self::Transcript | Self::WingResults => "it is a check of another game",
            Self::PileListings => "the assignment does not ask for the final piles",
            Self::KnownDeck => "the program makes its own deck",
            Self::RiggedDeck => "no rigged deck was handed in",
            Self::Runs => "output files cannot show this",
            Self::BadInput => "work of this kind is not tried on bad input",
            Self::Schedules => "only scheduled runs can show this",
            Self::Code | Self::Calls => "the assignment does not ask for this",
            Self::ExactResults => "the work need not share the reference's rules and shuffle",
        }
    }
}

/// What marking needs to know of a check.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub needs: Evidence,
    /// Among the findings of one game, lower ranks are likelier root causes, and are told first.
    pub rank: u8,
    /// Whether a failure of it can keep a game from ending.
    pub stalls: bool,
    /// Whether a rare interleaving can fail it. For Java, native runs alone cannot pass it.
    pub racy: bool,
    /// Whether errors that read differently are different mistakes, and so are each reported.
    pub several: bool,
}

impl Row {
    const fn new(rank: u8, needs: Evidence) -> Self {
        Self { needs, rank, stalls: false, racy: false, several: false }
    }

    const fn stalls(self) -> Self {
        Self { stalls: true, ..self }
    }

    const fn racy(self) -> Self {
        Self { racy: true, ..self }
    }

    const fn several(self) -> Self {
        Self { several: true, ..self }
    }
}

/// Defines [`Check`] from rows of variant, public name, what passing it means, and [`Row`].
macro_rules! checks {
    ($($variant:ident $name:literal $meaning:literal => $rank:literal $needs:ident $($flag:ident)*;)*) => {
        /// One thing that work is held to. The names are public and stable.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Check {
            $(#[doc = $meaning] $variant,)*
            /// A check that an exercise names, and that its own driver, checker or test makes.
            Own(OwnCheck),
        }

        impl Check {
            /// Every check that is built in.
            pub(crate) fn all() -> impl Iterator<Item = Self> {
                [$(Self::$variant),*].into_iter()
            }

            /// The name in reports, JSON and `assignment.toml`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* Self::Own(own) => own.0 }
            }

            /// What passing it means, in a few words.
            pub fn meaning(self) -> &'static str {
                match self {
                    $(Self::$variant => $meaning,)*
                    Self::Own(_) => "A check that this assignment defines",
                }
            }

            pub(crate) const fn row(self) -> Row {
                match self {
                    $(Self::$variant => Row::new($rank, Evidence::$needs) $(.$flag())*,)*
                    Self::Own(_) => Row::new(0, Evidence::Runs).racy().several(),
                }
            }
        }
    };
}

// After the arrow come the rank, the evidence and any flags.
checks! {
    Files "files" "The output covers every player and pile" => 3 Transcript several;
    Format "format" "Lines and file names follow the handout" => 14 Transcript several;
    Deal "deal" "The deck is dealt round the players, then the piles" => 1 KnownDeck stalls;
    Ring "ring" "Each player draws from and discards to the right piles"
        => 2 Transcript stalls;
    Turn "turn" "Every draw has its discard" => 4 Transcript racy;
    DrawOrder "draw-order" "A drawn card is the top of its pile" => 5 Transcript racy stalls;
    Hand "hand" "Printed hands follow from the moves" => 6 Transcript;
    Strategy "strategy" "Discards follow the preference rule" => 8 Transcript stalls;
    Hoarding "hoarding" "No unwanted card is held for ever" => 11 Transcript stalls;
    MissedWin "missed-win" "A winning hand is declared" => 9 Transcript stalls;
    FalseWin "false-win" "Only a winning hand is declared" => 10 Transcript;
    OneWinner "one-winner" "One player wins, and all agree who" => 12 Transcript racy;
    FinalPile "final-pile" "Final piles follow from the moves" => 13 PileListings racy;
    Causality "causality" "Some order of turns explains the files" => 7 Transcript racy;
    Finishes "finishes" "The program stops, without a crash" => 20 Runs racy;
    BadInput "bad-input" "Bad input starts no game and crashes nothing" => 30 BadInput several;
    Threads "threads" "Each player is a thread of its own" => 21 Schedules racy stalls;
    DataRace "data-race" "Threads synchronise their use of shared data" => 22 Schedules racy;
    BusyWait "busy-wait" "A waiting thread blocks, and does not poll" => 23 Schedules;
    LockStep "lock-step" "Players do not wait for each other's turns" => 24 Schedules;
    Linearizable "linearizable" "Calls give what some order of them would" => 25 Calls racy;
    Overlap "overlap" "Calls that need not wait for each other do not" => 26 Calls;
    Forbidden "forbidden" "The work uses nothing that is forbidden" => 27 Code;
    RiggedDeck "rigged-deck" "The student's rigged deck has the right cards" => 31 RiggedDeck;
    Completes "completes" "Every run of Eagle's Wing ends, without a crash" => 1 WingResults;
    ResultLine "result-line" "The result is one line, worded as in the handout" => 2 WingResults;
    Totals "totals" "Wins and losses add up to the games asked for" => 3 WingResults;
    ZeroGames "zero-games" "A count of 0 plays no games" => 8 WingResults;
    Repeatable "repeatable" "The same seed gives the same result" => 4 WingResults;
    SeedSequence "seed-sequence" "Each game takes the next seed" => 5 WingResults;
    Styles "styles" "The three styles play differently" => 6 WingResults;
    ExactCounts "exact-counts" "Each style wins just as often as the reference" => 7 ExactResults;
    BadArguments "bad-arguments" "Bad arguments get a message and exit status 1" => 9 WingResults;
}

impl Check {
    /// The checks that are made from any of `evidence`, likeliest root cause first.
    pub(crate) fn made_from(evidence: &[Evidence]) -> Vec<Self> {
        let mut checks: Vec<Self> =
            Self::all().filter(|it| evidence.contains(&it.row().needs)).collect();
        checks.sort_by_key(|check| check.row().rank);
        checks
    }
}

/// The name of a check that is not built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OwnCheck(&'static str);

impl Check {
    /// The check of this name. Each new name is leaked once, so that a check can stay `Copy`.
    pub(crate) fn named(name: String) -> Self {
        static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        Self::all().find(|check| check.name() == name).unwrap_or_else(|| {
            let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
            let name = names.get(name.as_str()).copied().unwrap_or_else(|| name.leak());
            names.insert(name);
            Self::Own(OwnCheck(name))
        })
    }
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Check {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        // It may be a Java method's, after its class's.
        let is_plain = |c: char| c.is_alphanumeric() || "-_$.".contains(c);
        match !name.is_empty() && name.chars().all(is_plain) {
            true => Ok(Self::named(name)),
            false => Err(D::Error::custom("a check's name has only letters, digits, `-` and `_`")),
        }
    }
}

impl Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
