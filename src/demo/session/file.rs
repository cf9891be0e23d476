//! Files that a run writes: checked before it starts, and written off the frame thread.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use anyhow::{Context, Result, anyhow, bail};
use same_file::Handle;

const CHUNK_BYTES: usize = 64 * 1024;
/// A minute of a live run, at four chunks a second, may wait for a slow disk before the frames do.
const QUEUED_CHUNKS: usize = 240;

/// The files that a run uses, so that no output is an input or another output.
#[derive(Default)]
pub struct Claims(Vec<(PathBuf, String)>);

impl Claims {
    /// `-` is standard input, which may be a redirected file.
    pub fn of_inputs<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        Self(paths.into_iter().map(|path| (path.to_owned(), format!("the input {}", path.display()))).collect())
    }

    /// Opens `path` for `flag`, and leaves what it holds alone until something is written.
    pub fn output(&mut self, flag: &str, path: &Path) -> Result<Destination> {
        let name = format!("{flag} {}", path.display());
        let created = path.symlink_metadata().is_err().then(|| path.to_owned());
        let file = OpenOptions::new().write(true).create(true).truncate(false).open(path);
        let file = file.with_context(|| format!("cannot write {name}"))?;
        let destination = Destination { file, name, created, emptied: false };
        if destination.file.metadata()?.is_file() {
            let handle = Handle::from_file(destination.file.try_clone()?)?;
            if let Some((_, other)) = self.0.iter().find(|(claimed, _)| identify(claimed).as_ref() == Some(&handle)) {
                bail!("{} would overwrite {other}", destination.name);
            }
            self.0.push((path.to_owned(), destination.name.clone()));
        }
        Ok(destination)
    }
}

fn identify(path: &Path) -> Option<Handle> {
    // Opening a pipe would take it away from its reader.
    if path == "-" { Handle::stdin().ok() } else { path.is_file().then(|| Handle::from_path(path))?.ok() }
}

/// An output that is known to be writable. If nothing is ever written, the path is left as it was found.
pub struct Destination {
    file: File,
    name: String,
    created: Option<PathBuf>,
    emptied: bool,
}

impl Destination {
    pub fn write_all(&mut self, bytes: &[u8]) -> Result<()> {
        self.try_write(bytes).with_context(|| format!("cannot write {}", self.name))
    }

    fn try_write(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !std::mem::replace(&mut self.emptied, true) && self.file.metadata()?.is_file() {
            self.file.set_len(0)?;
        }
        self.file.write_all(bytes)
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        if let Some(path) = self.created.as_ref().filter(|_| !self.emptied) {
            let _ = std::fs::remove_file(path);
        }
    }
}

/// Collects lines, and writes them on a thread of its own. A failure is logged at once, and the run goes on.
pub struct LineWriter {
    buffer: Vec<u8>,
    chunks: SyncSender<Vec<u8>>,
    thread: JoinHandle<Result<()>>,
}

impl LineWriter {
    pub fn start(mut destination: Destination) -> Result<Self> {
        let (chunks, received) = sync_channel::<Vec<u8>>(QUEUED_CHUNKS);
        let write = move || {
            let written = received.iter().try_for_each(|chunk| destination.write_all(&chunk));
            written.inspect_err(|error| log::error!("{error:#}; the run goes on without it"))
        };
        Ok(Self { buffer: Vec::new(), chunks, thread: std::thread::Builder::new().spawn(write)? })
    }

    pub fn line(&mut self, line: std::fmt::Arguments) {
        let _ = writeln!(self.buffer, "{line}");
        if self.buffer.len() >= CHUNK_BYTES {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        if !self.buffer.is_empty() {
            // This fails only after the thread has, which `finish` reports.
            let _ = self.chunks.send(std::mem::take(&mut self.buffer));
        }
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush();
        drop(self.chunks);
        self.thread.join().map_err(|_| anyhow!("the writing thread panicked"))?
    }
}
