//! An open window: its input, and the order of work in a frame.

use std::time::Duration;

use anyhow::Result;
use winit::event::WindowEvent;
use winit::window::Fullscreen;

use super::controls::{Command, Controls};
use super::flags::WindowArgs;
use super::keys::Keys;
use super::pacer::WindowPacer;
use super::schedule::Schedule;
use super::screen::Screen;
use super::stage::Stage;
use crate::demo::judge::summary::Summary;
use crate::demo::loops::event::Event;
use crate::demo::loops::origin::Origin;
use crate::demo::map::Map;
use crate::demo::session::Session;
use crate::demo::sources::workload::Workload;
use crate::stamps::{self, Source, Stamps};
use crate::{Rate, Timestamp};

/// Frames drawn before the clocks start, because a driver compiles its shaders during the first ones.
const WARM_UP_FRAMES: u32 = 3;

pub struct Live {
    /// `None` during the warm-up.
    stamps: Option<Stamps>,
    stage: Stage,
    screen: Screen,
    session: Session,
    schedule: Schedule,
    pacer: WindowPacer,
    workload: Workload,
    controls: Controls,
    keys: Keys,
    random: fastrand::Rng,
    warm_up_frames: u32,
    /// What the session was last told.
    told: (Option<Source>, bool),
    told_rate: Option<Rate>,
    quit: bool,
}

impl Live {
    pub fn new(screen: Screen, map: &Map, session: Session, args: &WindowArgs) -> Result<Self> {
        let mut random = fastrand::Rng::with_seed(stamps::now().as_nanos());
        let controls = Controls::new(args, screen.window.scale_factor(), &mut random);
        let mut live = Self {
            stamps: None,
            stage: Stage::new(&screen, map, args.zoom, controls.settings.modes.len())?,
            schedule: Schedule::new(&screen.window, args),
            pacer: WindowPacer::new(&screen, args),
            workload: Workload::read(args.run.load_from.as_deref())?,
            screen,
            session,
            controls,
            keys: Keys::default(),
            random,
            warm_up_frames: WARM_UP_FRAMES,
            told: (None, false),
            told_rate: None,
            quit: false,
        };
        live.restart_counters();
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
            self.restart_counters();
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
        summary.blind = self.controls.blind.as_ref().map(|blind| blind.score());
        self.session.publish(&summary)?;
        Ok(summary)
    }

    fn obey(&mut self, command: Command) {
        log::debug!("key: {command:?}");
        let window = &self.screen.window;
        match command {
            Command::Steer(heading) => self.stage.scene.steer(heading),
            Command::Fullscreen => window.set_fullscreen(window.fullscreen().xor(Some(Fullscreen::Borderless(None)))),
            Command::Quit => self.quit = true,
            _ => self.controls.apply(command),
        }
    }

    fn frame(&mut self) -> Result<()> {
        self.screen.set_paced(self.pacer.is_pacing());
        let Some(texture) = self.screen.acquire()? else {
            self.schedule.retry_soon(stamps::now());
            return Ok(());
        };
        self.apply_controls();
        let id = self.stamps.is_some().then(|| self.simulate()).flatten();
        self.stage.draw(&self.screen, &texture.texture, self.session.comparison(), &mut self.controls);

        self.pacer.before_present(id, &self.screen.window);
        if let Some((stamps, id)) = self.stamps.as_mut().zip(id) {
            stamps.before_present(id);
        }
        self.screen.queue.present(texture);
        let now = stamps::now();
        if let Some(id) = id {
            self.pacer.presented(id, now);
        }
        if let Some(stamps) = &mut self.stamps {
            stamps.after_present(&self.screen.surface);
            self.tell(&Event::Presented(now));
        } else {
            self.warm_up_frames -= 1;
            self.stamps = (self.warm_up_frames == 0).then(|| Stamps::new(self.screen.window.clone()));
        }
        Ok(())
    }

    /// Jitter, the clock, the ticks and the load. Returns the frame's id.
    fn simulate(&mut self) -> Option<u64> {
        let disturbances = self.controls.settings.disturbances;
        work_for(disturbances.pick_jitter(&mut self.random));
        self.collect_stamps();
        let now = stamps::now();
        self.schedule.started(now);
        if let Some(plan) = self.pacer.begin_frame(now) {
            self.tell(&Event::Planned(plan));
        }
        self.tell(&Event::Frame(disturbances.coarsen(now)));
        let frame = self.session.comparison().last_frame()?;
        self.stage.run(&self.screen, frame, &self.controls);
        work_for(disturbances.pick_load(&mut self.random) + self.workload.cost_of(frame.id));
        Some(frame.id)
    }

    fn apply_controls(&mut self) {
        if std::mem::take(&mut self.controls.line_up) || self.controls.settings != *self.session.comparison().settings()
        {
            self.stage.scene.line_up(self.controls.settings.modes.len());
            self.restart_counters();
        }
        let paused = self.controls.paused && self.controls.steps == 0;
        self.controls.steps = self.controls.steps.saturating_sub(1);
        if std::mem::replace(&mut self.told.1, paused) != paused {
            self.tell(&Event::Paused(paused));
        }
    }

    fn restart_counters(&mut self) {
        self.tell(&Event::Settings(self.controls.settings.clone()));
        self.stage.history.clear();
    }

    fn collect_stamps(&mut self) {
        let Some(stamps) = &mut self.stamps else { return };
        let arrived: Vec<_> = stamps.poll().collect();
        let source = stamps.source();
        if let Some(name) = source.filter(|_| std::mem::replace(&mut self.told.0, source) != source) {
            self.tell(&Event::Source(Origin::Platform(name)));
        }
        for stamp in arrived {
            self.tell(&Event::Stamp(stamp));
        }
    }

    fn tell(&mut self, event: &Event) {
        self.pacer.handle(event);
        self.session.handle_watching(event, |frame| self.stage.history.add(frame));
    }
}

/// Spins, as work would. A sleep would end when the scheduler pleases.
fn work_for(span: Duration) {
    let end = stamps::now() + span;
    while stamps::now() < end {
        std::hint::spin_loop();
    }
}
