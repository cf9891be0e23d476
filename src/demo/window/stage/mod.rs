//! What the window shows: a view of the scene for each lane, and the overlay on top.

pub mod gpu_work;
pub mod scene;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use winit::event::WindowEvent;
use winit::window::Window;

use super::controls::Controls;
use super::overlay::{History, Overlay, Situation};
use super::system::screen::Screen;
use crate::demo::judge::comparison::Comparison;
use crate::demo::judge::metrics::DrawnFrame;
use crate::demo::map::Map;
use crate::demo::render::{Renderer, View, Walker};
use crate::{Timestamp, stamps};
use scene::Scene;

const NOTICE_LASTS: Duration = Duration::from_secs(10);

pub struct Stage {
    pub scene: Scene,
    pub history: History,
    renderer: Renderer,
    /// Made when it is first shown, so that `--no-hud` pays nothing for it.
    overlay: Option<Overlay>,
    zoom: Option<f64>,
    /// The height that the overlay leaves each lane, while it is shown.
    lane_height: Option<u32>,
    notice: Option<(String, Timestamp)>,
}

impl Stage {
    pub fn new(screen: &Screen, map: &Map, zoom: Option<f64>, lanes: usize) -> Result<Self> {
        let renderer = Renderer::new(&screen.device, &screen.queue, screen.format(), map)?;
        let scene = Scene::new(map.start(), lanes);
        Ok(Self { scene, history: History::default(), renderer, overlay: None, zoom, lane_height: None, notice: None })
    }

    /// A map that cannot be opened is reported, and the old one stays.
    pub fn open_map(&mut self, screen: &Screen, path: &Path, controls: &Controls) {
        match Map::load(path).and_then(|map| Self::new(screen, &map, self.zoom, controls.settings_to_run().modes.len()))
        {
            Ok(stage) => (self.scene, self.renderer, self.notice) = (stage.scene, stage.renderer, None),
            Err(error) => {
                log::error!("{error:#}");
                self.notice = Some((format!("{error:#}"), stamps::now() + NOTICE_LASTS));
            }
        }
    }

    pub fn overlay_takes(&mut self, window: &Window, event: &WindowEvent, controls: &Controls) -> bool {
        self.overlay.as_mut().filter(|_| controls.show_overlay).is_some_and(|overlay| overlay.takes(window, event))
    }

    pub fn run(&mut self, screen: &Screen, frame: &DrawnFrame, controls: &Controls) {
        self.scene.run(&frame.lanes, controls.speed / self.zoom(screen) / controls.settings.tick_rate.as_hz());
    }

    fn zoom(&self, screen: &Screen) -> f64 {
        let fits = self.lane_height.map_or(f64::MAX, |height| (f64::from(height) / Walker::HEIGHT).floor());
        self.zoom.unwrap_or_else(|| (2.0 * screen.window.scale_factor()).round().min(fits).max(1.0))
    }

    /// Returns the commands, for the caller to submit.
    pub fn draw(
        &mut self,
        screen: &Screen,
        target: &wgpu::Texture,
        comparison: &Comparison,
        controls: &mut Controls,
    ) -> wgpu::CommandEncoder {
        let Screen { device, queue, window, .. } = screen;
        let (size, zoom) = (screen.size(), self.zoom(screen));
        let mut encoder = device.create_command_encoder(&Default::default());

        self.notice.take_if(|(_, until)| stamps::now() > *until);
        let notice = self.notice.as_ref().map(|(text, _)| text.as_str());
        let make_overlay = || Overlay::new(window, device, screen.format());
        let mut overlay =
            (controls.show_overlay || notice.is_some()).then(|| self.overlay.get_or_insert_with(make_overlay));
        let situation = Situation { comparison, history: &self.history, notice };
        let viewports =
            overlay.as_mut().and_then(|overlay| overlay.prepare(window, (device, queue), size, &situation, controls));
        self.lane_height = viewports.as_ref().and_then(|viewports| Some(viewports.first()?[3]));
        let modes = controls.modes_on_screen();
        let viewports = viewports.unwrap_or_else(|| equal_lanes(size, modes.len()));

        let view = |(lane, viewport)| {
            let walker = self.scene.walker(lane);
            let animation_ms = comparison.last_frame().map_or(0.0, |frame| frame.lanes[lane].animation_ms);
            let time = Duration::from_secs_f64(animation_ms.max(0.0) / 1e3);
            View {
                viewport,
                centre: walker.position,
                zoom,
                time,
                snap_pixels: controls.snap_pixels,
                walker: Some(walker),
            }
        };
        let lanes = modes.into_iter().filter_map(|mode| comparison.lane_of(mode));
        let views: Vec<_> = lanes.zip(viewports).map(view).collect();

        let target = target.create_view(&Default::default());
        let mut pass = self.renderer.draw(device, queue, &mut encoder, &target, size, &views);
        if let Some(overlay) = overlay {
            overlay.paint(&mut pass);
        }
        drop(pass);
        encoder
    }
}

fn equal_lanes([width, height]: [u32; 2], lanes: usize) -> Vec<[u32; 4]> {
    let edge = |lane: usize| height * lane as u32 / lanes as u32;
    (0..lanes).map(|lane| [0, edge(lane), width, edge(lane + 1) - edge(lane)]).collect()
}
