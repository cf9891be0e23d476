//! The rule for which of a log's numbers times its frames. docs/captures.md gives it in words.

use anyhow::{Result, bail, ensure};

use super::format::counts_up;
use super::names::{Column, Role};
use crate::demo::judge::median::median;
use crate::demo::session::unit::Unit;

/// Fewer rows that rise or fall may be deltas that happen to.
const MIN_TREND_ROWS: usize = 12;
/// Deltas are added up over this many rows, so that the rounding of timestamps matters little.
const STRETCH_ROWS: usize = 16;
/// Rows that last this many times their deltas skip frames, whatever `--column` says.
const SAMPLED: f64 = 4.0;
/// A frame rate beside the frames is often an average, so it disagrees with them only beyond this factor.
const RATE_TOLERANCE: f64 = 1.8;

/// A column with its values in the file's first rows.
pub struct Candidate {
    pub column: Column,
    pub values: Vec<f64>,
}

impl Candidate {
    fn steps(&self) -> impl Iterator<Item = f64> + Clone {
        self.values.windows(2).map(|pair| pair[1] - pair[0])
    }

    /// The greatest power of ten of which every value is a multiple.
    fn resolution(&self) -> f64 {
        let is_off = |steps: f64| (steps - steps.round()).abs() > 1e-4 * steps.abs().min(1.0);
        let divides = |step: &f64| !self.values.iter().any(|value| is_off(value / step));
        (-9..=6).rev().map(|power| 10_f64.powi(power)).find(divides).unwrap_or(0.0)
    }

    fn is_counter(&self) -> bool {
        let Column { role, unit, key, .. } = &self.column;
        let could_be = matches!(role, Role::Other | Role::Id) || key == "t";
        let is_whole = unit.is_none() && self.resolution() >= 1.0;
        is_whole && counts_up(self.steps()) && (*role == Role::Frame || could_be && median(self.steps()) == Some(1.0))
    }

    pub fn holds_timestamps(&self) -> bool {
        let is_long = self.values.len() >= MIN_TREND_ROWS;
        let counts_down = is_long && counts_up(self.steps().map(|step| -step));
        let step_ms = self.column.unit.zip(median(self.steps())).map(|(unit, step)| step * unit.in_ms());
        match self.column.role {
            Role::Delta | Role::Frame => false,
            Role::Timestamp => true,
            Role::FrameTime => is_long && counts_up(self.steps()) && step_ms.is_none_or(|ms| ms > 1.0),
            _ => counts_down || counts_up(self.steps()) && (is_long || step_ms.is_none_or(|ms| ms > 1.0)),
        }
    }

    /// The unit that the file gives, or else the likely one.
    fn unit(&self) -> Option<Unit> {
        let guess = || match self.holds_timestamps() {
            true => Unit::guess(self.steps()),
            false => Unit::guess(self.values.iter().copied()),
        };
        self.column.unit.or_else(|| guess().ok())
    }

    /// How far `times` move in a millisecond of these deltas.
    fn pace_of(&self, times: &[f64], unit: Unit) -> Option<f64> {
        let rows = times.len().min(self.values.len());
        let mut ends: Vec<usize> = Vec::new();
        for row in (1..rows).filter(|row| times[*row] != times[row - 1]) {
            if ends.last().is_none_or(|last| row - last >= STRETCH_ROWS.min(rows / 4)) {
                ends.push(row);
            }
        }
        let deltas_ms = |from: usize, to: usize| self.values[from + 1..=to].iter().sum::<f64>() * unit.in_ms();
        median(ends.windows(2).map(|pair| (times[pair[1]] - times[pair[0]]) / deltas_ms(pair[0], pair[1])))
    }

    /// How many times longer a row lasts by `timestamps` than by these deltas, unless the two agree.
    fn mismatch(&self, timestamps: &Self, unit: Unit) -> Option<f64> {
        let pace = self.pace_of(&timestamps.values, unit)?;
        let likely = Unit::ALL.into_iter().find(|unit| (0.5..500.0).contains(&(pace * unit.in_ms())));
        let ratio = pace * timestamps.column.unit.or(likely).map_or(1.0, Unit::in_ms);
        let rounding = self.resolution().min(1.0) / median(self.values.iter().copied())?;
        ((ratio - 1.0).abs() > 0.1 + rounding.min(0.5)).then_some(ratio)
    }

    fn resolution_ms(&self) -> Option<f64> {
        Some(self.resolution() * self.unit()?.in_ms())
    }
}

/// The numbers in a file's first rows, and what the user has said about them.
pub struct Sample<'a> {
    pub candidates: Vec<Candidate>,
    /// For each row, or else empty.
    pub times_of_day_ms: Vec<f64>,
    pub wanted: Option<&'a str>,
    pub unit: Option<Unit>,
}

