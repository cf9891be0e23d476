//! A few words from the system, such as an adapter's name.

use std::fmt;

use serde::Serialize;

/// It has nothing that splits a cell, starts a formula or steers a terminal, so it is the same wherever it is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Label(String);

impl Label {
    const MAX_CHARS: usize = 200;

    pub fn new(text: &str) -> Self {
        let is_kept = |c: char| c.is_alphanumeric() || "()[].:/'_+-".contains(c);
        let words: Vec<_> = text.split(|c| !is_kept(c)).filter(|word| !word.is_empty()).collect();
        Self(words.join(" ").chars().skip_while(|c| !c.is_alphanumeric()).take(Self::MAX_CHARS).collect())
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_words_are_kept() {
        assert_eq!(Label::new("llvmpipe (LLVM 15.0.6, 256 bits)").0, "llvmpipe (LLVM 15.0.6 256 bits)");
        assert_eq!(Label::new("=-\u{1b}[2J\"a\";\tb\n").0, "2J a b");
    }
}
