//! What a game tells the loop: its options menu, and the state of its window.

use super::GameLoop;
use super::monitor::Monitor;
use crate::stamps::Stamps;
use crate::{Backstop, Pace, Rate};

/// A `set_` method may be called in every frame. [`pacer`](Self::pacer) reads the settings back.
impl GameLoop {
    /// Chooses how much the pacer may decide.
    pub fn set_pace(&mut self, pace: Pace) {
        self.pacer.set_pace(pace);
    }

    /// Caps the frame rate. With vsync on a fixed rate, the cap is rounded down to an even one: 60 at 144 Hz gives 48.
    pub fn set_max_fps(&mut self, max_fps: Option<Rate>) {
        self.pacer.set_max_fps(max_fps);
    }

    /// Meets the cap exactly, even where that cannot give each frame as many refreshes as the next.
    pub fn set_exact_cap(&mut self, exact: bool) {
        self.pacer.set_exact_cap(exact);
    }

    /// Says whether presents wait for the display, as is assumed at first. If not, only a cap holds the loop.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.pacer.set_vsync(vsync);
    }

    /// Says that the display has variable refresh, which not every system's stamps can show.
    pub fn set_variable_refresh(&mut self, variable: bool) {
        self.pacer.set_variable_refresh(variable);
    }

    /// Says that the window is hidden. Its frames then teach the pacer nothing, and come at most once a refresh.
    pub fn set_hidden(&mut self, hidden: bool) {
        self.pacer.set_hidden(hidden);
    }

    /// Says when to stand in for a vsync that does not hold the loop back.
    pub fn set_backstop(&mut self, backstop: Backstop) {
        self.pacer.set_backstop(backstop);
    }

    /// Gives the rate that the monitor claims, and again when that changes. It may be wrong.
    pub fn set_advertised_rate(&mut self, rate: Option<Rate>) {
        if rate != self.pacer.advertised_rate() {
            self.pacer.set_advertised_rate(rate);
            self.write_log(|log| log.advertised_rate(rate));
        }
    }

    /// Calls `read_rate` now, and then after a present twice a second, for the rate that the monitor claims.
    ///
    /// When it returns `None`, the last rate is kept.
    pub fn track_advertised_rate(&mut self, read_rate: impl FnMut() -> Option<Rate> + 'static) {
        self.monitor = Some(Monitor::new(read_rate));
        self.poll_monitor();
    }

    /// Takes stamps from another window, or from none, and returns those that it had.
    pub fn replace_stamps(&mut self, stamps: Option<Stamps>) -> Option<Stamps> {
        std::mem::replace(&mut self.stamps, stamps)
    }

    /// Gives the surface that frames are presented to. On Windows with DX12, its swap chain has the best stamps.
    ///
    /// The loop keeps it alive, so pass `None` before you make another for the same window.
    #[cfg(feature = "stamps-wgpu")]
    pub fn set_surface(&mut self, surface: Option<std::sync::Arc<wgpu::Surface<'static>>>) {
        self.surface = surface;
    }
}
