//! Keeps text as text.

use std::fmt::{self, Write};

/// Writes its text so that a browser shows it and never acts on it.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", c as u32),
            c => f.write_char(c),
        })
    }
}
