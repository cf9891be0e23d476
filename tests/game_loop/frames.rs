//! A frame's life, in the right order and in wrong ones.

use std::cell::Cell;
use std::rc::Rc;
use std::{fs, io};

use framestamp::{Basis, GameLoop, Pace, Rate, VirtualTime};

use crate::rig::{Rig, Swap, fps, ms};

#[test]
fn three_calls_give_even_motion_from_stamps() {
    let mut rig = Rig::new(144, Swap::Vsync);
    rig.run(2);
    for pair in rig.run(5).windows(2) {
        assert!((pair[1].drawn - pair[0].drawn - 60.0 / 144.0).abs() < 1e-3);
    }
    let stats = rig.game.stats();
    assert_eq!((stats.basis, stats.refused.total(), rig.game.skipped_waits()), (Basis::Shown, 0, 0));
}

#[test]
fn low_lag_sleeps_in_the_wait() {
    let lag = |pace| {
        let mut rig = Rig::new(60, Swap::Vsync);
        rig.game.set_pace(pace);
        rig.run(10);
        rig.game.wait();
        let input_read = rig.time.now();
        rig.frame_without_wait().shown - input_read
    };
    assert!(lag(Pace::LowLag) < lag(Pace::Off) / 2);
}

#[test]
fn a_wait_that_is_left_out_is_made_up_and_counted() {
    let mut rig = Rig::new(144, Swap::Vsync);
    rig.game.set_max_fps(Some(Rate::hz(48)));
    rig.run(2);
    let frames: Vec<_> = (0..100).map(|_| rig.frame_without_wait()).collect();
    assert_eq!((fps(&frames).round(), rig.game.skipped_waits()), (48.0, 100));
}

#[test]
fn dropped_frames_neither_lose_nor_repeat_a_tick() {
    let time = VirtualTime::new();
    let mut game = GameLoop::on_virtual_time(&time, Rate::hz(60));
    let mut ticks = Vec::new();
    for turn in 0..=300 {
        game.wait();
        let frame = game.begin();
        time.advance(ms(20.0));
        match turn % 3 {
            1 => continue,
            2 => ticks.extend(frame.ticks()),
            _ => {
                ticks.extend(frame.ticks());
                assert_eq!(frame.ticks().len(), 0);
                frame.present(|| ());
            }
        }
    }
    assert!(ticks.len().abs_diff(360) <= 1, "{}", ticks.len());
    assert!(ticks.iter().zip(0..).all(|(tick, number)| tick.number == number));
    assert!(ticks.windows(2).all(|pair| pair[0].span.end == pair[1].span.start));
}

#[test]
fn a_wait_for_the_swap_chain_is_no_work() {
    let time = VirtualTime::new();
    let mut game = GameLoop::on_virtual_time(&time, Rate::hz(60));
    let refresh = Rate::hz(60);
    game.set_advertised_rate(Some(refresh));
    for _ in 0..600 {
        game.wait();
        let mut frame = game.begin();
        let now = time.now().as_duration();
        frame.acquire(|| time.advance(refresh.span_of(refresh.ticks_in(now) + 1) - now));
        time.advance(ms(2.0));
        frame.present(|| ());
    }
    assert_eq!(game.pacer().choice(), None);
    assert_eq!(time.now().as_duration().as_secs(), 10);
}

#[test]
fn a_reset_drops_the_time_of_a_loading_screen() {
    let mut rig = Rig::new(60, Swap::Vsync);
    let before = rig.run(1).pop().unwrap();
    rig.time.advance(ms(3000.0));
    rig.game.reset();
    let after = rig.frame();
    assert!(after.begun - before.begun > ms(3000.0));
    assert_eq!(after.drawn, before.drawn);
}

#[test]
fn the_advertised_rate_is_read_seldom_and_kept_while_unknown() {
    let mut rig = Rig::new(60, Swap::Vsync);
    let (claim, reads) = (Rc::new(Cell::new(Some(Rate::hz(75)))), Rc::new(Cell::new(0)));
    let (tracked, counted) = (claim.clone(), reads.clone());
    rig.game.track_advertised_rate(move || {
        counted.update(|reads| reads + 1);
        tracked.get()
    });
    assert_eq!(rig.game.pacer().advertised_rate(), Some(Rate::hz(75)));
    for (claimed, believed) in [(Some(Rate::hz(60)), 60), (None, 60)] {
        claim.set(claimed);
        rig.run(1);
        assert_eq!(rig.game.pacer().advertised_rate(), Some(Rate::hz(believed)));
    }
    assert!(reads.get() <= 5);
}

#[test]
fn the_log_has_all_that_the_pacer_was_told() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut rig = Rig::new(60, Swap::Vsync);
    rig.run(1);
    rig.game.start_log(file.reopen().unwrap());
    let frames = rig.run(1).len();
    rig.game.gpu_time(70, ms(3.0));
    rig.game.set_pace(Pace::LowLag);
    drop(rig.game.begin());
    rig.game.finish_log().unwrap();

    let log = fs::read_to_string(file).unwrap();
    let count = |event| log.lines().filter(|line| line.starts_with(event)).count();
    assert_eq!(["shown,", "ticked,", "submitted,", "returned,"].map(count), [frames; 4]);
    assert_eq!(["advertised,,,60", "frame,", "gpu,", "cancelled,"].map(count), [1, frames + 1, 1, 1]);
    assert!(log.contains("steady") && log.contains("low-lag"));
}

#[test]
fn ticks_and_waits_are_told_from_the_rest_of_a_frame() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let time = VirtualTime::new();
    let mut game = GameLoop::on_virtual_time(&time, Rate::hz(60));
    game.begin().present(|| time.advance(ms(40.0)));
    game.start_log(file.reopen().unwrap());

    game.wait();
    let mut frame = game.begin();
    time.advance(ms(7.0));
    frame.ticks().for_each(|_| time.advance(ms(1.0)));
    frame.acquire(|| time.advance(ms(5.0)));
    frame.present(|| ());
    drop(game);

    let log = fs::read_to_string(file).unwrap();
    assert!(log.contains("ticked,0,2000000,") && log.contains("waited,0,5000000,"), "{log}");
}

#[test]
fn a_log_that_fails_does_not_stop_the_game() {
    let mut rig = Rig::new(60, Swap::Vsync);
    rig.game.start_log(io::Cursor::new([0; 100]));
    assert_eq!(fps(&rig.run(10)).round(), 60.0);
    assert_eq!(rig.game.finish_log().unwrap_err().kind(), io::ErrorKind::WriteZero);
}
