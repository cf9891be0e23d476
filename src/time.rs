//! Instants and rates, in integers. Spans are [`Duration`]s.

use core::fmt;
use core::ops::{Add, AddAssign, Sub, SubAssign};
use core::str::FromStr;
use core::time::Duration;

const NANOS_PER_SECOND: u128 = 1_000_000_000;

/// An instant on a monotonic clock, in nanoseconds from an origin of your choice.
///
/// ```
/// use core::time::Duration;
/// use framestamp::Timestamp;
///
/// let start = Timestamp::from_nanos(1_000);
/// let later = start + Duration::from_micros(2);
/// assert_eq!(later.as_nanos(), 3_000);
/// assert_eq!(later.since(start), Duration::from_micros(2));
/// assert_eq!(start.since(later), Duration::ZERO);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp(u64);

impl Timestamp {
    /// The instant that lies `nanos` after the clock's origin.
    pub const fn from_nanos(nanos: u64) -> Self {
        Self(nanos)
    }

    /// Nanoseconds since the clock's origin.
    pub const fn as_nanos(self) -> u64 {
        self.0
    }

    /// The instant that lies `span` after the clock's origin, or the end of the clock's range, 584 years after it.
    ///
    /// ```
    /// # use framestamp::Timestamp;
    /// let start = std::time::Instant::now();
    /// let now = Timestamp::from_duration(start.elapsed());
    /// assert!(now.as_duration() <= start.elapsed());
    /// ```
    pub const fn from_duration(span: Duration) -> Self {
        let nanos = span.as_nanos();
        Self(if nanos > u64::MAX as u128 { u64::MAX } else { nanos as u64 })
    }

    /// The span since the clock's origin.
    pub const fn as_duration(self) -> Duration {
        Duration::from_nanos(self.0)
    }

    /// The span from `earlier` to this instant, or zero if `earlier` is in fact later.
    pub const fn since(self, earlier: Self) -> Duration {
        Duration::from_nanos(self.0.saturating_sub(earlier.0))
    }

    /// Signed nanoseconds from `other` to this instant. Subtracting first keeps them exact after any uptime.
    pub(crate) fn nanos_after(self, other: Self) -> f64 {
        if self >= other { (self.0 - other.0) as f64 } else { -((other.0 - self.0) as f64) }
    }
}

/// Saturates at the end of the clock's range, 584 years from its origin.
impl Add<Duration> for Timestamp {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        Self(self.0.saturating_add(Self::from_duration(span).0))
    }
}

/// Saturates at the clock's origin.
impl Sub<Duration> for Timestamp {
    type Output = Self;

    fn sub(self, span: Duration) -> Self {
        Self(self.0.saturating_sub(Self::from_duration(span).0))
    }
}

/// The same as [`Timestamp::since`].
impl Sub for Timestamp {
    type Output = Duration;

    fn sub(self, earlier: Self) -> Duration {
        self.since(earlier)
    }
}

impl AddAssign<Duration> for Timestamp {
    fn add_assign(&mut self, span: Duration) {
        *self = *self + span;
    }
}

impl SubAssign<Duration> for Timestamp {
    fn sub_assign(&mut self, span: Duration) {
        *self = *self - span;
    }
}

/// The same as [`Timestamp::from_duration`].
impl From<Duration> for Timestamp {
    fn from(span: Duration) -> Self {
        Self::from_duration(span)
    }
}

/// How often something happens, as an exact ratio: 50 ms is three ticks at 60 Hz, not 2.99999.
///
/// ```
/// use framestamp::Rate;
///
/// assert_eq!("60".parse(), Ok(Rate::hz(60)));
/// assert_eq!("59.94".parse().ok(), Rate::new(5994, 100));
/// assert_eq!("60000/1001".parse().ok(), Rate::new(60_000, 1001));
/// assert_eq!(Rate::hz(50).period().as_millis(), 20);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rate {
    ticks: u32,
    seconds: u32,
}

impl Rate {
    /// A whole number of ticks a second.
    ///
    /// # Panics
    ///
    /// If `ticks` is zero. Use [`Rate::new`] for a number that comes from outside.
    pub const fn hz(ticks: u32) -> Self {
        Self::new(ticks, 1).expect("a rate must be above zero")
    }

    /// `ticks` ticks in `seconds` seconds, or `None` if either is zero.
    pub const fn new(ticks: u32, seconds: u32) -> Option<Self> {
        Self::reduced(ticks as u64, seconds as u64)
    }

    /// One tick in each `period`, or `None` if that is zero, or is over 4 s and too fine a fraction to hold exactly.
    ///
    /// ```
    /// # use core::time::Duration;
    /// # use framestamp::Rate;
    /// assert_eq!(Rate::from_period(Duration::from_millis(20)), Some(Rate::hz(50)));
    /// ```
    pub const fn from_period(period: Duration) -> Option<Self> {
        Self::reduced(NANOS_PER_SECOND as u64, Timestamp::from_duration(period).0)
    }

