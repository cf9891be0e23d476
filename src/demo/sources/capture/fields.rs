//! Lines to fields, and fields to numbers.

use std::borrow::Cow;

use csv_core::{Reader, ReaderBuilder};
use jiff::civil::{DateTime, Time};

/// How one file separates its fields and writes its numbers.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    separator: u8,
    group_mark: Option<char>,
    /// Whether a console or a logger has put its own words around each row.
    is_wrapped: bool,
}

impl Dialect {
    /// The separator that `header` uses most, or spaces if it has none.
    pub fn of_header(header: &str) -> Self {
        let uses = |separator: &u8| header.bytes().filter(|byte| byte == separator).count();
        let separator = b"|\t;,".iter().copied().filter(|separator| uses(separator) > 0).max_by_key(uses);
        Self { separator: separator.unwrap_or(b' '), group_mark: None, is_wrapped: false }
    }

    pub fn wrapped(self, is_wrapped: bool) -> Self {
        Self { is_wrapped, ..self }
    }

    /// Learns from `numbers` whether a mark groups digits, which shows in a number such as `1.016,5` or `1,000,000`.
    pub fn with_numbers_of<'a>(self, numbers: impl Iterator<Item = &'a String> + Clone) -> Self {
        let is_shown_by = |mark: char, number: &str| {
            number.contains(mark) && number.matches(['.', ',']).count() > 1 && ungrouped(number, Some(mark)).is_some()
        };
        let group_mark = ['.', ','].into_iter().find(|mark| numbers.clone().any(|number| is_shown_by(*mark, number)));
        Self { group_mark, ..self }
    }

    pub fn is_spaced(self) -> bool {
        self.separator == b' '
    }

    /// The field as a number: NaN where it says that there is none, and `None` where it makes no sense.
    pub fn value(self, field: &str) -> Option<f64> {
        let is_any = |words: &[&str]| words.iter().any(|word| field.eq_ignore_ascii_case(word));
        match self.number(field) {
            Some(number) => Some(number),
            None if is_any(&["NA", "", "N/A", "#N/A", "NaN", "null", "nil", "None", "undefined", "-"]) => {
                Some(f64::NAN)
            }
            None if is_any(&["true"]) => Some(1.0),
            None if is_any(&["false"]) => Some(0.0),
            None => date_time_ms(field),
        }
    }

    fn number(self, field: &str) -> Option<f64> {
        let plain = if self.group_mark == Some('.') { None } else { finite(field) };
        plain.or_else(|| field.bytes().any(|byte| byte.is_ascii_digit()).then(|| ungrouped(field, self.group_mark))?)
    }
}

/// Splits one line at a time, so that a stray quote costs one row and not the rest of the file.
pub struct Splitter {
    dialect: Dialect,
    reader: Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    pub fn new(dialect: Dialect) -> Self {
        let reader = ReaderBuilder::new().delimiter(dialect.separator).build();
        Self { dialect, reader, bytes: Vec::new(), ends: Vec::new() }
    }

    pub fn split(&mut self, line: &str) -> Fields<'_> {
        let line = match self.dialect {
            dialect if dialect.is_spaced() => line.split_whitespace().collect::<Vec<_>>().join(" ").into(),
            Dialect { is_wrapped: true, separator, .. } => unwrapped(line, separator.into()).into(),
            _ => Cow::from(line),
        };
        self.bytes.resize(self.bytes.len().max(line.len() + 1), 0);
        self.ends.resize(self.bytes.len() + 1, 0);
        self.reader.reset();
        let (_, _, length, count) = self.reader.read_record(line.as_bytes(), &mut self.bytes, &mut self.ends);
        // Empty input ends the record.
        let (.., last) = self.reader.read_record(&[], &mut [], &mut self.ends[count..]);
        Fields { text: str::from_utf8(&self.bytes[..length]).unwrap_or_default(), ends: &self.ends[..count + last] }
    }

    pub fn all(&mut self, line: &str) -> Vec<String> {
        let fields = self.split(line);
        (0..fields.count()).filter_map(|index| fields.get(index)).map(String::from).collect()
    }
}

pub struct Fields<'a> {
    text: &'a str,
    ends: &'a [usize],
}