impl Sample<'_> {
    pub fn with_role(&self, roles: &[Role]) -> Option<&Candidate> {
        roles.iter().find_map(|role| self.candidates.iter().find(|candidate| candidate.column.role == *role))
    }

    /// Those that could be a frame's time.
    fn possible(&self) -> Vec<&Candidate> {
        let is_alone = self.candidates.len() == 1;
        let is_possible = |candidate: &&Candidate| {
            let may_be_a_clock = is_alone && candidate.holds_timestamps();
            !matches!(candidate.column.role, Role::Rate | Role::Id) && (may_be_a_clock || !candidate.is_counter())
        };
        self.candidates.iter().filter(is_possible).collect()
    }

    pub fn has_times(&self) -> bool {
        self.possible().iter().any(|candidate| !candidate.is_counter())
    }

    /// The columns other than `taken` that `--column` could name.
    pub fn list(&self, taken: Option<&Candidate>) -> String {
        let others = self.possible().into_iter().filter(|other| taken.is_none_or(|taken| !std::ptr::eq(*other, taken)));
        others.take(12).map(|other| other.column.to_string()).collect::<Vec<_>>().join(", ")
    }

    pub fn wanted(&self) -> Result<Option<&Candidate>> {
        let Some(wanted) = self.wanted else { return Ok(None) };
        let matching: Vec<_> = self.candidates.iter().filter(|candidate| candidate.column.answers_to(wanted)).collect();
        match matching[..] {
            [only] => Ok(Some(only)),
            [] => bail!("--column {wanted} is none of its columns of numbers: {}", self.list(None)),
            _ => bail!("--column {wanted} names several of its columns, so give the number: {}", self.list(None)),
        }
    }

    pub fn ensure_no_skips(&self) -> Result<()> {
        let Some(counter) = self.candidates.iter().find(|candidate| candidate.is_counter()) else { return Ok(()) };
        let jumps = counter.steps().filter(|step| *step > 1.0).count();
        ensure!(
            self.candidates.len() == 1 || jumps * 10 < counter.values.len(),
            "its frame numbers jump, so it is sampled and skips frames, and replay needs every one. Log each frame"
        );
        Ok(())
    }

    /// The column that times the frames, with a warning if there is cause for one.
    pub fn choose(&self) -> Result<(&Candidate, Option<String>)> {
        let chosen = self.wanted()?.map_or_else(|| self.by_clues(), Ok)?;
        let (chosen, warning) = self.check_against_times(chosen)?;
        Ok((chosen, self.check_against_rate(chosen)?.or(warning)))
    }

    /// A column of frame rates says how long a frame is, and so whether a row is one frame.
    fn check_against_rate(&self, chosen: &Candidate) -> Result<Option<String>> {
        // A rate that never changes may be a target, or the display's.
        let is_measured = |rates: &&Candidate| {
            rates.column.role == Role::Rate && rates.column.key != "hz" && rates.steps().any(|step| step != 0.0)
        };
        let Some(rates) = self.candidates.iter().find(is_measured) else { return Ok(None) };
        let row_length = match chosen.holds_timestamps() {
            true => median(chosen.steps()),
            false => median(chosen.values.iter().copied()),
        };
        let row_ms = row_length.zip(self.unit.or(chosen.unit())).map(|(length, unit)| length * unit.in_ms());
        let Some((row_ms, fps)) = row_ms.zip(median(rates.values.iter().copied())) else { return Ok(None) };
        let frames = row_ms * fps / 1e3;
        if frames <= 0.0 || (1.0 / RATE_TOLERANCE..RATE_TOLERANCE).contains(&frames) {
            return Ok(None);
        }
        let cause = format!(
            "by column {} a row lasts {row_ms:.1} ms, which is {frames:.1} frames at the rate in column {}",
            chosen.column, rates.column
        );
        // Some games work out their rate from the time that a frame's work took.
        let is_named_as_delta = matches!(chosen.column.role, Role::Delta | Role::FrameTime);
        ensure!(
            frames < 1.0 || is_named_as_delta || self.wanted.is_some() && !chosen.holds_timestamps(),
            "{cause}. So it is sampled, or each row is the mean of {frames:.0} frames, and replay needs every one. Log \
             each frame's time, or capture with PresentMon"
        );
        Ok(Some(cause))
    }

    fn check_against_times<'a>(&'a self, chosen: &'a Candidate) -> Result<(&'a Candidate, Option<String>)> {
        let Some(unit) = self.unit.or(chosen.unit()).filter(|_| !chosen.holds_timestamps()) else {
            let step_ms = chosen.resolution_ms().filter(|ms| *ms > 5.0 && chosen.holds_timestamps());
            let advice = "If they were rounded, the rate and the faults are the rounding's";
            return Ok((chosen, step_ms.map(|ms| format!("its times are multiples of {ms:.0} ms. {advice}"))));
        };
        let is_timestamps = |other: &&Candidate| {
            matches!(other.column.role, Role::Timestamp | Role::Time)
                && other.steps().filter(|step| *step < 0.0).count() * 10 < other.values.len()
        };
        let Some(timestamps) =
            self.possible().into_iter().find(is_timestamps).filter(|other| !std::ptr::eq(*other, chosen))
        else {
            self.ensure_not_sampled(chosen, unit)?;
            return Ok((chosen, None));
        };
        if let Some(ratio) = chosen.mismatch(timestamps, unit) {
            let cause = format!(
                "the deltas in column {} do not add up to the timestamps in column {}, which run {ratio:.2} times as fast",
                chosen.column, timestamps.column
            );
            ensure!(
                self.wanted.is_some() && ratio < SAMPLED,
                "{cause}. Either it is sampled and skips frames, and you need to log every one, or those deltas are \
                 not whole frames as they came. Then choose with --column: {}",
                self.list(None)
            );
            return Ok((chosen, Some(cause)));
        }
        // Of two that agree, the deltas are taken unless they are the coarser, or the timestamps are our own `now`.
        let times_win = timestamps.resolution_ms().zip(chosen.resolution_ms()).is_some_and(|(times_ms, deltas_ms)| {
            let is_ours = timestamps.column.key.starts_with("now") && times_ms <= deltas_ms.max(0.5);
            is_ours || deltas_ms > 0.5 && times_ms < deltas_ms
        });
        let takes_times = times_win && self.wanted.is_none() && timestamps.holds_timestamps();
        Ok((if takes_times { timestamps } else { chosen }, None))
    }

    fn ensure_not_sampled(&self, deltas: &Candidate, unit: Unit) -> Result<()> {
        let numbers_frames = self.with_role(&[Role::Frame]).is_some_and(Candidate::is_counter);
        // A logger may write its lines in bursts, so a clock that seems slow proves nothing.
        match deltas.pace_of(&self.times_of_day_ms, unit) {
            Some(pace) if pace > 1.5 && !numbers_frames => bail!(
                "it is sampled and skips frames: by its times of day it has a line for about one frame in {pace:.0}, so \
                 its deltas do not add up. Log every frame"
            ),
            _ => Ok(()),
        }
    }

    fn by_clues(&self) -> Result<&Candidate> {
        let possible = self.possible();
        let adds_up_to = |deltas: &Candidate, times: &Candidate| {
            let is_pair = times.holds_timestamps() && !deltas.holds_timestamps();
            is_pair && deltas.unit().is_some_and(|unit| deltas.mismatch(times, unit).is_none())
        };
        let clues: [&dyn Fn(&Candidate) -> bool; 8] = [
            &|candidate| matches!(candidate.column.role, Role::Delta | Role::FrameTime),
            &|candidate| candidate.column.role == Role::Frame,
            &|candidate| candidate.column.key.starts_with("now"),
            &|candidate| matches!(candidate.column.role, Role::Timestamp | Role::Time) && candidate.holds_timestamps(),
            &|candidate| possible.len() == 2 && possible.iter().any(|other| adds_up_to(candidate, other)),
            &|candidate| candidate.column.unit.is_some() || candidate.column.role == Role::Time,
            &|candidate| candidate.steps().any(|step| step != 0.0),
            &|_| true,
        ];
        let matches =
            clues.map(|clue| possible.iter().copied().filter(|candidate| clue(candidate)).collect::<Vec<_>>());
        match matches.into_iter().find(|matching| !matching.is_empty()).as_deref() {
            Some([first, others @ ..]) if others.iter().all(|other| are_alike(first, other)) => Ok(first),
            Some([a, b]) if let Some(mismatch) = describe_two_deltas(a, b) => {
                bail!("{mismatch}. Choose the real one with --column, by number or name: {}", self.list(None))
            }
            Some(_) => bail!(
                "it is unclear which of its numbers is the frame's time. Choose with --column, by number or name: {}. \
                 A log of your own loop needs the header now_ms,ticks,animation_ms",
                self.list(None)
            ),
            None if self.with_role(&[Role::Rate]).is_some() => {
                bail!("it lists frame rates, which are averages and skip frames. Log each frame's time instead")
            }
            None => bail!("its only numbers are ids or counters. Log each frame's time"),
        }
    }
}

/// Of a game's own delta and a real one, the shorter shows how slow the game runs.
fn describe_two_deltas(a: &Candidate, b: &Candidate) -> Option<String> {
    let total = |deltas: &Candidate| deltas.values.iter().filter(|value| value.is_finite()).sum::<f64>();
    let (short, long) = if total(a) < total(b) { (a, b) } else { (b, a) };
    let percent = 100.0 * total(short) / total(long);
    let is_comparable = a.column.role == Role::Delta && a.column.unit == b.column.unit;
    (is_comparable && a.values.len() == b.values.len() && (1.0..98.0).contains(&percent)).then(|| {
        format!(
            "it has two deltas. If the game moves by column {}, which may be clamped, and column {} is real time, it \
             runs at {percent:.1}% speed",
            short.column, long.column
        )
    })
}

/// Whether two columns say the same, perhaps in different units.
fn are_alike(a: &Candidate, b: &Candidate) -> bool {
    let Some((a_unit, b_unit)) = a.unit().zip(b.unit()) else { return false };
    let agree = |(a, b): (f64, f64)| (a * a_unit.in_ms() - b * b_unit.in_ms()).abs() < 0.1;
    a.column.role != Role::Other && a.steps().zip(b.steps()).all(agree)
}
