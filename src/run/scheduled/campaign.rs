//! Which runs one program gets, and in what order.

use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::mem::take;

use itertools::Itertools;

use super::allowance::Allowance;
use super::budget::{Budget, MAX_COSTLY_RUNS};
use super::illustration::Candidates;
use super::runner::{Runner, Tried};
use super::search::{Orders, next_run};
use super::{Scheduled, Scheduler};
use crate::finding::Run;
use crate::run::case::Case;
use crate::schedule::{
    AppliedDelay, Coverage, Error, Harm, History, Race, Rule, Schedule, Search, Series, Window,
};

/// Where cases share the seeded schedules, how many of them take each.
const CASES_A_SCHEDULE: usize = 2;

/// A program's scheduled runs, part way through.
pub struct Campaign<'a, 'c> {
    scheduler: &'a Scheduler<'a>,
    runner: Runner<'a>,
    budget: Budget,
    /// Whether a race need only be seen on one case, as they are alike and are marked together.
    is_shared: bool,
    races: Candidates<'c>,
    dockets: Vec<Docket<'c>>,
    /// The sites of each race that has been turned round.
    reversed: BTreeSet<[usize; 2]>,
    scheduled: Scheduled,
    /// How many cases have left the scheduler's reach.
    lost: usize,
}

/// One case's runs.
struct Docket<'c> {
    case: &'c Case,
    /// Each with its number of delays.
    runs: Vec<(Run, usize)>,
    /// What its search showed, if it had one.
    coverage: Option<Coverage>,
    /// The schedules that are to come, and the events of those before them.
    next: VecDeque<Schedule>,
    spent: usize,
    /// `None` unless its first seeded run had several threads, and did not have to be stopped.
    first: Option<First>,
}

/// What the aimed schedules of a case need of its first seeded run.
struct First {
    windows: Vec<Window>,
    delays: Vec<AppliedDelay>,
}

impl<'a, 'c> Campaign<'a, 'c> {
    /// Gives each case its search and one seeded schedule, whatever that costs.
    pub(super) fn open(
        scheduler: &'a Scheduler<'a>,
        mut runner: Runner<'a>,
        cases: &'c [Case],
    ) -> io::Result<Self> {
        runner.allowance = (!runner.stage.proves_each_hang).then(Allowance::new);
        let (races, dockets, reversed, scheduled, lost) = Default::default();
        let is_shared = runner.judge.has_like_cases() && !runner.stage.proves_each_hang;
        let budget = Budget::new(scheduler.settings);
        let mut this = Self {
            scheduler,
            runner,
            budget,
            is_shared,
            races,
            dockets,
            reversed,
            scheduled,
            lost,
        };
        for case in cases {
            let (runs, coverage, next, spent, first) = Default::default();
            let mut docket = Docket { case, runs, coverage, next, spent, first };
            this.attempt(|it| it.search(&mut docket))?;
            docket.next = this.seeded(docket.coverage);
            this.attempt(|it| it.sample(&mut docket))?;
            this.dockets.push(docket);
        }
        Ok(this)
    }

    pub fn shows_a_race(&self) -> bool {
        runs(&self.dockets).any(Run::shows_a_race)
    }

    /// Each further schedule goes to the case that has cost least so far, so it is only a program's
    /// longest games that may get fewer.
    pub fn finish(mut self) -> io::Result<Scheduled> {
        let mut dockets = take(&mut self.dockets);
        if self.is_shared {
            share_out(&mut dockets);
        }
        self.aim(&mut dockets);
        while !self.budget.is_spent()
            && self.lost < MAX_COSTLY_RUNS
            && let Some(docket) =
                dockets.iter_mut().filter(|it| !it.next.is_empty()).min_by_key(|it| it.spent)
        {
            self.attempt(|it| it.sample(docket))?;
        }
        self.conclude(dockets)
    }

