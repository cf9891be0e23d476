//! The (process, swap chain) pairs of a capture, and the choice between them.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;

use anyhow::{Result, bail, ensure};

use super::text::printable;

const MAX_STREAMS: usize = 10_000;
const MAX_NAME_BYTES: usize = 260;
const MAX_LISTED: usize = 20;

#[derive(Debug)]
pub struct Stream {
    pub index: u64,
    pub rows: u64,
    name: String,
    id: String,
    swap_chain: String,
}

impl Stream {
    fn is_compositor(&self) -> bool {
        program(&self.name) == "dwm"
    }

    fn answers_to(&self, wanted: &str) -> bool {
        let is_chain = |wanted: &str| !wanted.is_empty() && address(wanted) == self.swap_chain;
        program(wanted) == program(&self.name)
            || wanted == self.id
            || is_chain(wanted)
            || wanted.split_once(':').is_some_and(|(id, chain)| id == self.id && is_chain(chain))
    }

    pub fn is_named(&self) -> bool {
        [&self.name, &self.id, &self.swap_chain].iter().any(|part| !part.is_empty())
    }
}

impl fmt::Display for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.name.is_empty() { "an unnamed process" } else { &self.name };
        let ids = [self.id.as_str(), &self.swap_chain].join(":");
        let rows = if self.rows == 1 { "1 row".into() } else { format!("{} rows", self.rows) };
        match ids.trim_matches(':') {
            "" => write!(f, "{} ({rows})", printable(name)),
            ids => write!(f, "{} ({}, {rows})", printable(name), printable(ids)),
        }
    }
}

fn program(name: &str) -> String {
    let name = name.to_lowercase();
    name.strip_suffix(".exe").unwrap_or(&name).to_owned()
}

/// PresentMon's versions pad an address differently.
fn address(text: &str) -> String {
    let text = text.to_lowercase();
    let number = text.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
    number.map_or(text, |number| format!("{number:#x}"))
}

#[derive(Default)]
pub struct Streams {
    streams: Vec<Stream>,
    indices: HashMap<String, usize>,
    key: String,
}

impl Streams {
    /// Counts a row for its stream, and returns that stream's index.
    pub fn count_row(&mut self, parts: [&str; 3]) -> Result<u64> {
        let [name, id, swap_chain] = parts.map(|part| &part[..part.floor_char_boundary(MAX_NAME_BYTES)]);
        // A spreadsheet may have turned the id into a decimal.
        let id = id.strip_suffix(".0").unwrap_or(id);
        self.key.clear();
        self.key.extend([name, "\n", id, "\n", swap_chain]);
        let index = self.indices.get(&self.key).copied().unwrap_or(self.streams.len());
        if index == self.streams.len() {
            ensure!(index < MAX_STREAMS, "it has more than the limit of {MAX_STREAMS} streams");
            self.indices.insert(self.key.clone(), index);
            let (name, id, swap_chain) = (name.to_owned(), id.to_owned(), address(swap_chain));
            self.streams.push(Stream { index: index as u64, rows: 0, name, id, swap_chain });
        }
        self.streams[index].rows += 1;
        Ok(index as u64)
    }

    pub fn rows(&self) -> u64 {
        self.streams.iter().map(|stream| stream.rows).sum()
    }

    /// The busiest of the streams that answer to `process`, or else of those that are not the compositor's.
    pub fn choose(&self, process: Option<&str>) -> Result<&Stream> {
        let candidates = self.streams.iter().filter(|stream| process.is_none_or(|name| stream.answers_to(name.trim())));
        match candidates.min_by_key(|stream| (stream.is_compositor(), Reverse(stream.rows))) {
            Some(stream) => Ok(stream),
            None if self.streams.iter().any(Stream::is_named) => {
                bail!("no stream matches --process {}. It has:{}", process.unwrap_or_default(), self.list(None))
            }
            None => bail!("it names no process, so --process has nothing to pick from"),
        }
    }

    /// What a user needs to pick another stream, if there is one.
    pub fn describe_choice(&self, chosen: &Stream, was_asked_for: bool) -> Option<String> {
        let reason = match (was_asked_for, chosen.is_compositor()) {
            (true, _) => "the busiest stream that matches --process",
            (false, true) => "the busiest stream, though all are the desktop compositor's",
            (false, false) => "the busiest stream that is not the desktop compositor",
        };
        let others = self.list(Some(chosen.index));
        (!others.is_empty()).then(|| format!("that is {reason}. --process takes the name or id of another:{others}"))
    }

    fn list(&self, except: Option<u64>) -> String {
        let mut streams: Vec<_> = self.streams.iter().filter(|stream| Some(stream.index) != except).collect();
        streams.sort_by_key(|stream| Reverse(stream.rows));
        let mut list: String = streams.iter().take(MAX_LISTED).map(|stream| format!("\n  {stream}")).collect();
        if streams.len() > MAX_LISTED {
            list += &format!("\n  and {} more", streams.len() - MAX_LISTED);
        }
        list
    }
}
