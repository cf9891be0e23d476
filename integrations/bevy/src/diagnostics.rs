//! The clock's statistics, as Bevy diagnostics. `LogDiagnosticsPlugin` prints them.
//!
//! ```
//! use bevy::diagnostic::DiagnosticsStore;
//! use bevy::prelude::*;
//! use bevy_framestamp::diagnostics::REFRESH_RATE;
//!
//! fn show_rate(store: Res<DiagnosticsStore>) {
//!     if let Some(rate) = store.get_measurement(&REFRESH_RATE) {
//!         info!("the display runs at {:.2} Hz", rate.value);
//!     }
//! }
//! ```
//!
//! A figure that cannot be known is not measured, so it has no value until it first can be.

use std::time::Duration;

use bevy_app::App;
use bevy_diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic};
use bevy_ecs::prelude::*;

use crate::timing::Timing;

/// Refreshes a second, as measured.
pub const REFRESH_RATE: DiagnosticPath = DiagnosticPath::const_new("framestamp/refresh_rate");
/// Milliseconds from the start of a frame to the screen. It needs a system that says when each frame was shown.
pub const LATENCY: DiagnosticPath = DiagnosticPath::const_new("framestamp/latency");
/// The milliseconds that the pacer gives each frame, or 0 while it leaves that to vsync.
pub const PACED_FRAME_TIME: DiagnosticPath = DiagnosticPath::const_new("framestamp/paced_frame_time");
/// Milliseconds that the GPU worked on a recent frame. It needs Vulkan or DX12.
pub const GPU_TIME: DiagnosticPath = DiagnosticPath::const_new("framestamp/gpu_time");
/// How many frames the system has reported as shown. The next two counts are measured once there is one.
pub const SHOWN_FRAMES: DiagnosticPath = DiagnosticPath::const_new("framestamp/shown_frames");
/// How many refreshes have repeated a frame, other than by plan or in a stall.
pub const MISSED_REFRESHES: DiagnosticPath = DiagnosticPath::const_new("framestamp/missed_refreshes");
/// How many frames have had a delta over 10% off the time since the frame shown before.
pub const JUDDERS: DiagnosticPath = DiagnosticPath::const_new("framestamp/judders");
/// How many of the system's timestamps could not be true.
pub const REFUSED_STAMPS: DiagnosticPath = DiagnosticPath::const_new("framestamp/refused_stamps");

pub(crate) fn register(app: &mut App) {
    for (path, unit) in [(REFRESH_RATE, "Hz"), (LATENCY, "ms"), (PACED_FRAME_TIME, "ms"), (GPU_TIME, "ms")] {
        app.register_diagnostic(Diagnostic::new(path).with_suffix(unit));
    }
    // The average of a running count would mean nothing.
    for path in [SHOWN_FRAMES, MISSED_REFRESHES, JUDDERS, REFUSED_STAMPS] {
        app.register_diagnostic(Diagnostic::new(path).with_smoothing_factor(f64::EPSILON).with_max_history_length(1));
    }
}

pub(crate) fn measure(timing: Res<Timing>, mut diagnostics: Diagnostics) {
    let stats = timing.pacer().clock().stats();
    let frame_time = timing.pacer().choice().map_or(Duration::ZERO, |choice| choice.frame_time);
    let millis = |span: Duration| span.as_secs_f64() * 1e3;
    let if_shown = |count: u64| (stats.shown > 0).then_some(count as f64);
    let figures = [
        (REFRESH_RATE, stats.refresh_hz),
        (LATENCY, stats.latency.map(millis)),
        (PACED_FRAME_TIME, Some(millis(frame_time))),
        (GPU_TIME, timing.take_gpu_time().map(millis)),
        (SHOWN_FRAMES, Some(stats.shown as f64)),
        (MISSED_REFRESHES, if_shown(stats.missed_refreshes)),
        (JUDDERS, if_shown(stats.judders)),
        (REFUSED_STAMPS, Some(stats.refused.total() as f64)),
    ];
    for (path, figure) in figures {
        if let Some(figure) = figure {
            diagnostics.add_measurement(&path, || figure);
        }
    }
}
