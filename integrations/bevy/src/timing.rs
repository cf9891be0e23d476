//! The pacer and its log, which the main thread and the render thread share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy_ecs::prelude::*;
use framestamp::{Frame, FrameLog, Pace, Pacer, PacerCall, Rate, Stamp, Timestamp, stamps};

use crate::log_file::LogFile;

/// macOS lets a thread oversleep by a quarter.
const SHARE_TO_SLEEP: f64 = if cfg!(target_vendor = "apple") { 0.75 } else { 1.0 };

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
        // In a browser any sleep panics.
        if cfg!(target_family = "wasm") {
            return;
        }
        let end = self.now() + span;
        while self.now() < end {
            std::thread::sleep(end.since(self.now()).mul_f64(SHARE_TO_SLEEP));
        }
    }
}

#[derive(Resource, Clone)]
pub(crate) struct Timing {
    wall_clock: Arc<dyn WallClock>,
    pacer: Arc<Mutex<Pacer>>,
    log_file: Option<Arc<Mutex<LogFile>>>,
    /// The newest, until the diagnostics take it.
    gpu_time: Arc<Mutex<Option<Duration>>>,
}

impl Timing {
    pub fn new(wall_clock: impl WallClock + 'static) -> Self {
        Self {
            wall_clock: Arc::new(wall_clock),
            pacer: Arc::new(Mutex::new(Pacer::new(Pace::Off))),
            log_file: None,
            gpu_time: Arc::default(),
        }
    }

    pub fn set_log_file(&mut self, file: LogFile) {
        self.log_file = Some(Arc::new(Mutex::new(file)));
    }

    pub fn now(&self) -> Timestamp {
        self.wall_clock.now()
    }

    pub fn pacer(&self) -> MutexGuard<'_, Pacer> {
        lock(&self.pacer)
    }

    pub fn begin_frame(&self) -> Frame {
        let mut pacer = self.pacer();
        let now = self.now();
        let frame = pacer.begin_frame(now);
        self.log(|log| format!("{}{}", log.settings(&pacer), log.frame(frame.id, now)));
        frame
    }

    /// Returns how long the pacer says to wait.
    pub fn tell(&self, call: PacerCall) -> Duration {
        let mut pacer = self.pacer();
        self.log(|log| log.call(call).to_string());
        pacer.apply(call)
    }

    pub fn observe(&self, stamp: Stamp) {
        let mut pacer = self.pacer();
        self.log(|log| log.stamp(stamp).to_string());
        pacer.observe(stamp);
    }

    pub fn set_advertised_rate(&self, rate: Option<Rate>) {
        let mut pacer = self.pacer();
        if pacer.advertised_rate() != rate {
            self.log(|log| log.advertised_rate(rate).to_string());
            pacer.set_advertised_rate(rate);
        }
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn gpu_time(&self, frame: u64, busy: Duration) {
        self.tell(PacerCall::GpuTime { frame, busy });
        *lock(&self.gpu_time) = Some(busy);
    }

    pub fn take_gpu_time(&self) -> Option<Duration> {
        lock(&self.gpu_time).take()
    }

    /// Call it from exclusive systems only. Others run on the task pool, where a sleep would hold up the game's systems.
    pub fn sleep(&self, span: Duration) {
        self.wall_clock.sleep(span);
    }

    /// Call it with the pacer locked, so that the log has both threads' calls in the pacer's order.
    fn log(&self, row: impl FnOnce(&mut FrameLog) -> String) {
        if let Some(file) = &self.log_file {
            lock(file).write(row);
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn wait_before_frame(world: &mut World) {
    let timing = world.resource::<Timing>();
    let wait = timing.pacer().wait_before_frame(timing.now());
    timing.sleep(wait);
}
