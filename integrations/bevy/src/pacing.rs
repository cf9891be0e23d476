//! The settings that a game can change while it runs.

use bevy_ecs::prelude::*;
use framestamp::{Pace, Rate};

use crate::timing::Timing;
use crate::window::WindowState;

/// How frames are paced. Insert it or change it at any time; it takes effect with the next frame.
///
/// Vsync is not set here: the plugin reads the window's `present_mode`.
///
/// A browser paces its pages itself and does not let them sleep, so `pace` and `max_fps` delay no frame there.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_framestamp::{Pace, Pacing, Rate};
///
/// App::new().insert_resource(Pacing::new(Pace::LowLag).with_max_fps(Rate::hz(60)));
///
/// fn lift_the_cap(mut pacing: ResMut<Pacing>) {
///     pacing.max_fps = None;
/// }
/// ```
#[derive(Resource, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pacing {
    /// [`Pace::Steady`] by default. `Time` follows the display even with [`Pace::Off`].
    pub pace: Pace,
    /// The most frames a second. It is fitted to whole refreshes, so 60 on a 144 Hz display gives 48.
    /// With vsync off or variable refresh it is met exactly.
    pub max_fps: Option<Rate>,
    /// Meets `max_fps` exactly, even where frames are then uneven. Off by default.
    pub exact_cap: bool,
    /// Says that the display has variable refresh, which only some systems' timestamps can show. Off by default.
    pub variable_refresh: bool,
    /// Says that nobody sees the window, so that its frames teach the pacer nothing and come at most once a refresh.
    ///
    /// While it paces, the plugin finds this out where Bevy knows that the window is invisible, minimised or occluded.
    pub hidden: bool,
    /// Whether [`Pace::LowLag`] may run `Time<Fixed>` up to 0.5% fast or slow, so that `overstep_fraction` stays
    /// just under 1 and the newest tick is what is drawn. On by default; turn it off if ticks must keep to a server's.
    ///
    /// It works only where the tick rate nearly equals or divides the frame rate. Bevy's 64 Hz never does with 60.
    pub hold_overstep: bool,
}

impl Pacing {
    /// This pace, with no cap.
    pub const fn new(pace: Pace) -> Self {
        Self { pace, max_fps: None, exact_cap: false, variable_refresh: false, hidden: false, hold_overstep: true }
    }

    /// Sets [`max_fps`](Self::max_fps).
    #[must_use]
    pub const fn with_max_fps(mut self, cap: Rate) -> Self {
        self.max_fps = Some(cap);
        self
    }
}

impl Default for Pacing {
    fn default() -> Self {
        Self::new(Pace::Steady)
    }
}

pub(crate) fn apply(pacing: Res<Pacing>, window: Res<WindowState>, timing: Res<Timing>) {
    // A plan that nobody waits for would only make the deltas wrong.
    let can_sleep = cfg!(not(target_family = "wasm"));
    let mut pacer = timing.pacer();
    pacer.set_vsync(!window.is_vsync_off);
    pacer.set_variable_refresh(pacing.variable_refresh);
    if can_sleep {
        pacer.set_pace(pacing.pace);
        pacer.set_max_fps(pacing.max_fps);
        pacer.set_exact_cap(pacing.exact_cap);
        let is_pacing = pacing.pace != Pace::Off || pacing.max_fps.is_some();
        pacer.set_hidden(pacing.hidden || is_pacing && window.is_hidden);
    }
}
