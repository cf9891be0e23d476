//! Finding and reading the files that a map names.

use std::{
    fs, io,
    path::{Component, Path, PathBuf},
};

use anyhow::Result;

use super::document;
use super::element::Element;
use super::limits::{Budget, FILE_BYTES};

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

/// The path that `reference` means when it stands in the file `from`.
pub fn resolve(from: &Path, reference: &str) -> PathBuf {
    // Like Tiled, this takes `..` by its spelling and not through links.
    tidy(&from.parent().unwrap_or(from).join(reference.replace('\\', "/")))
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
    read: &'a ReadFile<'a>,
    budget: Budget<FILE_BYTES>,
}

impl<'a> Files<'a> {
    pub fn new(read: &'a ReadFile<'a>) -> Self {
        Self { read, budget: Budget::default() }
    }

    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        let bytes = (self.read)(path)?;
        self.budget.spend(bytes.len() as u64, "bytes of files")?;
        Ok(bytes)
    }

    /// Reads a file that must hold a `kind`: a tileset or a template.
    pub fn document(&mut self, path: &Path, kind: &str) -> Result<Element> {
        document::parse(&self.bytes(path)?, kind)
    }
}
