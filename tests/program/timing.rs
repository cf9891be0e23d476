//! The figures, on stamps as the window systems give them.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::{command, figure, json, text};

/// A recording of a display at `hz`, on which frames are read 0.3 ms after a refresh.
struct Recording {
    rows: String,
    hz: f64,
}

impl Recording {
    fn new(source: &str, hz: f64) -> Self {
        let head = "event,frame,time_ns,detail\nframestamp-recording,,,2\nsettings,,,mode=naive+interpolated+fixed";
        Self { rows: format!("{head}\nsource,,,{source}\n"), hz }
    }

    fn with(mut self, row: &str) -> Self {
        writeln!(self.rows, "{row}").unwrap();
        self
    }

    fn row(&mut self, event: &str, frame: &str, refresh: u64, late_ms: f64) {
        let nanos = 1e9 + refresh as f64 * 1e9 / self.hz + late_ms * 1e6;
        writeln!(self.rows, "{event},{frame},{nanos:.0},").unwrap();
    }

    fn frame(&mut self, refresh: u64) {
        self.row("frame", "", refresh, 0.3);
        self.row("presented", "", refresh, 2.0);
    }

    /// A frame at each of the `refreshes`, shown at the next one, and stamped if its number `is_sampled`.
    fn shown(mut self, refreshes: impl Iterator<Item = u64>, is_sampled: impl Fn(usize) -> bool) -> Self {
        for (frame, refresh) in refreshes.enumerate() {
            self.frame(refresh);
            if is_sampled(frame) {
                self.row("shown", &frame.to_string(), refresh + 1, 0.0);
            }
        }
        self
    }

    /// A frame at each of 1,200 refreshes, and a stamp for those of which `late_ms` gives the lateness.
    fn refreshed(mut self, mut late_ms: impl FnMut(u64) -> Option<f64>) -> Self {
        for refresh in 0..1200 {
            if let Some(late_ms) = late_ms(refresh) {
                self.row("refresh", "", refresh, late_ms);
            }
            self.frame(refresh);
        }
        self
    }

    fn replay(&self) -> (Value, String) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &self.rows).unwrap();
        let run = |arguments| command(arguments).arg(file.path()).output().unwrap();
        (json(&run("replay --json")), text(&run("replay").stdout).into())
    }
}

fn hz(summary: &Value) -> f64 {
    summary["display"]["hz"].as_f64().unwrap().round()
}

#[test]
fn a_stall_is_neither_missed_refreshes_nor_a_slow_game() {
    let refreshes = (0..400).chain(1600..2000);
    let (summary, table) = Recording::new("dxgi", 144.0).shown(refreshes, |_| true).replay();
    assert_eq!([&summary["display"]["stalls"], &summary["display"]["missed"]], [1, 0]);
    assert!((figure(&summary, "fixed", "speed_percent") - 100.0).abs() < 0.1, "{summary}");
    // Three refreshes to a tick, where 2.4 are due.
    assert!((figure(&summary, "naive", "speed_percent") - 80.0).abs() < 0.5, "{summary}");
    assert!(table.contains("Speed comes first: naive runs 20.") && !table.contains("fixed runs"), "{table}");
}

#[test]
fn a_frame_that_was_not_sampled_is_unknown_and_not_missed() {
    let refreshes = (0..1000).filter(|refresh| refresh % 100 != 50);
    let (summary, table) = Recording::new("dxgi", 144.0).shown(refreshes, |frame| frame % 10 != 5).replay();
    assert_eq!([&summary["display"]["missed"], &summary["display"]["unknown_frames"]], [10, 99]);
    assert!(table.contains("990 frames (99 without a stamp)"), "{table}");

    let (summary, _) = Recording::new("x11", 60.0).refreshed(|refresh| (refresh % 100 != 90).then_some(0.0)).replay();
    assert_eq!(summary["display"]["missed"], 0);
}

