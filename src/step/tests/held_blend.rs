use super::*;

/// The blends of the last of ten seconds at 60 ticks, and the most by which any frame was bent.
fn held(frame_hz: f64, phase: f64, jitter_ms: f64) -> (Vec<f32>, f64) {
    let mut step = FixedStep::new(Rate::hz(60)).with_phase(phase);
    step.set_hold_blend(true);
    let mut random = fastrand::Rng::with_seed(1);
    let mut blends = Vec::new();
    let mut most_bent = 0.0_f64;
    let mut before = Duration::ZERO;
    for frame in 1..=(10.0 * frame_hz) as u32 {
        let now = Duration::from_secs_f64(f64::from(frame) / frame_hz + random.f64() * jitter_ms / 1e3);
        let game_time = step.game_time();
        blends.push(step.advance(now - before).blend);
        let bent = (step.game_time() - game_time).abs_diff(now - before);
        most_bent = most_bent.max(bent.div_duration_f64(now - before));
        before = now;
    }
    (blends.split_off((9.0 * frame_hz) as usize), most_bent)
}

#[test]
fn the_blend_is_held_where_the_rates_nearly_agree_or_divide() {
    for (frame_hz, least) in [(60.0, 0.97), (59.94, 0.97), (60.15, 0.97), (30.0, 0.97), (119.88, 0.48), (240.0, 0.24)] {
        for phase in [0.0, 0.1, 0.48, 0.7, 0.99] {
            let (blends, most_bent) = held(frame_hz, phase, 0.0);
            assert!(blends.iter().all(|&blend| blend > least), "{frame_hz} Hz from {phase}: {blends:?}");
            assert!(most_bent <= 0.005, "{frame_hz} Hz from {phase}: {most_bent}");
        }
    }
}

#[test]
fn noisy_frames_are_held_further_from_the_edge() {
    let (blends, most_bent) = held(59.94, 0.3, 2.0);
    assert!(blends.iter().all(|&blend| blend > 0.75), "{blends:?}");
    assert!(most_bent <= 0.005);
}

#[test]
fn the_hold_outlasts_the_catching_up_after_a_late_frame() {
    for frame_hz in [59.94, 60.0, 60.06] {
        let period = Duration::from_secs_f64(1.0 / frame_hz);
        let mut step = FixedStep::new(Rate::hz(60));
        step.set_hold_blend(true);
        let mut run = |frames, delta| (0..frames).map(|_| step.advance(delta).blend).collect::<Vec<_>>();
        run(300, period);
        for _ in 0..5 {
            // The pacer makes up for one refresh in 25 frames.
            run(25, period.mul_f64(1.04));
            run(10, period);
            let blends = run(120, period);
            assert!(blends.iter().all(|&blend| blend > 0.9), "{frame_hz} Hz: {blends:?}");
        }
    }
}

#[test]
fn the_hold_lets_go_when_the_rate_changes_to_one_that_does_not_fit() {
    for frame_hz in [59.0, 75.0] {
        let mut step = FixedStep::new(Rate::hz(60));
        step.set_hold_blend(true);
        let period = Duration::from_secs_f64(1.0 / frame_hz);
        for delta in [Duration::from_secs(1) / 60; 300].into_iter().chain([period; 120]) {
            step.advance(delta);
        }
        let before = step.game_time();
        step.advance(period);
        assert_eq!(step.game_time() - before, period, "{frame_hz} Hz");
    }
}

#[test]
fn time_is_not_bent_where_that_cannot_hold_the_blend() {
    for frame_hz in [48.0, 59.0, 75.0, 90.0, 144.0, 165.0] {
        assert_eq!(held(frame_hz, 0.3, 0.0).1, 0.0, "{frame_hz} Hz");
    }
}
