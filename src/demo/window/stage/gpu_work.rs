//! The GPU's side of a frame: the load that is added to it, and how long it took.

use std::time::Duration;

use anyhow::{Context, Result};

use crate::GpuTimer;
use crate::demo::render::GpuLoad;
use crate::demo::window::flags::WindowArgs;
use crate::demo::window::system::screen::Screen;

pub struct GpuWork {
    timer: GpuTimer,
    load: Option<GpuLoad>,
}

impl GpuWork {
    pub fn new(screen: &Screen, args: &WindowArgs) -> Result<Self> {
        let Screen { device, queue, .. } = screen;
        let is_loaded = args.run.gpu_bound || args.run.gpu_load.is_some_and(|(_, most)| !most.is_zero());
        let load = if !is_loaded {
            None
        } else if cfg!(target_family = "wasm") {
            log::warn!("a browser cannot wait for its GPU to calibrate a load, so none is added");
            None
        } else {
            Some(GpuLoad::calibrate(device, queue).context("cannot calibrate the GPU's load")?)
        };
        Ok(Self { timer: GpuTimer::new(device, queue), load })
    }

    /// Submits `encoder` with `load` more work. It is timed if it has a `frame` to count towards.
    pub fn submit(&mut self, screen: &Screen, mut encoder: wgpu::CommandEncoder, load: Duration, frame: Option<u64>) {
        if let Some(shader) = self.load.as_ref().filter(|_| !load.is_zero()) {
            shader.add(&mut encoder, load);
        }
        match frame {
            Some(frame) => self.timer.submit(frame, [encoder.finish()]),
            None => screen.queue.submit([encoder.finish()]),
        };
    }

    /// The frames whose times have arrived.
    pub fn times(&mut self) -> impl Iterator<Item = (u64, Duration)> {
        self.timer.poll()
    }
}
