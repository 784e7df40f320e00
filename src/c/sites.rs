//! The sites of a program, from `objdump`'s listing of it and its debugging information.
//!
//! The code is unoptimised x86-64, in which each use of memory and each basic block begins with a
//! call of the runtime. Each call in the program's own source is a site.

use std::collections::BTreeMap;
use std::path::Path;

use addr2line::Loader;
use regex_lite::Regex;

use super::{LANGUAGE, Project, names};
use crate::schedule::{Action, Error, Link, Place, Site, Sites, Unsupported};

/// The calls that reach other processes, signals or threads, or that wait where we cannot see.
const REFUSED: &str = "^(v?fork|clone|system|popen|exec[lv].*|pipe2?|socket(pair)?|p?select|p?poll\
    |epoll_.*|kill|raise|u?alarm|setitimer|timer(fd)?_create|eventfd|sig(wait.*|timedwait|suspend|queue)\
    |pthread_(kill|sigqueue|.*join_np)|f(try)?lockfile|mq_.*|aio_.*|sem(get|op)|shm(get|_open)|msgget\
    |(swap|set)context|dlopen|freopen(64)?|getrandom|getentropy|arc4random.*|(GOMP|omp|__kmpc|__atomic)_.*)$";
/// The library's functions that keep no state from one call to the next, or none that we miss.
const STATELESS: &str = "^((pthread|sem|thrd|mtx|cnd|tss|__cxa|__pthread|_Unwind|__ctype|__isoc.._s)_?.*\
    |__errno_location|__stack_chk_fail|__sigsetjmp|fflush|perror|abort|s?srand|ato[ifl]|strto[dl]\
    |str(chr|str)|f?abs|sqrt|pow|exp|log|sin|cos|floor|ceil|difftime)$";

/// The flags of a site, as `runtime.h` has them.
const LIBRARY: u32 = 1;
const SUPPLIED: u32 = 2;
const OPAQUE: u32 = 4;
const CHANCY: u32 = 8;
const EMPTY_LOOP: u32 = 16;
const EXIT: u32 = 32;
const VOID: u32 = 64;

/// A site as the runtime knows it. It lasts until the next one's address.
#[derive(Clone, Copy, Default)]
struct Entry {
    address: u32,
    flags: u32,
    /// If it is the head of a loop, the address at which that ends.
    loop_end: u32,
    /// The site of a call in its block that cannot be followed, or 0.
    refusal: u32,
}

struct Instruction<'a> {
    address: u32,
    mnemonic: &'a str,
    text: &'a str,
    /// The address that it jumps to, calls or mentions, and the symbol there.
    target: Option<(u32, &'a str)>,
}

impl<'a> Instruction<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (address, text) = line.trim_start().split_once(":\t")?;
        let target =
            text.strip_suffix('>').and_then(|it| it.split_once(" <")).and_then(|(head, name)| {
                let address = u32::from_str_radix(head.rsplit(' ').next()?, 16).ok()?;
                Some((address, name.split('@').next()?.split("+0x").next()?))
            });
        let (address, mnemonic) = (u32::from_str_radix(address, 16).ok()?, text.split(' ').next()?);
        Some(Self { address, mnemonic, text, target })
    }

    fn callee(&self) -> Option<&'a str> {
        self.mnemonic.starts_with("call").then(|| self.target.map_or("a function", |it| it.1))
    }

    fn jump(&self) -> Option<u32> {
        self.target.filter(|_| self.mnemonic.starts_with('j')).map(|it| it.0)
    }
}

struct Reader<'a> {
    project: &'a Project,
    /// The functions that neither the program nor the runtime defines.
    foreign: Vec<&'a str>,
    patterns: [Regex; 2],
    sites: Sites,
    entries: Vec<Entry>,
    uses: Vec<(String, Place)>,
    /// The first site of the present block, and of each so far by its address.
    block: usize,
    blocks: BTreeMap<u32, usize>,
}

