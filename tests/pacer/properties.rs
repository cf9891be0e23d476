//! What holds for any calls and readings at all.

use std::time::Duration;

use framestamp::{Backstop, Pace, Pacer, PacerCall, Rate, Stamp, Timestamp};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const MILLISECOND: i64 = 1_000_000;

/// Something that a game tells the pacer within a frame, about the frame `age` before, at `offset` from the true time.
#[derive(Clone, Copy, Debug)]
struct Input {
    kind: u8,
    age: u64,
    offset: i64,
}

#[derive(Clone, Debug)]
struct GameFrame {
    work: u64,
    /// Whether it makes the usual calls and gets its stamp, besides the random ones.
    is_orderly: bool,
    inputs: Vec<Input>,
}

fn offset() -> impl Strategy<Value = i64> {
    prop_oneof![4 => Just(0), 4 => -40 * MILLISECOND..40 * MILLISECOND, 1 => -4000 * MILLISECOND..4000 * MILLISECOND, 1 => any::<i64>()]
}

fn game_frame() -> impl Strategy<Value = GameFrame> {
    let input = (0..16_u8, 0..4_u64, offset()).prop_map(|(kind, age, offset)| Input { kind, age, offset });
    let work = prop_oneof![10 => 0..3_000_000_u64, 10 => 0..30_000_000_u64, 1 => 0..2_000_000_000_u64];
    let inputs = prop_oneof![6 => Just(Vec::new()), 1 => vec(input, 1..4)];
    (work, prop::bool::weighted(0.9), inputs).prop_map(|(work, is_orderly, inputs)| GameFrame {
        work,
        is_orderly,
        inputs,
    })
}

fn tell(pacer: &mut Pacer, Input { kind, age, offset }: Input, newest: u64, now: Timestamp) -> Duration {
    let frame = newest.wrapping_sub(age);
    let now = Timestamp::from_nanos(now.as_nanos().saturating_add_signed(offset));
    let span = Duration::from_nanos(offset.unsigned_abs());
    match kind {
        0 => pacer.observe(Stamp::Shown { frame, at: now }),
        1 => pacer.observe(Stamp::Refresh { at: now }),
        2 => pacer.observe(Stamp::Discarded { frame }),
        3 => pacer.hand_over(frame, now),
        4 => pacer.waited(frame, span),
        5 => pacer.ticked(frame, span),
        6 => pacer.gpu_time(frame, span),
        7 => pacer.presented(frame, now),
        8 => pacer.cancel_frame(frame),
        9 => pacer.reset(),
        10 => pacer
            .set_advertised_rate(Rate::new((offset.unsigned_abs() % 500) as u32, 1).filter(|rate| rate.as_hz() > 20.0)),
        11 => pacer.set_vsync(age > 0),
        12 => pacer.set_variable_refresh(age == 0),
        13 => pacer.set_hidden(age == 0),
        14 => return pacer.wait_before_frame(now),
        _ => return pacer.apply(PacerCall::Submitted { frame, now }),
    }
    Duration::ZERO
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_cap_is_kept_no_wait_is_long_and_time_stays_near(
        pace in prop::sample::select(vec![Pace::Off, Pace::Steady, Pace::LowLag]),
        backstop in prop::sample::select(vec![Backstop::WhilePacing, Backstop::Always]),
        cap in prop::option::of(10..300_u32),
        hz in prop::sample::select(vec![30, 60, 144, 360]),
        start in prop_oneof![Just(0), 0..u64::MAX / 2],
        frames in vec(game_frame(), 1..400),
    ) {
        let mut pacer = Pacer::new(pace);
        pacer.set_backstop(backstop);
        pacer.set_max_fps(cap.map(Rate::hz));
        pacer.set_advertised_rate(Some(Rate::hz(hz)));
        let mut now = Timestamp::from_nanos(start);
        let mut starts = Vec::new();
        for frame in frames {
            let before = pacer.choice();
            let wait = pacer.wait_before_frame(now);
            now += wait;
            starts.push(now);
            let begun = pacer.begin_frame(now);
            // Without a plan the frame time is the cap's, or one refresh of a display that the stamps may put at 10 Hz.
            let unplanned = cap.map_or(Duration::ZERO, |cap| Rate::hz(cap).period()).max(Duration::from_millis(100));
            let [last, next] = [before, pacer.choice()].map(|choice| choice.map_or(unplanned, |choice| choice.frame_time));
            let frame_time = last.max(next);
            prop_assert!(wait <= 3 * frame_time, "{wait:?} of {frame_time:?}");
            let distance = begun.time.since(now).max(now.since(begun.time));
            prop_assert!(distance <= Duration::from_millis(250).max(3 * frame_time) + Duration::from_millis(100), "{distance:?}");

            now += Duration::from_nanos(frame.work);
            for &input in &frame.inputs {
                prop_assert!(tell(&mut pacer, input, begun.id, now) <= Duration::from_millis(400));
            }
            if frame.is_orderly {
                let wait = pacer.wait_before_present(begun.id, now);
                prop_assert!(wait <= 3 * frame_time, "{wait:?} of {frame_time:?}");
                now += wait;
                pacer.presented(begun.id, now);
                let period = Rate::hz(hz).period().as_nanos() as u64;
                let at = Timestamp::from_nanos((now.as_nanos() / period + 1) * period);
                pacer.observe(Stamp::Shown { frame: begun.id, at });
            }
        }
        // A display that is within 1% of the cap counts as meeting it, and frames may make up for a slow one before.
        for (first, &from) in starts.iter().enumerate() {
            for (count, &to) in starts[first..].iter().enumerate() {
                let allowed = cap.map_or(f64::MAX, |cap| 1.011 * f64::from(cap) * to.since(from).as_secs_f64() + 2.0);
                prop_assert!(count as f64 <= allowed, "{count} frames from frame {first}, where {allowed} may be");
            }
        }
    }
}
