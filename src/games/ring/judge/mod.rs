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
//! 4. [`play`] reports each wrong line once, and [`exposure`] says what the game could not show.
//! 5. If that accuses the student, [`readings`] tries again without the lines that may be
//!    *chatter*: debug output that only looks like part of the game.
//!
//! It does not call the reference game, so each tests the other.

mod checks;
mod exposure;
mod piles;
mod play;
mod playback;
mod policy;
mod readings;
mod remainder;
mod scenes;
mod setup;
mod table;

pub use exposure::OF_TURNS;
pub use policy::{Leniency, Policy};
pub use scenes::{Picture, Scene, Wait};
pub use setup::convention::Convention;
pub use table::{Completeness, Start};

use std::borrow::Cow;
use std::cmp::Reverse;

use crate::finding::{Check, Doubt, Evidence, Finding, Outcome, Outcomes, Verdict};
use crate::games::ring::Ring;
use crate::games::ring::rules::{Rules, Seat};
use crate::games::ring::transcript::{Ignored, Role, Suspect, Transcript};
use checks::format::Format;
use checks::readability::{self, Missing, Unread};
use exposure::{Exposure, play_checks};
use play::Play;
use setup::{Setup, search};
use table::Table;

/// The checks that files can decide, likeliest root cause first.
pub fn checks() -> Vec<Check> {
    Check::made_from(&[Evidence::Transcript, Evidence::PileListings, Evidence::KnownDeck])
}

/// One way to read a game's files, and what they then show.
pub struct Reading<'a> {
    pub findings: Vec<Finding>,
    /// Whether each player starts from the hand that the deck gives it.
    pub has_right_hands: bool,
    /// What it shows of each check that has no error.
    outcomes: Outcomes,
    rules: &'a Rules,
    transcript: Cow<'a, Transcript>,
    completeness: Completeness,
    /// As for [`Table::new`].
    presumed: u64,
    play: Play,
}

impl Reading<'_> {
    pub fn verdict(&self) -> Verdict {
        Verdict::new(&self.outcomes(), self.winner())
    }

    pub fn outcomes(&self) -> Outcomes {
        self.complete(Outcomes::new(self.findings.clone()))
    }

    /// Adds to the `outcomes` of its findings those of the other checks.
    pub fn complete(&self, outcomes: Outcomes) -> Outcomes {
        self.outcomes.all().iter().fold(outcomes, |all, (check, it)| all.with([*check], it))
    }

    /// The number of the one player who rightly claimed the win.
    pub fn winner(&self) -> Option<usize> {
        self.play.winner.map(Seat::number)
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

    /// Whether a turn is broken where no early ending could have cut it.
    pub fn skips_in_play(&self) -> bool {
        self.play.played.iter().any(|it| it.skips_in_play)
    }

    pub fn is_dealt_by_a_pattern(&self) -> bool {
        self.play.setup.dealing.is_some()
    }

    pub fn picture(&self) -> Option<Picture> {
        scenes::picture(&self.table(), &self.play, &self.findings)
    }

    fn table(&self) -> Table<'_> {
        let start = Start::OwnDeal { players: self.play.played.len() };
        Table::new(&self.transcript, start, self.presumed, self.rules, self.completeness)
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
        let blocked = self.outcomes.all().iter().filter(|it| it.1 != Outcome::Pass).count();
        let paired = self.play.played.iter().filter(|played| played.paired).count();
        let followed = Reverse(accuses.then_some((followed, paired)));
        (self.is_unread(), accuses, followed, errors().count(), self.charges().count(), blocked)
    }
}

