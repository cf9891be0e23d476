//! What the name of a column, or the words before a number, say about it.

use std::fmt;

use super::text::printable;
use crate::demo::session::unit::Unit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Delta,
    /// A delta to most, but to Android the time at which a frame began.
    FrameTime,
    Timestamp,
    /// A timestamp if it counts up.
    Time,
    /// A frame's number if it counts up, and else its delta.
    Frame,
    Rate,
    Id,
    Ticks,
    Animation,
    Displayed,
    Camera,
    Other,
}

const STEMS: [(Role, &[&str]); 11] = [
    (Role::Delta, &["delta", "deltatime", "dt", "deltat", "framedelta", "frameduration", "timedelta", "raw"]),
    (Role::FrameTime, &["frametime"]),
    (Role::Timestamp, &["now", "timestamp"]),
    (Role::Time, &["time", "elapsed", "t", "at"]),
    (Role::Frame, &["frame", "framenumber", "frameindex", "framecount"]),
    (Role::Rate, &["fps", "framerate", "hz"]),
    (Role::Id, &["id", "pid", "tid", "process", "thread", "line"]),
    (Role::Ticks, &["ticks"]),
    (Role::Animation, &["animation"]),
    (Role::Displayed, &["displayed"]),
    (Role::Camera, &["camerax"]),
];
/// A delta keeps its role after one of these.
const PREFIXES: [&str; 5] = ["raw", "real", "unscaled", "smoothed", "smooth"];

#[derive(Clone, Debug)]
pub struct Column {
    pub index: usize,
    /// As the file writes it.
    pub name: String,
    /// Normalised.
    pub key: String,
    pub role: Role,
    pub unit: Option<Unit>,
}

impl Column {
    pub fn new(index: usize, name: &str) -> Self {
        let key = normalised(name);
        let last_word = normalised(words(name).next_back().unwrap_or_default());
        // An s that is joined on makes a plural, and no unit.
        let unit_of =
            |rest: &str| Unit::named(rest.trim_start_matches("in")).filter(|_| rest != "s" || last_word == "s");
        let plain = PREFIXES.iter().find_map(|prefix| key.strip_prefix(prefix)).unwrap_or(&key);
        let mut stems = STEMS.iter().flat_map(|(role, stems)| stems.iter().map(|stem| (*role, stem)));
        let known = stems.find_map(|(role, stem)| {
            let rest = key.strip_prefix(stem).or(plain.strip_prefix(stem).filter(|_| role == Role::Delta))?;
            let unit = unit_of(rest);
            (unit.is_some() || rest.is_empty() || rest == "s").then_some((role, unit))
        });
        let last_unit = Unit::named(&last_word);
        // As in `Timestamp (elapsed time in seconds)`.
        let is_timestamp = key.starts_with("timestamp") && name.contains('(') && last_unit.is_some();
        let (role, unit) = known.unwrap_or((if is_timestamp { Role::Timestamp } else { Role::Other }, last_unit));
        Self { index, name: printable(name), key, role, unit }
    }

    /// Named by the last words of `text`: as many as give it a role, or else one.
    pub fn labelled(index: usize, text: &str) -> Self {
        let words: Vec<&str> = text.split(|c: char| !c.is_alphabetic() && c != '_').filter(|w| !w.is_empty()).collect();
        let last = |count: usize| Self::new(index, &words[words.len().saturating_sub(count)..].join(" "));
        (1..=4).rev().map(last).find(|column| column.role != Role::Other).unwrap_or_else(|| last(1))
    }

    /// Whether `--column wanted` means this one.
    pub fn answers_to(&self, wanted: &str) -> bool {
        let key = normalised(wanted);
        let is_with_unit = |rest: &str| rest.is_empty() || Unit::named(rest).is_some();
        wanted.trim().parse() == Ok(self.index + 1)
            || !key.is_empty() && self.key.strip_prefix(&key).is_some_and(is_with_unit)
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            "" => write!(f, "{}", self.index + 1),
            name => write!(f, "{} ({name})", self.index + 1),
        }
    }
}

pub struct Header(pub Vec<Column>);

impl Header {
    pub fn new(names: &[impl AsRef<str>]) -> Self {
        Self(names.iter().enumerate().map(|(index, name)| Column::new(index, name.as_ref())).collect())
    }

    /// The column with the first of these normalised names that the table has.
    pub fn find(&self, keys: &[&str]) -> Option<Column> {
        keys.iter().find_map(|key| self.0.iter().find(|column| column.key == *key)).cloned()
    }
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// A name without its letter case, spaces and punctuation: `Time (µs)` is `timeus`.
pub fn normalised(name: &str) -> String {
    let letters = name.chars().filter(|c| c.is_alphanumeric());
    letters.map(|c| if matches!(c, 'µ' | 'μ' | 'Μ') { 'u' } else { c.to_ascii_lowercase() }).collect()
}
