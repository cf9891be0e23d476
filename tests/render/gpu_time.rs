//! `GpuTimer` and the shader's load, on a real device. Only what a busy machine cannot spoil is asserted.

use std::time::Duration;

use framestamp::GpuTimer;
use framestamp::demo::render::{GpuLoad, Headless};

const LOAD: Duration = Duration::from_millis(30);

struct Rig {
    gpu: Headless,
    load: GpuLoad,
    timer: GpuTimer,
}

impl Rig {
    fn new(backend: wgpu::Backends) -> Self {
        let gpu = Headless::with_backends(&[backend]).unwrap();
        let load = GpuLoad::calibrate(&gpu.device, &gpu.queue).unwrap();
        let timer = GpuTimer::new(&gpu.device, &gpu.queue);
        assert!(timer.is_supported());
        Self { gpu, load, timer }
    }

    fn submit(&mut self, frame: u64, load: Duration) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.load.add(&mut encoder, load);
        self.timer.submit(frame, [encoder.finish()]);
        self.gpu.wait().unwrap();
    }

    /// The times of the frames before `end`, which the next few frames bring in.
    fn times_before(&mut self, end: u64) -> Vec<(u64, Duration)> {
        for frame in end..end + 3 {
            self.submit(frame, Duration::ZERO);
        }
        self.timer.poll().filter(|&(frame, _)| frame < end).collect()
    }
}

fn frames(times: &[(u64, Duration)]) -> Vec<u64> {
    times.iter().map(|&(frame, _)| frame).collect()
}

/// The least time of the even frames, and of the odd ones.
fn least(times: &[(u64, Duration)]) -> [Duration; 2] {
    [0, 1].map(|first| times[first..].iter().step_by(2).map(|&(_, busy)| busy).min().unwrap())
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn each_frame_gets_the_time_of_its_own_work() {
    for backend in [wgpu::Backends::PRIMARY, wgpu::Backends::GL] {
        let mut rig = Rig::new(backend);
        for frame in 0..12 {
            rig.submit(frame, LOAD * (frame % 2) as u32);
        }
        let times = rig.times_before(12);
        assert_eq!(frames(&times), Vec::from_iter(0..12), "{backend:?}");
        let [light, heavy] = least(&times);
        assert!(heavy > 3 * light && (LOAD / 30..LOAD * 30).contains(&heavy), "{backend:?}: {times:?}");
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_frames_submissions_add_up_without_the_pause_between_them() {
    const PAUSE: Duration = Duration::from_millis(200);
    let mut rig = Rig::new(wgpu::Backends::PRIMARY);
    for frame in (0..12).step_by(2) {
        rig.submit(frame, Duration::ZERO);
        std::thread::sleep(PAUSE);
        rig.submit(frame, Duration::ZERO);
        for load in [Duration::ZERO, LOAD, Duration::ZERO] {
            rig.submit(frame + 1, load);
        }
    }
    let times = rig.times_before(12);
    assert_eq!(frames(&times), Vec::from_iter(0..12));
    let [paused, loaded] = least(&times);
    assert!(paused < PAUSE && loaded > 2 * paused, "{times:?}");
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_frame_with_too_many_submissions_is_left_out_and_the_next_are_timed() {
    let mut rig = Rig::new(wgpu::Backends::PRIMARY);
    let mut times = Vec::new();
    for (frame, submissions) in (0..).zip([1, 100, 1, 1, 1, 1, 1]) {
        for _ in 0..submissions {
            rig.submit(frame, Duration::ZERO);
            times.extend(rig.timer.poll());
        }
    }
    times.extend(rig.times_before(7));
    // Frame 2 came while frame 1 still held every slot.
    assert_eq!(frames(&times), [0, 3, 4, 5, 6]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_device_without_timestamps_still_gets_the_work() {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let mut timer = GpuTimer::new(&device, &queue);
    let (sender, done) = std::sync::mpsc::channel();
    for frame in 0..5 {
        let (encoder, sender) = (device.create_command_encoder(&Default::default()), sender.clone());
        encoder.on_submitted_work_done(move || sender.send(frame).unwrap());
        timer.submit(frame, [encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }
    assert_eq!((timer.is_supported(), timer.poll().count(), done.try_iter().count()), (false, 0, 5));
}