impl Ring {
    /// Judges one game, and quotes the lines that its findings point at.
    ///
    /// No error may rest on a guess at what a line means. So if the game seems faulty, it is read
    /// again without what may be no part of it, and the student gets the kindest reading.
    pub fn read<'a>(
        &'a self,
        transcript: &'a Transcript,
        start: Start<'_>,
        completeness: Completeness,
    ) -> Reading<'a> {
        // With no file for player 0 or for the last, the players may be numbered from either.
        let lacks =
            |number: usize| !transcript.histories.contains_key(&Role::Player(number as u64));
        let may_be_from_zero = transcript.has_player_files() && lacks(0) && lacks(start.players());
        let judge = |transcript: Cow<'a, Transcript>| {
            let from =
                |first, transcript| self.judge_reading(transcript, start, first, completeness);
            let from_zero = may_be_from_zero.then(|| from(0, transcript.clone()));
            let from_one = from(1, transcript);
            from_zero.filter(|it| it.harshness() < from_one.harshness()).unwrap_or(from_one)
        };
        let is_torn = completeness != Completeness::Finished
            && transcript.histories.values().any(|it| it.facts.is_torn);
        let torn = Ignored::from_iter(is_torn.then_some(Suspect::TornLine));
        // A file that can no longer be read has no other reading.
        let without = |ignored: &Ignored| {
            Some(judge(Cow::Owned(transcript.without(&(ignored | &torn), &self.layout).ok()?)))
        };
        let first = is_torn.then(|| without(&torn)).flatten();
        let first = first.unwrap_or_else(|| judge(Cow::Borrowed(transcript)));
        // Ignoring a move that cannot be read must not make the game count as readable.
        let keeps_track = |it: &Reading<'_>| {
            !first.is_unread() || it.play.played.iter().all(|it| it.hand.is_some())
        };
        let read = |ignored: &Ignored| without(ignored).filter(keeps_track);
        let kindest = |_| readings::kindest(&first, &self.layout, start.largest_card(), read);
        let kinder = first.charges().next().and_then(kindest);
        let mut reading = kinder.unwrap_or(first);
        transcript.quote(&mut reading.findings);
        reading
    }

    fn judge_reading<'a>(
        &'a self,
        transcript: Cow<'a, Transcript>,
        start: Start<'_>,
        presumed: u64,
        completeness: Completeness,
    ) -> Reading<'a> {
        let Self { rules, layout, policy, .. } = self;
        let table = Table::new(&transcript, start, presumed, rules, completeness);
        let mut play = Play::judge(&table, start, policy);
        let missing = Missing::new(&table, layout, &play);
        let mut findings = Vec::from_iter(missing.finding(&table, layout));
        let outcomes = match readability::unreadable(&table, layout, &play) {
            Some(Unread { finding, hides_play: true }) => {
                findings.push(finding);
                let unknown = Outcome::unknown(Doubt::Slight, "the moves cannot be read");
                play.winner = None;
                Outcomes::default().with(play_checks(start), &unknown).passing([Check::Files])
            }
            unread => {
                findings.extend(unread.map(|unread| unread.finding));
                findings.extend(Format { table: &table, layout, policy, play: &play }.findings());
                findings.extend(transcript.passed_over.as_ref().map(|file| {
                    let message = "this file belongs to a second game, which was not judged";
                    Finding::warning(Check::Format, message).in_file(file).for_review()
                }));
                findings.extend(play.findings.iter().cloned());
                let exposure = Exposure { table: &table, play: &play, missing: &missing };
                // A game that stops with no ending has one fault, however much is missing for it.
                findings.retain(|it| {
                    !(exposure.stops_dead() && it.check == Check::Files && it.line.is_none())
                });
                let cause = findings.iter().find(|it| it.check == Check::Files).map(Finding::cause);
                if exposure.lacks_only_its_ending() {
                    let nobody_wins = findings.iter_mut().filter(|it| it.check == Check::OneWinner);
                    nobody_wins.for_each(|it| it.follows.clone_from(&cause));
                }
                exposure.outcomes(layout, start, &findings)
            }
        };
        let right_hands = start.deck().into_iter().flat_map(|it| it.deal().hands).map(Some);
        let has_right_hands = right_hands.eq(play.setup.hands.clone());
        Reading {
            findings,
            has_right_hands,
            outcomes,
            rules,
            transcript,
            completeness,
            presumed,
            play,
        }
    }
}
