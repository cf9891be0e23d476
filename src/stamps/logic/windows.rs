//! Turns DXGI's frame statistics and DWM's timing into stamps, and believes only what fits the window's monitor.

use std::collections::VecDeque;
use std::time::Duration;

use super::dxgi_refreshes::{RefreshPace, TimedRefreshes};
use crate::stamps::feed::Status;
use crate::stamps::source::Source;
use crate::{Stamp, Timestamp};

/// Presents without a stamp after which DXGI gives way to DWM. Its statistics lag by a few even when all is well.
const DXGI_PATIENCE: usize = 16;

/// Converts performance-counter ticks. In 64 bits, `ticks × 10⁹` would overflow after half an hour at 10 MHz.
pub fn from_ticks(ticks: u64, ticks_per_second: u64) -> Duration {
    let nanos = u128::from(ticks) * 1_000_000_000 / u128::from(ticks_per_second.max(1));
    Duration::from_nanos(nanos.try_into().unwrap_or(u64::MAX))
}

/// `DXGI_FRAME_STATISTICS`. Every count wraps.
#[derive(Clone, Copy)]
pub struct Statistics {
    /// The present that was shown last.
    pub present: u32,
    /// The refresh at which it was shown.
    pub present_refresh: u32,
    /// The refresh, before or after that one, whose time is known.
    pub sync_refresh: u32,
    pub sync_time: Timestamp,
}

/// The part of `DWM_TIMING_INFO` that is dependable. Its counters may count calls and not refreshes.
#[derive(Clone, Copy)]
pub struct Composition {
    /// A refresh, which may be one that is still to come.
    pub refresh: Timestamp,
    pub period: Duration,
}

/// The monitors' rates, which Windows rounds down to whole hertz. It gives 0 or 1 for one that it does not know.
///
/// With several monitors, either source may keep the time of another than the window's.
#[derive(Default)]
pub struct Rates {
    pub own: u32,
    pub all: Vec<u32>,
}

impl Rates {
    fn is_own(&self, period: Duration) -> bool {
        self.own <= 1 || is_rate(self.own, period)
    }

    /// With variable refresh a monitor runs slower than its mode, but only by chance exactly as another does.
    fn could_be_own(&self, pace: RefreshPace) -> bool {
        let is_slower = pace.period.as_secs_f64() * f64::from(self.own) > 1.0;
        let is_anothers = pace.is_steady && self.all.iter().any(|&hz| is_rate(hz, pace.period));
        self.is_own(pace.period) || is_slower && !is_anothers
    }
}

/// One hertz covers the rounding, and 2% the noise; 60 and 64 Hz, or 165 and 170, still differ by more.
fn is_rate(hz: u32, period: Duration) -> bool {
    (period.as_secs_f64().recip() - f64::from(hz)).abs() <= f64::max(1.0, 0.02 * f64::from(hz))
}

#[derive(Default)]
pub struct Timing {
    rates: Rates,
    /// The last rate that a source claimed was not the monitor's.
    rate_is_in_doubt: bool,
    /// DXGI's number and ours, for each present that it has not reported.
    presents: VecDeque<(u32, u64)>,
    refreshes: TimedRefreshes,
    /// The last present that was reported, and its refresh.
    last_shown: Option<(u32, u32)>,
    /// Presents left before DXGI is given up.
    dxgi_credit: usize,
    dwm_fits: bool,
    last_refresh: Timestamp,
    stamps: Vec<Stamp>,
}

impl Timing {
    pub fn source(&self) -> Status {
        if self.dxgi_credit > 0 {
            Ok(Source::Dxgi)
        } else if self.dwm_fits {
            Ok(Source::Dwm)
        } else if self.rate_is_in_doubt {
            Err("Windows keeps the time of another monitor than the window's")
        } else {
            Err("neither DXGI nor DWM has given a time")
        }
    }

    /// The monitor's mode may have changed since it was read.
    pub fn rate_is_in_doubt(&self) -> bool {
        self.rate_is_in_doubt
    }

    pub fn set_rates(&mut self, rates: Rates) {
        if rates.own != self.rates.own {
            self.refreshes = TimedRefreshes::default();
        }
        self.rates = rates;
    }

    /// Call for every present, whether or not the swap chain can be reached.
    pub fn count_present(&mut self) {
        self.dxgi_credit = self.dxgi_credit.saturating_sub(1);
    }