/// The sites, and the table of them that the runtime reads.
pub fn read(project: &Project, built: &Path, listing: &str) -> Result<(Sites, Vec<u8>), Error> {
    let unfit = || Unsupported::because("its build does not call the compiler by its usual name");
    let loader = Loader::new(built.join(&project.run[0])).map_err(|_| unfit())?;
    // The innermost line of the program's own, of those that were inlined at an address.
    let locate = |address: u32| {
        let mut frames = loader.find_frames(address.into()).ok()?;
        std::iter::from_fn(|| frames.next().ok()?).find_map(|frame| {
            let (at, mut file) = (frame.location?, Vec::new());
            for part in
                Path::new(at.file?).strip_prefix(built).ok()?.iter().flat_map(|it| it.to_str())
            {
                _ = if part == ".." { file.pop() } else { Some(*file.push_mut(part)) };
            }
            let (class, line) = (file.join("/"), at.line.unwrap_or(0));
            Some((
                Place { file: Some(class.clone()), class, line },
                at.column.unwrap_or(0) as usize,
            ))
        })
    };
    let undefined = listing.lines().filter(|it| it.contains("*UND*"));
    let foreign = undefined.filter_map(|it| it.split_once('@')?.0.rsplit("  ").next());
    let mut reader = Reader {
        project,
        foreign: foreign.map(str::trim).collect(),
        patterns: [REFUSED, STATELESS].map(|it| Regex::new(it).expect("the pattern is valid")),
        sites: Sites::new(LANGUAGE),
        entries: vec![Entry { flags: LIBRARY, ..Entry::default() }],
        uses: Vec::new(),
        block: 0,
        blocks: BTreeMap::new(),
    };
    for function in listing.split("\n\n") {
        let code = Vec::from_iter(function.lines().filter_map(Instruction::parse));
        let is_main = function.lines().next().is_some_and(|it| it.ends_with(" <main>:"));
        if code.iter().any(|it| it.callee() == Some(BLOCK)) && locate(code[0].address).is_some() {
            reader.read_function(&code, is_main, locate);
        }
    }
    let Reader { sites, entries, uses, .. } = reader;
    match entries.len() {
        1 => return Err(unfit()),
        0x10000.. => return Err(Unsupported::because("it is too large")),
        _ => project.uses.get_or_init(|| uses),
    };
    let words = entries.iter().flat_map(|it| [it.address, it.flags, it.loop_end, it.refusal]);
    Ok((sites, words.flat_map(u32::to_ne_bytes).collect()))
}

const BLOCK: &str = "__sanitizer_cov_trace_pc";

