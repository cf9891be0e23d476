//! The one way to standard error for errors and log lines, which may quote anything in a user's files and flags.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes `message` so that the terminal shows all of it and obeys none of it.
pub fn print_line(message: impl Display) -> io::Result<()> {
    // Further lines are indented, so that none can pass for a message of its own.
    let lines: Vec<_> = message.to_string().split('\n').map(escape).collect();
    io::stderr().write_all((lines.join("\n  ") + "\n").as_bytes())
}

/// Spells out control characters, and those that reorder the text around them, as `\u{1b}`.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}
