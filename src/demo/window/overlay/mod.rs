//! The text and plots over the lanes. This file joins egui to the window and the GPU; `hud` says what is shown.

mod buttons;
mod headline;
mod help;
mod history;
mod hud;
mod lanes;
mod library;
mod number;
mod panel;
mod situation;
mod sliders;
mod spotlight;
mod status;
mod strip;
mod style;

use winit::event::WindowEvent;
use winit::window::Window;

use super::controls::Controls;
use crate::demo::render::Meshes;
pub use history::History;
use hud::Hud;
pub use situation::Situation;

/// The smallest window that the layout is made for, in points.
const BASE_SIZE: [f32; 2] = [640.0, 360.0];

pub struct Overlay {
    context: egui::Context,
    input: egui_winit::State,
    meshes: Meshes,
    hud: Hud,
}

impl Overlay {
    pub fn new(window: &Window, device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        // A scroll bar that hides would not show that there is more.
        context.all_styles_mut(|style| style.spacing.scroll = egui::style::ScrollStyle::solid());
        // Soft edges are many pixels to blend, and what is drawn here lies on whole ones.
        context.tessellation_options_mut(|options| options.feathering = false);
        context.options_mut(|options| options.zoom_with_keyboard = false);
        // A slow frame between press and release must not undo a click.
        context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        let max_side = Some(device.limits().max_texture_dimension_2d.min(2048) as usize);
        let scale = Some(window.scale_factor() as f32);
        Self {
            input: egui_winit::State::new(context.clone(), egui::ViewportId::ROOT, window, scale, None, max_side),
            context,
            meshes: Meshes::new(device, format),
            hud: Hud::default(),
        }
    }

    /// Whether the event was meant for the overlay alone. Keys are, only while a number is being typed.
    pub fn takes(&mut self, window: &Window, event: &WindowEvent) -> bool {
        let is_key = matches!(event, WindowEvent::KeyboardInput { .. });
        if is_key && !self.context.text_edit_focused() {
            return false;
        }
        let _ = self.input.on_window_event(window, event);
        is_key
    }

    /// Lays out this frame, and returns the pixels that are left for each lane if the overlay takes any.
    pub fn prepare(
        &mut self,
        window: &Window,
        gpu: (&wgpu::Device, &wgpu::Queue),
        size: [u32; 2],
        situation: &Situation,
        controls: &mut Controls,
    ) -> Option<Vec<[u32; 4]>> {
        // Text grows with the window, but more slowly, so that a large one shows more of the map.
        let room = [0, 1].map(|axis| size[axis] as f32 / window.scale_factor() as f32 / BASE_SIZE[axis]);
        self.context.set_zoom_factor(((room[0].min(room[1]).max(1.0).sqrt() * 8.0).floor() / 8.0).min(2.0));

        let mut input = self.input.take_egui_input(window);
        let points = egui::vec2(size[0] as f32, size[1] as f32) / egui_winit::pixels_per_point(&self.context, window);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));
        let mut lanes = None;
        let output = self.context.run_ui(input, |ui| lanes = self.hud.show(ui, situation, controls));
        self.input.handle_platform_output(window, output.platform_output);
        let primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        self.meshes.upload(gpu, output.textures_delta, &primitives, size, output.pixels_per_point);

        let to_pixels = |points: f32| (points * output.pixels_per_point).round() as u32;
        let viewport = |lane: egui::Rect| {
            [0, to_pixels(lane.top()), to_pixels(lane.width()).min(size[0]), to_pixels(lane.height())]
        };
        Some(lanes?.into_iter().map(viewport).collect())
    }

    pub fn paint(&self, pass: &mut wgpu::RenderPass) {
        self.meshes.draw(pass);
    }
}
