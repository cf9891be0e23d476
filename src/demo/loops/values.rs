//! Parsers for the values of flags. Each refusal says what is allowed.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::mode::Mode;
use crate::{Pace, Rate};

pub type Parsed<T> = Result<T, String>;

/// A month.
const MAX_SECONDS: f64 = 2_678_400.0;

#[derive(Clone, Debug)]
pub struct Modes(pub Vec<Mode>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum StampUse {
    /// Use the system's stamps while they are believable
    Auto,
    /// Hide them from the clock, though not from the metrics
    Estimate,
}

pub fn number(text: &str, range: RangeInclusive<f64>) -> Parsed<f64> {
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
}

pub fn whole(text: &str, range: RangeInclusive<u64>) -> Parsed<u64> {
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected a whole number from {} to {}", range.start(), range.end()))
}

/// Two values, in the `form` that the help shows, such as `MIN:MAX`.
pub fn pair<A, B>(
    text: &str,
    (separator, form): (char, &str),
    first: impl Fn(&str) -> Parsed<A>,
    second: impl Fn(&str) -> Parsed<B>,
) -> Parsed<(A, B)> {
    let (a, b) = text.split_once(separator).ok_or_else(|| format!("expected {form}"))?;
    let blame = |part: &str, cause: String| format!("{part:?} in {form}: {cause}");
    Ok((first(a).map_err(|cause| blame(a, cause))?, second(b).map_err(|cause| blame(b, cause))?))
}

pub fn millis(text: &str, range: RangeInclusive<f64>) -> Parsed<Duration> {
    number(text, range).map(|ms| Duration::from_nanos((ms * 1e6).round() as u64))
}

fn rate(text: &str, range: RangeInclusive<f64>) -> Parsed<Rate> {
    let rate = text.trim().parse::<Rate>().ok().filter(|rate| range.contains(&rate.as_hz()));
    let (least, most) = range.into_inner();
    rate.ok_or_else(|| {
        format!("expected a rate from {least} to {most} Hz, such as 60, 59.94 or 60000/1001 (six decimals at most)")
    })
}

pub fn tick_rate(text: &str) -> Parsed<Rate> {
    rate(text, 0.1..=10_000.0)
}

pub fn refresh_rate(text: &str) -> Parsed<Rate> {
    rate(text, 1.0..=1000.0)
}

pub fn pace(text: &str) -> Parsed<Pace> {
    text.trim().parse::<Pace>().map_err(|cause| cause.to_string())
}

pub fn modes(text: &str) -> Parsed<Modes> {
    if text.trim().eq_ignore_ascii_case("all") {
        return Ok(Modes(Mode::ALL.to_vec()));
    }
    let mut modes = Vec::new();
    for name in text.split(',') {
        let mode = name.parse().map_err(|cause| format!("{cause}, or all"))?;
        if modes.contains(&mode) {
            return Err(format!("{mode} is given twice"));
        }
        modes.push(mode);
    }
    Ok(Modes(modes))
}

pub fn phase(text: &str) -> Parsed<f64> {
    let phase = number(text, 0.0..=1.0).ok().filter(|&phase| phase < 1.0);
    phase.ok_or_else(|| "expected a share of a tick from 0 to below 1".into())
}

pub fn seconds(text: &str) -> Parsed<Duration> {
    number(text, 0.001..=MAX_SECONDS).map(Duration::from_secs_f64)
}

fn moment(text: &str) -> Parsed<Duration> {
    number(text, 0.0..=MAX_SECONDS).map(Duration::from_secs_f64)
}

pub fn work(text: &str) -> Parsed<Duration> {
    millis(text, 0.0..=1000.0)
}

fn min_max<T>(text: &str, parse: impl Fn(&str) -> Parsed<T>, key: impl Fn(&T) -> f64) -> Parsed<(T, T)> {
    let (least, most) = pair(text, (':', "MIN:MAX"), &parse, &parse)?;
    if key(&least) <= key(&most) { Ok((least, most)) } else { Err("MIN must not be above MAX".into()) }
}

pub fn load(text: &str) -> Parsed<(Duration, Duration)> {
    if text.contains(':') { min_max(text, work, Duration::as_secs_f64) } else { work(text).map(|load| (load, load)) }
}

pub fn vrr(text: &str) -> Parsed<(Rate, Rate)> {
    min_max(text, refresh_rate, |rate| rate.as_hz())
}

pub fn switch(text: &str) -> Parsed<(Duration, Rate)> {
    pair(text, (':', "S:HZ"), moment, refresh_rate)
}

pub fn stall(text: &str) -> Parsed<(Duration, Duration)> {
    pair(text, (':', "S:MS"), moment, |ms| millis(ms, 0.0..=43_200_000.0))
}

pub fn stretch(text: &str) -> Parsed<(Duration, Duration)> {
    pair(text, (':', "S:LENGTH"), moment, seconds)
}

pub fn burst(text: &str) -> Parsed<(Duration, (Duration, Duration))> {
    let form = (':', "S:LENGTH:MS");
    pair(text, form, moment, |rest| pair(rest, form, seconds, work))
}

pub fn size(text: &str) -> Parsed<(u32, u32)> {
    let side = |text: &str| whole(text, 1..=16_384).map(|pixels| pixels as u32);
    pair(&text.to_ascii_lowercase(), ('x', "WxH"), side, side)
}

pub fn zoom(text: &str) -> Parsed<f64> {
    number(text, 0.25..=64.0)
}
