//! Simulated games, each with a known cause or with none.

mod lists;
mod loops;
mod pipelines;

use super::Fault::*;
use super::*;
use crate::Timestamp;

const RATES: [f64; 9] = [50.0, 59.94, 60.0, 75.0, 90.0, 120.0, 144.0, 165.0, 240.0];

fn at(ms: f64) -> Timestamp {
    Timestamp::from_nanos((ms * 1e6) as u64)
}

/// Runs `check` at each rate with several seeds, and reports all that it complains of at once.
#[track_caller]
fn at_each_rate(check: impl Fn(f64, &mut fastrand::Rng) -> Result<(), String>) {
    let cases = RATES.into_iter().flat_map(|hz| (0..3).map(move |seed| (hz, seed + hz as u64)));
    let failures = cases.filter_map(|(hz, seed)| {
        let failure = check(hz, &mut fastrand::Rng::with_seed(seed)).err()?;
        Some(format!("{hz} Hz, seed {seed}: {failure}"))
    });
    let failures: Vec<String> = failures.collect();
    assert!(failures.is_empty(), "{} cases failed:\n{}", failures.len(), failures.join("\n"));
}

impl Outcome {
    fn has(&self, expected: &[Fault]) -> Result<&Self, String> {
        let faults: Vec<Fault> = self.findings.iter().map(|finding| finding.fault).collect();
        self.expect(faults == expected, &format!("{expected:?}"))
    }

    fn says(&self, words: &str) -> Result<&Self, String> {
        let symptoms = self.findings.iter().map(|finding| &finding.symptom);
        self.expect(symptoms.chain(&self.remarks).any(|text| text.contains(words)), words)
    }

    fn is_at(&self, hz: f64) -> Result<&Self, String> {
        self.expect(self.rate.is_some_and(|rate| (rate.hz / hz - 1.0).abs() < 0.005), &format!("{hz} Hz"))
    }

    fn expect(&self, holds: bool, what: &str) -> Result<&Self, String> {
        let found: Vec<_> = self.findings.iter().map(|finding| (finding.fault, &finding.symptom)).collect();
        let failure = || format!("not {what}: {found:?} {:?} {:?} {:?}", self.remarks, self.rate, self.refresh);
        holds.then_some(self).ok_or_else(failure)
    }
}
