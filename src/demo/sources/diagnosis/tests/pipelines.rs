//! Games whose CPU and GPU work at once, as a capture with their times shows them.

use fastrand::Rng;

use super::*;
use crate::demo::sources::capture::{Cost, Present, PresentMode};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Display {
    Vsync,
    Variable,
    Tearing,
    /// The newest frame is taken at each refresh.
    Composed,
}

/// Times are in refreshes.
#[derive(Clone, Copy, Debug)]
struct Game {
    display: Display,
    cpu: f64,
    gpu: f64,
    /// Each cost varies by this share either way.
    spread: f64,
    /// One frame in twenty costs the CPU and the GPU this much more.
    spikes: [f64; 2],
    /// A limiter holds each frame to this.
    cap: f64,
    sync_interval: u8,
    /// How many presented frames may wait to be shown.
    depth: usize,
    /// Whether it waits for the display before it presents, so that the wait counts as the CPU's time.
    waits_early: bool,
    has_only_gpu_use: bool,
}

const HEALTHY: Game = Game {
    display: Display::Vsync,
    cpu: 0.3,
    gpu: 0.5,
    spread: 0.1,
    spikes: [0.0; 2],
    cap: 0.0,
    sync_interval: 1,
    depth: 2,
    waits_early: false,
    has_only_gpu_use: false,
};

impl Game {
    fn frames(self, hz: f64, random: &mut Rng) -> Vec<CapturedFrame> {
        let ms = |refreshes: f64| refreshes * 1e3 / hz;
        let is_synced = matches!(self.display, Display::Vsync | Display::Variable);
        let mode = if self.display == Display::Composed { "Composed: Flip" } else { "Hardware: Independent Flip" };
        let present = Present {
            sync_interval: Some(if is_synced { self.sync_interval } else { 0 }),
            allows_tearing: self.display == Display::Tearing,
            mode: PresentMode::named(mode),
        };
        let mut frames: Vec<CapturedFrame> = Vec::new();
        // When each frame was shown, or without vsync when it was done.
        let mut released: Vec<f64> = Vec::new();
        let (mut start, mut done, mut shown) = (0.1, 0.0_f64, 0.0_f64);
        for _ in 0..random.usize(700..2500) {
            let spikes = if random.f64() < 0.05 { self.spikes } else { [0.0; 2] };
            let mut vary = |cost: f64| cost * (1.0 + self.spread * (2.0 * random.f64() - 1.0));
            let (cpu, gpu) = (vary(self.cpu) + spikes[0], vary(self.gpu) + spikes[1]);
            let ready = start + cpu.max(self.cap);
            let free = released.len().checked_sub(self.depth).map_or(0.0, |frame| released[frame]).max(ready);
            let presented = if self.waits_early { free } else { ready };
            done = done.max(if self.depth == 1 { free.min(presented.max(shown)) } else { presented }) + gpu;
            let before = shown;
            shown = match self.display {
                Display::Vsync => done.ceil().max(shown + f64::from(self.sync_interval)),
                Display::Variable => done.max(shown + 1.0),
                Display::Tearing => done,
                Display::Composed => done.ceil(),
            };
            if let Some(last) = frames.last_mut().filter(|_| shown == before) {
                (last.displayed, last.is_dropped) = (None, true);
            }
            released.push(if is_synced { shown } else { done });
            let cost = match self.has_only_gpu_use {
                true => {
                    Cost { gpu_use: Some((self.gpu / self.gpu.max(self.cpu).max(1.0)).min(0.99)), ..Cost::default() }
                }
                false => Cost { cpu_ms: Some(ms(presented - start)), gpu_ms: Some(ms(gpu)), gpu_use: None },
            };
            let (now, displayed) = (at(ms(start)), Some(at(ms(shown))));
            frames.push(CapturedFrame {
                now,
                presented: at(ms(presented)),
                displayed,
                cost,
                present,
                ..CapturedFrame::default()
            });
            start = free + 0.004 * random.f64();
        }
        frames
    }

    fn examine(self, hz: f64, random: &mut Rng) -> Outcome {
        examine(&self.frames(hz, random))
    }

    #[track_caller]
    fn has(self, expected: &[Fault]) {
        at_each_rate(|hz, random| self.examine(hz, random).has(expected).map(drop));
    }
}

fn examine(frames: &[CapturedFrame]) -> Outcome {
    let mut diagnosis = Diagnosis::default();
    frames.iter().for_each(|frame| diagnosis.add(frame));
    diagnosis.finish(Contents::Readings)
}

#[test]
fn games_that_keep_up_have_no_fault_however_busy() {
    HEALTHY.has(&[]);
    Game { gpu: 0.94, spread: 0.03, ..HEALTHY }.has(&[]);
    Game { cpu: 0.9, spread: 0.03, ..HEALTHY }.has(&[]);
    Game { waits_early: true, ..HEALTHY }.has(&[]);
    Game { has_only_gpu_use: true, ..HEALTHY }.has(&[]);
    Game { sync_interval: 2, gpu: 1.5, ..HEALTHY }.has(&[]);
}

#[test]
fn a_cap_on_a_variable_display_is_no_fault() {
    Game { display: Display::Variable, cap: 1.07, spread: 0.02, ..HEALTHY }.has(&[]);
    Game { display: Display::Tearing, cap: 1.07, spread: 0.02, ..HEALTHY }.has(&[]);
}

