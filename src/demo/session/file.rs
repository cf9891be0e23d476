//! Files that a run writes: checked before it starts, written off the frame thread, and never left in part.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, Write};
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use anyhow::{Context, Result, anyhow, bail};
use same_file::Handle;
use tempfile::NamedTempFile;

const CHUNK_BYTES: usize = 64 * 1024;
/// A minute of a live run, at four chunks a second, may wait for a slow disk before the frames do.
const QUEUED_CHUNKS: usize = 240;

/// The files that a run uses, so that no output is an input or another output. Drop it before writing to any.
#[derive(Default)]
pub struct Claims {
    uses: Vec<(PathBuf, String)>,
    /// Empty files that stand in for new outputs, since only the file system can tell that two names are one file.
    placeholders: Vec<PathBuf>,
}

impl Claims {
    /// `-` is standard input, which may be a redirected file.
    pub fn of_inputs<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        let uses = paths.into_iter().map(|path| (path.to_owned(), format!("the input {}", path.display())));
        Self { uses: uses.collect(), placeholders: Vec::new() }
    }

    /// An output that replaces what `path` holds only when it is complete.
    pub fn output(&mut self, flag: &str, path: &Path) -> Result<Destination> {
        self.claim(flag, path, |path| {
            // It has no name, so nothing is left behind however the process ends.
            let draft = tempfile::tempfile_in(folder_of(&path)).or_else(|_| tempfile::tempfile())?;
            Ok(Sink::Draft { draft, path })
        })
    }

    /// An output that is written as the run goes, so that a run that is killed leaves what it had.
    pub fn stream(&mut self, flag: &str, path: &Path) -> Result<Destination> {
        self.claim(flag, path, |path| Ok(Sink::Untouched(path)))
    }

    fn claim(&mut self, flag: &str, path: &Path, sink: fn(PathBuf) -> io::Result<Sink>) -> Result<Destination> {
        let name = format!("{flag} {}", path.display());
        let failure = || format!("cannot write {name}");
        let is_new = !path.exists();
        let file = OpenOptions::new().write(true).create(true).truncate(false).open(path).with_context(failure)?;
        if is_windows_device(path) || !file.metadata().with_context(failure)?.is_file() {
            return Ok(Destination { name, sink: Sink::Open(file) });
        }
        // A link stays a link: what it points to is replaced.
        let real_path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if is_new {
            self.placeholders.push(real_path.clone());
        }
        let handle = Handle::from_file(file).with_context(failure)?;
        if let Some((_, other)) = self.uses.iter().find(|(used, _)| identify(used).as_ref() == Some(&handle)) {
            bail!("{name} would overwrite {other}");
        }
        self.uses.push((path.to_owned(), name.clone()));
        // Whoever redirected a standard stream holds this very file, and would never see one that took its name.
        let is_redirected = [Handle::stdout(), Handle::stderr()].into_iter().flatten().any(|stream| stream == handle);
        let sink =
            if is_redirected { Sink::Untouched(path.to_owned()) } else { sink(real_path).with_context(failure)? };
        Ok(Destination { name, sink })
    }
}

impl Drop for Claims {
    fn drop(&mut self) {
        for path in &self.placeholders {
            let _ = fs::remove_file(path);
        }
    }
}

/// `NUL`, `CON` or a named pipe. Their metadata is an error, or claims to be a file's.
fn is_windows_device(path: &Path) -> bool {
    let Ok(path) = std::path::absolute(path) else { return false };
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    // A drive can be reached in the same way, as in `\\.\C:\file`.
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

fn identify(path: &Path) -> Option<Handle> {
    // Opening a pipe would take it away from its reader.
    if path == "-" { Handle::stdin().ok() } else { path.is_file().then(|| Handle::from_path(path))?.ok() }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// An output that is known to be writable. If nothing is ever written, the path is left as it was found.
pub struct Destination {
    name: String,
    sink: Sink,
}

enum Sink {
    /// A stream before its first bytes.
    Untouched(PathBuf),
    /// A stream, a pipe or a device.
    Open(File),
    /// What will replace `path`.
    Draft { draft: File, path: PathBuf },
}

impl Destination {
    /// Makes `bytes` the whole content.
    pub fn write_all(&mut self, bytes: &[u8]) -> Result<()> {
        self.append(bytes)?;
        self.complete()
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.sink.append(bytes).with_context(|| format!("cannot write {}", self.name))
    }

    fn complete(&mut self) -> Result<()> {
        let Sink::Draft { draft, path } = &mut self.sink else { return Ok(()) };
        replace(path, draft).with_context(|| format!("cannot write {}", self.name))
    }
}

impl Sink {
    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Untouched(path) => {
                *self = Self::Open(File::create(path)?);
                self.append(bytes)
            }
            Self::Open(file) | Self::Draft { draft: file, .. } => file.write_all(bytes),
        }
    }
}

/// Gives `path` the content of `draft` in one step, wherever the folder lets a file be renamed over it.
fn replace(path: &Path, draft: &mut File) -> io::Result<()> {
    let mut copy_to = |file: &mut File| {
        draft.rewind()?;
        io::copy(draft, file)?;
        file.sync_all()
    };
    let create = |name: &Path| File::create_new(name);
    let renamed = tempfile::Builder::new().make_in(folder_of(path), create).and_then(|mut copy: NamedTempFile| {
        if let Ok(old) = path.metadata() {
            // Some file systems have no permissions to keep.
            let _ = copy.as_file().set_permissions(old.permissions());
        }
        copy_to(copy.as_file_mut())?;
        Ok(copy.persist(path).map(drop)?)
    });
    match renamed.as_ref().map_err(io::Error::kind) {
        // A writable file in a folder that is not, or one that is mounted on its own, as in a container.
        Err(io::ErrorKind::PermissionDenied | io::ErrorKind::ResourceBusy | io::ErrorKind::ReadOnlyFilesystem) => {
            copy_to(&mut File::create(path)?)
        }
        _ => renamed,
    }
}

/// Collects lines, and writes them on a thread of its own. A failure is logged at once, and the run goes on.
pub struct LineWriter {
    buffer: Vec<u8>,
    chunks: SyncSender<Vec<u8>>,
    thread: JoinHandle<Result<Destination>>,
}

impl LineWriter {
    pub fn start(mut destination: Destination) -> Result<Self> {
        let (chunks, received) = sync_channel::<Vec<u8>>(QUEUED_CHUNKS);
        let write = move || {
            let written = received.iter().try_for_each(|chunk| destination.append(&chunk));
            written.inspect_err(|error| log::error!("{error:#}; the run goes on without it"))?;
            Ok(destination)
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
        self.thread.join().map_err(|_| anyhow!("the writing thread panicked"))??.complete()
    }
}
