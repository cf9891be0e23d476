//! An open window: its input, and the order of work in a frame.

use std::time::Duration;

use anyhow::Result;
use winit::event::{ElementState, Touch, TouchPhase, WindowEvent};
use winit::window::Fullscreen;

#[cfg(target_family = "wasm")]
use super::browser::address::Address;
use super::controls::Controls;
use super::flags::WindowArgs;
use super::input::command::Command;
use super::input::keys::Keys;
use super::stage::Stage;
use super::stage::gpu_work::GpuWork;
use super::stage::scene::EAST;
use super::system::screen::Screen;
use super::timing::pacer::WindowPacer;
use super::timing::schedule::Schedule;
use crate::demo::judge::summary::Summary;
use crate::demo::loops::event::Event;
use crate::demo::loops::label::Label;
use crate::demo::loops::origin::Origin;
use crate::demo::map::Map;
use crate::demo::session::{Session, interrupt};
use crate::demo::sources::workload::Workload;
use crate::stamps::{self, Stamps};
use crate::{Rate, Stamp, Timestamp};

/// Frames drawn before the clocks start, because a driver compiles its shaders during the first ones.
pub const WARM_UP_FRAMES: u32 = 3;
/// X11 tells frames apart by counting presents, so those of the warm-up are announced too, under this id.
const WARM_UP_ID: u64 = u64::MAX;
/// In one frame, so that the window still answers when ticks cost far more than they stand for.
const MOST_TICK_WORK: Duration = Duration::from_secs(1);

pub struct Live {
    stamps: Stamps,
    stage: Stage,
    gpu: GpuWork,
    screen: Screen,
    session: Session,
    schedule: Schedule,
    pacer: WindowPacer,
    workload: Workload,
    controls: Controls,
    keys: Keys,
    #[cfg(target_family = "wasm")]
    address: Address,
    random: fastrand::Rng,
    warm_up_frames: u32,
    /// What the session was last told.
    told_source: Option<Event>,
    told_paused: bool,
    told_rate: Option<Rate>,
    quit: bool,
}

