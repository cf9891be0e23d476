//! `--log-ticks` and `--log-irregular`.

use crate::demo::judge::metrics::DrawnFrame;
use crate::demo::loops::mode::Mode;
use crate::demo::loops::settings::Settings;
use crate::demo::milliseconds;

/// Lines with this target are printed bare, whatever `RUST_LOG` says.
pub const TARGET: &str = "ticks";

#[derive(Default)]
pub struct TickLog {
    every_tick: bool,
    irregular_frames: bool,
    elapsed_ms: f64,
    /// Each lane's count, and the time of its last tick.
    lanes: [(u64, f64); Mode::MAX_LANES],
}

impl TickLog {
    pub fn new(every_tick: bool, irregular_frames: bool) -> Self {
        Self { every_tick, irregular_frames, ..Self::default() }
    }

    pub fn restart(&mut self) {
        *self = Self::new(self.every_tick, self.irregular_frames);
    }

    pub fn log(&mut self, settings: &Settings, frame: &DrawnFrame) {
        if !frame.ran || !(self.every_tick || self.irregular_frames) {
            return;
        }
        self.elapsed_ms += milliseconds(frame.wall_delta);
        for ((mode, lane), (count, last_ms)) in settings.modes.iter().zip(&frame.lanes).zip(&mut self.lanes) {
            if self.irregular_frames && lane.ticks != 1 {
                let (id, ticks, delta, held) = (frame.id, lane.ticks, lane.delta_ms, lane.remainder_ms);
                log::info!(target: TARGET, "{mode}: frame {id}, ticks {ticks}, delta {delta:.3} ms, accumulator {held:.3} ms");
            }
            for _ in (0..lane.ticks).filter(|_| self.every_tick) {
                *count += 1;
                let elapsed = self.elapsed_ms - std::mem::replace(last_ms, self.elapsed_ms);
                let drift = *count as f64 * 1e3 / settings.tick_rate.as_hz() - self.elapsed_ms;
                log::info!(target: TARGET, "{mode}: elapsed {elapsed:.3} ms, total drift {drift:.3} ms, count {count}");
            }
        }
    }
}
