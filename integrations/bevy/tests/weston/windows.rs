//! A game with two windows, which stops drawing to one and then closes both.

use bevy::camera::RenderTarget;
use bevy::diagnostic::DiagnosticsStore;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowCloseRequested, WindowRef};
use bevy::winit::WinitPlugin;
use bevy_framestamp::diagnostics::SHOWN_FRAMES;
use bevy_framestamp::{FramestampPlugin, Pace, Pacing};

use crate::compositor::run_copy_on_weston;

const TEST: &str = "windows::stamps_follow_the_presents_of_an_open_window";
const ENOUGH: f64 = 10.0;
/// Frames that were on their way when the camera stopped.
const IN_FLIGHT: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
enum Act {
    #[default]
    Drawing,
    Skipping {
        frames_left: u32,
    },
    DrawingAgain,
    PrimaryClosed,
    Over,
}

#[derive(Component)]
struct PrimaryCamera;

#[test]
#[ignore = "needs weston and lavapipe"]
fn stamps_follow_the_presents_of_an_open_window() {
    if let Some(output) = run_copy_on_weston(TEST) {
        return assert!(output.contains("now Over"), "{output}");
    }
    let exit = App::new()
        .add_plugins((FramestampPlugin::default(), DefaultPlugins.set(WinitPlugin { run_on_any_thread: true })))
        .insert_resource(Pacing::new(Pace::LowLag))
        .add_systems(Startup, open_second_window)
        .add_systems(Update, direct)
        .run();
    assert_eq!(exit, AppExit::Success);
}

fn open_second_window(mut commands: Commands) {
    let second = commands.spawn(Window { resolution: (160, 120).into(), ..default() }).id();
    commands.spawn((Camera2d, Msaa::Off, PrimaryCamera));
    commands.spawn((Camera2d, Msaa::Off, RenderTarget::Window(WindowRef::Entity(second))));
}

fn direct(
    store: Res<DiagnosticsStore>,
    windows: Query<(Entity, Has<PrimaryWindow>), With<Window>>,
    mut camera: Single<&mut Camera, With<PrimaryCamera>>,
    mut requests: MessageWriter<WindowCloseRequested>,
    mut act: Local<Act>,
    mut shown_before_act: Local<f64>,
) {
    let shown = store.get_measurement(&SHOWN_FRAMES).map_or(0.0, |count| count.value);
    let shown_in_act = shown - *shown_before_act;
    let mut close = |primary: bool| {
        let (window, _) = windows.iter().find(|&(_, is_primary)| is_primary == primary).unwrap();
        requests.write(WindowCloseRequested { window });
    };
    *act = match &mut *act {
        Act::Drawing if shown_in_act >= ENOUGH => {
            camera.is_active = false;
            Act::Skipping { frames_left: 30 }
        }
        Act::Skipping { frames_left: 0 } => {
            assert!(shown_in_act <= IN_FLIGHT, "{shown_in_act} stamps without a present");
            camera.is_active = true;
            Act::DrawingAgain
        }
        Act::Skipping { frames_left } => return *frames_left -= 1,
        Act::DrawingAgain if shown_in_act >= ENOUGH => {
            camera.is_active = false;
            close(true);
            Act::PrimaryClosed
        }
        Act::PrimaryClosed if shown_in_act >= ENOUGH => {
            close(false);
            Act::Over
        }
        _ => return,
    };
    *shown_before_act = shown;
    println!("now {:?}", *act);
}
