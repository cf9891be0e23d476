//! A game with Bevy's time and extraction, whose work, renderer and display are modelled.

use std::collections::VecDeque;
use std::sync::mpsc::{self, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy::render::extract_plugin::ExtractPlugin;
use bevy::render::pipelined_rendering::RenderExtractApp;
use bevy::render::renderer::RenderGraph;
use bevy::render::{Extract, Render, RenderApp, RenderSystems};
use bevy::time::{TimePlugin, TimeSystems};
use framestamp::{Rate, Timestamp};

use super::display::{Display, Driver, Film, Picture};
use super::virtual_clock::VirtualClock;
use crate::render::{RenderedFrame, after_acquire, before_acquire};
use crate::time::CurrentFrame;
use crate::timing::{Timing, WallClock};
use crate::{FramestampPlugin, Pacing};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Renderer {
    Pipelined,
    OnMainThread,
    Absent,
}

/// Each way in which frames can reach a display.
pub const SETUPS: [(Renderer, Driver); 4] = [
    (Renderer::Pipelined, Driver::WaitsInPresent),
    (Renderer::Pipelined, Driver::WaitsInAcquire),
    (Renderer::OnMainThread, Driver::WaitsInPresent),
    (Renderer::OnMainThread, Driver::WaitsInAcquire),
];

/// What a test can change while the game runs. Costs are the least and most milliseconds.
pub struct Conditions {
    pub display: Display,
    pub main_cost: (f64, f64),
    pub render_cost: (f64, f64),
    pub tick_cost: (f64, f64),
    pub gpu_cost: (f64, f64),
    pub skips_presents: bool,
    pub gives_stamps: bool,
    random: fastrand::Rng,
    /// Each frame whose time on the GPU is yet to be read: when it ends, its id, and that time.
    on_gpu: VecDeque<(Timestamp, u64, Duration)>,
}

#[derive(Resource, Clone)]
struct Machine {
    clock: VirtualClock,
    conditions: Arc<Mutex<Conditions>>,
}

#[derive(Resource, Clone, Copy, Default)]
struct Drawn(Picture);

pub struct Rig {
    pub app: App,
    pub clock: VirtualClock,
    machine: Machine,
}

impl Rig {
    pub fn new(rate: Rate, setup: (Renderer, Driver)) -> Self {
        Self::with_plugin(FramestampPlugin::default(), rate, setup)
    }

    pub fn with_plugin(plugin: FramestampPlugin, rate: Rate, (renderer, driver): (Renderer, Driver)) -> Self {
        let clock = VirtualClock::default();
        let conditions = Conditions {
            display: Display::new(rate, driver),
            main_cost: (0.5, 1.5),
            render_cost: (1.0, 2.0),
            tick_cost: (0.0, 0.0),
            gpu_cost: (0.0, 0.0),
            skips_presents: false,
            gives_stamps: true,
            random: fastrand::Rng::with_seed(1),
            on_gpu: VecDeque::new(),
        };
        let machine = Machine { clock: clock.clone(), conditions: Arc::new(Mutex::new(conditions)) };

        let mut app = App::new();
        app.insert_resource(Timing::new(clock.clone()))
            .add_plugins((plugin, TimePlugin))
            .insert_resource(Time::<Fixed>::from_hz(60.0))
            .insert_resource(machine.clone())
            .init_resource::<Drawn>()
            .add_systems(First, deliver_stamps.before(TimeSystems))
            .add_systems(FixedUpdate, tick_work)
            .add_systems(Update, (draw, main_work).chain());
        if renderer != Renderer::Absent {
            add_renderer(&mut app, &machine);
        }
        let (give_render_app, render_apps) = mpsc::channel();
        if renderer == Renderer::Pipelined {
            app.insert_sub_app(RenderExtractApp, pipeline(&clock, &give_render_app, render_apps));
        }
        app.finish();
        app.sub_apps_mut().iter_mut().for_each(keep_on_one_thread);
        if renderer == Renderer::Pipelined {
            give_render_app.send(app.remove_sub_app(RenderApp).unwrap()).unwrap();
        }
        Self { app, clock, machine }
    }

    pub fn conditions(&self) -> MutexGuard<'_, Conditions> {
        self.machine.conditions()
    }

    pub fn set_pacing(&mut self, pacing: Pacing) {
        self.app.insert_resource(pacing);
    }

    /// Runs for so many seconds, and returns how many frames that took.
    pub fn run(&mut self, seconds: u64) -> u32 {
        let end = self.clock.now() + Duration::from_secs(seconds);
        let mut frames = 0;
        while self.clock.now() < end {
            self.app.update();
            frames += 1;
        }
        frames
    }

    pub fn settle_and_film(&mut self, pacing: Pacing) -> Film {
        self.set_pacing(pacing);
        self.run(5);
        self.film(4)
    }

    pub fn film(&mut self, seconds: u64) -> Film {
        let first = self.conditions().display.shown.len();
        self.run(seconds);
        Film::of(&self.conditions().display.shown[first..])
    }

    pub fn real_time(&self) -> &Time<Real> {
        self.app.world().resource()
    }
}

