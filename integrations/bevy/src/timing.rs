//! The pacer and its log, which the main thread and the render thread share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy_ecs::prelude::*;
use framestamp::{Frame, FrameLog, Pace, Pacer, Rate, Stamp, Timestamp, stamps};

use crate::log_file::LogFile;

/// Reads time and lets it pass. The tests put a virtual one in the system's place.
pub(crate) trait WallClock: Send + Sync {
    fn now(&self) -> Timestamp;
    fn sleep(&self, span: Duration);
}

pub(crate) struct SystemClock;

impl WallClock for SystemClock {
    fn now(&self) -> Timestamp {
        stamps::now()
    }

    fn sleep(&self, span: Duration) {
        // In a browser even a sleep of no length panics.
        if !span.is_zero() {
            std::thread::sleep(span);
        }
    }
}

#[derive(Resource, Clone)]
pub(crate) struct Timing {
    wall_clock: Arc<dyn WallClock>,
    pacer: Arc<Mutex<Pacer>>,
    log_file: Option<Arc<Mutex<LogFile>>>,
}

impl Timing {
    pub fn new(wall_clock: impl WallClock + 'static) -> Self {
        Self { wall_clock: Arc::new(wall_clock), pacer: Arc::new(Mutex::new(Pacer::new(Pace::Off))), log_file: None }
    }

    pub fn set_log_file(&mut self, file: LogFile) {
        self.log_file = Some(Arc::new(Mutex::new(file)));
    }

    pub fn now(&self) -> Timestamp {
        self.wall_clock.now()
    }

    pub fn pacer(&self) -> MutexGuard<'_, Pacer> {
        self.pacer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin_frame(&self) -> Frame {
        let now = self.now();
        let frame = self.pacer().begin_frame(now);
        self.log(|log| log.frame(frame.id, now).to_string());
        frame
    }

    pub fn cancel_frame(&self, frame: u64) {
        self.pacer().cancel_frame(frame);
        self.log(|log| log.stamp(Stamp::Discarded { frame }).to_string());
    }

    pub fn observe(&self, stamp: Stamp) {
        self.pacer().observe(stamp);
        self.log(|log| log.stamp(stamp).to_string());
    }

    pub fn set_advertised_rate(&self, rate: Option<Rate>) {
        if self.pacer().advertised_rate() != rate {
            self.pacer().set_advertised_rate(rate);
            self.log(|log| log.advertised_rate(rate).to_string());
        }
    }

    /// Sleeps for as long as the pacer answers, and leaves it unlocked meanwhile for the other thread.
    ///
    /// Call it from exclusive systems only. Others run on the task pool, where a sleep would hold up the game's systems.
    pub fn wait(&self, ask: impl FnOnce(&mut Pacer, Timestamp) -> Duration) {
        let span = ask(&mut self.pacer(), self.now());
        self.wall_clock.sleep(span);
    }

    fn log(&self, row: impl FnOnce(&mut FrameLog) -> String) {
        if let Some(file) = &self.log_file {
            file.lock().unwrap_or_else(PoisonError::into_inner).write(row);
        }
    }
}

pub(crate) fn wait_before_frame(world: &mut World) {
    world.resource::<Timing>().wait(|pacer, now| pacer.wait_before_frame(now));
}
