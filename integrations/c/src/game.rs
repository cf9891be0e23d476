//! What a `framestamp_loop` stands for.

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use framestamp_rust::{GameLoop, OpenFrame, Timestamp, VirtualTime};

use crate::error::{FRAMESTAMP_ERROR_ORDER, Result, fail, framestamp_status, guard};
use crate::handles::Handles;

/// A game loop.
pub struct framestamp_loop;

thread_local! {
    /// Never dropped: by the thread's end, a forgotten loop's window has gone.
    pub static GAMES: ManuallyDrop<RefCell<Handles<Game>>> = const {
        ManuallyDrop::new(RefCell::new(Handles::new("loop", "the loop was destroyed, or is another thread's")))
    };
}

pub struct Game {
    pub inner: GameLoop,
    pub virtual_time: Option<VirtualTime>,
    pub phase: Phase,
    pub is_logging: bool,
}

pub enum Phase {
    Ended,
    Waited,
    Begun(Box<OpenFrame>, Timestamp),
    Swapping(u64),
}

impl Phase {
    pub fn wrong_order<T>(&self) -> Result<T> {
        let next = match self {
            Self::Ended => "framestamp_wait",
            Self::Waited => "framestamp_begin",
            Self::Begun(..) => "framestamp_before_swap or framestamp_cancel",
            Self::Swapping(_) => "framestamp_after_swap",
        };
        fail(FRAMESTAMP_ERROR_ORDER, format!("out of order: {next} comes next"))
    }

    /// The frame that is being made, and when it began.
    pub fn begun(&self) -> Result<(&OpenFrame, Timestamp)> {
        match self {
            Self::Begun(open, at) => Ok((open, *at)),
            other => other.wrong_order(),
        }
    }
}

pub fn with_game<T>(handle: *const framestamp_loop, body: impl FnOnce(&mut Game) -> Result<T>) -> Result<T> {
    GAMES.with(|games| body(games.borrow_mut().get(handle)?))
}

/// Runs the body of `framestamp_{name}` on its loop.
pub fn call(name: &str, handle: *const framestamp_loop, body: impl FnOnce(&mut Game) -> Result) -> framestamp_status {
    guard(name, || with_game(handle, body))
}

/// As [`call`], for a body that cannot fail.
pub fn tell(name: &str, handle: *const framestamp_loop, body: impl FnOnce(&mut GameLoop)) -> framestamp_status {
    call(name, handle, |game| {
        body(&mut game.inner);
        Ok(())
    })
}
