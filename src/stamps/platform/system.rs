//! Any system that has no file of its own: a wall clock, and no stamps.

use std::sync::LazyLock;
use std::time::Instant;

use crate::Timestamp;
use crate::stamps::feed::{Feed, Result, Window};

pub fn now() -> Timestamp {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    Timestamp::default() + ORIGIN.elapsed()
}

pub(in crate::stamps) fn open(_: &dyn Window) -> Result<Box<dyn Feed>> {
    Err("this system has no source".into())
}
