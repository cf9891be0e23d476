mod emulator;
mod held_blend;
mod server;
mod spans;

use super::*;

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

#[test]
fn fifty_milliseconds_are_exactly_three_ticks() {
    let advance = FixedStep::new(Rate::hz(60)).advance(ms(50));
    assert_eq!((advance.ticks, advance.blend), (3, 0.0));
}

#[test]
fn a_coarse_clock_gives_the_rpg_maker_pattern() {
    let mut step = FixedStep::new(Rate::hz(60));
    let ticks = [17, 16, 18, 16, 16, 17, 17, 16, 18, 16, 16, 17].map(|delta| step.advance(ms(delta)).ticks);
    assert_eq!(ticks, [1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 0, 2]);
}

#[test]
fn a_stall_is_dropped_and_reported() {
    let mut step = FixedStep::new(Rate::hz(60));
    let advance = step.advance(ms(1000));
    assert_eq!((advance.ticks, advance.dropped), (15, ms(750)));
    assert_eq!(step.advance(ms(17)).ticks, 1);
}

#[test]
fn the_limit_can_be_moved_either_way() {
    let mut step = FixedStep::new(Rate::hz(60));
    step.set_max_delta(ms(50));
    let advance = step.advance(ms(80));
    assert_eq!((advance.ticks, advance.dropped), (3, ms(30)));
    step.set_max_delta(Duration::MAX);
    let advance = step.advance(ms(2500));
    assert_eq!((advance.ticks, advance.dropped), (150, ms(0)));
    assert_eq!(step.advance(Duration::MAX).ticks, u32::MAX);
}

#[test]
fn game_time_follows_the_scale_and_leaves_out_stalls() {
    let mut step = FixedStep::new(Rate::hz(50));
    step.advance(ms(1000));
    step.set_time_scale(0.5);
    step.advance(ms(30));
    step.set_rate(Rate::hz(100));
    assert_eq!((step.game_time(), step.ticks(), step.blend()), (ms(265), 13, 0.25));
    assert_eq!((step.rate(), step.tick_length(), step.time_scale()), (Rate::hz(100), ms(10), 0.5));
}

#[test]
fn a_week_loses_nothing() {
    let mut step = FixedStep::new(Rate::new(60_000, 1001).unwrap());
    let frames = 604 * 1001 * 4;
    let ticks: u64 = (0..frames).map(|_| u64::from(step.advance(ms(250)).ticks)).sum();
    assert_eq!((ticks, step.phase()), (604 * 60_000, 0.0));
}

#[test]
fn pausing_scaling_and_changing_rate_make_no_jump() {
    let (mut rate, mut scale) = (Rate::hz(60), 1.0);
    let mut step = FixedStep::new(rate);
    let (mut previous, mut current) = (-1.0 / 60.0, 0.0);
    let mut drawn_before = previous;
    for frame in 0..600 {
        match frame {
            100 => rate = Rate::hz(20),
            200 => scale = 0.0,
            250 => scale = 0.3,
            300 => rate = Rate::hz(500),
            400 => scale = 4.0,
            _ => {}
        }
        step.set_rate(rate);
        step.set_time_scale(scale);
        let advance = step.advance(ms(7));
        for _ in 0..advance.ticks {
            (previous, current) = (current, current + 1.0 / rate.as_hz());
        }
        let drawn = previous + (current - previous) * f64::from(advance.blend);
        assert!((drawn - drawn_before - 0.007 * scale).abs() < 1e-8, "frame {frame}");
        drawn_before = drawn;
    }
}
