//! What each of the pacer's calls does.

use std::time::Duration;

use framestamp::demo::loops::event::Event;
use framestamp::{FrameClock, Pace, PaceReason, PaceState, Pacer, PacerCall, Rate, Stamp, Timestamp};

use crate::rig::{Case, ms};

fn at(millis: f64) -> Timestamp {
    Timestamp::from_duration(ms(millis))
}

/// A second pacer, given only what a recording of the case holds. Returns it, and how many of its plans differ.
fn replayed(case: &Case, keep: impl Fn(PacerCall) -> bool) -> (Pacer, usize) {
    let mut pacer = Pacer::new(case.settings.pacing.pace);
    pacer.set_max_fps(case.settings.pacing.max_fps);
    let mut planned = None;
    let mut differences = 0;
    case.machine.run(&case.settings, |event| match *event {
        Event::Advertised(rate) => pacer.set_advertised_rate(rate),
        Event::Stamp(stamp) => pacer.observe(stamp),
        Event::PacerCall(call) if keep(call) => _ = pacer.apply(call),
        Event::Planned(decision) => planned = Some(decision.seen_at),
        Event::Frame(now) => {
            let frame = pacer.begin_frame(now);
            differences += usize::from(pacer.choice().map(|_| frame.time) != planned.take());
        }
        _ => {}
    });
    (pacer, differences)
}

#[test]
fn with_pacing_off_it_is_a_frame_clock() {
    let mut pacer = Pacer::new(Pace::Off);
    let mut clock = FrameClock::new();
    for frame in 0..200 {
        let start = frame as f64 * 30.0;
        assert_eq!(pacer.wait_before_frame(at(start)), Duration::ZERO);
        assert_eq!(pacer.begin_frame(at(start)), clock.begin_frame(at(start)));
        assert_eq!(pacer.wait_before_present(frame, at(start + 25.0)), Duration::ZERO);
        pacer.presented(frame, at(start + 25.0));
        let stamp = Stamp::Shown { frame, at: at(start + 30.0) };
        pacer.observe(stamp);
        clock.observe(stamp);
    }
}

#[test]
fn its_inputs_are_enough_to_decide_the_same_again() {
    let case = Case::new(Pace::LowLag, 144.0).cpu(2.0, 4.0).gpu(5.0, 12.0).tick(1.0).pipelined();
    assert_eq!(replayed(&case, |_| true).1, 0);
    assert!(replayed(&case, |call| !matches!(call, PacerCall::GpuTime { .. })).1 > 100);
}

#[test]
fn it_says_what_it_is_doing_and_why() {
    let steady = || Case::new(Pace::Steady, 60.0).seconds(3.2);
    let untold = steady().with(|machine| machine.tells_gpu_time = false).seconds(6.0);
    let cases = [
        (steady(), PaceState::Free, PaceReason::Even),
        (steady().cpu(14.0, 24.0), PaceState::Paced, PaceReason::Cpu),
        (steady().gpu(18.0, 24.0).pipelined(), PaceState::Paced, PaceReason::Gpu),
        (untold.gpu(18.0, 24.0).pipelined(), PaceState::Paced, PaceReason::LateFrames),
        (steady().cap(30.0), PaceState::Paced, PaceReason::Cap),
        (Case::new(Pace::LowLag, 60.0).seconds(3.0), PaceState::Paced, PaceReason::LowLag),
    ];
    for (case, state, reason) in cases {
        let status = replayed(&case, |_| true).0.status();
        assert_eq!((status.state, status.reason), (state, reason));
    }
}

#[test]
fn a_reset_keeps_the_settings_and_the_ids_and_forgets_the_rate() {
    let (mut pacer, _) = replayed(&Case::new(Pace::Steady, 60.0).cpu(14.0, 24.0).cap(100.0).seconds(3.0), |_| true);
    assert_eq!(pacer.choice().and_then(|choice| choice.refreshes), Some(2));
    let frames = pacer.clock().stats().frames;
    pacer.reset();
    let frame = pacer.begin_frame(at(60e3));
    assert_eq!((frame.id, frame.delta, pacer.choice()), (frames, Duration::ZERO, None));
    assert_eq!((pacer.pace(), pacer.max_fps()), (Pace::Steady, Some(Rate::hz(100))));
    assert_eq!(pacer.advertised_rate(), Some(Rate::hz(60)));
}

#[test]
fn a_cap_holds_for_frames_that_are_never_presented() {
    for advertised in [None, Some(Rate::hz(100))] {
        let mut pacer = Pacer::new(Pace::Steady);
        pacer.set_max_fps(Some(Rate::hz(50)));
        pacer.set_advertised_rate(advertised);
        let mut now = at(0.0);
        let mut starts = Vec::new();
        for _ in 0..200 {
            now += pacer.wait_before_frame(now);
            starts.push(now);
            let frame = pacer.begin_frame(now);
            now += Duration::from_millis(1);
            pacer.cancel_frame(frame.id);
        }
        assert_eq!((starts[199] - starts[99]).as_secs_f64().mul_add(1e3, 0.5) as u64, 2000, "{advertised:?}");
    }
}

#[test]
fn waiting_for_the_swap_chain_is_no_cost() {
    let case = Case::new(Pace::LowLag, 60.0).pipelined().seconds(0.9).with(|machine| {
        machine.blocking = framestamp::demo::sources::sim::Blocking::MidFrame;
    });
    let lead = |keep: fn(PacerCall) -> bool| replayed(&case, keep).0.choice().map(|choice| choice.lead);
    assert!(lead(|_| true).is_some());
    assert!(replayed(&case, |call| !matches!(call, PacerCall::Waited { .. })).1 > 0);
}

#[test]
fn a_reading_an_hour_ahead_asks_for_no_long_wait() {
    let mut pacer = Pacer::new(Pace::Steady);
    pacer.set_advertised_rate(Some(Rate::hz(120)));
    pacer.set_max_fps(Some(Rate::hz(60)));
    let mut now = at(1000.0);
    for id in 0..300 {
        now += pacer.wait_before_frame(now);
        pacer.begin_frame(if id == 100 { now + Duration::from_secs(3600) } else { now });
        now += pacer.wait_before_present(id, now);
        pacer.presented(id, now);
    }
    assert!((now.since(at(1000.0)).as_secs_f64() - 5.0).abs() < 0.1, "{now:?}");
}