#[test]
fn a_gap_in_the_stamps_is_no_stall() {
    let (summary, _) = Recording::new("dxgi", 60.0).shown(0..600, |frame| !(200..260).contains(&frame)).replay();
    assert_eq!([&summary["display"]["stalls"], &summary["display"]["missed"]], [0, 0]);
}

#[test]
fn misses_that_cannot_be_counted_are_not_called_none() {
    let (summary, table) = Recording::new("x11", 60.0).shown(0..600, |_| false).replay();
    assert_eq!(summary["display"]["missed_counted"], false);
    assert!(!table.contains("0 missed"), "{table}");
    assert!(!text(&crate::run("sim --vrr 48:144 --load 7:18 --seconds 5").stdout).contains("0 missed"));
}

#[test]
fn wobbling_stamps_are_judged_against_their_grid_and_a_real_miss_still_counts() {
    let mut random = fastrand::Rng::with_seed(1);
    let (summary, table) = Recording::new("browser", 144.0).refreshed(|_| Some(random.f64() * 1.3 - 1.0)).replay();
    // Against the stamps themselves, a quarter of these frames would judder.
    assert_eq!(figure(&summary, "interpolated", "judders"), 0.0, "{summary}");
    assert!(summary["display"]["judged_on_grid"] == true && table.contains("against the steady grid"), "{table}");

    let mut recording = Recording::new("x11", 144.0);
    for (frame, refresh) in (0..1200).filter(|&refresh| refresh != 600).enumerate() {
        recording.frame(refresh);
        recording.row("shown", &frame.to_string(), refresh + 1 + u64::from(refresh == 599), random.f64() * 1.3 - 1.0);
    }
    let (summary, _) = recording.replay();
    assert_eq!((figure(&summary, "interpolated", "judders"), &summary["display"]["missed"]), (2.0, &json!(1)));
}

#[test]
fn refreshes_that_a_callback_skips_are_filled_in_unless_the_monitor_denies_them() {
    for (every, advertised, expected_hz, judged) in
        [(2, "none", 120.0, 1190..1200), (3, "120", 120.0, 1190..1200), (2, "60", 60.0, 590..600)]
    {
        let recording = Recording::new("display-link", 120.0).with(&format!("advertised,,,{advertised}"));
        let (summary, _) = recording.refreshed(|refresh| (refresh % every == 0).then_some(0.0)).replay();
        assert_eq!((hz(&summary), &summary["display"]["missed"]), (expected_hz, &json!(0)), "{summary}");
        assert!(judged.contains(&(figure(&summary, "fixed", "judged_frames") as u32)), "{summary}");
    }
}

#[test]
fn pacing_at_another_monitors_rate_is_pointed_out() {
    for (advertised, is_said) in [("144", true), ("59", false)] {
        let recording = Recording::new("dxgi", 59.94).with(&format!("advertised,,,{advertised}"));
        assert_eq!(recording.shown(0..300, |_| true).replay().1.contains("another one's rate"), is_said);
    }
}

#[test]
fn the_json_says_what_ran_and_why_stamps_were_refused() {
    let head = "adapter,,,Some GPU\nbackend,,,dx12\nadvertised,,,60\nsettings,,,jitter=2 load=1:3";
    let recording = Recording::new("dxgi", 60.0).with(head).shown(0..100, |_| true);
    let (summary, table) = recording.with("shown,5000,2700000000,\nframe,,2700000000,\nno-source,,,it broke").replay();
    let display = &summary["display"];
    assert_eq!([&display["adapter"], &display["backend"], &display["no_source"]], ["Some GPU", "dx12", "it broke"]);
    assert_eq!((&display["advertised_hz"], &display["refused_stamps"]["unknown_frame"]), (&json!(60.0), &json!(1)));
    assert_eq!(summary["disturbances"], json!({"jitter_ms": 2.0, "load_ms": [1.0, 3.0], "clock_res_ms": 0.0}));
    assert!(table.contains("The system gives no stamps: it broke."), "{table}");
}
