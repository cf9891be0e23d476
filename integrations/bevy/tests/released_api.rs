//! Uses every public item of every release. It must keep compiling and passing: only ever add to it.

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;

use bevy::diagnostic::{DiagnosticPath, DiagnosticsStore};
use bevy::prelude::*;
use bevy::time::TimePlugin;

use bevy_framestamp::diagnostics::{
    JUDDERS, LATENCY, MISSED_REFRESHES, PACED_FRAME_TIME, REFRESH_RATE, REFUSED_STAMPS, SHOWN_FRAMES,
};
use bevy_framestamp::{FramestampPlugin, Pace, Pacing, Rate};

#[test]
fn the_features() {
    for feature in ["default", "wayland", "x11"] {
        assert!(include_str!("../Cargo.toml").contains(&format!("\n{feature} = [")), "{feature}");
    }
}

#[test]
fn the_settings() {
    fn resource<T: Resource + Clone + Debug + Default + PartialEq + Unpin + UnwindSafe + RefUnwindSafe>() {}
    resource::<Pacing>();
    const CAPPED: Pacing = Pacing::new(framestamp::Pace::LowLag).with_max_fps(framestamp::Rate::hz(60));
    let Pacing { pace, max_fps, hold_overstep, .. } = CAPPED;
    assert_eq!((pace, max_fps, hold_overstep), (Pace::LowLag, Some(Rate::hz(60)), true));
    assert_eq!(Pacing::default(), Pacing::new(Pace::Steady));
}

#[test]
fn the_plugin_and_its_diagnostics() {
    fn plugin<T: Plugin + Clone + Debug + Default + Unpin + UnwindSafe + RefUnwindSafe>() -> T {
        T::default()
    }
    let _: FramestampPlugin = FramestampPlugin::default().with_log("a.csv").with_log(Path::new("b.csv"));
    let mut app = App::new();
    app.add_plugins((TimePlugin, plugin::<FramestampPlugin>()));
    assert_eq!(app.world().resource::<Pacing>(), &Pacing::default());

    const PATHS: [(DiagnosticPath, &str); 7] = [
        (REFRESH_RATE, "framestamp/refresh_rate"),
        (LATENCY, "framestamp/latency"),
        (PACED_FRAME_TIME, "framestamp/paced_frame_time"),
        (SHOWN_FRAMES, "framestamp/shown_frames"),
        (MISSED_REFRESHES, "framestamp/missed_refreshes"),
        (JUDDERS, "framestamp/judders"),
        (REFUSED_STAMPS, "framestamp/refused_stamps"),
    ];
    for (path, name) in PATHS {
        assert_eq!(app.world().resource::<DiagnosticsStore>().get(&path).unwrap().path().as_str(), name);
    }
}
