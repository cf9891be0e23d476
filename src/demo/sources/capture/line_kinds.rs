//! Tells which lines of a log come from the same `print`.

use std::collections::BTreeMap;

use super::names::{Column, Role, words};
use super::text::printable;
use super::tokens::Token;

/// One `print` may take another of these for a slow frame.
const LEVELS: [&str; 11] = ["trace", "debug", "info", "warn", "warning", "error", "fatal", "d", "i", "w", "e"];
/// Lines whose words change from one to the next this often take turns, and are no change of scene.
const MIN_TURNS: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
pub enum LineSorter {
    /// The words next to the numbers tell lines apart, so that a prefix may change.
    NearestWords,
    /// Lines that share those take turns, as `physics process` and `process` do.
    WholeLabel,
}

impl LineSorter {
    /// Each of the `lines` has a number.
    pub fn for_lines<'a>(lines: impl Iterator<Item = &'a [Token<'a>]>) -> Self {
        let mut last_labels = BTreeMap::new();
        let mut turns = BTreeMap::<_, usize>::new();
        let mut count = 0.0;
        for numbers in lines {
            count += 1.0;
            let label = whole_label(numbers);
            let last = last_labels.insert(Self::NearestWords.pattern(numbers), label.clone());
            if last.is_some_and(|last| last != label) {
                *turns.entry(label).or_default() += 1;
            }
        }
        // Labels that never come again hold an id or a name, and mark no kind of line.
        let takers = turns.values().filter(|turns| **turns >= 3 && 2.0 * **turns as f64 >= MIN_TURNS * count);
        if takers.count() >= 2 { Self::WholeLabel } else { Self::NearestWords }
    }

    /// Lines of one kind have the same.
    pub fn pattern(self, numbers: &[Token<'_>]) -> String {
        // A remark after a delta, as in `dt=33 SLOW`, must not hide the frames that matter most.
        let is_delta =
            |token: &Token<'_>| matches!(Column::labelled(0, token.label).role, Role::Delta | Role::FrameTime);
        let mut pattern = self.name(numbers).unwrap_or_default();
        for token in numbers {
            let is_remark = !token.suffix.is_empty() && is_delta(token);
            pattern.extend([token.word(), "#", if is_remark { "" } else { token.suffix }]);
        }
        pattern
    }

    /// What to call a line's first number, where the word before it is not enough.
    pub fn name(self, numbers: &[Token<'_>]) -> Option<String> {
        matches!(self, Self::WholeLabel).then(|| printable(&whole_label(numbers)))
    }

    /// Lines that come this often, beside the commonest, may be the ones that time the frames.
    pub fn least_share(self) -> f64 {
        match self {
            Self::NearestWords => 0.4,
            Self::WholeLabel => MIN_TURNS / 2.0,
        }
    }
}

fn whole_label(numbers: &[Token<'_>]) -> String {
    let is_level = |word: &&str| LEVELS.iter().any(|level| word.eq_ignore_ascii_case(level));
    let label = numbers.iter().flat_map(|token| words(token.label));
    label.filter(|word| !is_level(word)).collect::<Vec<_>>().join(" ")
}
