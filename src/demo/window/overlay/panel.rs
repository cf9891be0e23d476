//! The sliders that change a run while it goes on.

use std::ops::RangeInclusive;
use std::time::Duration;

use egui::{Slider, SliderClamping, Ui};

use super::style::BRIGHT;
use crate::Rate;
use crate::demo::milliseconds;
use crate::demo::window::controls::Controls;

pub fn show(context: &egui::Context, controls: &mut Controls) {
    let Controls { settings, speed, show_panel, .. } = controls;
    let window = egui::Window::new("Settings").open(show_panel).collapsible(false).resizable(false);
    // On the right, where it hides the plots and not the lanes' names.
    let corner = context.content_rect().right_top() + egui::vec2(-4.0, 48.0);
    window.pivot(egui::Align2::RIGHT_TOP).default_pos(corner).default_size([280.0, 200.0]).show(context, |ui| {
        ui.visuals_mut().override_text_color = Some(BRIGHT);
        if let Some(changed) = slider(ui, "speed, px/s", *speed, 0.0..=2000.0, 0) {
            *speed = changed;
        }
        if let Some(hz) = slider(ui, "ticks a second", settings.tick_rate.as_hz(), 1.0..=240.0, 2) {
            settings.tick_rate = Rate::new((hz * 100.0).round() as u32, 100).unwrap_or(settings.tick_rate);
        }
        if let Some(phase) = slider(ui, "phase, of a tick", settings.phase.unwrap_or(0.0), 0.0..=0.99, 2) {
            settings.phase = Some(phase);
        }
        let disturbances = &mut settings.disturbances;
        span_slider(ui, "jitter, ms", &mut disturbances.jitter, 10.0);
        if span_slider(ui, "least load, ms", &mut disturbances.load.0, 40.0) {
            disturbances.load.1 = disturbances.load.1.max(disturbances.load.0);
        }
        if span_slider(ui, "most load, ms", &mut disturbances.load.1, 40.0) {
            disturbances.load.0 = disturbances.load.0.min(disturbances.load.1);
        }
        span_slider(ui, "clock resolution, ms", &mut disturbances.clock_resolution, 20.0);
    });
}

/// The new value, if the user has changed it. One that a flag set beyond the range is left alone until then.
fn slider(ui: &mut Ui, label: &str, mut value: f64, range: RangeInclusive<f64>, decimals: usize) -> Option<f64> {
    let slider = Slider::new(&mut value, range).text(label).clamping(SliderClamping::Edits).max_decimals(decimals);
    ui.add(slider).changed().then_some(value)
}

fn span_slider(ui: &mut Ui, label: &str, span: &mut Duration, most_ms: f64) -> bool {
    let changed = slider(ui, label, milliseconds(*span), 0.0..=most_ms, 1);
    changed.map(|ms| *span = Duration::from_micros((ms * 1e3).round() as u64)).is_some()
}
