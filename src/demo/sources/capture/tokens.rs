//! Finds the numbers in a line of a log.

use super::fields::normalised;
use super::units::Unit;

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub value: f64,
    pub text: &'a str,
    /// The word before it.
    pub label: &'a str,
    /// The word after it.
    pub suffix: &'a str,
    /// All that lies between it and the number before.
    gap: &'a str,
    rest: &'a str,
}

impl Token<'_> {
    pub fn unit(&self) -> Option<Unit> {
        if self.suffix.is_empty() { None } else { Unit::named(&normalised(self.suffix)) }
    }
}

pub fn tokens(line: &str, decimal_comma: bool) -> impl Iterator<Item = Token<'_>> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let token = first_token(rest, if decimal_comma { b',' } else { b'.' })?;
        rest = token.rest;
        Some(token)
    })
}

/// The letters of a line, less the units of its numbers. Lines from one `print` have the same.
pub fn words(line: &str, decimal_comma: bool) -> String {
    let (mut words, mut rest, mut unit_length) = (String::new(), line, 0);
    let mut add = |text: &str| words.extend(text.chars().filter(|c| c.is_alphabetic()));
    for token in tokens(line, decimal_comma) {
        add(token.gap.trim_start().get(unit_length..).unwrap_or_default());
        (rest, unit_length) = (token.rest, token.unit().map_or(0, |_| token.suffix.len()));
    }
    add(rest.trim_start().get(unit_length..).unwrap_or_default());
    words
}

fn first_token(text: &str, mark: u8) -> Option<Token<'_>> {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let after_digits = |at: usize| (at..bytes.len()).find(|at| !is_digit(*at)).unwrap_or(bytes.len());
    // A mark or a minus sign belongs to the number unless it joins it to a word, as in `frame-12`.
    let stands_apart = |at: usize| if at == 0 { text.len() > 1 } else { !bytes[at - 1].is_ascii_alphanumeric() };

    let mut start = bytes.iter().position(u8::is_ascii_digit)?;
    let mut end = after_digits(start);
    if start > 0 && bytes[start - 1] == b'.' && stands_apart(start - 1) {
        start -= 1;
    } else if bytes.get(end) == Some(&mark) && is_digit(end + 1) {
        end = after_digits(end + 1);
    }
    if start > 0 && bytes[start - 1] == b'-' && stands_apart(start - 1) {
        start -= 1;
    }
    if let Some(b'e' | b'E') = bytes.get(end) {
        let digits = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        if is_digit(digits) {
            end = after_digits(digits);
        }
    }

    let (gap, number, rest) = (&text[..start], &text[start..end], &text[end..]);
    let value = if mark == b',' { number.replace(',', ".").parse() } else { number.parse() }.ok()?;
    let is_break = |c: char| !c.is_alphabetic() && c != '_';
    let label = gap.split(is_break).rfind(|word| !word.is_empty()).unwrap_or_default();
    let suffix = rest.trim_start().split(is_break).next().unwrap_or_default();
    Some(Token { value, text: number, label, suffix, gap, rest })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_come_with_their_labels_and_units() {
        let line = "frame-12: dt_ms=-1.5e1, took .5 µs";
        let found: Vec<_> = tokens(line, false).map(|token| (token.label, token.value, token.unit())).collect();
        assert_eq!(found, [("frame", 12.0, None), ("dt_ms", -15.0, None), ("took", 0.5, Some(Unit::Microseconds))]);
        assert_eq!(words(line, false), "framedtmstook");
    }
}
