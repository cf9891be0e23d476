//! The tour on simulated monitors: each fault must show, and each cure must cure.

use std::time::Duration;

use clap::ValueEnum;

use super::Stop;
use crate::demo::judge::comparison::Comparison;
use crate::demo::judge::summary::{ModeSummary, Summary};
use crate::demo::loops::event::Event;
use crate::demo::loops::mode::Mode::{self, Accumulator, Fixed, FrameStamp, Interpolated, Naive};
use crate::demo::loops::settings::Scenario;
use crate::demo::sources::sim::{Advertised, Simulation};
use crate::demo::window::controls::tests::controls;
use crate::demo::window::controls::{Activity, Controls};
use crate::demo::window::input::command::Command;

const MONITORS: [&str; 6] = ["60", "59.94", "75", "120", "144", "240"];
/// A pacer that starts from nothing must first see some frames miss.
const SETTLING: Duration = Duration::from_secs(2);

/// One that does not say what its rate is.
fn monitor(hz: &str, seed: u64) -> Simulation {
    let simulation = Simulation::new(hz.parse().unwrap(), Duration::from_secs(15));
    Simulation { seed, advertised: Advertised::Claim(None), ..simulation }
}

/// Runs frames as the window does. The counters start again after `SETTLING`, as by the key L.
fn run(controls: &mut Controls, monitor: &Simulation) -> Summary {
    let settled_frame = monitor.rate.ticks_in(SETTLING);
    let mut comparison = Comparison::default();
    monitor.run(&controls.settings_to_run(), |event| {
        comparison.handle(event);
        while comparison.next_judged().is_some() {}
        if !matches!(event, Event::Frame(_)) {
            return;
        }
        controls.watch(&comparison);
        if comparison.last_frame().is_some_and(|frame| frame.id == settled_frame) {
            controls.apply(Command::LineUp);
        }
        controls.take_changes(comparison.settings()).iter().for_each(|change| comparison.handle(change));
    });
    comparison.summary()
}

/// Opens the window, and presses the one key until the tour is at `stop`.
fn visit(stop: Stop, monitor: &Simulation) -> Summary {
    let mut controls = controls("");
    run(&mut controls, &Simulation { length: Duration::from_secs(2), ..monitor.clone() });
    (0..=stop as usize).for_each(|_| controls.apply(Command::Next));
    assert!(matches!(controls.activity, Activity::Tour(reached) if reached == stop));
    run(&mut controls, monitor)
}

fn lane(summary: &Summary, mode: Mode) -> &ModeSummary {
    summary.mode(mode).unwrap()
}

fn judder_share(summary: &Summary, mode: Mode) -> f64 {
    lane(summary, mode).judder_share().unwrap()
}

fn assert_cured(summary: &Summary, hz: &str) {
    assert!(judder_share(summary, Fixed) < 0.02, "{hz} Hz: {summary:?}");
    assert!((lane(summary, Fixed).speed_percent.unwrap() - 100.0).abs() < 1.0, "{hz} Hz: {summary:?}");
}

#[test]
fn the_naive_timer_loses_a_fifth_of_the_time() {
    for hz in MONITORS {
        for stop in [Stop::Drift, Stop::DriftCure] {
            let speed = lane(&visit(stop, &monitor(hz, 1)), Naive).speed_percent.unwrap();
            assert!((speed - 80.0).abs() < 1.0, "{hz} Hz: {speed}");
        }
        assert_cured(&visit(Stop::DriftCure, &monitor(hz, 1)), hz);
    }
}

#[test]
fn the_accumulator_runs_2_1_0_however_it_starts() {
    for (hz, seed) in MONITORS.into_iter().flat_map(|hz| (1..=4).map(move |seed| (hz, seed))) {
        let stop = if seed % 2 == 0 { Stop::Judder } else { Stop::JudderCure };
        let summary = visit(stop, &monitor(hz, seed));
        assert!(summary.display.seconds > 10.0, "{hz} Hz, seed {seed}: it keeps starting afresh: {summary:?}");
        assert!(judder_share(&summary, Accumulator) > 0.15, "{hz} Hz, seed {seed}: {summary:?}");
        assert_eq!(Vec::from_iter(lane(&summary, Accumulator).ticks_per_frame.keys()), [&0, &1, &2]);
        assert_cured(&summary, hz);
    }
}

