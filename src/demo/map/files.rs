//! Finding and reading the files that a map names.

use std::{
    cell::RefCell,
    fs, io,
    path::{Component, Path, PathBuf},
};

use anyhow::Result;
use percent_encoding::percent_decode_str;

use super::document;
use super::limits::{Budget, FILE_BYTES};
use super::tree::Tree;
use super::warnings::Warnings;

/// How a map names what is built into Tiled or one of its extensions.
const INSIDE_TILED: [&str; 3] = [":/", "qrc:", "ext:"];

/// Gives the content of a file.
pub type ReadFile<'a> = dyn Fn(&Path) -> io::Result<Vec<u8>> + 'a;

pub fn from_disk(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // A pipe or a device might never end.
    if !metadata.is_file() {
        return Err(io::Error::other(if metadata.is_dir() { "it is a folder" } else { "it is not a regular file" }));
    }
    if metadata.len() > FILE_BYTES {
        return Err(io::Error::other(format!("it has {} bytes, and the limit is {FILE_BYTES}", metadata.len())));
    }
    fs::read(path)
}

/// Serves the named files and no others.
pub fn from_memory<'a>(files: &'a [(&str, &[u8])]) -> impl Fn(&Path) -> io::Result<Vec<u8>> + 'a {
    |path| {
        let path = tidy(path);
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, bytes)| bytes.to_vec()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// The path in a `file:` URL. Any other reference is a path already.
fn path_in(reference: &str) -> String {
    let Some(url) = reference.strip_prefix("file:") else { return reference.to_owned() };
    let local =
        ["//localhost", "//"].iter().find_map(|host| url.strip_prefix(host).filter(|path| path.starts_with('/')));
    let path = percent_decode_str(local.unwrap_or(url)).decode_utf8_lossy();
    let is_on_a_drive = matches!(path.as_bytes(), [b'/', _, b':', b'/', ..]);
    path[usize::from(is_on_a_drive)..].to_owned()
}

fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            _ => tidy.push(part),
        }
    }
    tidy
}

pub struct Files<'a> {
    pub warnings: Warnings,
    read: &'a ReadFile<'a>,
    budget: RefCell<Budget<FILE_BYTES>>,
}

impl<'a> Files<'a> {
    pub fn new(read: &'a ReadFile<'a>) -> Self {
        Self { warnings: Warnings::default(), read, budget: RefCell::default() }
    }

    /// The path that `reference` means when it stands in the file `from`. If it means no file, there is a warning.
    pub fn locate(&self, from: &Path, reference: &str) -> Option<PathBuf> {
        if INSIDE_TILED.iter().any(|prefix| reference.starts_with(prefix)) {
            self.warnings.add(format_args!("{reference} is a part of Tiled and no file, so it is left out"));
            return None;
        }
        // Like Tiled, this takes `..` by its spelling and not through links.
        Some(tidy(&from.parent().unwrap_or(from).join(path_in(reference).replace('\\', "/"))))
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        let bytes = self.unused_bytes(path)?;
        self.budget.borrow_mut().spend(bytes.len() as u64, "bytes of files")?;
        Ok(bytes)
    }

    /// Reads a file that is only looked at, and so does not count towards the limit.
    pub fn unused_bytes(&self, path: &Path) -> Result<Vec<u8>> {
        Ok((self.read)(path)?)
    }

    /// Reads a file that must hold a `kind`: a tileset or a template.
    pub fn document(&self, path: &Path, kind: &str) -> Result<Tree> {
        document::parse(&self.bytes(path)?, kind)
    }
}
