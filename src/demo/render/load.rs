//! Shader work of a chosen length, for `--gpu-load`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::gpu;

/// Enough pixels to fill a large GPU, and few enough that a round takes a software one under 0.1 ms.
const SIZE: [u32; 2] = [256, 256];
/// Windows resets a GPU that is busy for two seconds.
const LONGEST: Duration = Duration::from_millis(500);
/// Beside a trial of this length, the cost of submitting it is small.
const TRIAL: Duration = Duration::from_millis(20);
/// The quickest counts, since a GPU starts slowly and other programs interrupt it.
const TRIALS: usize = 8;

pub struct GpuLoad {
    pipeline: wgpu::RenderPipeline,
    target: wgpu::TextureView,
    rounds_per_second: f64,
}

impl GpuLoad {
    /// Waits for the GPU, for about a third of a second. It needs no timestamp queries.
    pub fn calibrate(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let target = gpu::texture(device, SIZE, wgpu::TextureUsages::RENDER_ATTACHMENT);
        let target = target.create_view(&Default::default());
        let load = Self { pipeline: pipeline(device), target, rounds_per_second: 0.0 };
        let quickest = |rounds, trials| {
            (0..trials).try_fold(Duration::MAX, |least, _| anyhow::Ok(least.min(load.time(device, queue, rounds)?)))
        };

        let overhead = quickest(0, TRIALS)?;
        let mut rounds = 16_u32;
        while quickest(rounds, 2)? < overhead + TRIAL {
            rounds = rounds.checked_mul(2).context("the GPU takes no time over its work")?;
        }
        let span = quickest(rounds, TRIALS)?.saturating_sub(overhead).max(TRIAL / 4);
        Ok(Self { rounds_per_second: f64::from(rounds) / span.as_secs_f64(), ..load })
    }

    /// Adds work that takes `span` at the speed that the GPU had when it was calibrated.
    pub fn add(&self, encoder: &mut wgpu::CommandEncoder, span: Duration) {
        self.add_rounds(encoder, (span.min(LONGEST).as_secs_f64() * self.rounds_per_second).round() as u32);
    }

    fn add_rounds(&self, encoder: &mut wgpu::CommandEncoder, rounds: u32) {
        let mut pass = gpu::pass(encoder, "load", &self.target, Some([0.0; 4]));
        pass.set_pipeline(&self.pipeline);
        pass.draw(0..3, rounds..rounds + 1);
    }

    fn time(&self, device: &wgpu::Device, queue: &wgpu::Queue, rounds: u32) -> Result<Duration> {
        let mut encoder = device.create_command_encoder(&Default::default());
        self.add_rounds(&mut encoder, rounds);
        let commands = encoder.finish();
        let start = Instant::now();
        queue.submit([commands]);
        device.poll(wgpu::PollType::wait_indefinitely()).context("the GPU did not finish")?;
        Ok(start.elapsed())
    }
}

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("../../../shaders/load.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("load"),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(gpu::ART_FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