impl Reader<'_> {
    fn add(&mut self, address: u32, flags: u32, place: Place, action: Action) -> usize {
        let is_supplied = self.project.is_supplied(&place);
        let flags = flags | if is_supplied { SUPPLIED } else { 0 };
        self.entries.push(Entry { address, flags, ..Entry::default() });
        self.sites.add(Site { place, action, steers: true, is_supplied, ..Site::default() })
    }

    fn read_function(
        &mut self,
        code: &[Instruction<'_>],
        is_main: bool,
        locate: impl Fn(u32) -> Option<(Place, usize)>,
    ) {
        let call = |name: &str| Action::Call { owner: None, name: name.to_owned(), locks: false };
        let (mut place, mut mention) = (Place::default(), None);
        for (at, it) in code.iter().enumerate() {
            let is_atomic = it.mnemonic == "lock" || it.mnemonic == "xchg" && it.text.contains('(');
            let ends = it.mnemonic.starts_with("ret") && is_main;
            if it.mnemonic == "lea" {
                mention = it.target.map(|target| (it.address, target.1)).or(mention);
            }
            if !(it.callee().is_some()
                || it.jump().is_some()
                || it.mnemonic.contains("div")
                || is_atomic
                || ends)
            {
                continue;
            }
            let here = locate(it.address).filter(|it| it.0.line > 0);
            let global = mention.take().filter(|it| locate(it.0) == here).map(|it| it.1);
            let column = here.as_ref().map_or(0, |it| it.1.saturating_sub(1));
            place = here.map_or(place, |it| it.0);
            if let Some(head) = it.jump() {
                (self.block..self.sites.count()).for_each(|it| self.sites[it].is_tested = true);
                if (code[0].address..=it.address).contains(&head) {
                    self.close_loop(head, &code[..=at], &place);
                }
            } else if it.callee() == Some(BLOCK) {
                self.block = self.add(it.address, 0, place.clone(), Action::Begin);
                self.blocks.insert(it.address, self.block);
            } else if let Some(callee) = it.callee() {
                self.read_call(it.address, callee, (&place, column), global);
                if it.text.ends_with("@plt>")
                    && !callee.starts_with("__tsan")
                    && !self.project.is_supplied(&place)
                {
                    self.uses.push((names::simple(callee), place.clone()));
                }
            } else if is_atomic {
                let site = self.add(it.address, 0, place.clone(), call("asm"));
                self.entries[self.block].refusal = site as u32;
            } else if ends {
                let void = if self.project.mentions("void main") { VOID } else { 0 };
                self.add(it.address, EXIT | void, place.clone(), call("exit"));
            } else {
                self.add(it.address, 0, place.clone(), Action::Begin);
            }
        }
        self.add(code[code.len() - 1].address + 1, LIBRARY, Place::default(), Action::Begin);
    }

    fn read_call(
        &mut self,
        address: u32,
        callee: &str,
        (place, column): (&Place, usize),
        global: Option<&str>,
    ) {
        let line = self.project.line(place).unwrap_or_default();
        let (written, global) = (names::used_at(line, column), global.map(names::simple));
        // A symbol is surer than the source, which may be a macro's, but it does not name a member.
        let is_a_member = |it: &&str| {
            global
                .as_ref()
                .is_none_or(|global| line.contains(&format!(".{it}")) && line.contains(global))
        };
        let variable =
            written.filter(is_a_member).map(str::to_owned).or(global).filter(|it| !it.is_empty());
        let name = names::simple(callee);
        let action = match callee.strip_prefix("__tsan_") {
            Some(hook) if hook.starts_with("func_") => return,
            Some(hook) if hook.contains("read") || hook.ends_with("load") => {
                variable.map_or(Action::ReadMemory, Action::Read)
            }
            Some(_) => variable.map_or(Action::WriteMemory, Action::Write),
            None => {
                let receiver = names::receiver(line, &name).map(str::to_owned);
                let owner = receiver.or(variable.filter(|_| name.starts_with("operator")));
                Action::Call { owner, locks: name.contains("lock"), name: name.clone() }
            }
        };
        let site = self.add(address, 0, place.clone(), action);
        // What one line reads and then writes, with no test between, it writes on what it read.
        let is_a_source = |it: &usize| self.sites[*it].place == *place;
        let sources = (self.block..site).filter(is_a_source).map(|it| (it, Link::Computed));
        self.sites[site].sources = sources.collect();

        let ([refused, stateless], block) = (&self.patterns, &mut self.entries[self.block]);
        if !self.foreign.contains(&callee) {
        } else if callee.contains('(') {
            block.flags |= if callee.contains("stream") { CHANCY } else { 0 };
        } else if refused.is_match(callee) {
            block.refusal = site as u32;
        } else if !stateless.is_match(callee) {
            block.flags |= OPAQUE;
        }
    }

    /// The last of `code` jumps back to `head`.
    fn close_loop(&mut self, head: u32, code: &[Instruction<'_>], place: &Place) {
        let (body, last) =
            (&code[code.partition_point(|it| it.address < head)..], &code[code.len() - 1]);
        let leaves = |it: &Instruction<'_>| {
            it.jump().is_some_and(|to| to < head || to > last.address)
                || it.callee().is_some_and(|it| it.ends_with("exit") && !it.starts_with("__tsan"))
        };
        let is_endless = last.mnemonic.starts_with("jmp") && !body.iter().any(leaves);
        let first = self.blocks.range(head..).next().map(|it| *it.1);
        // A loop with no block that can end is the compiler's own, such as one that probes the stack.
        let empty =
            || is_endless.then(|| self.add(last.address, EMPTY_LOOP, place.clone(), Action::Begin));
        let Some(site) = first.or_else(empty) else { return };
        self.entries[site].loop_end = last.address + 1;
        let is_a_test = |it: &usize| self.sites[*it].is_tested && self.sites[*it].action.reads();
        let tests = (site..self.sites.count()).filter(is_a_test).map(|it| (it, Link::Decided));
        let (sources, action) = (tests.collect(), Action::Loop { is_endless });
        self.sites[site] =
            Site { place: place.clone(), action, sources, ..self.sites[site].clone() };
    }
}
