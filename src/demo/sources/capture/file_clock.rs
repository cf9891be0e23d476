//! Moves frames from the file's origin to that of its first reading, on a clock that never runs backwards.

use super::format::RawFrame;
use super::frame::CapturedFrame;
use super::order::WITNESSES;
use crate::Timestamp;

/// Ten years: beyond any capture, and well within a [`Timestamp`].
const MAX_SPAN_MS: f64 = 3.2e11;
/// Animation time may count from 1970. Far beyond that, its squared errors would overflow.
const MAX_ANIMATION_MS: f64 = 1e14;
/// No frame runs more.
const MAX_TICKS: u32 = 1_000_000;
/// A smaller step back is rounding.
const MIN_STEP_BACK_MS: f64 = 0.5;

#[derive(Default)]
pub struct FileClock {
    origin_ms: Option<f64>,
    last_ms: f64,
    last: Timestamp,
    pub placed: u64,
    /// How often time ran backwards, and on which line first.
    steps_back: Option<(u64, u64)>,
    bad_rows: u64,
    /// How many of the next frames may lie beside a row that was left out.
    in_doubt: usize,
}

impl FileClock {
    /// `total` rows have been left out for their times, which is noticed up to a few rows ahead of the frames.
    pub fn note_bad_rows(&mut self, total: u64) {
        if std::mem::replace(&mut self.bad_rows, total) < total {
            self.in_doubt = WITNESSES + 2;
        }
    }

    /// `None` if its numbers are too large to be true.
    pub fn place(&mut self, frame: RawFrame, line: u64) -> Option<CapturedFrame> {
        let origin_ms = *self.origin_ms.get_or_insert(frame.now_ms);
        let timestamp = |ms: f64| {
            let ms = ms - origin_ms;
            (ms.abs() < MAX_SPAN_MS).then(|| Timestamp::from_nanos((ms * 1e6 + 0.5) as u64))
        };
        if frame.own.is_some_and(|own| own.animation_ms.abs() > MAX_ANIMATION_MS || own.ticks > MAX_TICKS) {
            return None;
        }
        let now = timestamp(frame.now_ms)?;
        let now_ms = frame.now_ms - origin_ms;
        if now_ms < std::mem::replace(&mut self.last_ms, now_ms) - MIN_STEP_BACK_MS {
            self.steps_back.get_or_insert((0, line)).0 += 1;
        }
        if now < self.last {
            self.in_doubt = self.in_doubt.max(2);
        }
        let follows_bad_time = self.in_doubt > 0;
        self.in_doubt = self.in_doubt.saturating_sub(1);
        self.last = self.last.max(now);
        self.placed += 1;
        Some(CapturedFrame {
            now: self.last,
            presented: frame.presented_ms.and_then(timestamp).unwrap_or(self.last),
            displayed: frame.displayed_ms.and_then(timestamp),
            is_dropped: frame.is_dropped,
            follows_bad_time,
            own: frame.own,
            cost: frame.cost,
            present: frame.present,
        })
    }

    pub fn note(&self) -> Option<String> {
        let (count, line) = self.steps_back?;
        let times = if count == 1 { "once, on".into() } else { format!("{count} times, first on") };
        Some(format!(
            "time runs backwards {times} line {line}, so the frames around that are not judged. Use a monotonic clock"
        ))
    }
}
