//! What a process group is spending and doing: from `/proc`, or from `ps` where there is none.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::Pid;

/// Whether this system has Linux's `/proc`.
pub static HAS_PROC: LazyLock<bool> = LazyLock::new(|| Path::new("/proc/self/stat").exists());

/// The numbers by which `/proc` names the calls `read`, `futex` and `wait4`.
#[cfg(target_os = "linux")]
const CALLS: [libc::c_long; 3] = [libc::SYS_read, libc::SYS_futex, libc::SYS_wait4];
#[cfg(not(target_os = "linux"))]
const CALLS: [libc::c_long; 3] = [-1; 3];

/// The sum over a group's processes.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: u64,
    pub threads: u64,
}

/// What a program is doing at one instant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    /// A thread is running, or would be if it had a processor.
    Busy,
    /// A thread is blocked reading standard input.
    Reading,
    /// Every thread waits, and none is seen to wait for standard input.
    Idle,
}

/// Looks at one process group, but for its leader, which is ours.
#[derive(Debug)]
pub struct Meter {
    group: Pid,
    /// Processes last seen outside the group, so that each look reads only the few inside it.
    strangers: HashSet<i32>,
}

impl Meter {
    pub fn new(group: Pid) -> Self {
        Self { group, strangers: HashSet::new() }
    }

    pub fn usage(&mut self) -> Usage {
        if !*HAS_PROC {
            return from_ps(&ps(), self.group).0;
        }
        let ticks = rustix::param::clock_ticks_per_second();
        let page = rustix::param::page_size() as u64;
        let mut sum = Usage::default();
        for (_, stat) in self.members() {
            // Its own user and system time, then that of the children it has reaped.
            let spent: u64 = (14..=17).map(|field| stat.number(field)).sum();
            sum.cpu += Duration::from_millis(spent * 1000 / ticks);
            sum.threads += stat.number(20);
            sum.memory += stat.number(24) * page;
        }
        sum
    }

    pub fn activity(&mut self) -> Activity {
        if !*HAS_PROC {
            return from_ps(&ps(), self.group).1;
        }
        let (reading_input, waiting) = (format!("{} 0x0 ", CALLS[0]), format!("{} ", CALLS[1]));
        let mut busy = false;
        for thread in self.threads() {
            match fs::read_to_string(thread.join("syscall")) {
                Ok(call) if call.starts_with(&reading_input) => return Activity::Reading,
                // Only a wait for a lock or a timer is sure not to be a wait for the disk.
                Ok(call) if call.starts_with(&waiting) => {}
                call => match Stat::read(&thread).as_ref().and_then(|stat| stat.field(3)) {
                    Some("R" | "D") => busy = true,
                    _ => busy |= call.is_ok_and(|call| call.starts_with("running")),
                },
            }
        }
        if busy { Activity::Busy } else { Activity::Idle }
    }

    /// Whether every thread waits, with no time limit, for a lock or for a child. It is false wherever
    /// the system does not show that.
    pub fn is_deadlocked(&mut self) -> bool {
        let [_, futex, wait] = CALLS.map(|call| call.to_string());
        let waits_for_ever = |thread: &PathBuf| {
            let call = fs::read_to_string(thread.join("syscall")).unwrap_or_default();
            match call.split(' ').collect::<Vec<_>>()[..] {
                [number, _, _, _, timeout, ..] => {
                    number == wait || number == futex && timeout == "0x0"
                }
                _ => false,
            }
        };
        // A second pass catches a thread that was woken behind the first.
        (0..2).all(|_| {
            let threads = self.threads();
            !threads.is_empty() && threads.iter().all(waits_for_ever)
        })
    }

    /// The `/proc` folder of each thread in the group.
    fn threads(&mut self) -> Vec<PathBuf> {
        let members = self.members().into_iter();
        let tasks = members.filter_map(|(process, _)| fs::read_dir(process.join("task")).ok());
        tasks.flatten().flatten().map(|entry| entry.path()).collect()
    }

    /// The `/proc` folder and `stat` of each process in the group.
    fn members(&mut self) -> Vec<(PathBuf, Stat)> {
        let group = self.group.as_raw_nonzero().get();
        let known = std::mem::take(&mut self.strangers);
        let mut members = Vec::new();
        for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
            let Ok(pid) = entry.file_name().to_string_lossy().parse() else {
                continue;
            };
            let stat = (pid != group && !known.contains(&pid)).then(|| Stat::read(&entry.path()));
            match stat.flatten().filter(|stat| i32::try_from(stat.number(5)) == Ok(group)) {
                Some(stat) => members.push((entry.path(), stat)),
                None => drop(self.strangers.insert(pid)),
            }
        }
        members
    }
}

/// Whether a process has a handler for `signal`, which is not a real-time one.
pub fn handles(process: u32, signal: i32) -> Option<bool> {
    Some(Stat::read(Path::new(&format!("/proc/{process}")))?.number(34) >> (signal - 1) & 1 == 1)
}

/// A `stat` file from its third field on. The second is a name, which may hold anything.
struct Stat(String);

impl Stat {
    fn read(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join("stat")).ok()?;
        Some(Self(String::from_utf8_lossy(&bytes).rsplit_once(") ")?.1.to_owned()))
    }

    /// Fields are numbered as in `proc_pid_stat(5)`.
    fn field(&self, field: usize) -> Option<&str> {
        self.0.split(' ').nth(field - 3)
    }

    fn number(&self, field: usize) -> u64 {
        self.field(field).and_then(|text| text.parse().ok()).unwrap_or(0)
    }
}

fn ps() -> String {
    let columns = ["pid=", "pgid=", "state=", "rss=", "time="].map(|column| ["-o", column]);
    let table = Command::new("/bin/ps").arg("-A").args(columns.as_flattened()).output();
    table.map(|table| String::from_utf8_lossy(&table.stdout).into_owned()).unwrap_or_default()
}

/// Reads the table that [`ps`] asks for. It does not show threads, so each process counts as one.
fn from_ps(table: &str, group: Pid) -> (Usage, Activity) {
    let group = group.as_raw_nonzero().to_string();
    let (mut sum, mut activity) = (Usage::default(), Activity::Idle);
    for row in table.lines() {
        if let [pid, pgid, state, kibibytes, time] = row.split_whitespace().collect::<Vec<_>>()[..]
            && pgid == group
            && pid != group
        {
            let parts = time.split(':').filter_map(|part| part.parse::<f64>().ok());
            let seconds = parts.fold(0.0, |sum, part| sum * 60.0 + part);
            sum.cpu += Duration::try_from_secs_f64(seconds).unwrap_or_default();
            sum.memory += kibibytes.parse::<u64>().unwrap_or(0) * 1024;
            sum.threads += 1;
            if state.starts_with(['R', 'U', 'D']) {
                activity = Activity::Busy;
            }
        }
    }
    (sum, activity)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_from_ps_is_summed_over_the_group_without_its_leader() {
        let table = " 70  70 S   900  0:00.01\n 71  70 R+ 2048  1:02.50\n 72  70 S  1024  0:00.25\n 80  80 R  9999  9:00.00\n";
        let usage = Usage { cpu: Duration::from_millis(62_750), memory: 3 << 20, threads: 2 };
        assert_eq!(from_ps(table, Pid::from_raw(70).unwrap()), (usage, Activity::Busy));
    }
}
