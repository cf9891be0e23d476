//! The panel of sliders that change a run while it goes on.

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::time::Duration;

use egui::{Id, Slider, SliderClamping, Ui};

use super::number;
use super::style::{BAD, BRIGHT, DIM, TEXT, Text, paragraph};
use crate::demo::loops::pacing::Pacing;
use crate::demo::loops::settings::Settings;
use crate::demo::milliseconds;
use crate::demo::window::controls::Controls;
use crate::{Pace, Rate};

const ROW_HEIGHT: f32 = 24.0;

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    let refusal = |ui: &Ui| ui.data(|data| data.get_temp::<String>(refusal_id()));
    let refusal_before = refusal(ui);
    let before = (controls.settings.clone(), controls.speed);
    ui.visuals_mut().override_text_color = Some(BRIGHT);
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    if let Some(speed) = slider(ui, "speed, px/s", controls.speed, 0.0..=2000.0, 0) {
        controls.speed = speed;
    }
    show_settings(ui, &mut controls.settings);
    if let Some(refusal) = refusal(ui) {
        paragraph(ui, Text::new(TEXT).add(BAD, &refusal));
        if refusal_before != Some(refusal) {
            ui.scroll_to_cursor(None);
        }
    } else if controls.is_in_page {
        paragraph(ui, Text::new(TEXT).add(DIM, "A page cannot pace. low-lag still draws nearer the newest tick."));
    }
    if before != (controls.settings.clone(), controls.speed) {
        controls.take_over();
    }
}

fn show_settings(ui: &mut Ui, settings: &mut Settings) {
    if let Some(hz) = slider(ui, "ticks a second", settings.tick_rate.as_hz(), 1.0..=240.0, 2) {
        settings.tick_rate = Rate::new((hz * 1e6).round() as u32, 1_000_000).unwrap_or(settings.tick_rate);
    }
    if let Some(phase) = slider(ui, "phase: head start, in ticks", settings.phase.unwrap_or(0.0), 0.0..=0.99, 2) {
        settings.phase = Some(phase);
    }
    let disturbances = &mut settings.disturbances;
    span_slider(ui, "jitter: clock read late, ms", &mut disturbances.jitter, 10.0);
    if span_slider(ui, "load: least work, ms", &mut disturbances.load.0, 40.0) {
        disturbances.load.1 = disturbances.load.1.max(disturbances.load.0);
    }
    if span_slider(ui, "load: most work, ms", &mut disturbances.load.1, 40.0) {
        disturbances.load.0 = disturbances.load.0.min(disturbances.load.1);
    }
    span_slider(ui, "clock resolution, ms", &mut disturbances.clock_resolution, 20.0);
    ui.horizontal(|ui| {
        ui.label("pacing");
        for pace in [Pace::Off, Pace::Steady, Pace::LowLag] {
            if ui.radio(settings.pacing.pace == pace, pace.to_string()).clicked() {
                settings.pacing = Pacing::new(pace, settings.pacing.max_fps);
            }
        }
    });
}

/// The new value, if the user has changed it. One that a flag set beyond the range is left alone until then.
fn slider(ui: &mut Ui, label: &str, mut value: f64, range: RangeInclusive<f64>, decimals: usize) -> Option<f64> {
    let shown = format_value(value);
    // egui would round what is typed, clamp it, or drop it without a word, so it is taken from egui here.
    let typed = Cell::new(None);
    let slider = Slider::new(&mut value, range.clone())
        .text(label)
        .clamping(SliderClamping::Edits)
        .max_decimals(decimals)
        .update_while_editing(false)
        .custom_formatter(|value, _| format_value(value))
        .custom_parser(|text| {
            typed.set((text != shown).then(|| number::read(text, range.clone())));
            None
        });
    let is_dragged = ui.add(slider).changed();
    match typed.take().or(is_dragged.then_some(Ok(value)))? {
        Ok(value) => {
            ui.data_mut(|data| data.remove::<String>(refusal_id()));
            Some(value)
        }
        Err(cause) => {
            ui.data_mut(|data| data.insert_temp(refusal_id(), format!("Not changed: {cause}.")));
            None
        }
    }
}

fn format_value(value: f64) -> String {
    ((value * 1e3).round() / 1e3).to_string()
}

/// Where egui keeps the reason why the last number typed was not taken.
fn refusal_id() -> Id {
    Id::unique("refusal")
}

fn span_slider(ui: &mut Ui, label: &str, span: &mut Duration, most_ms: f64) -> bool {
    let changed = slider(ui, label, milliseconds(*span), 0.0..=most_ms, 1);
    changed.map(|ms| *span = Duration::from_micros((ms * 1e3).round() as u64)).is_some()
}
