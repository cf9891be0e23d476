//! Scrolls a picture at 240 px/s from `FixedUpdate` at 60 Hz. The arrow keys turn it.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::window::PresentMode;
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_framepace::{FramepacePlugin, FramepaceSettings, Limiter};
use bevy_framestamp::{FramestampPlugin, Pace, Pacing, Rate};

const USAGE: &str = "Usage: scroller [OPTIONS]

  --pace off|steady|low-lag  How the plugin paces frames [default: steady]
  --max-fps N                Cap the frame rate
  --exact-cap                Meet the cap exactly, and not in whole refreshes
  --variable-refresh         Say that the display has variable refresh
  --no-vsync                 Present without waiting for the display
  --load MIN:MAX             Add work to each frame, in milliseconds
  --log FILE                 Write a log for `framestamp replay`
  --plain                    No plugin. A cap is then Bevy's own, a reactive update mode
  --framepace                bevy_framepace in place of the plugin
  --no-pipelining            Render on the main thread
  --frames N                 Exit after this many frames";

const PIXELS_A_SECOND: f64 = 240.0;
/// The picture repeats after this many pixels, so the camera can go back by as many unseen.
const PATTERN_WIDTH: u32 = 2048;
const PATTERN_COUNT: u32 = 4;
const STRIPE_WIDTH: u32 = 4;

/// What times the frames.
enum Timer {
    Framestamp { pacing: Pacing, log: Option<PathBuf> },
    Plain,
    Framepace,
}

struct Options {
    timer: Timer,
    max_fps: Option<Rate>,
    load: Option<RangeInclusive<Duration>>,
    vsync: bool,
    pipelined: bool,
    frames: Option<u32>,
}

/// Where the camera was before the last tick, and where it is after it.
#[derive(Resource, Default)]
struct Scroll {
    previous: f64,
    current: f64,
    leftwards: bool,
}

fn main() -> AppExit {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        println!("{USAGE}");
        return AppExit::Success;
    }
    let options = match read_options(arguments) {
        Ok(options) => options,
        Err(error) => {
            eprintln!("error: {error}\n\n{USAGE}");
            return AppExit::from_code(2);
        }
    };

    let mut app = App::new();
    let present_mode = if options.vsync { PresentMode::Fifo } else { PresentMode::AutoNoVsync };
    let primary_window = Some(Window { present_mode, ..default() });
    let plugins = DefaultPlugins.set(WindowPlugin { primary_window, ..default() });
    if options.pipelined {
        app.add_plugins(plugins);
    } else {
        app.add_plugins(plugins.disable::<PipelinedRenderingPlugin>());
    }
    add_timer(&mut app, options.timer, options.max_fps);
    if let Some(load) = options.load {
        app.add_systems(Update, move || work(&load));
    }
    if let Some(frames) = options.frames {
        let is_last = move |count: Res<bevy::diagnostic::FrameCount>| count.0 + 1 >= frames;
        app.add_systems(Update, exit.run_if(is_last));
    }
    app.insert_resource(Time::<Fixed>::from_hz(60.0))
        .init_resource::<Scroll>()
        .add_systems(Startup, spawn_picture)
        .add_systems(FixedUpdate, tick)
        .add_systems(Update, place_camera)
        .run()
}

fn add_timer(app: &mut App, timer: Timer, max_fps: Option<Rate>) {
    match timer {
        Timer::Framestamp { mut pacing, log } => {
            pacing.max_fps = max_fps;
            let plugin = FramestampPlugin::default();
            app.insert_resource(pacing).add_plugins(match log {
                Some(path) => plugin.with_log(path),
                None => plugin,
            });
        }
        Timer::Plain => {
            let Some(cap) = max_fps else { return };
            let mode = UpdateMode::Reactive {
                wait: cap.period(),
                react_to_device_events: false,
                react_to_user_events: false,
                react_to_window_events: false,
            };
            app.insert_resource(WinitSettings { focused_mode: mode, unfocused_mode: mode });
        }
        Timer::Framepace => {
            let limiter = max_fps.map_or(Limiter::Auto, |cap| Limiter::Manual(cap.period()));
            app.add_plugins(FramepacePlugin).insert_resource(FramepaceSettings { limiter });
        }
    }
}

fn spawn_picture(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    let size = Extent3d { width: PATTERN_WIDTH * PATTERN_COUNT, height: 1, depth_or_array_layers: 1 };
    let texels = pattern().repeat(PATTERN_COUNT as usize);
    let image = Image::new(size, TextureDimension::D2, texels, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::all());
    let custom_size = Some(Vec2::splat(size.width as f32));
    commands.spawn(Sprite { image: images.add(image), custom_size, ..default() });
    commands.spawn((Camera2d, Msaa::Off));
}

