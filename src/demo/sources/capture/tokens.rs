//! Finds the numbers in a line of a log, and passes over its dates, times of day, source positions and names.

use super::names::{Column, Role, normalised, words};
use crate::demo::session::unit::Unit;

const MONTHS: &str = "January February March April May June July August September October November December";

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub value: f64,
    pub text: &'a str,
    pub unit: Option<Unit>,
    /// What stands between it and the number before.
    pub label: &'a str,
    /// The word that follows it and its unit, unless that is the next number's name.
    pub suffix: &'a str,
    /// A whole number alone in brackets, as loggers write a process's id.
    pub is_id: bool,
}

impl Token<'_> {
    /// The last word before it.
    pub fn word(&self) -> &str {
        words(self.label).next_back().unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Tokens<'a> {
    pub numbers: Vec<Token<'a>>,
    pub time_of_day_ms: Option<f64>,
}

/// How one log writes its numbers.
#[derive(Clone, Copy, Debug)]
pub struct Notation {
    pub decimal_mark: char,
    /// Whether `00:00:00.0166667` is a number of seconds, as .NET and Python print a span, and no time of day.
    pub has_spans: bool,
}

pub fn tokens(line: &str, notation: Notation) -> Tokens<'_> {
    let mut found = Tokens::default();
    let mut rest = line;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (before, from) = rest.split_at(start);
        let (joined, after) = from.split_at(joined_length(from, |c| ".:/-".contains(c)));
        if notation.has_spans
            && let Some((token, after)) = span(before, from)
        {
            found.numbers.push(token);
            rest = after;
        } else if let Some(time) = joined.split('-').find(|part| is_time_of_day(part)) {
            let (millis, after) = split_millis(after);
            found.time_of_day_ms = found.time_of_day_ms.or(time_of_day_ms(time).map(|ms| ms + millis));
            rest = after_logcat_ids(after);
        } else if is_date(before, joined, after) || is_source_position(before, joined) {
            rest = after;
        } else if is_name(before, joined, after) {
            rest = after.trim_start_matches(char::is_alphanumeric);
        } else {
            let (token, after) = number(rest, start, notation.decimal_mark);
            found.numbers.push(token);
            rest = after;
        }
    }
    found
}

/// How far the digits at the start of `text` go on, over single characters that `joins` them.
fn joined_length(text: &str, joins: impl Fn(char) -> bool) -> usize {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    (0..bytes.len()).find(|at| !(is_digit(*at) || joins(bytes[*at].into()) && is_digit(at + 1))).unwrap_or(bytes.len())
}

/// `19:00:00.123`, or Unreal's `19.00.00:123`.
fn is_time_of_day(text: &str) -> bool {
    text.contains(':') && text.matches(':').count() + text.matches([':', '.']).count() >= 4
}

fn time_of_day_ms(text: &str) -> Option<f64> {
    let mut parts = text.split([':', '.']);
    let mut next = |limit: f64| parts.next()?.parse::<f64>().ok().filter(|part| *part < limit);
    let seconds = (next(24.0)? * 60.0 + next(60.0)?) * 60.0 + next(61.0)?;
    Some(1e3 * (seconds + format!("0.{}0", parts.next().unwrap_or_default()).parse::<f64>().ok()?))
}

/// The span at the start of `text`, and what follows it. Whole seconds are a time of day, unless the hour is 0.
fn span<'a>(label: &'a str, text: &'a str) -> Option<(Token<'a>, &'a str)> {
    let (digits, after) = text.split_at(joined_length(text, |c| ":.,".contains(c)));
    let ms = time_of_day_ms(&digits.replace(',', ".")).filter(|_| digits.matches(':').count() == 2)?;
    let token = Token { value: ms / 1e3, text: digits, unit: Some(Unit::Seconds), label, suffix: "", is_id: false };
    (digits.contains(['.', ',']) || ms < 3.6e6).then_some((token, after))
}

/// Python's and Java's loggers write `19:00:00,123`.
fn split_millis(text: &str) -> (f64, &str) {
    let split = text.strip_prefix(',').and_then(|text| text.split_at_checked(3));
    let split = split.filter(|(_, after)| after.starts_with([' ', ']', ':']));
    split.and_then(|(millis, after)| Some((millis.parse::<u16>().ok()?.into(), after))).unwrap_or((0.0, text))
}

/// Android's log has the process, the thread and a letter after the time.
fn after_logcat_ids(text: &str) -> &str {
    let after = text.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
    let has_level = matches!(after.as_bytes(), [b'V' | b'D' | b'I' | b'W' | b'E' | b'F', b' ', ..]);
    if has_level { after } else { text }
}

fn is_date(before: &str, joined: &str, after: &str) -> bool {
    let is_month = |word: Option<&str>| {
        word.is_some_and(|word| word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word)))
    };
    let mut separators = joined.matches(['.', ':', '/', '-']);
    match separators.next() {
        None => {
            is_month(words(before).next_back())
                || is_month(words(after.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default()).next())
        }
        Some(first) if separators.clone().next().is_some() => separators.all(|other| other == first),
        // A month and a day, or an hour and a minute.
        Some(only) => only != "." && only != "/" && joined.len() == 5 && joined.find(only) == Some(2),
    }
}