    /// Does the work, unless too many cases are out of reach.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Error>) -> io::Result<()> {
        let done = if self.lost < MAX_COSTLY_RUNS { work(self) } else { Ok(()) };
        self.note(done)
    }

    /// Keeps the first reason that the program was unsupported. Our own failure is passed on.
    fn note(&mut self, done: Result<(), Error>) -> io::Result<()> {
        match done {
            Err(Error::Io(ours)) => return Err(ours),
            Err(Error::Unsupported(why)) => {
                self.scheduled.unsupported.get_or_insert_with(|| why.to_string());
                self.lost += 1;
            }
            Ok(()) => {}
        }
        Ok(())
    }

    fn search(&mut self, docket: &mut Docket<'c>) -> Result<(), Error> {
        let Scheduler { settings, is_exploring } = *self.scheduler;
        let output = self.runner.judge.searches(docket.case);
        docket.coverage = output.map(|_| Coverage::default());
        let Some(output) = output.filter(|_| self.budget.allows_a_search()) else { return Ok(()) };
        let mut search = Search::new(output, Budget::of_a_search(output, settings.count));
        let mut orders = Orders::default();
        while let Some(tried) = next_run(&mut self.runner, docket.case, &mut search)? {
            if is_exploring && tried.run.outcomes.has_errors() {
                search.limit(Budget::of_a_search(output, 1));
            } else if is_exploring {
                orders.offer(&self.runner, &tried);
            }
            if self.keep(docket, tried).is_none() {
                break;
            }
        }
        self.scheduled.orders = orders.found;
        self.scheduled.coverage.push(search.coverage());
        docket.coverage = Some(search.coverage());
        Ok(())
    }

    /// A case's seeded schedules. After a proof, all that is left to try is waits that end unasked.
    fn seeded(&self, search: Option<Coverage>) -> VecDeque<Schedule> {
        let settings = self.scheduler.settings;
        let is_wanted = |it: &Schedule| match search {
            Some(Coverage { complete: true, has_waits, .. }) => {
                has_waits && it.wakes_spuriously(settings)
            }
            _ => true,
        };
        let all = (0..settings.count as usize).map(|it| Schedule::from(Series::Seeded(it)));
        all.filter(is_wanted).collect()
    }

    /// Gives each site's aimed schedule to the cheapest case that reaches it, spread over the run if
    /// there are too many. Whether a wake-up can be lost depends on how the run ends, so each case
    /// tries its own waits, unless the program is already known not to finish.
    fn aim(&self, dockets: &mut [Docket<'c>]) {
        let (most, mut taken) = (self.scheduler.settings.count as usize, BTreeSet::new());
        let has_failed = runs(dockets).any(Run::fails_to_finish);
        let place = |it: &Window| (it.site, it.leads_to_a_wait());
        for docket in dockets.iter_mut().sorted_by_key(|it| it.spent) {
            let windows = docket.first.iter().flat_map(|it| &it.windows);
            let new = windows.enumerate().filter(|it| !taken.contains(&place(it.1)));
            let (waits, others): (Vec<_>, Vec<_>) = new.partition(|it| it.1.leads_to_a_wait());
            let stride = others.len().div_ceil(most).max(1);
            for (at, window) in
                waits.into_iter().take(most).chain(others.into_iter().step_by(stride))
            {
                docket.next.push_back(Series::Aimed(Schedule::FIRST, at).into());
                let is_done = self.is_shared && (has_failed || !window.leads_to_a_wait());
                taken.extend(is_done.then(|| place(window)));
            }
        }
    }

    /// Runs the case's next schedule, if it has one.
    fn sample(&mut self, docket: &mut Docket<'c>) -> Result<(), Error> {
        let mut next = take(&mut docket.next);
        let Some(schedule) = next.pop_front() else { return Ok(()) };
        let rule = match (schedule.series(), &docket.first) {
            (Series::Aimed(_, at), Some(first)) => {
                self.runner.aim(&first.delays, first.windows[at])
            }
            _ => schedule.rule(self.scheduler.settings),
        };
        let mut tried = self.spend(docket, schedule, rule)?;
        let (has_ended, races) = (!tried.execution.stop.is_costly(), take(&mut tried.races));
        // With one thread there is only one order.
        let Some(history) = self.keep(docket, tried).filter(|it| it.threads.len() > 1) else {
            return Ok(());
        };
        if has_ended && schedule == Schedule::FIRST {
            docket.first = Some(First { windows: history.windows(), delays: history.delays });
        } else if has_ended {
            self.reverse(docket, schedule, &history, &races)?;
        }
        docket.next = next;
        Ok(())
    }

    /// Runs a schedule again for each new race in it that seems harmless, and holds the
    /// write back. Only that shows what its reader makes of the older value.
    fn reverse(
        &mut self,
        docket: &mut Docket<'c>,
        schedule: Schedule,
        history: &History,
        races: &[Race],
    ) -> Result<(), Error> {
        let harmless = races.iter().filter(|it| it.harm == Harm::None).map(|it| it.accesses);
        let pairs = harmless.filter(|[write, read]| write.writes && !read.writes);
        let new = pairs.map(|it| it.map(|it| it.site)).filter(|&it| self.reversed.insert(it));
        let writes = BTreeSet::from_iter(new.map(|[write, _]| write));
        let windows = if writes.is_empty() { Vec::new() } else { history.windows() };
        for (at, window) in windows.into_iter().enumerate().filter(|it| writes.contains(&it.1.site))
        {
            let rule = self.runner.aim(&history.delays, window);
            let tried = self.spend(docket, Series::Aimed(schedule, at).into(), rule)?;
            if self.keep(docket, tried).is_none() {
                break;
            }
        }
        Ok(())
    }

    fn spend(
        &mut self,
        docket: &mut Docket<'c>,
        schedule: Schedule,
        rule: Rule,
    ) -> Result<Tried, Error> {
        let tried = self.runner.obey(docket.case, schedule, rule)?;
        docket.spent += tried.history.events.len();
        self.budget.spend(&tried);
        Ok(tried)
    }

    /// Keeps the run, and gives its history unless the case is to have no more runs.
    fn keep(&mut self, docket: &mut Docket<'c>, tried: Tried) -> Option<History> {
        let stop = tried.execution.stop;
        // Shrinking a costly run would mean making it dozens of times.
        if !stop.is_costly() {
            self.races.offer(docket.case, &tried);
        }
        docket.runs.push((tried.run, tried.history.delays.len()));
        let is_meant_to_go_on = docket.case.input.length.sample_steps.is_some();
        (is_meant_to_go_on || self.budget.allows_another(stop)).then_some(tried.history)
    }

    fn conclude(mut self, dockets: Vec<Docket<'c>>) -> io::Result<Scheduled> {
        let is_exploring = self.scheduler.is_exploring;
        let only_overran =
            |it: &&Docket<'_>| !it.runs.is_empty() && it.runs.iter().all(|it| it.0.may_be_slow());
        if 2 * dockets.iter().filter(only_overran).count() > dockets.len() {
            self.scheduled.unsupported.get_or_insert_with(|| "it takes too many steps".to_owned());
        }
        for Docket { mut runs, .. } in dockets {
            // Reports quote the first run to show a fault. That is the simplest or, where the
            // findings get steps of their own, a seeded one, which is the quicker to replay.
            runs.sort_by_key(|(run, delays)| (is_exploring.then_some(*delays), run.schedule()));
            self.scheduled.runs.extend(runs.into_iter().map(|(run, _)| run));
        }
        if !is_exploring {
            let races = take(&mut self.races);
            let done = races.illustrate(&mut self.runner, &mut self.scheduled.runs);
            self.note(done)?;
        }
        Ok(self.scheduled)
    }
}

fn runs<'d>(dockets: &'d [Docket<'_>]) -> impl Iterator<Item = &'d Run> {
    dockets.iter().flat_map(|it| &it.runs).map(|(run, _)| run)
}

/// Like cases take the seeded schedules that are left in turn, though one that is worth a search keeps
/// them all. A case that is to have no more runs, such as a deck that is refused, takes no share. Nor
/// does one whose first run had to be stopped, while there are others.
fn share_out(dockets: &mut [Docket<'_>]) {
    let sharing = dockets.iter_mut().filter(|it| it.coverage.is_none() && !it.next.is_empty());
    let (mut sharing, mut stopped): (Vec<_>, Vec<_>) = sharing.partition(|it| it.first.is_some());
    if sharing.is_empty() {
        sharing.append(&mut stopped);
    }
    stopped.into_iter().for_each(|it| it.next.clear());
    let cases = sharing.len();
    for (place, docket) in sharing.into_iter().enumerate() {
        let first = |it: &Schedule| (it.0 as usize - 1) * CASES_A_SCHEDULE;
        let is_its_turn = |it: &_| (0..CASES_A_SCHEDULE).any(|n| (first(it) + n) % cases == place);
        docket.next.retain(is_its_turn);
    }
}
