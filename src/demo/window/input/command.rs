//! What a user can ask for, by key, mouse or touch.

use crate::demo::loops::mode::Mode;
use crate::demo::loops::settings::Scenario;
use crate::demo::window::stage::scene::Heading;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Steer(Heading),
    Toggle(Mode),
    Only(Mode),
    /// Every lane, or back to the few that were shown before.
    AllLanes,
    Scenario(Scenario),
    Tour,
    /// What the lit button offers: the tour, its next stop, or a blind test.
    Next,
    Back,
    BlindTest,
    /// A tap on the smoother lane of a blind test, by its place from the top.
    Pick(usize),
    /// Ends the tour or the blind test.
    Leave,
    Reset,
    Pause,
    Step,
    LineUp,
    SnapPixels,
    Pace,
    /// Opens it, or closes it if it is open.
    Panel(Panel),
    Overlay,
    ShowOverlay,
    Fullscreen,
    /// Closes a panel, else leaves, else quits. A page never quits by it.
    Escape,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Panel {
    Settings,
    Help,
    Library,
}
