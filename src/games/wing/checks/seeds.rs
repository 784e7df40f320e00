//! Checks of the games themselves: seeds, styles and counts.

use super::examiner::{Call, Examiner, Found, Halt, Played, SINGLES};
use crate::finding::{Check, Finding};
use crate::games::wing::Wing;
use crate::games::wing::engine::Style;
use crate::util::text::count;

impl Examiner<'_> {
    /// The long run. If it wins every game or none, it can show nothing about seeds.
    fn telling_run(&mut self) -> Result<Played, Halt> {
        let played = self.play(self.long())?;
        if self.is_one_sided(&played) {
            return Err(Halt::Blocked(
                Check::Styles,
                "every game has the same result, whatever its seed".to_owned(),
            ));
        }
        Ok(played)
    }

    fn is_one_sided(&self, played: &Played) -> bool {
        played.won == 0 || played.won >= self.wing.games
    }

    pub fn repeatable(&mut self) -> Found {
        self.telling_run()?;
        for call in
            [self.long(), Call::of(-1 - self.wing.seed - self.wing.games as i64, self.wing.games)]
        {
            let first = self.offer(call, Check::Repeatable)?;
            // Two runs of an unseeded program agree about once in thirty.
            for _ in 0..2 {
                let again = self.play_again(call)?;
                if again.won != first.won {
                    let (arguments, once, then) = (call.arguments(), first.won, again.won);
                    let message = format!(
                        "`{arguments}` won {} once, and {then} when run again",
                        count(once as usize, "game")
                    );
                    let help = if call == self.long() {
                        "does every random choice come from the seed?"
                    } else {
                        "is a negative seed taken to mean that none was given?"
                    };
                    return Ok(Some(
                        Finding::error(Check::Repeatable, message)
                            .labels(again.ran.label(format!("{once} the first time")))
                            .help(help),
                    ));
                }
            }
        }
        Ok(None)
    }

    /// Blocks a check that compares runs, if the same run has given two results.
    fn steady(&self) -> Result<(), Halt> {
        let long = self.played.iter().filter(|(call, _)| *call == self.long());
        let wins: Vec<_> = long.filter_map(|(_, ran)| Some(ran.result()?.won)).collect();
        if wins.iter().any(|&won| won != wins[0]) {
            return Err(Halt::Blocked(
                Check::Repeatable,
                "the same seed does not give the same result".to_owned(),
            ));
        }
        Ok(())
    }

    pub fn seed_sequence(&mut self) -> Found {
        self.telling_run()?;
        self.steady()?;
        let Wing { seed, games, .. } = *self.wing;
        let singles = (0..SINGLES as i64).map(|game| Call::of(seed + game, 1)).collect();
        // A few games can add up by luck, so the long run is split too, in two ways.
        let split = |at: u64| vec![Call::of(seed, at), Call::of(seed + at as i64, games - at)];
        for (whole, parts) in [
            (self.short(), singles),
            (self.long(), split(games / 2 + 1)),
            (self.long(), split(games / 3)),
        ] {
            let together = self.play(whole)?;
            let parts =
                parts.into_iter().map(|part| self.play(part)).collect::<Result<Vec<_>, _>>()?;
            let apart = parts.iter().fold(0, |sum: u64, part| sum.saturating_add(part.won));
            if apart != together.won {
                let message = format!(
                    "`{}` wins {}, but the same seeds win {apart} in separate runs",
                    whole.arguments(),
                    count(together.won as usize, "game")
                );
                let help = "is each game dealt by a new random generator? \
                            Game k, counting from 0, takes the seed plus k.";
                let finding = Finding::error(Check::SeedSequence, message)
                    .labels(together.ran.label("played in one run"))
                    .labels(parts.iter().filter_map(|part| part.ran.label("played apart")))
                    .help(help);
                return self.charge(finding, &[]);
            }
        }
        Ok(None)
    }

    pub fn styles(&mut self) -> Found {
        let unnamed = self.play(self.long())?;
        let mut named = Vec::new();
        for style in Style::ALL {
            let played = self.offer(self.long().styled(style), Check::Styles)?;
            if self.is_one_sided(&played) {
                let how_many = if played.won == 0 { "none" } else { "all" };
                let finding = Finding::error(
                    Check::Styles,
                    format!("`{style}` wins {how_many} of {} games", self.wing.games),
                )
                .labels(played.ran.label("every style wins some games and loses some"))
                .help(
                    "is each game dealt from a seed of its own, and played until no move is left?",
                );
                return self.charge(finding, &[]);
            }
            named.push(played);
        }
        self.steady()?;
        if named[0].won != unnamed.won {
            let finding = Finding::error(
                Check::Styles,
                "without `-p`, the program does not play as `random` does",
            )
            .labels(unnamed.ran.label("the default style"))
            .labels(named[0].ran.label("which should be this one"))
            .help("make `random` the default style");
            return self.charge(finding, &[]);
        }
        // Right styles can tie by chance, so a tie counts only if other seeds give one too.
        let (seed, games) = (self.wing.seed, self.wing.games);
        for batch in 0..3 {
            let call = Call::of(seed + batch * games as i64, games);
            let wins = Style::ALL.into_iter().map(|style| Ok(self.play(call.styled(style))?.won));
            let wins = wins.collect::<Result<Vec<_>, Halt>>()?;
            if wins.iter().any(|&won| won != wins[0]) {
                return self.plays_at_all();
            }
        }
        let finding = Finding::error(
            Check::Styles,
            format!("all three styles win equally often, in each of three runs of {games} games"),
        )
        .labels(named.iter().filter_map(|played| played.ran.label("the same")))
        .help("is the style that `-p` names the one that is played?");
        Ok(Some(finding))
    }

    /// A program that could have used our library has shown that it plays the game only if it wins
    /// as often as ours. With other counts it may have other rules, or may be tossing a coin.
    fn plays_at_all(&mut self) -> Found {
        if self.wing.library.is_some() && matches!(self.exact_counts(), Ok(Some(_))) {
            return Err(Halt::Undecided(
                "its win counts are not the library's, so a person must check that it really plays",
            ));
        }
        Ok(None)
    }

    pub fn exact_counts(&mut self) -> Found {
        self.steady()?;
        for style in Style::ALL {
            let call = self.long().styled(style);
            // A style that was refused has been charged, and is not run a second time.
            if !self.played.iter().any(|(earlier, _)| *earlier == call) {
                return Err(Halt::Blocked(
                    Check::Styles,
                    format!("the program gave no result for the style `{style}`"),
                ));
            }
            let (played, ours) =
                (self.play(call)?, call.seeds.play(style, self.wing.redeals, |_| {}));
            if played.won != ours.won {
                let message = format!(
                    "`{style}` wins {} of these {} games, but should win {}",
                    played.won,
                    ours.games(),
                    ours.won
                );
                let show = format!(
                    "cardring wing show -s {} -p {style} --redeals {}",
                    self.wing.seed, self.wing.redeals
                );
                let finding = Finding::error(Check::ExactCounts, message)
                    .labels(played.ran.label("the rules, order of piles or shuffle differ"))
                    .expected(ours.to_string())
                    .help(format!("compare a game of yours, move by move, with `{show}`"));
                return self.charge(finding, &[Check::SeedSequence, Check::Styles]);
            }
        }
        Ok(None)
    }
}