impl Machine {
    fn conditions(&self) -> MutexGuard<'_, Conditions> {
        self.conditions.lock().unwrap()
    }

    fn pick(&self, cost: fn(&Conditions) -> (f64, f64)) -> Duration {
        let (least, most) = cost(&self.conditions());
        let spread = if most > least { (most - least) * self.conditions().random.f64() } else { 0.0 };
        Duration::from_secs_f64((least + spread) / 1e3)
    }

    fn work(&self, cost: fn(&Conditions) -> (f64, f64)) {
        self.clock.sleep(self.pick(cost));
    }

    /// Queues a frame on the GPU, and returns when it will be done. Times are read as the plugin's timer reads them.
    fn submit(&self, frame: u64, timing: &Timing) -> Timestamp {
        let busy = self.pick(|conditions| conditions.gpu_cost);
        let now = self.clock.now();
        let on_gpu = &mut self.conditions().on_gpu;
        while let Some((_, frame, busy)) = on_gpu.pop_front_if(|(end, ..)| *end <= now) {
            timing.gpu_time(frame, busy);
        }
        let end = on_gpu.back().map_or(now, |(end, ..)| *end) + busy;
        if !busy.is_zero() {
            on_gpu.push_back((end, frame, busy));
        }
        end
    }

    fn wait_for_display(&self, kind: Driver) {
        let moment = self.conditions().display.unblocks(kind);
        self.clock.sleep_until(moment);
    }
}

fn add_renderer(app: &mut App, machine: &Machine) {
    app.add_plugins(ExtractPlugin::default());
    let render_app = app.sub_app_mut(RenderApp);
    render_app.update_schedule = Some(Render.intern());
    render_app
        .insert_resource(machine.clone())
        .init_resource::<Drawn>()
        .add_schedule(RenderGraph::base_schedule())
        .add_systems(ExtractSchedule, |main: Extract<Res<Drawn>>, mut drawn: ResMut<Drawn>| *drawn = **main)
        .add_systems(Render, acquire.after(before_acquire).before(after_acquire))
        .add_systems(Render, render_and_present.in_set(RenderSystems::Render));
}

/// Does what `PipelinedRenderingPlugin` does, but waits on virtual time.
fn pipeline(clock: &VirtualClock, give_back: &mpsc::Sender<SubApp>, finished: mpsc::Receiver<SubApp>) -> SubApp {
    let (hand_over, handed_over) = mpsc::channel::<SubApp>();
    let give_back = give_back.clone();
    let render_clock = clock.clone();
    clock.spawn(move || {
        let next = || Some(handed_over.try_recv()).filter(|next| !matches!(next, Err(TryRecvError::Empty)));
        while let Ok(mut render_app) = render_clock.wait_for(next) {
            render_app.update();
            drop(give_back.send(render_app));
        }
    });

    let clock = clock.clone();
    let mut extract_app = SubApp::new();
    extract_app.set_extract(move |main_world, _| {
        let mut render_app = clock.wait_for(|| finished.try_recv().ok());
        render_app.extract(main_world);
        hand_over.send(render_app).unwrap();
    });
    extract_app
}

impl Drop for Rig {
    /// Lets the render thread finish its frame and find that no more will come.
    fn drop(&mut self) {
        self.app.remove_sub_app(RenderExtractApp);
        self.clock.sleep(Duration::from_secs(1));
    }
}

fn keep_on_one_thread(app: &mut SubApp) {
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}

fn deliver_stamps(machine: Res<Machine>, timing: Res<Timing>) {
    let mut conditions = machine.conditions();
    let stamps = conditions.display.take_stamps(timing.now());
    if conditions.gives_stamps {
        stamps.into_iter().for_each(|stamp| timing.observe(stamp));
    }
}

fn draw(current: Res<CurrentFrame>, fixed: Res<Time<Fixed>>, timing: Res<Timing>, mut drawn: ResMut<Drawn>) {
    drawn.0 = Picture {
        frame: current.id,
        input_read: timing.now(),
        drawn: fixed.elapsed() + fixed.overstep(),
        ticked: fixed.elapsed() + fixed.timestep(),
    };
}

fn main_work(machine: Res<Machine>) {
    machine.work(|conditions| conditions.main_cost);
}

fn tick_work(machine: Res<Machine>) {
    machine.work(|conditions| conditions.tick_cost);
}

fn acquire(machine: Res<Machine>) {
    machine.wait_for_display(Driver::WaitsInAcquire);
}

fn render_and_present(world: &mut World) {
    let machine = world.resource::<Machine>().clone();
    let picture = world.resource::<Drawn>().0;
    assert_eq!(world.resource::<RenderedFrame>().id, picture.frame, "the stamp would be of another frame");

    machine.work(|conditions| conditions.render_cost);
    let finished = machine.submit(picture.frame, world.resource());
    let presents = !machine.conditions().skips_presents;
    world.resource_mut::<RenderedFrame>().is_presented = presents;
    world.run_schedule(RenderGraph);
    if presents {
        machine.wait_for_display(Driver::WaitsInPresent);
        machine.conditions().display.present(picture, finished.max(machine.clock.now()));
    }
}
