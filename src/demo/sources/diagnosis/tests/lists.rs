//! Lists of deltas, which have neither display times nor costs.

use fastrand::Rng;

use super::*;

/// Each reading is up to `noise_ms` late.
fn examine(deltas: impl IntoIterator<Item = f64>, noise_ms: f64, random: &mut Rng) -> Outcome {
    let mut diagnosis = Diagnosis::default();
    let mut start_ms = 0.0;
    for ms in [0.0].into_iter().chain(deltas) {
        start_ms += ms;
        let now = at(start_ms + random.f64() * noise_ms.min(ms));
        diagnosis.add(&CapturedFrame { now, presented: now, ..CapturedFrame::default() });
    }
    diagnosis.finish(Contents::Readings)
}

fn steady(hz: f64, seconds: f64) -> Vec<f64> {
    vec![1e3 / hz; (hz * seconds).round() as usize]
}

#[test]
fn a_steady_list_has_its_displays_rate_and_no_fault() {
    at_each_rate(|hz, random| {
        let outcome = examine(steady(hz, 1.0 + 20.0 * random.f64()), 0.2, random);
        outcome.has(&[])?.is_at(hz)?.expect(outcome.remarks.is_empty(), "without remarks").map(drop)
    });
}

#[test]
fn a_steady_rate_that_no_display_has_is_the_games_own() {
    for fps in [5.5, 12.0, 20.0, 30.0, 41.0, 62.5, 110.0, 300.0] {
        let outcome = examine(steady(fps, 20.0), 0.1, &mut Rng::with_seed(1));
        outcome.has(&[]).and_then(|outcome| outcome.says(&format!("a steady {fps:.1} FPS"))).unwrap();
        assert!(outcome.rate.is_none() && outcome.is_own_rate && outcome.is_slow() == (fps < 23.0), "{fps}");
    }
}

#[test]
fn late_frames_are_counted_against_the_rate_that_they_show() {
    at_each_rate(|hz, random| {
        let chance = 0.03 + 0.7 * random.f64();
        let refreshes: Vec<f64> = (0..2500).map(|_| if random.f64() < chance { 2.0 } else { 1.0 }).collect();
        let late = refreshes[3..].iter().filter(|count| **count > 1.0).count();
        let outcome = examine(refreshes.iter().map(|count| count * 1e3 / hz), 0.2, random);
        outcome.has(&[MissedRefreshes])?.is_at(hz)?.says(&format!("{late} of 2497 frames")).map(drop)
    });
}

#[test]
fn a_short_list_cannot_show_a_cap() {
    at_each_rate(|hz, random| {
        let mut refreshes = [[1.0; 18].as_slice(), &[2.0; 10]].concat();
        random.shuffle(&mut refreshes);
        examine(refreshes.iter().map(|count| count * 1e3 / hz), 0.2, random).has(&[MissedRefreshes]).map(drop)
    });
}

#[test]
fn a_rate_can_change_in_mid_file() {
    at_each_rate(|hz, random| {
        let others: Vec<f64> = RATES.into_iter().filter(|other| (other / hz - 1.0).abs() > 0.1).collect();
        let rates = [hz, others[random.usize(..others.len())], hz];
        let deltas = rates.map(|hz| steady(hz, 3.0 + 8.0 * random.f64())).concat();
        let outcome = examine(deltas, 0.2, random);
        let found: Vec<_> = outcome.rates.iter().map(|period| period.hz.map(f64::round)).collect();
        outcome.has(&[])?.expect(found == rates.map(|hz| Some(hz.round())), &format!("{rates:?}"))?;
        outcome
            .says("Either the display changed")?
            .expect(outcome.rate.is_some_and(|rate| rate.missed == 0), "on time")
            .map(drop)
    });
}

#[test]
fn vsync_can_stop_in_mid_file() {
    at_each_rate(|hz, random| {
        let (seconds, work_ms) = (2.0 + 8.0 * random.f64(), random.f64() * 400.0 / hz);
        let free: Vec<f64> = (0..900).map(|_| work_ms * (0.5 + random.f64())).collect();
        let outcome = examine([steady(hz, seconds), free].concat(), 0.2, random);
        outcome.has(&[NoVsync])?.is_at(hz)?.expect((outcome.findings[0].at_s - seconds).abs() < 0.1, "then").map(drop)
    });
}