#[test]
fn a_sync_interval_shows_the_refreshes_between_frames() {
    at_each_rate(|hz, random| Game { sync_interval: 2, ..HEALTHY }.examine(hz, random).is_at(hz).map(drop));
}

#[test]
fn a_gpu_that_overruns_is_named_with_its_headroom() {
    for gpu in [1.15, 1.6] {
        at_each_rate(|hz, random| {
            let outcome = Game { gpu, ..HEALTHY }.examine(hz, random);
            let headroom = outcome.has(&[GpuBound])?.is_at(hz)?.findings[0].headroom.unwrap();
            let is_near = |ms: Option<f64>, refreshes: f64| (ms.unwrap() * hz / 1e3 - refreshes).abs() < 0.05;
            let is_right = is_near(headroom.gpu_headroom_ms, 1.0 - gpu) && is_near(headroom.cpu_headroom_ms, 0.7);
            outcome.expect(is_right && outcome.refresh == Refresh::Fixed, &format!("{headroom:?}")).map(drop)
        });
    }
}

#[test]
fn a_gpu_that_overruns_is_named_however_it_shows() {
    Game { gpu: 1.3, waits_early: true, ..HEALTHY }.has(&[GpuBound]);
    Game { gpu: 1.3, has_only_gpu_use: true, ..HEALTHY }.has(&[GpuBound]);
    Game { gpu: 1.3, spread: 0.01, ..HEALTHY }.has(&[GpuBound]);
    Game { gpu: 1.3, display: Display::Variable, ..HEALTHY }.has(&[GpuBound]);
    Game { spikes: [0.0, 1.3], depth: 1, ..HEALTHY }.has(&[GpuBound]);
}

#[test]
fn even_frames_at_half_the_rate_are_the_gpus_doing_if_it_overruns() {
    let outcome = Game { gpu: 1.3, depth: 1, ..HEALTHY }.examine(60.0, &mut Rng::with_seed(1));
    outcome.has(&[GpuBound]).unwrap().is_at(60.0).unwrap();
}

#[test]
fn a_cpu_that_overruns_is_named() {
    Game { cpu: 1.15, ..HEALTHY }.has(&[CpuBound]);
    Game { cpu: 1.6, ..HEALTHY }.has(&[CpuBound]);
    Game { cpu: 1.4, spread: 0.2, display: Display::Variable, ..HEALTHY }.has(&[CpuBound]);
    Game { spikes: [1.7, 0.0], depth: 1, cpu: 0.2, gpu: 0.2, ..HEALTHY }.has(&[CpuBound]);
}

#[test]
fn a_sleep_is_a_cap_though_it_counts_as_the_cpus_time() {
    Game { cap: 1.2, spread: 0.02, ..HEALTHY }.has(&[FrameCap]);
}

#[test]
fn frames_that_the_compositor_drops_are_named_with_when_and_why() {
    Game { display: Display::Composed, cpu: 0.45, gpu: 0.1, ..HEALTHY }.has(&[NeverShown]);
    Game { display: Display::Composed, cpu: 0.75, gpu: 0.1, spread: 0.01, ..HEALTHY }.has(&[NeverShown]);
    at_each_rate(|hz, random| {
        let mut frames = HEALTHY.frames(hz, random);
        let from = frames.last().unwrap().displayed.unwrap().as_duration();
        let mut composed = Game { display: Display::Composed, cpu: 0.45, gpu: 0.1, ..HEALTHY }.frames(hz, random);
        for frame in &mut composed {
            (frame.now, frame.presented) = (frame.now + from, frame.presented + from);
            frame.displayed = frame.displayed.map(|at| at + from);
        }
        frames.extend(&composed);
        let outcome = examine(&frames);
        let finding = &outcome.has(&[NeverShown])?.says("\"Composed: Flip\"")?.findings[0];
        let dropped = composed.iter().filter(|frame| frame.is_dropped).count() as u64;
        let is_right =
            finding.unshown.as_ref().unwrap().count == dropped && (finding.at_s - from.as_secs_f64()).abs() < 0.1;
        outcome.expect(is_right, "those").map(drop)
    });
}

#[test]
fn frames_that_may_tear_have_no_vsync() {
    Game { display: Display::Tearing, cpu: 0.6, gpu: 0.2, ..HEALTHY }.has(&[NoVsync]);
}

#[test]
fn a_variable_display_is_told_from_a_fixed_one() {
    for (display, refresh) in [(Display::Vsync, Refresh::Fixed), (Display::Variable, Refresh::Variable)] {
        at_each_rate(|hz, random| {
            let outcome = Game { display, gpu: 1.3, ..HEALTHY }.examine(hz, random);
            outcome.expect(outcome.refresh == refresh, &format!("{refresh:?}")).map(drop)
        });
    }
}

#[test]
fn the_queue_is_the_time_behind_earlier_frames() {
    for depth in [1, 2, 3] {
        let pipeline = Game { depth, ..HEALTHY }.examine(100.0, &mut Rng::with_seed(1)).pipeline;
        // A frame starts when the one `depth` before the last is shown, and is presented 3 ms later.
        let (latency_ms, queue_ms) = (10.0 * (depth + 1) as f64, 10.0 * depth as f64 - 3.0);
        let is_near = |found: Option<f64>, ms: f64| (found.unwrap() - ms).abs() < 0.5;
        assert!(is_near(pipeline.latency_ms, latency_ms) && is_near(pipeline.queue_ms, queue_ms), "{pipeline:?}");
    }
}
