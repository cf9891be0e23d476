//! Writes a loop's log, and keeps the first error for when it ends.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use crate::FrameLog;

pub(super) struct LogWriter {
    log: FrameLog,
    out: io::Result<BufWriter<Box<dyn Write>>>,
}

impl LogWriter {
    pub fn new(out: impl Write + 'static) -> Self {
        Self { log: FrameLog::new(), out: Ok(BufWriter::new(Box::new(out))) }
    }

    pub fn write<T: Display>(&mut self, lines: impl FnOnce(&mut FrameLog) -> T) {
        if let Ok(out) = &mut self.out
            && let Err(error) = write!(out, "{}", lines(&mut self.log))
        {
            log::warn!("the frame log has stopped: {error}");
            self.out = Err(error);
        }
    }

    pub fn finish(self) -> io::Result<()> {
        self.out?.flush()
    }
}