impl Live {
    pub fn new(
        screen: Screen,
        stamps: Stamps,
        map: &Map,
        session: Session,
        workload: Workload,
        args: &WindowArgs,
    ) -> Result<Self> {
        let mut random = fastrand::Rng::with_seed(stamps::now().as_nanos());
        let controls = Controls::new(args, screen.window.scale_factor(), random.fork());
        let mut live = Self {
            stamps,
            stage: Stage::new(&screen, map, args.zoom, controls.settings_to_run().modes.len())?,
            gpu: GpuWork::new(&screen, args)?,
            #[cfg(target_family = "wasm")]
            address: Address::new(&controls),
            schedule: Schedule::new(&screen.window, args),
            pacer: WindowPacer::new(&screen, args),
            workload,
            screen,
            session,
            controls,
            keys: Keys::default(),
            random,
            warm_up_frames: WARM_UP_FRAMES,
            told_source: None,
            told_paused: false,
            told_rate: None,
            quit: false,
        };
        live.restart_counters();
        let adapter = live.screen.device.adapter_info();
        let name = format!("{} {} {}", adapter.name, adapter.driver, adapter.driver_info);
        live.tell(&Event::Adapter(Label::new(&name)));
        live.tell(&Event::Backend(Label::new(adapter.backend.to_str())));
        Ok(live)
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        if self.stage.overlay_takes(&self.screen.window, event, &self.controls) {
            return Ok(());
        }
        match event {
            WindowEvent::RedrawRequested if self.schedule.is_due(stamps::now()) => self.frame()?,
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.quit = true,
            WindowEvent::Resized(_) => self.screen.resized(),
            &WindowEvent::Occluded(occluded) => self.schedule.set_occluded(occluded),
            WindowEvent::DroppedFile(path) => self.stage.open_map(&self.screen, path, &self.controls),
            WindowEvent::ModifiersChanged(modifiers) => self.keys.shift = modifiers.state().shift_key(),
            WindowEvent::Focused(false) => self.keys.release_all(),
            // Without a keyboard there is no other way back.
            WindowEvent::MouseInput { state: ElementState::Released, .. }
            | WindowEvent::Touch(Touch { phase: TouchPhase::Ended, .. })
                if !self.controls.show_overlay && (!self.controls.flags.no_hud || cfg!(target_family = "wasm")) =>
            {
                self.obey(Command::Overlay);
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                self.keys.command(event).into_iter().for_each(|command| self.obey(command));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn is_over(&self, now: Timestamp) -> bool {
        self.quit || self.schedule.is_over(now)
    }

    /// Asks for the next frame if it is due, and else returns how long it will be.
    pub fn between_frames(&mut self, now: Timestamp) -> Option<Duration> {
        if self.schedule.monitor_changed(&self.screen.window, now) {
            self.controls.line_up();
        }
        let rate = self.schedule.advertised_rate();
        if rate != self.told_rate {
            self.told_rate = rate;
            self.tell(&Event::Advertised(rate));
        }
        self.collect_stamps();
        self.schedule.request_frame(&self.screen.window, &self.pacer, now)
    }

    pub fn finish(mut self) -> Result<Summary> {
        self.collect_stamps();
        let mut summary = self.session.conclude();
        summary.blind = self.controls.blind_score.take();
        self.session.publish(&summary)?;
        Ok(summary)
    }

    fn obey(&mut self, command: Command) {
        log::debug!("command: {command:?}");
        let window = &self.screen.window;
        match command {
            Command::Steer(heading) => self.stage.scene.steer(heading),
            Command::Fullscreen => window.set_fullscreen(window.fullscreen().xor(Some(Fullscreen::Borderless(None)))),
            Command::Escape => self.obey(self.controls.escape()),
            Command::Quit => self.quit = true,
            Command::Reset => {
                self.stage.scene.steer(EAST);
                self.controls.apply(command);
            }
            _ => self.controls.apply(command),
        }
    }

    fn frame(&mut self) -> Result<()> {
        if self.controls.settings.pacing.is_on() {
            self.screen.make_room_for_pacing();
        }
        let Some(texture) = self.screen.acquire()? else {
            self.schedule.retry_soon(stamps::now());
            return Ok(());
        };
        self.stamps.after_acquire(&self.screen.surface);
        self.apply_controls();
        let id = (self.warm_up_frames == 0).then(|| self.simulate()).flatten();
        self.draw(&texture.texture, id);

        self.pacer.before_present(id, &self.screen.window);
        self.stamps.before_present(id.unwrap_or(WARM_UP_ID));
        self.screen.queue.present(texture);
        let now = stamps::now();
        self.stamps.after_present(&self.screen.surface);
        if let Some(id) = id {
            self.pacer.presented(id, now);
            self.tell(&Event::Presented(now));
        } else {
            self.collect_stamps();
            self.warm_up_frames -= 1;
        }
        Ok(())
    }

    /// Jitter, the clock, the ticks and the load. Returns the frame's id.
    fn simulate(&mut self) -> Option<u64> {
        let disturbances = self.controls.settings.disturbances;
        let jitter = disturbances.pick_jitter(&mut self.random);
        self.work_for(jitter);
        self.collect_stamps();
        let now = stamps::now();
        self.schedule.started(now);
        if let Some(plan) = self.pacer.begin_frame(now) {
            self.tell(&Event::Planned(plan));
        }
        self.tell(&Event::Frame(disturbances.coarsen(now)));
        let frame = self.session.comparison().last_frame()?;
        self.stage.run(&self.screen, frame, &self.controls);
        let id = frame.id;
        // A game has one loop, so only the last lane's ticks cost time.
        let lane = frame.lanes[self.session.comparison().settings().modes.len() - 1];
        let ticking = self.work_for((disturbances.tick_load * lane.ticks).min(MOST_TICK_WORK));
        self.pacer.ticked(id, ticking);
        if lane.is_predicted() {
            self.work_for(disturbances.tick_load);
        }
        let load = disturbances.pick_load(&mut self.random) + self.workload.work_of(id).cpu;
        self.work_for(load);
        self.controls.watch(self.session.comparison());
        Some(id)
    }

    /// Spins, as work would, and returns how long that took. A sleep would end when the scheduler pleases.
    fn work_for(&self, span: Duration) -> Duration {
        let start = stamps::now();
        loop {
            let now = stamps::now();
            // A capture's loading screen can be seconds of work.
            if now.since(start) >= span || self.is_over(now) || interrupt::requested() {
                return now.since(start);
            }
            std::hint::spin_loop();
        }
    }

    /// `id` is `None` during the warm-up.
    fn draw(&mut self, target: &wgpu::Texture, id: Option<u64>) {
        self.stage.history.pace_status = self.pacer.status();
        let encoder = self.stage.draw(&self.screen, target, self.session.comparison(), &mut self.controls);
        let settings = &self.controls.settings;
        let load_of = |id| settings.disturbances.pick_gpu_load(&mut self.random) + self.workload.work_of(id).gpu;
        let load = id.map_or(Duration::ZERO, load_of);
        // Timing costs a little, so it is left out when nothing reads it.
        let is_timed = settings.pacing.is_on() || self.controls.show_overlay;
        self.gpu.submit(&self.screen, encoder, load, id.filter(|_| is_timed));
        for (frame, busy) in self.gpu.times() {
            self.pacer.gpu_time(frame, busy);
            self.stage.history.add_gpu_time(busy);
        }
    }

    fn apply_controls(&mut self) {
        for command in std::mem::take(&mut self.controls.pressed) {
            self.obey(command);
        }
        #[cfg(target_family = "wasm")]
        self.address.follow(&self.controls, stamps::now());
        let changes = self.controls.take_changes(self.session.comparison().settings());
        if !changes.is_empty() {
            changes.iter().for_each(|change| self.tell(change));
            self.stage.history.clear();
            self.stage.scene.line_up(self.session.comparison().settings().modes.len());
        }
        let paused = self.controls.paused && self.controls.steps == 0;
        self.controls.steps = self.controls.steps.saturating_sub(1);
        if std::mem::replace(&mut self.told_paused, paused) != paused {
            self.tell(&Event::Paused(paused));
        }
    }

    fn restart_counters(&mut self) {
        self.tell(&Event::Settings(self.controls.settings_to_run()));
        self.stage.history.clear();
    }

    fn collect_stamps(&mut self) {
        let arrived: Vec<_> = self.stamps.poll().filter(|stamp| !is_of_warm_up(stamp)).collect();
        if self.warm_up_frames > 0 {
            return;
        }
        let source = match self.stamps.source() {
            Some(source) => Event::Source(Origin::Platform(source)),
            None => Event::NoSource(Label::new(self.stamps.why_no_source().unwrap_or_default())),
        };
        if self.told_source.as_ref() != Some(&source) {
            self.tell(&source);
            self.told_source = Some(source);
        }
        for stamp in arrived {
            self.tell(&Event::Stamp(stamp));
        }
    }

    fn tell(&mut self, event: &Event) {
        self.pacer.take_inputs().iter().for_each(|input| self.session.handle(input));
        self.pacer.handle(event);
        self.session.handle_watching(event, |frame| self.stage.history.add(frame));
    }
}

fn is_of_warm_up(stamp: &Stamp) -> bool {
    matches!(stamp, Stamp::Shown { frame: WARM_UP_ID, .. } | Stamp::Discarded { frame: WARM_UP_ID })
}
