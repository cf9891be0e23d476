//! Bytes to lines: UTF-8, or UTF-16 with its byte-order mark, and any line ends.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use anyhow::{Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Long enough for 50,000 frame times pasted as one line.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// How much of a file's start is used to tell its format.
const HEAD_BYTES: usize = 1 << 16;
const ESCAPE: u8 = 0x1b;

/// A file's first lines that hold anything, with their numbers.
pub type Head = [(u64, String)];

/// A file as UTF-8, whose start can be looked at before it is read.
pub struct Decoded<'a> {
    head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
}

impl<'a> Decoded<'a> {
    pub fn decode(input: impl Read + 'a) -> io::Result<Self> {
        let mut rest = DecodeReaderBytesBuilder::new().strip_bom(true).build(input);
        let mut head = Vec::new();
        rest.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        Ok(Self { head, rest: Box::new(rest) })
    }

    pub fn head(&self) -> Vec<(u64, String)> {
        let mut lines = Lines::new(&self.head[..]);
        let mut head = Vec::new();
        while let Ok(Some(line)) = lines.next() {
            if line.has_end || self.head.len() < HEAD_BYTES || head.is_empty() {
                head.push((line.number, line.text.into_owned()));
            }
        }
        head
    }

    /// Text has no control characters to speak of; archives, traces and images are full of them.
    pub fn is_binary(&self) -> bool {
        let is_control = |byte: &&u8| matches!(byte, 1..=8 | 14..=26 | 28..=31);
        self.head.iter().take(2).any(|byte| *byte == 0)
            || self.head.iter().filter(is_control).count() * 50 > self.head.len()
    }

    pub fn into_reader(self) -> impl BufRead + 'a {
        BufReader::with_capacity(HEAD_BYTES, Cursor::new(self.head).chain(self.rest))
    }
}

pub struct Line<'a> {
    pub number: u64,
    pub text: Cow<'a, str>,
    /// Only a last line can lack its end, and it may then have been cut short.
    pub has_end: bool,
}

/// Splits at LF, CRLF and CR, and passes over lines of nothing but spaces and separators.
pub struct Lines<R> {
    input: R,
    line: Vec<u8>,
    number: u64,
    after_carriage_return: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input, line: Vec::new(), number: 0, after_carriage_return: false }
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>> {
        loop {
            let has_end = self.fill_line()?;
            // A log that was saved from a terminal keeps its colours, whose codes hold numbers.
            if self.line.contains(&ESCAPE) {
                self.line = anstream::adapter::strip_bytes(&self.line).into_vec();
            }
            if !self.line.iter().all(|byte| b" \t,;\"`\0\x1a".contains(byte)) {
                let (text, _) = encoding_rs::UTF_8.decode_without_bom_handling(&self.line);
                return Ok(Some(Line { number: self.number, text, has_end }));
            }
            if !has_end {
                return Ok(None);
            }
        }
    }

    fn fill_line(&mut self) -> Result<bool> {
        self.line.clear();
        self.number += 1;
        if std::mem::take(&mut self.after_carriage_return) && self.input.fill_buf()?.first() == Some(&b'\n') {
            self.input.consume(1);
        }
        loop {
            let bytes = self.input.fill_buf()?;
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let length = end.unwrap_or(bytes.len());
            if self.line.len() + length > MAX_LINE_BYTES {
                bail!("line {} is longer than the limit of {} MiB", self.number, MAX_LINE_BYTES >> 20);
            }
            self.line.extend_from_slice(&bytes[..length]);
            self.after_carriage_return = bytes.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() || length == 0 {
                return Ok(end.is_some());
            }
        }
    }
}

pub fn is_comment(line: &str) -> bool {
    line.starts_with("//") || line.starts_with("# ")
}

/// A file's text made fit for a message: short, and unable to send a terminal commands.
pub fn printable(text: &str) -> String {
    const MAX_CHARS: usize = 80;
    let shown = text.chars().take(MAX_CHARS).map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c });
    shown.chain(text.chars().nth(MAX_CHARS).map(|_| '…')).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn head(bytes: &[u8]) -> Vec<(u64, String)> {
        Decoded::decode(bytes).unwrap().head()
    }

    #[test]
    fn lines_keep_their_numbers_whatever_ends_them() {
        let expected = [(1, "a"), (2, "b"), (5, "c"), (6, "d")].map(|(number, text)| (number, text.to_owned()));
        assert_eq!(head(b"a\r\nb\r\r\n ;;\nc\nd"), expected);
    }

    #[test]
    fn an_endless_line_is_refused_without_reading_to_its_end() {
        let error = Lines::new(BufReader::new(io::repeat(b'1'))).next().err().unwrap();
        assert_eq!(error.to_string(), "line 1 is longer than the limit of 1 MiB");
    }
}
