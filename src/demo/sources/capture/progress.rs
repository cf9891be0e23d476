//! A line on the terminal that shows how far a long replay has come.

use std::io::{self, IsTerminal, Read, Write};

/// About a fifth of a second's work each.
const BYTES_A_REPORT: u64 = 32 << 20;
const FRAMES_A_REPORT: u64 = 100_000;

/// Writes nothing until there has been a report's worth of work, and wipes its line when dropped.
pub struct Progress {
    verb: &'static str,
    /// `None` for a pipe, whose bytes are shown instead.
    total: Option<u64>,
    done: u64,
    step: u64,
    next_report: u64,
    has_written: bool,
}

impl Progress {
    pub fn of_bytes(total: Option<u64>) -> Self {
        Self::new(
            "reading",
            total,
            total.map_or(BYTES_A_REPORT / 8, |total| (total / 10).clamp(1 << 20, BYTES_A_REPORT)),
        )
    }

    pub fn of_frames(total: u64) -> Self {
        Self::new("replaying", Some(total), FRAMES_A_REPORT)
    }

    fn new(verb: &'static str, total: Option<u64>, step: u64) -> Self {
        let next_report = if io::stderr().is_terminal() { step } else { u64::MAX };
        Self { verb, total, done: 0, step, next_report, has_written: false }
    }

    pub fn advance(&mut self, amount: u64) {
        self.done += amount;
        if self.done >= self.next_report {
            (self.next_report, self.has_written) = (self.done + self.step, true);
            let _ = match self.total {
                Some(total) => write!(io::stderr(), "{} {}%\r", self.verb, self.done * 100 / total.max(self.done)),
                None => write!(io::stderr(), "{} {} MiB\r", self.verb, self.done >> 20),
            };
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.has_written {
            let _ = write!(io::stderr(), "{:24}\r", "");
        }
    }
}

/// Reports the bytes that pass through it.
pub struct Watched<R>(pub R, pub Progress);

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|count| self.1.advance(*count as u64))
    }
}
