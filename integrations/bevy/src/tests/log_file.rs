//! The log.

use super::rig::{Rig, SETUPS};
use crate::{FramestampPlugin, Pace, Pacing, Rate};

#[test]
fn every_frame_is_logged_as_shown_or_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frames.csv");
    let mut rig = Rig::with_plugin(FramestampPlugin::default().with_log(&path), Rate::hz(60), SETUPS[2]);
    let presented = rig.run(1) as usize;
    rig.conditions().skips_presents = true;
    let skipped = rig.run(1) as usize;
    drop(rig);

    let log = std::fs::read_to_string(path).unwrap();
    let count = |event: &str| log.lines().filter(|row| row.starts_with(event)).count();
    assert!(log.starts_with("event,frame,time_ns,detail\n"));
    assert_eq!([count("frame,"), count("shown,"), count("cancelled,")], [presented + skipped, presented, skipped]);
}

#[test]
fn the_log_has_the_settings_and_each_cost_that_the_pacer_was_told() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frames.csv");
    let mut rig = Rig::with_plugin(FramestampPlugin::default().with_log(&path), Rate::hz(60), SETUPS[0]);
    rig.conditions().tick_cost = (2.0, 2.0);
    rig.conditions().gpu_cost = (5.0, 5.0);
    rig.run(1);
    rig.set_pacing(Pacing::new(Pace::LowLag));
    rig.run(1);
    drop(rig);

    let log = std::fs::read_to_string(path).unwrap();
    assert_eq!(log.matches("\npacer,").count(), 2);
    for row in
        ["ticked,40,2000000,", "gpu,40,5000000,", "handed-over,40,", "waited,40,", "submitted,40,", "returned,40,"]
    {
        assert!(log.contains(row), "{row}");
    }
}

#[test]
fn a_log_that_cannot_be_written_does_not_stop_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let plugin = FramestampPlugin::default().with_log(folder.path().join("missing/frames.csv"));
    let mut rig = Rig::with_plugin(plugin, Rate::hz(60), SETUPS[0]);
    assert_eq!(rig.film(1).fps.round(), 60.0);
}
