//! A child's standard streams, moved without ever blocking.
//!
//! Nothing here waits for the end of a pipe, which an orphan may hold open for ever.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::{Errno, FdFlags, fcntl_setfd, ioctl_fionbio};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, OptionalActions, OutputModes, tcgetattr, tcsetattr};

/// The child's ends: standard input, output and error.
pub type Ends = [OwnedFd; 3];

/// Our ends.
#[derive(Debug)]
pub struct Streams {
    input: Option<File>,
    unsent: Vec<u8>,
    closing: bool,
    terminal: bool,
    pub stdout: Capture,
    pub stderr: Capture,
}

/// One stream of output.
#[derive(Debug)]
pub struct Capture {
    /// `None` once the stream has ended.
    source: Option<File>,
    /// What has arrived and has not been taken.
    pub bytes: Vec<u8>,
    /// How much has arrived, taken or not.
    pub total: u64,
}

impl Streams {
    pub fn open(terminal: bool) -> io::Result<(Self, Ends)> {
        let (input, their_input, output, their_output) = if terminal {
            let (ours, theirs) = open_terminal()?;
            (ours.try_clone()?, theirs.try_clone()?, ours, theirs)
        } else {
            let ((their_input, input), (output, their_output)) = (io::pipe()?, io::pipe()?);
            (input.into(), their_input.into(), output.into(), their_output.into())
        };
        let (errors, their_errors) = io::pipe()?;
        let streams = Self {
            input: Some(nonblocking(input)?),
            unsent: Vec::new(),
            closing: false,
            terminal,
            stdout: Capture::new(output)?,
            stderr: Capture::new(errors.into())?,
        };
        Ok((streams, [their_input, their_output, their_errors.into()]))
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend_from_slice(bytes);
        self.flush();
    }

    /// Ends the input once everything sent has gone.
    pub fn close_input(&mut self) {
        const END_OF_TRANSMISSION: &[u8] = b"\x04";
        self.closing = true;
        self.send(if self.terminal { END_OF_TRANSMISSION } else { b"" });
    }

    /// Moves what can be moved, first waiting up to `timeout` for output. Says whether any came.
    pub fn pump(&mut self, timeout: Duration) -> io::Result<bool> {
        self.flush();
        let sources = [&self.stdout.source, &self.stderr.source];
        let mut ready: Vec<PollFd> =
            sources.into_iter().flatten().map(|file| PollFd::new(file, PollFlags::IN)).collect();
        // With both streams ended the program is most likely exiting: look again soon.
        let timeout =
            if ready.is_empty() { timeout.min(Duration::from_millis(1)) } else { timeout };
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        match poll(&mut ready, Some(&timeout)) {
            Ok(_) | Err(Errno::INTR) => Ok(self.stdout.fill() | self.stderr.fill()),
            Err(error) => Err(error.into()),
        }
    }

    fn flush(&mut self) {
        while let Some(input) = &mut self.input
            && !self.unsent.is_empty()
        {
            match input.write(&self.unsent) {
                Ok(sent) => drop(self.unsent.drain(..sent)),
                Err(error) if is_transient(&error) => return,
                // A program is free to close its input.
                Err(_) => self.input = None,
            }
        }
        if self.closing {
            self.input = None;
        }
    }
}

impl Capture {
    fn new(source: OwnedFd) -> io::Result<Self> {
        Ok(Self { source: Some(nonblocking(source)?), bytes: Vec::new(), total: 0 })
    }

    /// Reads a bounded amount, so that a flood cannot keep the limits from being checked.
    fn fill(&mut self) -> bool {
        const MAX: u64 = 1 << 18;
        let Some(source) = &mut self.source else {
            return false;
        };
        let before = self.bytes.len();
        let result = source.take(MAX).read_to_end(&mut self.bytes);
        let arrived = (self.bytes.len() - before) as u64;
        self.total += arrived;
        // A terminal reports its end as an error.
        if result.map_or_else(|error| !is_transient(&error), |_| arrived < MAX) {
            self.source = None;
        }
        arrived > 0
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

fn nonblocking(fd: OwnedFd) -> io::Result<File> {
    ioctl_fionbio(&fd, true)?;
    Ok(fd.into())
}

/// Both ends of a new terminal that neither echoes nor rewrites line ends.
fn open_terminal() -> io::Result<(OwnedFd, OwnedFd)> {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY;
    #[cfg(target_os = "linux")]
    let flags = flags | OpenptFlags::CLOEXEC;
    let ours = openpt(flags)?;
    fcntl_setfd(&ours, FdFlags::CLOEXEC)?;
    grantpt(&ours)?;
    unlockpt(&ours)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let theirs = rustix::fs::open(ptsname(&ours, Vec::new())?, flags, Mode::empty())?;
    let mut modes = tcgetattr(&theirs)?;
    modes.local_modes.remove(LocalModes::ECHO);
    modes.output_modes.remove(OutputModes::OPOST);
    tcsetattr(&theirs, OptionalActions::Now, &modes)?;
    Ok((ours, theirs))
}
