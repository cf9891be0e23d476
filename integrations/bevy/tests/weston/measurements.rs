//! What the plugin reads from winit and from the GPU.

use bevy::diagnostic::{DiagnosticsStore, FrameCount};
use bevy::prelude::*;
use bevy::window::Monitor;
use bevy::winit::WinitPlugin;
use bevy_framestamp::FramestampPlugin;
use bevy_framestamp::diagnostics::GPU_TIME;

use crate::compositor::run_copy_on_weston;

/// Several times as many as the timer has room for at once.
const GPU_TIMES: usize = 30;

fn game(plugin: FramestampPlugin) -> App {
    let mut app = App::new();
    let primary_window = Some(Window { resolution: (160, 120).into(), ..default() });
    let plugins = DefaultPlugins.set(WinitPlugin { run_on_any_thread: true });
    app.add_plugins((plugin, plugins.set(WindowPlugin { primary_window, ..default() })));
    app.world_mut().spawn((Camera2d, Msaa::Off));
    app
}

#[test]
#[ignore = "needs weston and lavapipe"]
fn the_gpus_time_keeps_arriving() {
    if let Some(output) = run_copy_on_weston("measurements::the_gpus_time_keeps_arriving") {
        return assert!(output.contains("GPU times"), "{output}");
    }
    let check = |store: Res<DiagnosticsStore>, time: Res<Time<Real>>, mut exits: MessageWriter<AppExit>| {
        let millis: Vec<f64> = store.get(&GPU_TIME).unwrap().values().copied().collect();
        if millis.len() >= GPU_TIMES {
            println!("GPU times: {millis:?}");
            assert!(millis.iter().all(|&millis| millis > 0.0));
            assert!(millis.iter().sum::<f64>() < time.startup().elapsed().as_secs_f64() * 1e3);
            exits.write(AppExit::Success);
        }
    };
    assert_eq!(game(FramestampPlugin::default()).add_systems(Update, check).run(), AppExit::Success);
}

#[test]
#[ignore = "needs weston and lavapipe"]
fn the_rate_is_the_systems_although_bevys_is_stale() {
    if let Some(output) = run_copy_on_weston("measurements::the_rate_is_the_systems_although_bevys_is_stale") {
        return assert!(output.contains("last advertised,,,60\n"), "{output}");
    }
    let make_stale = |mut monitor: Single<&mut Monitor>| monitor.refresh_rate_millihertz = Some(24_000);
    // The window is on a monitor only once it has been shown, and the system is asked once a second.
    let exit_in_time = |count: Res<FrameCount>, mut exits: MessageWriter<AppExit>| {
        if count.0 > 120 {
            exits.write(AppExit::Success);
        }
    };
    game(FramestampPlugin::default().with_log("run.csv")).add_systems(Update, (make_stale, exit_in_time)).run();
    let log = std::fs::read_to_string("run.csv").unwrap();
    println!("last {}", log.lines().rfind(|row| row.starts_with("advertised")).unwrap());
}
