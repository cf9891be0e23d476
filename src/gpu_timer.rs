//! How long the GPU worked on each frame, from wgpu's timestamp queries.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// How many submissions can await their times at once.
const SLOTS: u32 = 64;
/// The two timestamps of a submission.
const SLOT_BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

/// Measures each frame's time on the GPU, for [`Pacer::gpu_time`](crate::Pacer::gpu_time).
///
/// It never waits for the GPU, so a time arrives three or more frames late. On a device without
/// [`FEATURES`](Self::FEATURES) it only submits, and reports nothing.
///
/// ```no_run
/// # use framestamp::{GpuTimer, Pacer};
/// # async fn game(adapter: wgpu::Adapter, mut pacer: Pacer, frame: framestamp::Frame) {
/// let required_features = adapter.features() & GpuTimer::FEATURES;
/// let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
/// let (device, queue) = adapter.request_device(&descriptor).await.unwrap();
/// let mut timer = GpuTimer::new(&device, &queue);
///
/// // Each frame, in place of `queue.submit`:
/// # let encoder = device.create_command_encoder(&Default::default());
/// timer.submit(frame.id, [encoder.finish()]);
/// for (id, busy) in timer.poll() {
///     pacer.gpu_time(id, busy);
/// }
/// # }
/// ```
#[derive(Debug)]
pub struct GpuTimer {
    queue: wgpu::Queue,
    queries: Option<Queries>,
    /// Oldest first. Their slots follow each other, round the query set.
    pending: VecDeque<Submission>,
    next_slot: u32,
    /// The newest frame, which may submit more.
    open_frame: Option<u64>,
    /// The last frame that found no slot. A part of its time would mislead, so none is reported.
    untimed_frame: Option<u64>,
    /// When the GPU ended the last submission that was read, in its own ticks.
    last_end: u64,
}

#[derive(Debug)]
struct Submission {
    frame: u64,
    slot: u32,
    is_done: Arc<OnceLock<()>>,
    /// `None` until the timestamps are asked for. It is then set to whether they could be mapped.
    is_mapped: Option<Arc<OnceLock<bool>>>,
    /// Whether a later submission of the same frame found no slot.
    is_partial: bool,
}

impl GpuTimer {
    /// What to ask of the device, where the adapter has it.
    pub const FEATURES: wgpu::Features = wgpu::Features::TIMESTAMP_QUERY;

    /// A timer for the work that is submitted to `queue` through it.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            queue: queue.clone(),
            queries: device.features().contains(Self::FEATURES).then(|| Queries::new(device)),
            pending: VecDeque::new(),
            next_slot: 0,
            open_frame: None,
            untimed_frame: None,
            last_end: 0,
        }
    }

    /// Whether the device has [`FEATURES`](Self::FEATURES). Some drivers that do still give no times.
    pub fn is_supported(&self) -> bool {
        self.queries.is_some()
    }

    /// Does what [`wgpu::Queue::submit`] does, and counts the work towards `frame`.
    ///
    /// A frame may submit several times. The GPU's idle time in between is not counted.
    pub fn submit(
        &mut self,
        frame: u64,
        commands: impl IntoIterator<Item = wgpu::CommandBuffer>,
    ) -> wgpu::SubmissionIndex {
        let Some(queries) = &self.queries else { return self.queue.submit(commands) };
        let [mut before, mut after] = [(); 2].map(|()| queries.device.create_command_encoder(&Default::default()));

        // Timestamps that are resolved before their work is done are zero on Metal, and can block on OpenGL.
        for submission in &mut self.pending {
            if submission.is_done.get().is_some() && submission.is_mapped.is_none() {
                submission.is_mapped = Some(queries.resolve(&mut before, submission.slot));
            }
        }

        self.open_frame = Some(frame);
        if self.pending.len() == SLOTS as usize || self.untimed_frame == Some(frame) {
            self.untimed_frame = Some(frame);
            if let Some(last) = self.pending.back_mut() {
                last.is_partial |= last.frame == frame;
            }
        } else {
            let slot = self.next_slot;
            self.next_slot = (slot + 1) % SLOTS;
            let is_done = queries.bracket(&mut before, &mut after, slot);
            self.pending.push_back(Submission { frame, slot, is_done, is_mapped: None, is_partial: false });
        }
        // In one submission, so that waiting for the swap chain's image comes before the first timestamp.
        self.queue.submit([before.finish()].into_iter().chain(commands).chain([after.finish()]))
    }

    /// The frames whose times have arrived, oldest first. Call it once a frame.
    ///
    /// A frame is left out if the driver gives it no sensible time, or if over 64 submissions are waiting.
    pub fn poll(&mut self) -> impl Iterator<Item = (u64, Duration)> {
        std::iter::from_fn(|| self.take_frame()).filter_map(|(frame, busy)| Some((frame, busy?)))
    }

    /// Frees the oldest frame's slots, once all of them can be read.
    fn take_frame(&mut self) -> Option<(u64, Option<Duration>)> {
        let queries = self.queries.as_ref()?;
        let frame = self.pending.front()?.frame;
        let count = self.pending.iter().take_while(|submission| submission.frame == frame).count();
        let may_grow = count == self.pending.len() && self.open_frame == Some(frame);
        if may_grow || self.pending.range(..count).any(|submission| submission.mapping().is_none()) {
            return None;
        }

        let mut ticks = Some(0);
        for submission in self.pending.drain(..count) {
            let timestamps = (submission.mapping() == Some(true)).then(|| queries.read(submission.slot)).flatten();
            let busy = timestamps.and_then(|timestamps| busy_ticks(timestamps, self.last_end));
            self.last_end = timestamps.map_or(0, |[_, end]| end);
            ticks = ticks.zip(busy).filter(|_| !submission.is_partial).and_then(|(sum, busy)| busy.checked_add(sum));
        }
        let nanos_per_tick = f64::from(self.queue.get_timestamp_period());
        Some((frame, ticks.map(|ticks| Duration::from_nanos((ticks as f64 * nanos_per_tick) as u64))))
    }
}

