//! The result of a blind test.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BlindScore {
    pub rounds: usize,
    pub picked: BTreeMap<&'static str, usize>,
    /// How often guessing splits the picks at least this unevenly, either way.
    pub chance: f64,
}

impl fmt::Display for BlindScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rounds == 0 {
            return f.write_str("No round of the blind test was answered.");
        }
        let picks: Vec<_> = self.picked.iter().map(|(mode, count)| format!("{mode} in {count}")).collect();
        let conclusion = if self.chance < 0.05 { "you can tell them apart" } else { "this could be luck" };
        write!(f, "Of {} rounds you picked {}. ", self.rounds, picks.join(" and "))?;
        write!(f, "Guessing gives a split this uneven {:.1}% of the time, so {conclusion}.", 100.0 * self.chance)
    }
}
