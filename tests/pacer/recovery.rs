//! After a trouble the right rate comes back soon, with no call from the game.

use framestamp::Pace;
use framestamp::demo::sources::sim::{Advertised, StampKind, TroubleKind};

use crate::rig::{Case, hz, more_work, ms};

/// Games of every kind, each with the rate that it can keep.
fn games() -> Vec<(Case, f64)> {
    let mut games = Vec::new();
    for pace in [Pace::Steady, Pace::LowLag] {
        for stamps in [StampKind::Shown, StampKind::Refresh, StampKind::None] {
            for is_told in [true, false] {
                let case = |refresh_hz| {
                    Case::new(pace, refresh_hz).with(|machine| {
                        machine.stamps = stamps;
                        machine.tells_gpu_time = is_told;
                        machine.tells_tick_time = is_told;
                    })
                };
                games.push((case(60.0), 60.0));
                games.push((case(144.0).gpu(2.0, 4.0).pipelined(), 144.0));
                games.push((case(60.0).tick(9.0).cpu(2.0, 4.0), 60.0));
                games.push((case(60.0).tick(9.0).cpu(2.0, 4.0).pipelined(), 60.0));
                games.push((case(60.0).cpu(7.0, 18.0), 60.0));
                games.push((case(144.0).cpu(5.0, 12.0), 72.0));
                games.push((case(144.0).variable(30.0), 144.0));
            }
        }
    }
    games
}

fn assert_back_within(seconds: f64, troubles: &[(f64, TroubleKind)]) {
    let mut slow = Vec::new();
    for (game, fps) in games() {
        for &(length, kind) in troubles {
            let back = 6.0 + length + seconds;
            let case = game.clone().trouble(6.0, length, kind).seconds(back + 2.0);
            let film = case.run().after(back);
            if film.between(back, back + 0.5).fps() < 0.93 * fps || film.fps() < 0.97 * fps {
                slow.push(format!("{film}, not {fps}: {case:?}"));
            }
        }
    }
    assert!(slow.is_empty(), "{}", slow.join("\n"));
}

#[test]
fn within_a_second_of_a_stall_a_loading_screen_or_a_hidden_window() {
    let loading_screens = [45.0, 70.0, 400.0].map(|cost| (3.0, more_work(cost, 0.0)));
    assert_back_within(1.0, &[(0.3, TroubleKind::Stall), (5.0, TroubleKind::Stall), (3.0, TroubleKind::Hidden)]);
    assert_back_within(1.0, &loading_screens);
}

#[test]
fn within_four_seconds_of_a_burst() {
    let bursts = [
        (1.0, more_work(8.0, 0.0)),
        (4.0, more_work(16.0, 0.0)),
        (1.0, more_work(0.0, 18.0)),
        (4.0, more_work(0.0, 26.0)),
    ];
    assert_back_within(4.0, &bursts);
}

#[test]
fn a_load_that_was_there_from_the_start_leaves_no_ticks_behind() {
    let case = Case::new(Pace::Steady, 60.0).tick(9.0).cpu(2.0, 4.0).with(|machine| machine.tells_tick_time = false);
    case.pipelined().trouble(0.0, 5.0, more_work(12.0, 0.0)).run().after(9.0).assert_even(60.0);
}

#[test]
fn sleeps_that_were_skipped_are_not_owed() {
    for case in [Case::new(Pace::LowLag, 60.0), Case::new(Pace::Steady, 120.0).cap(60.0)] {
        let film = case.trouble(3.0, 2.0, TroubleKind::SkippedSleeps).run();
        assert!(film.between(5.1, 6.0).fps() > 58.0, "{film}");
        film.after(12.0).assert_even(60.0);
    }
}

#[test]
fn another_monitor_is_followed_though_the_old_rate_is_still_claimed() {
    for (from, to) in [(144.0, 60.0), (60.0, 144.0)] {
        for pace in [Pace::Steady, Pace::LowLag] {
            for advertised in [Advertised::TrueRate, Advertised::Claim(Some(hz(from))), Advertised::Claim(None)] {
                let case = Case::new(pace, from).with(|machine| {
                    machine.switch = Some((ms(5e3), hz(to)));
                    machine.advertised = advertised;
                });
                case.run().after(8.0).assert_even(to);
            }
        }
    }
}
