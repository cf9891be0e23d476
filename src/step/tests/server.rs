//! A client that follows a server's tick.

use super::*;

/// Tick rates and frame rates.
const RATES: [(u32, f64); 6] = [(60, 60.0), (60, 144.0), (60, 30.0), (20, 59.94), (128, 60.0), (10, 240.0)];
const JOINED_AT: u64 = 5_000_000_000;

struct Client {
    step: FixedStep,
    frame_hz: f64,
    /// The server's tick.
    server: f64,
}

impl Client {
    fn new((tick_hz, frame_hz): (u32, f64)) -> Self {
        let mut step = FixedStep::new(Rate::hz(tick_hz));
        step.set_ticks(JOINED_AT);
        let mut client = Self { step, frame_hz, server: JOINED_AT as f64 };
        client.run(1.0, Some);
        client
    }

    /// Runs a frame, in which the client may hear of the server's tick. Returns by what share its speed was off.
    fn frame(&mut self, seconds: f64, hear: impl FnOnce(f64) -> Option<f64>) -> f64 {
        self.server += seconds * self.step.rate().as_hz();
        if let Some(tick) = hear(self.server) {
            self.step.follow(tick);
        }
        let before = self.step.game_time();
        self.step.advance(Duration::from_secs_f64(seconds));
        ((self.step.game_time() - before).as_secs_f64() / seconds - 1.0).abs()
    }

    /// Returns the most by which the speed was off.
    fn run(&mut self, seconds: f64, mut hear: impl FnMut(f64) -> Option<f64>) -> f64 {
        let frames = (seconds * self.frame_hz) as u32;
        (0..frames).map(|_| self.frame(1.0 / self.frame_hz, &mut hear)).fold(0.0, f64::max)
    }

    fn error(&self) -> f64 {
        (self.server - self.step.position()).abs()
    }
}

#[test]
fn a_second_after_a_stall_the_client_is_back_with_or_without_news() {
    for rates in RATES {
        for (stall, hears) in [(2.0, true), (2.0, false), (0.33, true), (5.0, true)] {
            let mut client = Client::new(rates);
            client.frame(stall, |tick| hears.then_some(tick));
            assert!(client.error() > 0.5);
            client.run(1.0, |tick| hears.then_some(tick));
            assert!(client.error() < 0.01, "{rates:?} after {stall} s: {}", client.error());
            assert!(client.run(1.0, Some) < 0.001, "{rates:?} after {stall} s");
        }
    }
}

#[test]
fn a_stall_that_the_deltas_leave_out_is_made_up_too() {
    for rates in RATES {
        let mut client = Client::new(rates);
        client.server += 2.0 * f64::from(rates.0);
        client.run(1.0, Some);
        assert!(client.error() < 0.01, "{rates:?}: {}", client.error());
    }
}

#[test]
fn no_frame_runs_more_than_the_limit_while_catching_up() {
    let mut client = Client::new((60, 60.0));
    client.step.set_max_delta(ms(100));
    client.frame(2.0, Some);
    let ticks = [(); 30].map(|()| client.step.advance(ms(17)).ticks);
    assert_eq!((ticks.into_iter().max(), ticks[29]), (Some(6), 1));
}

#[test]
fn two_ticks_either_way_are_closed_with_no_judder() {
    for rates in RATES {
        for difference in [2.0, -2.0] {
            let mut client = Client::new(rates);
            client.server += difference;
            let seconds = 2.0 + 50.0 / f64::from(rates.0);
            assert!(client.run(seconds, Some) < 0.041, "{rates:?} {difference}");
            assert!(client.error() < 0.05, "{rates:?} {difference}: {}", client.error());
        }
    }
}

#[test]
fn whole_ticks_from_packets_that_jitter_make_no_judder() {
    for rates in RATES {
        let mut client = Client::new(rates);
        let mut random = fastrand::Rng::with_seed(1);
        let tick_hz = f64::from(rates.0);
        let mut hear = |tick: f64| {
            let heard = (tick + (random.f64() - 0.5) * 0.06 * tick_hz).round();
            (random.f64() < 20.0 / rates.1).then_some(heard)
        };
        for _ in 0..60 {
            assert!(client.run(1.0, &mut hear) < 0.041, "{rates:?}");
            assert!(client.error() / tick_hz < 0.03, "{rates:?}: {}", client.error());
        }
    }
}

#[test]
fn one_late_packet_does_not_stop_the_game() {
    let mut client = Client::new((60, 60.0));
    let off = client.frame(1.0 / 60.0, |tick| Some(tick - 15.0));
    let off = off.max(client.run(0.05, |_| None)).max(client.run(2.0, Some));
    assert!(off < 0.041, "{off}");
}

#[test]
fn a_client_that_is_far_ahead_waits() {
    let mut client = Client::new((60, 60.0));
    client.server -= 60.0;
    client.run(0.5, Some);
    let waiting_at = client.step.ticks();
    assert!((client.step.ticks_behind().unwrap() + client.error()).abs() < 1e-9 && client.error() > 25.0);
    client.run(0.4, Some);
    assert_eq!(client.step.ticks(), waiting_at);
    client.run(0.3, Some);
    assert!(client.error() < 0.01);
}

#[test]
fn a_pause_holds_still_and_following_can_end() {
    let mut client = Client::new((60, 60.0));
    client.step.set_time_scale(0.0);
    let paused_at = client.step.position();
    client.run(1.0, Some);
    assert_eq!(client.step.position(), paused_at);

    client.step.set_time_scale(1.0);
    client.step.stop_following();
    assert!(client.run(1.0, |_| None) < 1e-6);
    assert_eq!((client.step.ticks_behind(), client.step.speed()), (None, 1.0));
}

#[test]
fn the_server_comes_before_the_lock() {
    let mut client = Client::new((60, 59.94));
    client.step.set_lock_tolerance(0.01);
    client.run(60.0, Some);
    assert!(client.error() < 0.01 && !client.step.is_locked());
    client.step.stop_following();
    client.run(1.0, |_| None);
    assert!(client.step.is_locked());
}

#[test]
fn a_wild_tick_is_forgotten() {
    for wild in [f64::NAN, f64::INFINITY, f64::MAX, f64::MIN, -1.0] {
        let mut client = Client::new((60, 60.0));
        client.frame(1.0 / 60.0, |_| Some(wild));
        client.run(1.0, Some);
        assert!(client.error() < 0.01, "{wild}: {}", client.error());
    }
}