impl<'a> Fields<'a> {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, index: usize) -> Option<&'a str> {
        let end = *self.ends.get(index)?;
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        Some(self.text.get(start..end)?.trim_matches(|c: char| c == '"' || c == '\0' || c.is_whitespace()))
    }
}

/// The row in a line such as `main.js:42 16.7,1,16.7`: the word with the most separators.
fn unwrapped(line: &str, separator: char) -> String {
    let line = line.replace(&format!("{separator} "), &separator.to_string());
    let row = line.split(' ').max_by_key(|word| word.matches(separator).count()).unwrap_or_default();
    let first_field = row.split(separator).next().unwrap_or_default();
    row[first_field.rfind([':', ']']).map_or(0, |at| at + 1)..].to_owned()
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Reads a number whose decimal mark is a point or a comma, whichever is not the `group_mark`.
fn ungrouped(text: &str, group_mark: Option<char>) -> Option<f64> {
    let (whole, decimals) = text.split_once(|c| matches!(c, '.' | ',') && Some(c) != group_mark).unwrap_or((text, ""));
    let mut groups = whole.split(|c| Some(c) == group_mark || matches!(c, '\u{a0}' | '\u{202f}'));
    let mut plain = groups.next()?.replace('−', "-");
    for group in groups {
        plain += Some(group).filter(|group| group.len() == 3)?;
    }
    if !decimals.is_empty() {
        plain.push('.');
        plain += decimals;
    }
    finite(&plain)
}

/// Milliseconds, to a tenth of a microsecond, of a time of day or of a date as in `2024-3-9 17:05:59.123456789`.
fn date_time_ms(field: &str) -> Option<f64> {
    let field = field.trim_end_matches('Z').replace('T', " ").replace(',', ".");
    let elapsed = match DateTime::strptime("%Y-%m-%d %H:%M:%S%.f", &field) {
        Ok(at) => at.duration_since(jiff::civil::date(2000, 1, 1).into()),
        Err(_) => Time::strptime("%H:%M:%S%.f", &field).ok()?.duration_since(Time::midnight()),
    };
    Some(elapsed.as_millis_f64())
}

/// Spots a last row that was cut short, by how it differs from all the rows before it.
#[derive(Default)]
pub struct RowShapes {
    rows: u64,
    fields: usize,
    /// The digits after the mark in the last field, for as long as every row agrees on them.
    decimals: Option<usize>,
}

impl RowShapes {
    pub fn is_cut_short(&mut self, fields: usize, last_field: &str, has_end: bool) -> bool {
        let decimals = last_field.bytes().rev().position(|byte| byte == b'.' || byte == b',').unwrap_or(0);
        let lost_digits = self.decimals.is_some_and(|usual| decimals < usual);
        let is_cut = !has_end && self.rows > 2 && (fields < self.fields || lost_digits);
        // OCAT's first row is longer than the others, so the second sets the pattern.
        self.decimals = Some(decimals).filter(|_| self.rows < 2 || self.decimals == Some(decimals));
        self.fields = if self.rows < 2 { fields } else { self.fields.min(fields) };
        self.rows += 1;
        is_cut
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(header: &str, row: &str) -> Vec<Option<f64>> {
        let fields = Splitter::new(Dialect::of_header(header)).all(row);
        let dialect = Dialect::of_header(header).with_numbers_of(fields.iter());
        fields.iter().map(|field| dialect.value(field)).collect()
    }

    #[test]
    fn numbers_are_read_in_each_dialect() {
        for (header, row) in [
            ("a,b,c", "1016.5, -2.25 ,1"),
            ("a;b;c", "1.016,5;−2,25;TRUE"),
            ("a\tb\tc", "1,016.5\t-225e-2\t1"),
            ("a,b,c", r#""1016,5","-2,25","1""#),
            ("a;b;c", "1016,5;-2.250;1"),
            ("a  b c", " 1016.5   -2.25 1"),
        ] {
            assert_eq!(values(header, row), [Some(1016.5), Some(-2.25), Some(1.0)], "{row}");
        }
    }

    #[test]
    fn what_is_no_number_is_not_guessed() {
        assert_eq!(values("a;b", "inf;1e999;about 3.5;1.2.3;#DIV/0!"), [None; 5]);
    }
}