    /// DXGI has given `frame` the number `present`.
    pub fn name_present(&mut self, present: u32, frame: u64) {
        match self.presents.back().map(|&(last, _)| present.wrapping_sub(last).cast_signed()) {
            // The present failed, and the number is still that of the frame before.
            Some(0) => return,
            // A new swap chain counts from the start.
            Some(..0) => {
                self.presents.clear();
                self.last_shown = None;
            }
            _ => {}
        }
        if self.presents.len() == DXGI_PATIENCE {
            self.presents.pop_front();
        }
        self.presents.push_back((present, frame));
    }

    /// Takes `None` for any error. After the disjoint one, counts cannot be compared with earlier counts.
    pub fn read_dxgi(&mut self, statistics: Option<Statistics>) {
        let Some(statistics) = statistics.filter(|statistics| statistics.sync_time != Timestamp::default()) else {
            self.last_shown = None;
            return self.refreshes.restart_count();
        };
        self.refreshes.add(statistics.sync_refresh, statistics.sync_time);
        let Some(pace) = self.refreshes.pace() else { return };
        self.rate_is_in_doubt = !self.rates.could_be_own(pace);
        let index = self.presents.iter().position(|&(present, _)| present == statistics.present);
        let Some(index) = index.filter(|_| !self.rate_is_in_doubt) else { return };

        // Only the newest frame is named. Those before it each had a refresh if both counts advanced alike.
        // Otherwise they may have been shown or not, so they are not called discarded.
        let last_shown = self.last_shown.replace((statistics.present, statistics.present_refresh));
        let each_had_a_refresh = last_shown.is_some_and(|(present, refresh)| {
            statistics.present.wrapping_sub(present) == statistics.present_refresh.wrapping_sub(refresh)
        });
        for (present, frame) in self.presents.drain(..=index).skip(if each_had_a_refresh { 0 } else { index }) {
            let refresh = statistics.present_refresh.wrapping_sub(statistics.present.wrapping_sub(present));
            if let Some(at) = self.refreshes.time_of(refresh) {
                self.stamps.push(Stamp::Shown { frame, at });
                self.dxgi_credit = DXGI_PATIENCE;
            }
        }
    }

