//! A game's own frames, in the form that `framestamp replay` reads. See docs/recordings.md.

use core::fmt::{self, Display};

use super::settings::Settings;
use super::{Pacer, PacerCall};
use crate::{Rate, Stamp, Timestamp};

const HEADER: &str = "event,frame,time_ns,detail\nframestamp-recording,,,3\nsource,,,game\n";

/// Turns a game's readings and stamps into a log that `framestamp replay` judges against the display times.
///
/// Each method returns text for you to write: whole lines, or nothing. A log may start at any frame, and must then
/// get every frame. With a [`Pacer`], add its settings and calls, and `replay` can show what it decided and why.
///
/// ```
/// # use std::io::Write;
/// # use framestamp::{FrameClock, FrameLog, Stamp, Timestamp};
/// # let (mut clock, mut file) = (FrameClock::new(), Vec::new());
/// let mut log = FrameLog::new();
/// # let (now, stamp) = (Timestamp::from_nanos(100), Stamp::Shown { frame: 0, at: Timestamp::from_nanos(900) });
/// # let frame = clock.begin_frame(now);
/// // After each `begin_frame`:
/// write!(file, "{}", log.frame(frame.id, now))?;
/// // After each `observe`:
/// write!(file, "{}", log.stamp(stamp))?;
/// # assert!(file.ends_with(b"source,,,game\nframe,,100,\nshown,0,900,\n"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FrameLog {
    has_header: bool,
    /// The log numbers its frames from this one.
    first_frame: Option<u64>,
    settings: Option<Settings>,
}

impl FrameLog {
    /// A log with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// The frame with this [`id`](crate::Frame::id) was begun at `now`.
    pub fn frame(&mut self, id: u64, now: Timestamp) -> impl Display + use<> {
        self.first_frame.get_or_insert(id);
        let header = self.take_header();
        fmt::from_fn(move |f| writeln!(f, "{header}frame,,{},", now.as_nanos()))
    }

    /// A stamp arrived. For a frame that you cancelled, pass [`Stamp::Discarded`].
    pub fn stamp(&mut self, stamp: Stamp) -> impl Display + use<> {
        let header = self.take_header();
        let first_frame = self.first_frame;
        let number = move |frame: u64| frame.checked_sub(first_frame?);
        fmt::from_fn(move |f| {
            f.write_str(header)?;
            match stamp {
                Stamp::Shown { frame, at } => {
                    number(frame).map_or(Ok(()), |frame| writeln!(f, "shown,{frame},{},", at.as_nanos()))
                }
                Stamp::Discarded { frame } => number(frame).map_or(Ok(()), |frame| writeln!(f, "discarded,{frame},,")),
                Stamp::Refresh { at } => writeln!(f, "refresh,,{},", at.as_nanos()),
            }
        })
    }

    /// The monitor claims this rate from now on.
    pub fn advertised_rate(&mut self, rate: Option<Rate>) -> impl Display + use<> {
        let header = self.take_header();
        fmt::from_fn(move |f| match rate {
            Some(rate) => writeln!(f, "{header}advertised,,,{rate}"),
            None => writeln!(f, "{header}advertised,,,none"),
        })
    }

    /// The pacer's settings. Call it before each [`frame`](Self::frame): it gives text only when they have changed.
    pub fn settings(&mut self, pacer: &Pacer) -> impl Display + use<> {
        let header = self.take_header();
        let changed = (self.settings.replace(pacer.settings) != Some(pacer.settings)).then_some(pacer.settings);
        fmt::from_fn(move |f| changed.map_or(Ok(()), |settings| writeln!(f, "{header}pacer,,,{settings}")))
    }

    /// The pacer was given this call.
    pub fn call(&mut self, call: PacerCall) -> impl Display + use<> {
        let header = self.take_header();
        let first_frame = self.first_frame;
        fmt::from_fn(move |f| {
            f.write_str(header)?;
            first_frame.and_then(|first| call.row(first)).map_or(Ok(()), |row| writeln!(f, "{row}"))
        })
    }

    fn take_header(&mut self) -> &'static str {
        if core::mem::replace(&mut self.has_header, true) { "" } else { HEADER }
    }
}
