//! One program in one process, and the folder in which it makes run after run.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use super::account;
use crate::run::builder::Builder;
use crate::run::execution::{Execution, Frame, Stop};
use crate::run::native::Native;
use crate::run::program::Program;
use crate::run::work_dir::{Input, WORK, WorkDir};
use crate::sandbox::{self, Scratch};
use crate::schedule::{Error, History, Plan, RunRequest, Sites, Unsupported};
use crate::util::disk::copy_tree;
use crate::{c, jvm};

/// Enough for some hundreds of milestones.
const PROBE_STEPS: u64 = 300_000;

/// A program that is ready for the scheduler.
#[derive(Debug)]
pub struct Stage<'a> {
    pub(super) program: &'a Program,
    /// Whether each hang must be proved, as where each case has its own share of the marks.
    pub(super) proves_each_hang: bool,
    /// Started for the first run. It comes before the folders so that it is stopped first.
    session: RefCell<Option<Session>>,
    schedulable: Schedulable<'a>,
    /// Where in the source each site is.
    pub(super) frames: Arc<[Frame]>,
    root: Scratch,
    /// Whether a probe has left the scheduler's reach, as the next very likely would.
    refuses_probes: Cell<bool>,
}

#[derive(Debug)]
enum Schedulable<'a> {
    Java(jvm::Schedulable<'a>),
    C(c::Schedulable<'a>),
}

#[derive(Debug)]
enum Session {
    Java(jvm::Session),
    C(c::Session),
}

impl Schedulable<'_> {
    fn sites(&self) -> &Arc<Sites> {
        match self {
            Self::Java(it) => &it.sites,
            Self::C(it) => &it.sites,
        }
    }
}

/// What decides a run, besides its input.
#[derive(Clone, Copy, Debug)]
pub struct Direction<'a> {
    pub plan: &'a Plan,
    pub max_output: u64,
    pub max_steps: Option<u64>,
}

impl<'a> Stage<'a> {
    /// Makes a program ready. The inner error says why that cannot be done.
    pub fn new(
        builder: &'a Builder<'_>,
        native: Native<'a>,
    ) -> io::Result<Result<Self, Unsupported>> {
        let schedulable = match (native.program.java(), native.program.c()) {
            (Some(build), _) => builder.runtime()?.prepare(build).map(Schedulable::Java),
            (_, Some(project)) => {
                builder.prepare_c(project, &native.program.launch).map(Schedulable::C)
            }
            _ => Err(Unsupported::because("it is not Java, C or C++")),
        };
        let schedulable = match schedulable {
            Ok(schedulable) => schedulable,
            Err(Error::Unsupported(why)) => return Ok(Err(why)),
            Err(Error::Io(ours)) => return Err(ours),
        };
        let sites = (0..schedulable.sites().count()).map(|site| &schedulable.sites()[site]);
        Ok(Ok(Self {
            frames: sites.map(|it| native.program.frame(&it.place)).collect(),
            program: native.program,
            proves_each_hang: native.proves_each_hang,
            session: RefCell::new(None),
            schedulable,
            root: if native.has_room_for_two() { Scratch::for_churn() } else { Scratch::new() }?,
            refuses_probes: Cell::new(false),
        }))
    }

    pub(super) fn sites(&self) -> &Arc<Sites> {
        self.schedulable.sites()
    }

    /// Stops the process, to free its memory. The next run starts another.
    pub fn rest(&self) {
        self.session.take();
    }

    /// A short run, unless the program leaves the scheduler's reach. It keeps its files.
    pub fn probe(&self, input: &Input, plan: &Plan) -> io::Result<Option<Execution>> {
        if self.refuses_probes.get() {
            return Ok(None);
        }
        let Ok(mut execution) = self.try_briefly(input, plan)? else {
            self.refuses_probes.set(true);
            return Ok(None);
        };
        let is_alone = execution.threading.as_ref().is_some_and(|it| it.threads() == 1);
        if execution.stop == Stop::PlaysOn && is_alone && repeats_itself(&execution.stdout) {
            execution.stop = Stop::Floods;
        }
        let kept = Scratch::new()?;
        copy_tree(&execution.output, kept.path(), |_| true)?;
        Ok(Some(Execution { output: kept.path().to_owned(), _scratch: Some(kept), ..execution }))
    }

    /// A short run, or why it cannot be made. Its files last until the next.
    pub fn try_briefly(
        &self,
        input: &Input,
        plan: &Plan,
    ) -> io::Result<Result<Execution, Unsupported>> {
        let direction =
            Direction { plan, max_output: input.length.bytes, max_steps: Some(PROBE_STEPS) };
        match self.run(input, direction) {
            Ok((history, dir)) => account::execution(self, history, &dir).map(Ok),
            Err(Error::Io(ours)) => Err(ours),
            Err(Error::Unsupported(why)) => Ok(Err(why)),
        }
    }

    /// Makes one run. Its files last until the next.
    pub(super) fn run(
        &self,
        input: &Input,
        Direction { plan, max_output, max_steps }: Direction<'_>,
    ) -> Result<(History, WorkDir), Error> {
        let (root, program) = (self.root.path(), self.program);
        // Out of its slot, a session that fails is dropped and not used again.
        let session = self.session.take();
        clear(root, Some(&root.join(WORK)))?;
        let mut dir = WorkDir::new(root, program, input, true)?;
        let (limits, readable) = (program.limits(), &program.launch.readable);
        let mut session = match (session, &self.schedulable) {
            (Some(session), _) => session,
            (None, Schedulable::Java(it)) => {
                Session::Java(jvm::Session::start(it, root, &dir.folder, limits, readable)?)
            }
            (None, Schedulable::C(it)) => {
                Session::C(c::Session::start(it, root, &dir.folder, limits, readable)?)
            }
        };
        let request = RunRequest {
            arguments: &dir.arguments.clone(),
            plan,
            max_output,
            max_steps,
            is_a_test: input.is_a_test,
            ends_input: input.ends,
            unshuffled: input.unshuffled,
        };
        let answer = |prompt: &str| dir.answer(prompt);
        let history = match &mut session {
            Session::Java(it) => it.run(request, answer),
            Session::C(it) => it.run(request, answer),
        };
        sandbox::check_room()?;
        let history = history?;
        self.session.replace(Some(session));
        Ok((history, dir))
    }
}

/// Whether the later half of the whole lines has none that the earlier lacks.
fn repeats_itself(console: &str) -> bool {
    let lines = Vec::from_iter(console.rsplit('\n').skip(1));
    let (later, earlier) = lines.split_at(lines.len() / 2);
    let said = foldhash::HashSet::from_iter(earlier);
    !later.is_empty() && later.iter().all(|it| said.contains(it))
}

/// Empties `folder`. A runtime cannot change its working folder, so that one is only emptied in turn.
fn clear(folder: &Path, working: Option<&Path>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match (entry.path(), entry.file_type()?.is_dir()) {
            (path, false) => fs::remove_file(path)?,
            (path, true) if Some(path.as_path()) == working => clear(&path, None)?,
            (path, true) => fs::remove_dir_all(path)?,
        }
    }
    Ok(())
}
