//! Measures each frame's time on the GPU with two timestamps, which are read some frames later.
//!
//! Bevy's own render diagnostics time only the passes that ask for it, and do not say of which frame.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bevy_app::SubApp;
use bevy_ecs::prelude::*;
use bevy_render::RenderStartup;
use bevy_render::renderer::{
    PendingCommandBuffers, RenderAdapterInfo, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue,
};
use wgpu::{Backend, BufferUsages, Features};

use crate::render::RenderedFrame;
use crate::timing::Timing;

/// More frames than any swap chain holds. If all are waiting for their times, a frame goes untimed.
const SLOTS: usize = 8;
const SLOT_BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

#[derive(Resource)]
struct GpuTimer {
    free: Vec<Slot>,
    /// Oldest first.
    pending: VecDeque<TimedFrame>,
}

/// Room for one frame's timestamps.
struct Slot {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
}

struct TimedFrame {
    id: u64,
    slot: Slot,
    /// Set when the GPU is done, to whether the timestamps can be read.
    is_mapped: Arc<OnceLock<bool>>,
}

pub(crate) fn set_up(render_app: &mut SubApp) {
    let systems = (report_times, time_frame).chain().run_if(resource_exists::<GpuTimer>);
    render_app
        .add_systems(RenderStartup, make_timer)
        .add_systems(RenderGraph, systems.after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit));
}

/// Runs again with each new device.
fn make_timer(device: Res<RenderDevice>, adapter: Res<RenderAdapterInfo>, mut commands: Commands) {
    let has_queries = device.features().contains(Features::TIMESTAMP_QUERY | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
    // As for Bevy's own. Elsewhere, timestamps that are resolved in their own submission are zero, or block.
    if has_queries && matches!(adapter.backend, Backend::Vulkan | Backend::Dx12) {
        let free = (0..SLOTS).map(|_| Slot::new(device.wgpu_device())).collect();
        commands.insert_resource(GpuTimer { free, pending: VecDeque::new() });
    } else {
        commands.remove_resource::<GpuTimer>();
    }
}

/// Puts the timestamps round the frame's commands in one submission, so that no wait for the CPU lies between them.
fn time_frame(
    mut timer: ResMut<GpuTimer>,
    mut commands: ResMut<PendingCommandBuffers>,
    device: Res<RenderDevice>,
    frame: Res<RenderedFrame>,
) {
    if commands.is_empty() {
        return;
    }
    let Some(slot) = timer.free.pop() else { return };
    let [mut before, mut after] = [(); 2].map(|()| device.create_command_encoder(&Default::default()));
    before.write_timestamp(&slot.queries, 0);
    after.write_timestamp(&slot.queries, 1);
    let is_mapped = slot.request(&mut after);

    let work = commands.take();
    commands.push([before.finish()].into_iter().chain(work).chain([after.finish()]));
    timer.pending.push_back(TimedFrame { id: frame.id, slot, is_mapped });
}

fn report_times(mut timer: ResMut<GpuTimer>, queue: Res<RenderQueue>, timing: Res<Timing>) {
    while let Some(frame) = timer.pending.pop_front_if(|frame| frame.is_mapped.get().is_some()) {
        if frame.is_mapped.get() == Some(&true)
            && let Some(ticks) = frame.slot.take_ticks()
        {
            let nanos = ticks as f64 * f64::from(queue.get_timestamp_period());
            timing.gpu_time(frame.id, Duration::from_nanos(nanos as u64));
        }
        timer.free.push(frame.slot);
    }
}

impl Slot {
    fn new(device: &wgpu::Device) -> Self {
        let label = Some("framestamp");
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor { label, size: SLOT_BYTES, usage, mapped_at_creation: false })
        };
        Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label,
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: buffer(BufferUsages::COPY_DST | BufferUsages::MAP_READ),
        }
    }

    /// Has the timestamps mapped once the GPU has run `encoder`.
    fn request(&self, encoder: &mut wgpu::CommandEncoder) -> Arc<OnceLock<bool>> {
        encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, SLOT_BYTES);
        let is_mapped = Arc::new(OnceLock::new());
        let answer = is_mapped.clone();
        encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |result| {
            answer.get_or_init(|| result.is_ok());
        });
        is_mapped
    }

    /// The GPU's ticks from the first timestamp to the second, unless they cannot be true. Unmaps them.
    fn take_ticks(&self) -> Option<u64> {
        let bytes = self.readable.get_mapped_range(..);
        let [start, end] = [0, 1].map(|index| u64::from_le_bytes(bytes.as_chunks().0[index]));
        drop(bytes);
        self.readable.unmap();
        end.checked_sub(start).filter(|&ticks| start > 0 && ticks > 0)
    }
}