impl Submission {
    /// Whether the timestamps could be mapped, once that is known.
    fn mapping(&self) -> Option<bool> {
        self.is_mapped.as_ref()?.get().copied()
    }
}

/// A GPU may begin a submission before it has ended the last one, and that time is counted once.
fn busy_ticks([begin, end]: [u64; 2], last_end: u64) -> Option<u64> {
    // Metal gives 0 or all ones for a sample that it did not take.
    let is_sensible = 0 < begin && begin <= end && end < u64::MAX;
    let start = if (begin..=end).contains(&last_end) { last_end } else { begin };
    is_sensible.then(|| end - start)
}

/// The timer's objects on the GPU.
#[derive(Debug)]
struct Queries {
    device: wgpu::Device,
    set: wgpu::QuerySet,
    /// Only passes can write timestamps on every system, and Metal skips an empty one. So they clear this.
    pixel: wgpu::TextureView,
    resolved: wgpu::Buffer,
    /// One for each slot, since a buffer cannot be written while any of it is mapped.
    readbacks: Vec<wgpu::Buffer>,
}

impl Queries {
    fn new(device: &wgpu::Device) -> Self {
        use wgpu::BufferUsages as Usages;
        let label = Some("GpuTimer");
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor { label, size: SLOT_BYTES, usage, mapped_at_creation: false })
        };
        let pixel = device.create_texture(&wgpu::TextureDescriptor {
            label,
            size: wgpu::Extent3d::default(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let set = wgpu::QuerySetDescriptor { label, ty: wgpu::QueryType::Timestamp, count: 2 * SLOTS };
        Self {
            device: device.clone(),
            set: device.create_query_set(&set),
            pixel: pixel.create_view(&Default::default()),
            resolved: buffer(Usages::QUERY_RESOLVE | Usages::COPY_SRC),
            readbacks: (0..SLOTS).map(|_| buffer(Usages::MAP_READ | Usages::COPY_DST)).collect(),
        }
    }

    /// Writes the slot's two timestamps. The result is set when the GPU is done with both.
    fn bracket(
        &self,
        before: &mut wgpu::CommandEncoder,
        after: &mut wgpu::CommandEncoder,
        slot: u32,
    ) -> Arc<OnceLock<()>> {
        self.write_timestamp(before, 2 * slot);
        self.write_timestamp(after, 2 * slot + 1);
        let is_done = Arc::new(OnceLock::new());
        let on_done = is_done.clone();
        after.on_submitted_work_done(move || _ = on_done.set(()));
        is_done
    }

    fn write_timestamp(&self, encoder: &mut wgpu::CommandEncoder, index: u32) {
        let ops = wgpu::Operations::default();
        let clear = wgpu::RenderPassColorAttachment { view: &self.pixel, depth_slice: None, resolve_target: None, ops };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("GpuTimer"),
            color_attachments: &[Some(clear)],
            timestamp_writes: Some(wgpu::RenderPassTimestampWrites {
                query_set: &self.set,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(index),
            }),
            ..Default::default()
        });
    }

    /// Asks for the slot's timestamps. A later submission runs the callback, so the device is never polled.
    fn resolve(&self, encoder: &mut wgpu::CommandEncoder, slot: u32) -> Arc<OnceLock<bool>> {
        let readback = &self.readbacks[slot as usize];
        encoder.resolve_query_set(&self.set, 2 * slot..2 * slot + 2, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, readback, 0, SLOT_BYTES);
        let is_mapped = Arc::new(OnceLock::new());
        let on_mapped = is_mapped.clone();
        encoder
            .map_buffer_on_submit(readback, wgpu::MapMode::Read, .., move |result| _ = on_mapped.set(result.is_ok()));
        is_mapped
    }

    /// Reads a slot that is mapped, and leaves it unmapped.
    fn read(&self, slot: u32) -> Option<[u64; 2]> {
        let readback = &self.readbacks[slot as usize];
        let bytes = readback.get_mapped_range(..).ok()?;
        let timestamps = [0, 1].map(|index| u64::from_le_bytes(bytes.as_chunks().0[index]));
        drop(bytes);
        readback.unmap();
        Some(timestamps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlap_counts_once_and_a_missing_sample_not_at_all() {
        assert_eq!(busy_ticks([100, 150], 90), Some(50));
        assert_eq!(busy_ticks([100, 150], 120), Some(30));
        // The counter has started again.
        assert_eq!(busy_ticks([100, 150], 9000), Some(50));
        for timestamps in [[0, 0], [0, 150], [100, 0], [150, 100], [100, u64::MAX]] {
            assert_eq!(busy_ticks(timestamps, 0), None);
        }
    }
}