/// `main.ts:42`, `Game.cs(42)` or `main.js?t=1:42:7`.
fn is_source_position(before: &str, joined: &str) -> bool {
    let word = before.rsplit(char::is_whitespace).next().unwrap_or_default();
    let extension = word.rsplit_once('.').and_then(|(_, end)| end.split_once([':', '(', '?']));
    extension.is_some_and(|(extension, _)| {
        let is_short = (1..=5).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_lowercase());
        is_short && !joined.contains('.') && (extension == "ts" || Column::new(0, extension).role == Role::Other)
    })
}

/// Digits in a word, as in `Player2`, `VM123:42` or `0x7f3a`.
fn is_name(before: &str, joined: &str, after: &str) -> bool {
    let rest_of_word = after.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let has_more_digits =
        rest_of_word.trim_start_matches(['e', 'E']).trim_matches(char::is_numeric).contains(char::is_numeric)
            || rest_of_word.starts_with('x');
    let is_duration =
        rest_of_word.split(char::is_numeric).filter(|word| !word.is_empty()).all(|word| unit_of(word).is_some());
    !joined.contains('.')
        && (has_more_digits && !is_duration || before.ends_with(|c: char| c.is_alphabetic() || c == '_'))
}

/// The number whose first digit is at `start`, and what follows its unit.
fn number(text: &str, mut start: usize, mark: char) -> (Token<'_>, &str) {
    let after_digits = |at: usize| at + joined_length(&text[at..], |_| false);
    let has_digit_after = |at: usize, sign: &str| {
        text[at..].strip_prefix(sign).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    // A point or a minus sign belongs to the number unless it joins it to a word, as in `frame-12`.
    let leads_with = |at: usize, sign: char| {
        text[..at].strip_suffix(sign).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric))
    };
    let mut end = after_digits(start);
    if leads_with(start, '.') {
        start -= 1;
    } else if has_digit_after(end, mark.encode_utf8(&mut [0; 4])) {
        end = after_digits(end + 1);
    }
    start -= usize::from(leads_with(start, '-'));
    if let Some(sign) = ["e", "E", "e-", "E-", "e+", "E+"].iter().find(|sign| has_digit_after(end, sign)) {
        end = after_digits(end + sign.len());
    }

    let (label, digits, after) = (&text[..start], &text[start..end], &text[end..]);
    let value = if mark == ',' { digits.replace(',', ".").parse() } else { digits.parse() }.unwrap_or(f64::NAN);
    let (word, after_word) = split_suffix(after);
    let unit = unit_of(word);
    let (value, rest) = unit.map_or((value, after), |unit| add_smaller_units(value, unit, after_word));
    let is_enclosed = label.trim_end().ends_with(['[', '(']) && after.starts_with([']', ')']);
    let is_id = is_enclosed && digits.bytes().all(|byte| byte.is_ascii_digit());
    (Token { value, text: digits, unit, label, suffix: split_suffix(rest).0, is_id }, rest)
}

fn unit_of(word: &str) -> Option<Unit> {
    Unit::named(&normalised(word))
}

/// `16ms 374µs 731ns` is one number, in its first unit. Returns it with the text that follows.
fn add_smaller_units(mut value: f64, unit: Unit, mut text: &str) -> (f64, &str) {
    let is_whole = value.fract() == 0.0;
    let mut last_unit = unit;
    while is_whole
        && let Some((count, smaller, after)) = whole_with_unit(text)
        && smaller.in_ms() < last_unit.in_ms()
    {
        value += count * smaller.in_ms() / unit.in_ms();
        (last_unit, text) = (smaller, after);
    }
    (value, text)
}

fn whole_with_unit(text: &str) -> Option<(f64, Unit, &str)> {
    let text = text.strip_prefix(' ').unwrap_or(text);
    let (digits, after) = text.split_at(joined_length(text, |_| false));
    let count = digits.parse().ok().filter(|count| *count < 1e3)?;
    let (word, after) = split_suffix(after);
    Some((count, unit_of(word)?, after))
}

/// The word at the start of `text`, unless it names a number of its own, as in ` ms=16`.
fn split_suffix(text: &str) -> (&str, &str) {
    let trimmed = text.trim_start();
    let (word, after) =
        trimmed.split_at(trimmed.find(|c: char| !c.is_alphabetic() && c != '_').unwrap_or(trimmed.len()));
    let is_a_name = trimmed.len() < text.len() && after.starts_with(['=', ':']);
    if is_a_name { ("", text) } else { (word, after) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_come_with_their_labels_and_units() {
        let found = tokens(
            "[19:00:01,250] frame-12: dt_ms=-1.5e1, took .5 µs",
            Notation { decimal_mark: '.', has_spans: false },
        );
        let numbers: Vec<_> = found.numbers.iter().map(|token| (token.word(), token.value, token.unit)).collect();
        assert_eq!(numbers, [("frame", 12.0, None), ("ms", -15.0, None), ("took", 0.5, Some(Unit::Microseconds))]);
        assert_eq!(found.time_of_day_ms, Some(68_401_250.0));
    }
}
