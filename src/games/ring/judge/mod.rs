//! Finds the faults in one game, in time linear in its length.
//!
//! Most decks have a thousand legal endings, so no expected output can judge a game. The judge
//! checks instead that the files could have come from *some* interleaving of legal players:
//!
//! 1. [`table`] seats the histories and pairs each player's moves into turns.
//! 2. [`setup`] finds the deal and the ring that the program really used.
//! 3. Under that set-up, [`piles`] follows each pile between its two players, and the
//!    [`mod@checks`] follow each hand, weigh the claims, and say what is missing or worded
//!    otherwise.
//! 4. [`play`] reports each wrong line once, and [`coverage`] says what the game could not show.
//! 5. If that accuses the student, [`readings`] tries again without the lines that may be
//!    *chatter*: debug output that only looks like part of the game.
//!
//! It does not call the reference game, so each tests the other.

mod checks;
mod coverage;
mod piles;
mod play;
mod playback;
mod policy;
mod readings;
mod remainder;
mod scenes;
mod setup;
mod table;

pub use coverage::OF_TURNS;
pub use policy::{Leniency, Policy};
pub use scenes::{Picture, Scene, Wait};
pub use setup::convention::Convention;
pub use table::Completeness;

use std::borrow::Cow;
use std::cmp::Reverse;

use crate::finding::{Check, Doubt, Evidence, Finding, Outcome, Outcomes, Verdict};
use crate::games::ring::rules::{Deck, Rules};
use crate::games::ring::transcript::{Chatter, Layout, Transcript};
use checks::format::Format;
use checks::readability::{self, Missing, Unread};
use coverage::{Coverage, play_checks};
use play::Play;
use setup::fit::Setup;
use setup::search;
use table::{Start, Table};

/// The checks that files can decide, likeliest root cause first.
pub fn checks() -> Vec<Check> {
    Check::made_from(&[Evidence::Transcript, Evidence::PileListings, Evidence::KnownDeck])
}

/// What a game is held to.
#[derive(Clone, Copy)]
pub struct Referee<'a> {
    pub rules: &'a Rules,
    pub layout: &'a Layout,
    pub policy: &'a Policy,
    /// How the program is known to set up its games. Without it, each game must show that itself.
    pub convention: Option<Convention>,
}

/// What a game shows, and the reading of it on which that rests.
pub struct Judged<'a> {
    /// They point at lines, and [`Transcript::quote`] fetches their text.
    pub findings: Vec<Finding>,
    /// The checks that could not be made, and why.
    unmade: Vec<(Vec<Check>, Outcome)>,
    /// The checks that a game like this could fail.
    exposed: Vec<Check>,
    rules: &'a Rules,
    transcript: Cow<'a, Transcript>,
    completeness: Completeness,
    late_turns: bool,
    play: Play,
}

impl Judged<'_> {
    pub fn verdict(&self) -> Verdict {
        Verdict::new(&self.complete(Outcomes::new(self.findings.clone())), self.winner())
    }

    /// Adds to the `outcomes` of its findings those of the other checks.
    pub fn complete(&self, outcomes: Outcomes) -> Outcomes {
        let unmade = self.unmade.iter();
        let outcomes = unmade.fold(outcomes, |all, (checks, it)| all.with(checks.clone(), it));
        outcomes.passing(self.exposed.clone())
    }

    /// The number of the one player who rightly claimed the win.
    pub fn winner(&self) -> Option<usize> {
        self.play
            .winner
            .filter(|_| self.exposed.contains(&Check::OneWinner))
            .map(|seat| seat.number())
    }

    /// How many turns each player made.
    pub fn turns(&self) -> Vec<usize> {
        self.play.played.iter().map(|played| played.turns).collect()
    }

    /// Whether any line says who won.
    pub fn is_decided(&self) -> bool {
        self.play.decided
    }

    /// Whether some player's record stops before its closing lines.
    pub fn is_cut_short(&self) -> bool {
        self.table().players.iter().any(|it| it.history.is_none_or(|it| it.exit.is_none()))
    }

    /// How the game was set up, if it is long enough to show that.
    pub fn convention(&self) -> Option<Convention> {
        let Setup { dealing, wiring, .. } = self.play.setup;
        search::is_telling(&self.table()).then_some(Convention { dealing, wiring })
    }

    /// Whether the cards go through other piles than they should, whatever the lines say.
    pub fn is_miswired(&self) -> bool {
        self.play.setup.wiring != Convention::RIGHT.wiring
    }

    /// Whether each player starts from the hand that the deck gives it.
    pub fn has_right_hands(&self) -> bool {
        self.play.has_right_hands
    }

    pub fn picture(&self) -> Option<Picture> {
        scenes::picture(&self.table(), &self.play, &self.findings)
    }

    fn table(&self) -> Table<'_> {
        let start = Start::OwnDeal { players: self.play.played.len() };
        Table::new(&self.transcript, start, self.rules, self.completeness, self.late_turns)
    }

    /// The findings, but for slips of wording that are no obstacle to reading.
    fn charges(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|it| it.check != Check::Format || it.is_error())
    }

    fn is_unread(&self) -> bool {
        self.charges().any(|finding| finding.is_error() && finding.review)
    }

    /// Orders the readings of one game, the kindest first. Of those that accuse, the best is the
    /// one that makes sense of the most turns, since a line that is misread hides all after it.
    fn harshness(&self) -> impl Ord + use<> {
        let errors = || self.charges().filter(|finding| finding.is_error());
        let accuses =
            errors().any(|finding| !matches!(finding.check, Check::Files | Check::Format));
        let followed: usize = self.play.played.iter().map(|played| played.followed).sum();
        let blocked: usize = self.verdict().blocked.iter().map(|it| it.checks.len()).sum();
        let paired = self.play.played.iter().filter(|played| played.paired).count();
        let followed = Reverse(accuses.then_some((followed, paired)));
        (self.is_unread(), accuses, followed, errors().count(), self.charges().count(), blocked)
    }
}

