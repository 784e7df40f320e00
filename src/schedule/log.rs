//! The form in which a runtime writes its events.
//!
//! Each record is a code, a byte of flags, and four numbers in LEB128. For an event these are its
//! thread, site, variable and value. Code 0 describes the next variable: its kind from 1 or 0, its
//! object, and the two ends of its span.

use super::History;
use super::event::{Event, Op, Variable};

const SHORTEST_RECORD: usize = 6;

/// The name of each operation as a constant in a runtime, such as `READ_PLAIN`, by code from 1.
pub fn op_names() -> Vec<String> {
    let name = |op| format!("{op:?}").replace('(', "_").replace(')', "").to_uppercase();
    Op::all().into_iter().map(name).collect()
}

impl History {
    /// Takes in the events of the run. The log comes from the program's own process, so this gives
    /// `None` unless it is whole and every number in it stands for something.
    pub fn with_log(mut self, mut log: &[u8]) -> Option<Self> {
        let ops = Op::all();
        self.variables = vec![Variable::default()];
        // To grow would be to hold a long run's events twice.
        self.events = Vec::with_capacity(log.len() / SHORTEST_RECORD);
        while let [code, flags, rest @ ..] = log {
            log = rest;
            let (first, second) = (number(&mut log)?, number(&mut log)?);
            let (third, fourth) = (number(&mut log)?, number(&mut log)?);
            let Some(code) = code.checked_sub(1) else {
                let kind = (first as usize).checked_sub(1);
                self.variables.push(Variable { object: second, span: third..fourth, kind });
                continue;
            };
            let (op, threads) = (*ops.get(usize::from(code))?, self.threads.len());
            let names_a_thread = op.is_about_others() && op != Op::Time;
            if first as usize >= threads
                || third as usize >= self.variables.len()
                || names_a_thread && fourth as usize >= threads
            {
                return None;
            }
            let (thread, site) = (u16::try_from(first).ok()?, u16::try_from(second).ok()?);
            let flags = *flags;
            self.events.push(Event { thread, site, op, flags, variable: third, value: fourth });
        }
        let are_known = self.delays.iter().all(|it| it.delay.thread < self.threads.len());
        (log.is_empty() && are_known && !self.threads.is_empty()).then_some(self)
    }
}

fn number(bytes: &mut &[u8]) -> Option<u32> {
    let (mut number, mut shift) = (0, 0);
    while let [byte, rest @ ..] = *bytes
        && shift < u32::BITS
    {
        *bytes = rest;
        number |= ((*byte & 0x7f) as u32) << shift;
        if *byte < 0x80 {
            return Some(number);
        }
        shift += 7;
    }
    None
}