#[test]
fn frames_faster_than_any_display_have_no_vsync() {
    let outcome = examine(steady(1176.0, 2.0), 0.05, &mut Rng::with_seed(1));
    assert!(outcome.has(&[NoVsync]).unwrap().rate.is_none());
}

#[test]
fn quick_frames_after_each_hitch_do_not_hide_the_rate() {
    at_each_rate(|hz, random| {
        let quick = random.usize(1..=6);
        let hitch = [vec![(12.0 * 1e3 / hz) - quick as f64 * 0.5], vec![0.5; quick]].concat();
        let deltas = [steady(hz, 60.0 / hz), hitch].concat().repeat(20);
        examine(deltas, 0.2, random).has(&[Hitches])?.is_at(hz).map(drop)
    });
}

#[test]
fn a_cap_just_below_the_displays_rate_is_named_with_its_beat() {
    at_each_rate(|hz, random| {
        let fps = hz.round() - f64::from(random.u8(2..=3));
        let refresh_of = |frame: u32| (f64::from(frame) * hz / fps + 0.5).ceil();
        let deltas = (0..3000).map(|frame| (refresh_of(frame + 1) - refresh_of(frame)) * 1e3 / hz);
        examine(deltas, 0.2, random).has(&[FrameCap])?.says("doubles exactly every")?.says("task on a timer").map(drop)
    });
}

#[test]
fn windows_timer_is_no_display() {
    let on_timer = |fps: f64| {
        let step_of = move |frame: u32| (f64::from(frame) * 64.0 / fps).ceil();
        (0..900).map(move |frame| (step_of(frame + 1) - step_of(frame)) * 15.625)
    };
    let random = &mut Rng::with_seed(1);
    for (fps, noise_ms, fault) in
        [(60.0, 0.2, FrameCap), (64.0, 0.2, FrameCap), (32.0, 0.2, FrameCap), (144.0, 0.0, ClockNoise)]
    {
        let outcome = examine(on_timer(fps), noise_ms, random);
        assert!(outcome.has(&[fault]).unwrap().says("Windows' timer").unwrap().rate.is_none());
    }
}

#[test]
fn frames_in_pairs_miss_nothing() {
    for (pair, count) in [([16.7, 3.3], 10), ([16.7, 3.3], 900), ([31.0, 2.33], 300), ([12.0, 0.5], 300)] {
        let outcome = examine(pair.repeat(count), 0.1, &mut Rng::with_seed(1));
        let words = format!("{:.0} pairs a second", 1e3 / (pair[0] + pair[1]));
        outcome.has(&[ClockNoise]).and_then(|outcome| outcome.says(&words)).unwrap();
        assert!(outcome.rate.is_none_or(|rate| rate.missed == 0 && rate.hz < 170.0), "{pair:?}");
    }
}

#[test]
fn frames_in_threes_miss_nothing_either() {
    let outcome = examine([46.0, 2.0, 2.0].repeat(100), 0.1, &mut Rng::with_seed(1));
    assert!(outcome.has(&[ClockNoise]).unwrap().says("20 bursts of 3 a second").unwrap().rate.is_none());
}

#[test]
fn rates_that_are_no_displays_can_change_too_and_can_run_free() {
    let random = &mut Rng::with_seed(1);
    let outcome = examine([vec![17.0; 300], vec![7.0; 500]].concat(), 0.0, random);
    outcome.has(&[]).unwrap().says("58.8 FPS for 5.1 s, then 142.9 FPS for 3.5 s").unwrap();
    let outcome = examine([vec![7.0; 60], vec![0.0; 3000]].concat(), 0.0, random);
    outcome.has(&[NoVsync]).unwrap().says("From 0.4 s, 3000 frames").unwrap();
}

#[test]
fn a_long_fall_to_30_fps_is_counted_whole_and_may_be_a_cap() {
    let outcome = examine([steady(60.0, 15.0), steady(30.0, 50.0)].concat(), 0.1, &mut Rng::with_seed(1));
    outcome.has(&[MissedRefreshes]).unwrap().says("1500 of 2397 frames").unwrap().says("or a cap").unwrap();
}
