//! The real time that each tick stands for.

use super::*;

fn at(millis: u64) -> Timestamp {
    ms(millis).into()
}

#[test]
fn even_frames_give_even_spans_at_any_rate_and_scale() {
    for (frame_ms, scale, span_ms) in [(7, 1.0, 20), (20, 1.0, 20), (55, 1.0, 20), (7, 0.5, 40), (7, 4.0, 5)] {
        let mut step = FixedStep::new(Rate::hz(50));
        step.set_time_scale(scale);
        let spans = (1..=200).flat_map(|frame| step.advance_at(ms(frame_ms), at(9000 + frame * frame_ms)).1);
        let ticks = 0..200 * frame_ms / span_ms;
        assert!(spans.eq(ticks.map(|tick| at(9000 + tick * span_ms)..at(9000 + (tick + 1) * span_ms))), "{frame_ms}");
    }
}

#[test]
fn a_stall_is_shared_out_and_a_pause_goes_to_the_next_tick() {
    let mut step = FixedStep::new(Rate::hz(8));
    let (_, stall) = step.advance_at(ms(2000), at(2000));
    assert!(stall.eq([at(0)..at(1000), at(1000)..at(2000)]));

    step.set_time_scale(0.0);
    assert_eq!(step.advance_at(ms(200), at(2200)).1.len(), 0);
    step.set_time_scale(1.0);
    assert_eq!(step.advance_at(ms(150), at(2350)).1.next(), Some(at(2000)..at(2325)));
}

#[test]
fn whatever_happens_every_moment_belongs_to_one_tick_and_none_lies_ahead() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut step = FixedStep::new(Rate::hz(60));
    let mut latest = at(1000);
    let mut end = latest;
    step.advance_at(Duration::ZERO, latest);
    for _ in 0..20_000 {
        match random.u32(..200) {
            0 => step.set_rate(Rate::hz(random.u32(10..500))),
            1 => step.set_time_scale(f64::from(random.u32(..4)) / 2.0),
            2 => step.follow(step.position() + random.f64() * 100.0 - 50.0),
            3 => step.stop_following(),
            4 => step.set_hold_blend(random.bool()),
            _ => {}
        }
        let delta = if random.u32(..100) == 0 { ms(900) } else { ms(random.u64(..30)) };
        // The clock sometimes goes backwards.
        let now = latest + delta + ms(random.u64(..6)) - ms(3);
        latest = latest.max(now);
        let mut plain = step.clone();
        let (advance, spans) = step.advance_at(delta, now);
        assert_eq!((advance, spans.len()), (plain.advance(delta), advance.ticks as usize));
        for span in spans {
            assert!(span.start == end && span.start <= span.end && span.end <= latest, "{span:?} after {end:?}");
            end = span.end;
        }
    }
    assert!(step.ticks() > 20_000);
}
