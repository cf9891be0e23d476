//! The log.

use super::rig::{Rig, SETUPS};
use crate::{FramestampPlugin, Rate};

#[test]
fn every_frame_is_logged_as_shown_or_discarded() {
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
    assert_eq!([count("frame,"), count("shown,"), count("discarded,")], [presented + skipped, presented, skipped]);
}

#[test]
fn a_log_that_cannot_be_written_does_not_stop_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let plugin = FramestampPlugin::default().with_log(folder.path().join("missing/frames.csv"));
    let mut rig = Rig::with_plugin(plugin, Rate::hz(60), SETUPS[0]);
    assert_eq!(rig.film(1).fps.round(), 60.0);
}