    /// Appends DXGI's stamps or, while it has none, the last refresh of the `composition` that is not after `now`.
    pub fn collect(&mut self, now: Timestamp, composition: impl FnOnce() -> Option<Composition>, out: &mut Vec<Stamp>) {
        out.append(&mut self.stamps);
        if self.dxgi_credit > 0 {
            return;
        }
        self.dwm_fits = false;
        let Some(Composition { refresh, period }) = composition().filter(|dwm| !dwm.period.is_zero()) else { return };
        self.dwm_fits = self.rates.is_own(period);
        self.rate_is_in_doubt = !self.dwm_fits;
        if !self.dwm_fits {
            return;
        }
        let ahead = refresh.since(now).as_nanos().next_multiple_of(period.as_nanos());
        let at = Timestamp::from_nanos(u128::from(refresh.as_nanos()).saturating_sub(ahead) as u64);
        if at > self.last_refresh + period / 2 {
            self.last_refresh = at;
            out.push(Stamp::Refresh { at });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HZ_60: Duration = Duration::from_nanos(16_666_667);
    const HZ_144: Duration = Duration::from_nanos(6_944_444);

    /// A game that presents at each refresh of its monitor, and whose frames are shown two refreshes later.
    struct Game {
        timing: Timing,
        period: Duration,
        now: Timestamp,
        frame: u64,
        /// DXGI's counts, which start near their wrap.
        present: u32,
        refresh: u32,
    }

    impl Game {
        fn new(hz: u32, period: Duration) -> Self {
            let mut timing = Timing::default();
            timing.set_rates(Rates { own: hz, all: vec![hz, 60] });
            let now = Timestamp::from_nanos(1_000_000_000);
            Self { timing, period, now, frame: 0, present: u32::MAX - 20, refresh: u32::MAX - 30 }
        }

        /// Runs 40 frames, with `dxgi` between the true statistics and us, and DWM at `dwm_period`.
        fn run(&mut self, dxgi: impl Fn(Statistics) -> Option<Statistics>, dwm_period: Duration) -> Vec<Stamp> {
            let mut stamps = Vec::new();
            for _ in 0..40 {
                self.step(&dxgi, dwm_period, &mut stamps);
            }
            stamps
        }

        fn step(
            &mut self,
            dxgi: impl Fn(Statistics) -> Option<Statistics>,
            dwm_period: Duration,
            out: &mut Vec<Stamp>,
        ) {
            self.now += self.period;
            self.frame += 1;
            self.present = self.present.wrapping_add(1);
            self.refresh = self.refresh.wrapping_add(1);
            self.timing.count_present();
            self.timing.name_present(self.present, self.frame);
            self.timing.read_dxgi(dxgi(self.truth()));
            let composition = Composition { refresh: self.now + dwm_period, period: dwm_period };
            self.timing.collect(self.now, || Some(composition), out);
        }

        fn truth(&self) -> Statistics {
            let present = self.present.wrapping_sub(2);
            Statistics { present, present_refresh: self.refresh, sync_refresh: self.refresh, sync_time: self.now }
        }

        /// The last `count` stamps that DXGI should have given.
        fn shown(&self, count: u64) -> Vec<Stamp> {
            let at = |back| Timestamp::from_nanos(self.now.as_nanos() - back * self.period.as_nanos() as u64);
            (0..count)
                .rev()
                .map(|back| Stamp::Shown { frame: self.frame.wrapping_sub(2 + back), at: at(back) })
                .collect()
        }
    }

    #[test]
    fn ticks_stay_exact_after_a_year() {
        let year = 365 * 86_400;
        assert_eq!(from_ticks(year * 10_000_000 + 1, 10_000_000), Duration::new(year, 100));
        assert_eq!(from_ticks(year * 3_579_545 + 1, 3_579_545), Duration::new(year, 279));
    }

    #[test]
    fn dxgi_takes_over_from_dwm_and_survives_the_wrap_of_its_counts() {
        let mut game = Game::new(144, HZ_144);
        let stamps = game.run(Some, HZ_144);
        assert!(matches!(stamps[0], Stamp::Refresh { .. }));
        assert!(stamps.ends_with(&game.shown(33)));
        assert_eq!(game.timing.source(), Ok(Source::Dxgi));
    }

    #[test]
    fn the_sync_time_is_moved_to_the_refresh_that_showed_the_frame() {
        for shift in [-2_i32, 3] {
            let mut game = Game::new(60, HZ_60);
            let shifted = |truth: Statistics| {
                let time = truth.sync_time.as_nanos().wrapping_add_signed(i64::from(shift) * HZ_60.as_nanos() as i64);
                let sync_refresh = truth.sync_refresh.wrapping_add_signed(shift);
                Some(Statistics { sync_refresh, sync_time: Timestamp::from_nanos(time), ..truth })
            };
            assert!(game.run(shifted, HZ_60).ends_with(&game.shown(30)));
        }
    }

    #[test]
    fn errors_zeroes_and_frozen_counts_fall_back_on_dwm_until_dxgi_recovers() {
        let zeroes = Statistics { present: 0, present_refresh: 0, sync_refresh: 0, sync_time: Timestamp::default() };
        let frozen = Statistics { present: 17, sync_time: Timestamp::from_nanos(5), ..zeroes };
        for fault in [None, Some(zeroes), Some(frozen)] {
            let mut game = Game::new(60, HZ_60);
            game.run(Some, HZ_60);
            let stamps = game.run(|_| fault, HZ_60);
            assert!(stamps.iter().all(|stamp| matches!(stamp, Stamp::Refresh { .. })));
            assert_eq!(stamps.last(), Some(&Stamp::Refresh { at: game.now }));
            assert_eq!(game.timing.source(), Ok(Source::Dwm));
            assert!(game.run(Some, HZ_60).ends_with(&game.shown(30)));
        }
    }

    #[test]
    fn frames_between_two_readings_are_filled_in_only_where_both_counts_advance_alike() {
        let mut game = Game::new(60, HZ_60);
        game.run(Some, HZ_60);
        let mut stamps_after = |presents: u32, refreshes: u32| {
            for _ in 0..presents {
                game.frame += 1;
                game.present = game.present.wrapping_add(1);
                game.timing.name_present(game.present, game.frame);
            }
            game.now += HZ_60 * refreshes;
            game.refresh = game.refresh.wrapping_add(refreshes);
            // The same statistics are read after the present and again after the next acquire.
            game.timing.read_dxgi(Some(game.truth()));
            game.timing.read_dxgi(Some(game.truth()));
            (std::mem::take(&mut game.timing.stamps), game.shown(presents.into()))
        };
        let (stamps, all) = stamps_after(3, 3);
        assert_eq!(stamps, all);
        for refreshes in [2, 4] {
            let (stamps, all) = stamps_after(3, refreshes);
            assert_eq!(stamps, all[2..]);
        }
    }

    #[test]
    fn a_disjoint_error_costs_one_stamp_and_not_the_period() {
        let mut game = Game::new(60, HZ_60);
        game.run(Some, HZ_60);
        let disjoint = game.refresh.wrapping_add(1);
        let stamps = game.run(|truth| (truth.sync_refresh != disjoint).then_some(truth), HZ_60);
        assert_eq!(stamps, game.shown(39));
    }

    #[test]
    fn variable_refresh_is_not_taken_for_another_monitor() {
        // The mean rate of the last is that of the other monitor.
        for frame_times in [&[11_000][..], &[8_000, 13_000, 9_500], &[12_000, 21_333]] {
            let mut game = Game::new(144, HZ_144);
            let mut expected = Vec::new();
            let mut stamps = Vec::new();
            for &micros in frame_times.iter().cycle().take(60) {
                game.period = Duration::from_micros(micros);
                game.step(Some, HZ_144, &mut stamps);
                expected.extend(game.shown(1));
            }
            assert!(stamps.ends_with(&expected[10..]), "{frame_times:?}");
        }
    }

    #[test]
    fn a_rate_above_the_monitors_is_another_monitors() {
        assert_eq!(Game::new(60, HZ_144).run(Some, HZ_144), []);
    }

    #[test]
    fn a_new_swap_chain_counts_from_the_start() {
        let mut game = Game::new(60, HZ_60);
        game.run(Some, HZ_60);
        (game.present, game.refresh) = (0, 0);
        assert_eq!(game.run(Some, HZ_60), game.shown(38));
    }

    #[test]
    fn the_laptops_60_hz_is_not_believed_on_the_144_hz_monitor() {
        let on_the_laptops_grid = |truth: Statistics| {
            let refresh = truth.sync_time.as_nanos() / HZ_60.as_nanos() as u64;
            let sync_time = Timestamp::default() + HZ_60 * refresh as u32;
            Some(Statistics { present_refresh: refresh as u32, sync_refresh: refresh as u32, sync_time, ..truth })
        };
        let mut game = Game::new(144, HZ_144);
        assert_eq!(game.run(on_the_laptops_grid, HZ_60), []);
        assert_eq!((game.timing.source().ok(), game.timing.rate_is_in_doubt()), (None, true));
    }

    #[test]
    fn a_window_dragged_to_another_monitor_gets_only_true_stamps() {
        let mut game = Game::new(60, HZ_60);
        game.run(Some, HZ_60);
        game.period = HZ_144;
        game.timing.set_rates(Rates { own: 144, all: vec![144, 60] });
        assert_eq!(game.run(Some, HZ_60), game.shown(40));
    }

    #[test]
    fn rounded_and_unknown_rates_are_no_reason_for_doubt() {
        for (hz, period) in [(59, 16_683_350), (60, 16_683_350), (23, 41_708_333), (0, 6_944_444), (1, 6_944_444)] {
            let mut game = Game::new(hz, Duration::from_nanos(period));
            assert!(game.run(Some, HZ_60).ends_with(&game.shown(30)), "{hz}");
        }
    }

    #[test]
    fn dwm_stamps_each_refresh_once_and_none_ahead_of_time() {
        let (mut timing, mut stamps) = (Timing::default(), Vec::new());
        let ms = |millis: u64| Timestamp::from_nanos(millis * 1_000_000);
        for (now, refresh, period) in [(103, 110, 10), (106, 120, 10), (112, 110, 10), (135, 110, 10), (145, 140, 0)] {
            let composition = Composition { refresh: ms(refresh), period: Duration::from_millis(period) };
            timing.collect(ms(now), || Some(composition), &mut stamps);
        }
        assert_eq!(stamps, [Stamp::Refresh { at: ms(100) }, Stamp::Refresh { at: ms(110) }]);
    }
}
