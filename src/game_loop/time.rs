//! The clock that a loop reads and sleeps on: the system's, or one that a test moves.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use crate::{Timestamp, stamps};

/// A browser's main thread cannot sleep.
pub(super) const CAN_SLEEP: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));
/// macOS lets a thread oversleep by a quarter, so there it sleeps for three quarters and looks again.
const SHARE_TO_SLEEP: f64 = if cfg!(target_vendor = "apple") { 0.75 } else { 1.0 };

/// A clock for tests, which moves only when it is told to or when a [`GameLoop`](crate::GameLoop) sleeps on it.
///
/// Its clones show the same time.
///
/// ```
/// use std::time::Duration;
/// use framestamp::{GameLoop, Rate, VirtualTime};
///
/// let time = VirtualTime::new();
/// let game = GameLoop::on_virtual_time(&time, Rate::hz(60));
/// time.advance(Duration::from_secs(3600));
/// assert_eq!(game.now().as_duration().as_secs(), 3600);
/// ```
#[derive(Clone, Debug, Default)]
pub struct VirtualTime(Rc<Cell<Timestamp>>);

impl VirtualTime {
    /// A clock that reads zero.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads it.
    pub fn now(&self) -> Timestamp {
        self.0.get()
    }

    /// Lets `span` pass, in place of the work or the wait that would take so long.
    pub fn advance(&self, span: Duration) {
        self.0.set(self.now() + span);
    }
}

#[derive(Debug)]
pub(super) enum Time {
    System,
    Virtual(VirtualTime),
}

impl Time {
    pub fn now(&self) -> Timestamp {
        match self {
            Self::System => stamps::now(),
            Self::Virtual(time) => time.now(),
        }
    }

    pub fn sleep_until(&self, end: Timestamp) {
        match self {
            Self::System => {
                while let Some(left) = Some(end - self.now()).filter(|left| CAN_SLEEP && !left.is_zero()) {
                    std::thread::sleep(left.mul_f64(SHARE_TO_SLEEP));
                }
            }
            Self::Virtual(time) => time.advance(end - time.now()),
        }
    }
}
