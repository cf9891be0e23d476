//! A display, behind a swap chain.

use std::time::Duration;

use framestamp::{Rate, Stamp, Timestamp};

/// Where the driver makes a frame wait for the display.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Driver {
    /// Until the frame before has been shown, as Mesa does on Wayland.
    WaitsInPresent,
    /// Until one of three images is free, as most others do.
    WaitsInAcquire,
}

/// When a finished frame is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refresh {
    /// At the next refresh.
    Fixed,
    /// At once, but no sooner than a period after the last.
    Variable,
    /// At once, and nothing waits.
    VsyncOff,
}

/// What a frame holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Picture {
    pub frame: u64,
    pub input_read: Timestamp,
    /// The game time that is drawn, between the last two ticks.
    pub drawn: Duration,
    /// The game time of the last tick, the first to know the input.
    pub ticked: Duration,
}

pub struct Display {
    pub rate: Rate,
    pub driver: Driver,
    pub refresh: Refresh,
    pub shown: Vec<(Timestamp, Picture)>,
    reported: usize,
}

impl Display {
    pub fn new(rate: Rate, driver: Driver) -> Self {
        Self { rate, driver, refresh: Refresh::Fixed, shown: Vec::new(), reported: 0 }
    }

    /// When the call in which this kind of driver waits would return.
    pub fn unblocks(&self, kind: Driver) -> Timestamp {
        let back = match kind {
            Driver::WaitsInPresent => 0,
            Driver::WaitsInAcquire => 1,
        };
        self.shown.iter().nth_back(back).filter(|_| kind == self.driver).map(|(at, _)| *at).unwrap_or_default()
    }

    /// `finished` is when the GPU is done with the picture.
    pub fn present(&mut self, picture: Picture, finished: Timestamp) {
        let last = self.shown.last().map(|(at, _)| *at).unwrap_or_default();
        let period = self.rate.period().as_nanos() as u64;
        let at = match self.refresh {
            Refresh::Fixed => Timestamp::from_nanos((finished.max(last).as_nanos() / period + 1) * period),
            Refresh::Variable => finished.max(last + self.rate.period()),
            Refresh::VsyncOff => finished.max(last),
        };
        self.shown.push((at, picture));
    }

    pub fn take_stamps(&mut self, now: Timestamp) -> Vec<Stamp> {
        let due = self.shown[self.reported..].iter().take_while(|(at, _)| *at <= now);
        let stamps: Vec<_> = due.map(|&(at, picture)| Stamp::Shown { frame: picture.frame, at }).collect();
        self.reported += stamps.len();
        stamps
    }
}

/// What a viewer saw over some time.
#[derive(Debug)]
pub struct Film {
    pub fps: f64,
    /// The share of frames whose step was over 10% off.
    pub judder_share: f64,
    pub error_rms_ms: f64,
    /// From reading the input to the screen.
    pub latency_ms: f64,
    /// How far the picture is behind the last tick.
    pub behind_tick_ms: f64,
}

impl Film {
    pub fn of(shown: &[(Timestamp, Picture)]) -> Self {
        let millis = |span: Duration| span.as_secs_f64() * 1e3;
        let step = |pair: &[(Timestamp, Picture)]| {
            let on_screen = millis(pair[1].0.since(pair[0].0));
            (on_screen, millis(pair[1].1.drawn) - millis(pair[0].1.drawn) - on_screen)
        };
        let steps = || shown.windows(2).map(step);
        Self {
            fps: 1e3 / mean(steps().map(|(length, _)| length)),
            judder_share: mean(steps().map(|(length, error)| f64::from(error.abs() > 0.1 * length))),
            error_rms_ms: mean(steps().map(|(_, error)| error * error)).sqrt(),
            latency_ms: mean(shown.iter().map(|(at, picture)| millis(at.since(picture.input_read)))),
            behind_tick_ms: mean(shown.iter().map(|(_, picture)| millis(picture.ticked - picture.drawn))),
        }
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}
