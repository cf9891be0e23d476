//! Lines to fields, and fields to numbers.

use std::ops::Range;

/// How one file separates its fields and writes its numbers.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    separator: u8,
    group_mark: Option<char>,
}

impl Dialect {
    /// The separator that `header` uses most, or spaces if it has none.
    pub fn of_header(header: &str) -> Self {
        let uses = |separator: &u8| header.bytes().filter(|byte| byte == separator).count();
        let separator = b"|\t;,".iter().copied().filter(|separator| uses(separator) > 0).max_by_key(uses);
        Self { separator: separator.unwrap_or(b' '), group_mark: None }
    }

    /// Learns from `rows` whether a mark groups digits, which shows in a number such as `1.016,5` or `1,000,000`.
    pub fn with_numbers_of<'a>(self, rows: impl Iterator<Item = &'a str>) -> Self {
        let numbers: Vec<&str> = rows.flat_map(|row| self.fields(row)).collect();
        let is_shown_by = |mark: char, number: &str| {
            number.contains(mark) && number.matches(['.', ',']).count() > 1 && ungrouped(number, Some(mark)).is_some()
        };
        let group_mark = ['.', ','].into_iter().find(|mark| numbers.iter().any(|number| is_shown_by(*mark, number)));
        Self { group_mark, ..self }
    }

    pub fn is_spaced(self) -> bool {
        self.separator == b' '
    }

    pub fn fields(self, line: &str) -> Vec<&str> {
        let mut ranges = Vec::new();
        self.split(line, &mut ranges);
        ranges.into_iter().map(|range| unquoted(&line[range])).collect()
    }

    /// A quote never reaches past its line, so a stray one costs one row and not the rest of the file.
    pub fn split(self, line: &str, ranges: &mut Vec<Range<usize>>) {
        ranges.clear();
        let has_quotes = memchr::memchr(b'"', line.as_bytes()).is_some();
        let (mut start, mut in_quotes) = (0, false);
        for (index, &byte) in line.as_bytes().iter().enumerate() {
            if byte == self.separator && !in_quotes {
                ranges.push(start..index);
                start = index + 1;
            } else if has_quotes && byte == b'"' {
                in_quotes = !in_quotes;
            }
        }
        ranges.push(start..line.len());
        if self.is_spaced() {
            ranges.retain(|range| !range.is_empty());
        }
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
            None => None,
        }
    }

    fn number(self, field: &str) -> Option<f64> {
        let plain = if self.group_mark == Some('.') { None } else { finite(field) };
        plain.or_else(|| field.bytes().any(|byte| byte.is_ascii_digit()).then(|| ungrouped(field, self.group_mark))?)
    }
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

pub fn unquoted(field: &str) -> &str {
    field.trim_matches(|c: char| c == '"' || c == '\0' || c.is_whitespace())
}

/// A column's name without its letter case, spaces and punctuation: `Time (µs)` is `timeus`.
pub fn normalised(name: &str) -> String {
    let letters = name.chars().filter(|c| c.is_alphanumeric());
    letters.map(|c| if matches!(c, 'µ' | 'μ') { 'u' } else { c.to_ascii_lowercase() }).collect()
}

/// Milliseconds since the year 2000 of PresentMon's `2024-3-9 17:05:59.123456789`, to a tenth of a microsecond.
pub fn date_time_ms(field: &str) -> Option<f64> {
    let (date, time) = field.split_once([' ', 'T'])?;
    let mut date = date.splitn(3, '-').map(|part| part.parse::<u16>().ok().map(i64::from));
    let (year, month, day) = (date.next()??, date.next()??, date.next()??);
    let mut time = time.splitn(3, ':');
    let mut whole = || time.next()?.parse::<u8>().ok().map(i64::from);
    let (hour, minute) = (whole()?, whole()?);
    let second = time.next()?.replace(',', ".").parse().ok().filter(|second| (0.0..61.0).contains(second))?;

    // Years are counted from March, which puts the leap day last.
    let (year, month) = if month < 3 { (year - 2001, month + 9) } else { (year - 2000, month - 3) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    let days = year * 365 + leap_days + (153 * month + 2) / 5 + day + 59;
    Some(f64::mul_add(second, 1e3, (((days * 24 + hour) * 60 + minute) * 60_000) as f64))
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
        let dialect = Dialect::of_header(header).with_numbers_of([row].into_iter());
        dialect.fields(row).into_iter().map(|field| dialect.value(field)).collect()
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

    #[test]
    fn dates_run_on_over_the_ends_of_months_and_years() {
        assert_eq!(date_time_ms("2000-1-1 0:00:00.5"), Some(500.0));
        for (before, after) in [("2024-2-29", "2024-3-1"), ("2025-2-28", "2025-3-1"), ("2025-12-31", "2026-1-1")] {
            let before = date_time_ms(&format!("{before} 23:59:59.990000000")).unwrap();
            assert_eq!(date_time_ms(&format!("{after} 0:00:00.006000000")), Some(before + 16.0));
        }
    }
}