/// A row of soft stripes. Hard edges would not move exactly by fractions of a pixel.
fn pattern() -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    let stripes: Vec<f32> = (0..PATTERN_WIDTH / STRIPE_WIDTH).map(|_| 0.3 + 0.6 * random.f32()).collect();
    let texel = |x: u32| {
        let stripe = (x / STRIPE_WIDTH) as usize;
        let across = (x % STRIPE_WIDTH) as f32 / STRIPE_WIDTH as f32;
        let lightness = stripes[stripe].lerp(stripes[(stripe + 1) % stripes.len()], across);
        let hue = 360.0 * x as f32 / PATTERN_WIDTH as f32;
        Srgba::from(Oklcha::lch(lightness, 0.05, hue)).to_u8_array()
    };
    (0..PATTERN_WIDTH).flat_map(texel).collect()
}

fn tick(mut scroll: ResMut<Scroll>, time: Res<Time>, keys: Res<ButtonInput<KeyCode>>) {
    if keys.pressed(KeyCode::ArrowLeft) {
        scroll.leftwards = true;
    } else if keys.pressed(KeyCode::ArrowRight) {
        scroll.leftwards = false;
    }
    let velocity = if scroll.leftwards { -PIXELS_A_SECOND } else { PIXELS_A_SECOND };
    scroll.previous = scroll.current;
    scroll.current += velocity * time.delta_secs_f64();
}

fn place_camera(scroll: Res<Scroll>, time: Res<Time<Fixed>>, mut camera: Single<&mut Transform, With<Camera>>) {
    let x = scroll.previous.lerp(scroll.current, time.overstep_fraction_f64());
    let width = f64::from(PATTERN_WIDTH);
    camera.translation.x = (x.rem_euclid(width) - width / 2.0) as f32;
}

/// Spins, as work would. A sleep would end when the scheduler pleases.
fn work(load: &RangeInclusive<Duration>) {
    let end = Instant::now() + *load.start() + (*load.end() - *load.start()).mul_f64(fastrand::f64());
    while Instant::now() < end {
        std::hint::spin_loop();
    }
}

fn exit(mut exits: MessageWriter<AppExit>) {
    exits.write(AppExit::Success);
}

fn read_options(mut arguments: pico_args::Arguments) -> Result<Options, String> {
    let pace = value(&mut arguments, "--pace", str::parse)?;
    let log = value(&mut arguments, "--log", str::parse)?;
    let mut pacing = Pacing::new(pace.unwrap_or(Pace::Steady));
    pacing.exact_cap = arguments.contains("--exact-cap");
    pacing.variable_refresh = arguments.contains("--variable-refresh");
    let needs_plugin = pace.is_some() || log.is_some() || pacing != Pacing::default();
    let timer = match (arguments.contains("--plain"), arguments.contains("--framepace")) {
        (false, false) => Timer::Framestamp { pacing, log },
        _ if needs_plugin => return Err("--pace, --exact-cap, --variable-refresh and --log need the plugin".into()),
        (true, false) => Timer::Plain,
        (false, true) => Timer::Framepace,
        (true, true) => return Err("--plain and --framepace exclude each other".into()),
    };
    let options = Options {
        timer,
        max_fps: value(&mut arguments, "--max-fps", str::parse)?,
        load: value(&mut arguments, "--load", parse_load)?,
        vsync: !arguments.contains("--no-vsync"),
        pipelined: !arguments.contains("--no-pipelining"),
        frames: value(&mut arguments, "--frames", str::parse)?,
    };
    match arguments.finish().first() {
        Some(unknown) => Err(format!("unexpected argument '{}'", unknown.display())),
        None => Ok(options),
    }
}

fn value<T, E: std::fmt::Display>(
    arguments: &mut pico_args::Arguments,
    flag: &'static str,
    parse: fn(&str) -> Result<T, E>,
) -> Result<Option<T>, String> {
    arguments.opt_value_from_fn(flag, parse).map_err(|error| format!("{flag}: {error}"))
}

fn parse_load(text: &str) -> Result<RangeInclusive<Duration>, &'static str> {
    let span = |millis: &str| {
        let millis = millis.trim().parse().ok().filter(|millis| (0.0..=1000.0).contains(millis))?;
        Some(Duration::from_secs_f64(millis) / 1000)
    };
    let (least, most) = text.split_once(':').unwrap_or((text, text));
    match (span(least), span(most)) {
        (Some(least), Some(most)) if least <= most => Ok(least..=most),
        _ => Err("expected milliseconds from 0 to 1000 as MIN:MAX, such as 12:22"),
    }
}