#[test]
fn the_rpg_maker_scenario_judders_on_a_monitor_that_is_not_quite_60_hz() {
    for seed in 1..=8 {
        let mut by_key = controls("");
        by_key.apply(Command::Scenario(Scenario::RpgMaker));
        for mut controls in [controls("--scenario rpg-maker"), by_key] {
            let summary = run(&mut controls, &monitor("59.94", seed));
            assert!(judder_share(&summary, Accumulator) > 0.15, "seed {seed}: {summary:?}");
            assert_eq!(judder_share(&summary, FrameStamp), 0.0, "seed {seed}");
        }
    }
    // Left alone, as it is once a flag departs from the scenario, it mostly does not.
    let left_alone = run(&mut controls("--scenario rpg-maker --phase 0"), &monitor("59.94", 1));
    assert!(judder_share(&left_alone, Accumulator) < 0.1, "{left_alone:?}");
}

#[test]
fn any_monitor_stands_in_for_one_of_144_hz() {
    for hz in MONITORS {
        let fault = visit(Stop::FastMonitor, &monitor(hz, 1));
        let idle = lane(&fault, Accumulator).ticks_per_frame[&0] as f64 / fault.display.frames as f64;
        assert!((idle - 7.0 / 12.0).abs() < 0.01, "{hz} Hz: {idle}");
        let cure = visit(Stop::FastMonitorCure, &monitor(hz, 1));
        assert!(judder_share(&cure, Accumulator) > 0.9 && judder_share(&cure, Interpolated) > 0.2, "{hz} Hz: {cure:?}");
        assert_cured(&cure, hz);
    }
}

#[test]
fn load_makes_even_fixed_judder_until_it_is_paced() {
    for (hz, share_of_refresh) in MONITORS.into_iter().flat_map(|hz| [(hz, 0.0), (hz, 0.25)]) {
        let mut monitor = monitor(hz, 1);
        monitor.deadline = monitor.rate.period().mul_f64(share_of_refresh);
        let fault = visit(Stop::Load, &monitor);
        assert!(judder_share(&fault, Fixed) > 0.15, "{hz} Hz: {fault:?}");
        let cure = visit(Stop::LoadCure, &monitor);
        assert_eq!(cure.pacing.refreshes, Some(2), "{hz} Hz");
        assert_cured(&cure, hz);
    }
}

#[test]
fn low_lag_saves_over_a_refresh() {
    for hz in MONITORS {
        let monitor = monitor(hz, 1);
        let [fault, cure] = [Stop::Lag, Stop::LagCure].map(|stop| visit(stop, &monitor));
        let [before, after] = [&fault, &cure].map(|summary| lane(summary, Fixed).input_lag_ms.unwrap());
        assert!(before - after > 1e3 / monitor.rate.as_hz(), "{hz} Hz: from {before} to {after} ms");
        assert_cured(&cure, hz);
    }
}

#[test]
fn a_tour_that_opens_before_the_monitor_is_measured_adapts_to_it() {
    let summary = run(&mut controls("--tour drift"), &monitor("144", 1));
    assert_eq!(summary.display.tick_hz, 90.0);
}

#[test]
fn every_stop_keeps_the_lanes_that_json_reports() {
    for &stop in Stop::value_variants() {
        let controls = controls(&format!("--tour {}", stop.to_possible_value().unwrap().get_name()));
        assert_eq!(controls.settings.modes, stop.settings(60.0).modes);
        assert_eq!(controls.settings_to_run().modes, Mode::WINDOW_DEFAULT);
    }
}