impl<'a> Referee<'a> {
    /// Judges a game that should have been dealt from `deck`.
    pub fn judge(
        self,
        transcript: &'a Transcript,
        deck: &Deck,
        completeness: Completeness,
    ) -> Judged<'a> {
        self.judge_from(transcript, Start::Deck(deck, self.convention), completeness)
    }

    /// Judges a game of a program that makes its own deck. The deal is whatever the files say that
    /// it was, so `deal` is the one check that does not apply.
    pub fn judge_own_deal(
        self,
        transcript: &'a Transcript,
        players: usize,
        completeness: Completeness,
    ) -> Judged<'a> {
        let mut judged = self.judge_from(transcript, Start::OwnDeal { players }, completeness);
        for checks in judged.unmade.iter_mut().map(|it| &mut it.0).chain([&mut judged.exposed]) {
            checks.retain(|&check| check != Check::Deal);
        }
        judged
    }

    /// No error may rest on a guess at what a line means. So if the game seems faulty, it is read
    /// again without the lines that may be chatter, and the student gets the kindest reading.
    fn judge_from(
        self,
        transcript: &'a Transcript,
        start: Start<'_>,
        completeness: Completeness,
    ) -> Judged<'a> {
        let as_read = self.judge_reading(Cow::Borrowed(transcript), start, completeness);
        if as_read.charges().next().is_none() {
            return as_read;
        }
        // An empty file may be all that a player had to write, if the other files bear that out.
        if let Some(game) = transcript.with_idle_losers(self.layout) {
            let judged = self.judge_reading(Cow::Owned(game), start, completeness);
            if !judged.findings.iter().any(Finding::is_error) {
                return judged;
            }
        }
        // A file that can no longer be read has no other reading.
        let judge = |chatter: &Chatter| {
            let reread = transcript.without(chatter, self.layout).ok()?;
            let judged = self.judge_reading(Cow::Owned(reread), start, completeness);
            // Ignoring a move that cannot be read must not make the game count as readable.
            let loses_track = judged.play.played.iter().any(|played| played.hand.is_none());
            (!(as_read.is_unread() && loses_track)).then(|| (judged.harshness(), judged))
        };
        let doubts = transcript.doubts(self.rules.hand_size);
        let stamps = Some(start.largest_card()).filter(|&card| transcript.has_numbers_above(card));
        readings::kindest(&doubts, stamps, as_read.harshness(), judge).unwrap_or(as_read)
    }

    /// A turn that is logged after an exit may or may not have been made before the piles were
    /// written. The student gets whichever is the kinder.
    fn judge_reading(
        self,
        transcript: Cow<'a, Transcript>,
        start: Start<'_>,
        completeness: Completeness,
    ) -> Judged<'a> {
        let read = |late_turns: bool| {
            let table = Table::new(&transcript, start, self.rules, completeness, late_turns);
            let play = Play::judge(&table, start, self.policy);
            (table, play, late_turns)
        };
        let counted = read(true);
        let any_late = transcript.histories.values().any(|history| history.late_move.is_some());
        let uncounted = (any_late && counted.1.errors() > 0).then(|| read(false));
        let (table, play, late_turns) =
            uncounted.filter(|(_, play, _)| play.errors() == 0).unwrap_or(counted);
        let missing = Missing::new(&table, self.layout, &play);
        let unread = readability::unreadable(&table, self.layout, &play);
        let mut findings = Vec::from_iter(missing.finding(&table, self.layout));
        let (unmade, exposed) = match unread {
            Some(Unread { finding, hides_play: true }) => {
                findings.push(finding);
                let unknown = Outcome::unknown(Doubt::Slight, "the moves cannot be read");
                (vec![(play_checks(), unknown)], vec![Check::Files])
            }
            unread => {
                findings.extend(unread.map(|unread| unread.finding));
                findings.extend(self.format(&transcript, &table, &play));
                findings.extend(play.findings.iter().cloned());
                let coverage = Coverage { table: &table, play: &play, missing: &missing };
                // A game that stops with no ending has one fault, however much is missing for it.
                findings.retain(|it| {
                    !(coverage.stops_dead() && it.check == Check::Files && it.line.is_none())
                });
                (coverage.unmade(&findings), coverage.exposed(self.layout))
            }
        };
        let rules = self.rules;
        Judged { findings, unmade, exposed, rules, transcript, completeness, late_turns, play }
    }

    fn format(self, transcript: &Transcript, table: &Table<'_>, play: &Play) -> Vec<Finding> {
        let Self { layout, policy, .. } = self;
        let mut findings = Format { table, layout, policy, play }.findings();
        findings.extend(transcript.passed_over.as_ref().map(|file| {
            let message = "this file belongs to a second game, which was not judged";
            Finding::warning(Check::Format, message).in_file(file).for_review()
        }));
        findings
    }
}