    /// The time from one tick to the next, to the nearest nanosecond. Timers use the exact ratio instead.
    pub const fn period(self) -> Duration {
        Duration::from_nanos(((self.units_per_tick() + self.ticks as u128 / 2) / self.ticks as u128) as u64)
    }

    /// Ticks a second.
    pub const fn as_hz(self) -> f64 {
        self.ticks as f64 / self.seconds as f64
    }

    /// Ticks and seconds, in lowest terms.
    pub const fn as_ratio(self) -> (u32, u32) {
        (self.ticks, self.seconds)
    }

    /// How many whole ticks fit in `span`.
    ///
    /// ```
    /// # use core::time::Duration;
    /// # use framestamp::Rate;
    /// assert_eq!(Rate::hz(60).ticks_in(Duration::from_millis(50)), 3);
    /// assert_eq!(Rate::hz(60).span_of(3), Duration::from_millis(50));
    /// ```
    pub fn ticks_in(self, span: Duration) -> u64 {
        (self.to_units(span) / self.units_per_tick()).try_into().unwrap_or(u64::MAX)
    }

    /// The shortest span that holds this many ticks. Unlike a multiple of [`period`](Self::period), it does not drift.
    pub fn span_of(self, ticks: u64) -> Duration {
        self.to_span(u128::from(ticks) * self.units_per_tick())
    }

    /// `span` in this rate's units, in which both a nanosecond and a tick are whole numbers.
    pub(crate) const fn to_units(self, span: Duration) -> u128 {
        span.as_nanos() * self.ticks as u128
    }

    /// The shortest span that holds `units`.
    pub(crate) fn to_span(self, units: u128) -> Duration {
        let nanos = units.div_ceil(self.ticks.into());
        Duration::from_nanos_u128(nanos.min(Duration::MAX.as_nanos()))
    }

    pub(crate) const fn units_per_tick(self) -> u128 {
        self.seconds as u128 * NANOS_PER_SECOND
    }

    const fn reduced(ticks: u64, seconds: u64) -> Option<Self> {
        if ticks == 0 || seconds == 0 {
            return None;
        }
        let (mut divisor, mut rest) = (ticks, seconds);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let (ticks, seconds) = (ticks / divisor, seconds / divisor);
        if ticks > u32::MAX as u64 || seconds > u32::MAX as u64 {
            return None;
        }
        Some(Self { ticks: ticks as u32, seconds: seconds as u32 })
    }

    fn from_decimal(text: &str) -> Option<Self> {
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        let decimals = decimals.trim_end_matches('0');
        let append = |number: u64, digit: char| number.checked_mul(10)?.checked_add(digit.to_digit(10)?.into());
        let ticks = whole.chars().chain(decimals.chars()).try_fold(0, append)?;
        Self::reduced(ticks, 10_u64.checked_pow(decimals.len().try_into().ok()?)?)
    }
}

/// Writes `60` or `60000/1001`, which parse back to the same rate.
impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seconds {
            1 => write!(f, "{}", self.ticks),
            seconds => write!(f, "{}/{seconds}", self.ticks),
        }
    }
}

impl FromStr for Rate {
    type Err = ParseRateError;

    fn from_str(text: &str) -> Result<Self, ParseRateError> {
        let ratio = |(ticks, seconds): (&str, &str)| Self::reduced(ticks.parse().ok()?, seconds.parse().ok()?);
        text.split_once('/').map_or_else(|| Self::from_decimal(text), ratio).ok_or(ParseRateError)
    }
}

/// The text is not a [`Rate`].
///
/// ```
/// assert!("0".parse::<framestamp::Rate>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseRateError;

impl fmt::Display for ParseRateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("expected a rate above zero, such as 60, 59.94 or 60000/1001")
    }
}

impl core::error::Error for ParseRateError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_survives_being_written_and_read() {
        for text in ["60", "59.94", "60000/1001", "0.1", "143.998123", "60.000000000000000000000000"] {
            let rate: Rate = text.parse().unwrap();
            assert_eq!(rate.to_string().parse(), Ok(rate), "{text}");
        }
    }

    #[test]
    fn what_is_no_rate_is_refused() {
        for text in ["", ".", "0", "0.0", "-60", "NaN", "inf", "1e3", "60/0", "1/2/3", "99999999999999999999999"] {
            assert_eq!(text.parse::<Rate>(), Err(ParseRateError), "{text}");
        }
    }

    #[test]
    fn arithmetic_saturates() {
        let mut at = Timestamp::from(Duration::from_nanos(5));
        at += Duration::from_nanos(4);
        at -= Duration::from_nanos(2);
        assert_eq!(at - Timestamp::from_nanos(3), Duration::from_nanos(4));
        assert_eq!(Timestamp::from_nanos(3) - at, Duration::ZERO);
        assert_eq!((at - Duration::MAX).as_nanos(), 0);
        assert_eq!(Rate::new(1, u32::MAX).unwrap().span_of(u64::MAX), Duration::MAX);
        assert_eq!(Rate::hz(u32::MAX).ticks_in(Duration::MAX), u64::MAX);
        assert_eq!((Timestamp::from_nanos(5) + Duration::MAX).as_nanos(), u64::MAX);
    }
}
