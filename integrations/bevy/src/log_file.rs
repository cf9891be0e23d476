//! The log for `framestamp replay`, written on a thread of its own so that a slow disk holds up no frame.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use framestamp::FrameLog;

pub(crate) struct LogFile {
    log: FrameLog,
    /// Declared before the writer, which ends once this is dropped.
    rows: Sender<String>,
    _writer: Writer,
}

/// Waits for the last rows when the game ends.
struct Writer(Option<JoinHandle<()>>);

impl LogFile {
    /// Logs an error and returns `None` if the file cannot be made.
    pub fn create(path: &Path) -> Option<Self> {
        let path = path.to_owned();
        let file = File::create(&path);
        let report = move |error: &io::Error| log::error!("cannot write the frame log {}: {error}", path.display());
        let mut file = file.inspect_err(&report).ok()?;

        let (rows, received) = mpsc::channel::<String>();
        let writer = thread::spawn(move || {
            // Each row is written at once, so that a game which is killed leaves a whole log.
            if let Err(error) = received.iter().try_for_each(|row| file.write_all(row.as_bytes())) {
                report(&error);
            }
        });
        Some(Self { log: FrameLog::new(), rows, _writer: Writer(Some(writer)) })
    }

    pub fn write(&mut self, row: impl FnOnce(&mut FrameLog) -> String) {
        // This fails only once the writer has reported an error.
        let _ = self.rows.send(row(&mut self.log));
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some(thread) = self.0.take() {
            let _ = thread.join();
        }
    }
}
