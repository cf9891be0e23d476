//! Gives a pacer the inputs that a recording holds, to see what it decides and why.

use crate::demo::loops::event::Event;
use crate::demo::loops::pacing::Decision;
use crate::demo::milliseconds;
use crate::{PaceStatus, Pacer, Timestamp};

#[derive(Default)]
pub struct PacerReplay {
    pacer: Pacer,
    hides_stamps: bool,
    first_reading: Option<Timestamp>,
    /// What was last described.
    described: Option<String>,
}

impl PacerReplay {
    /// Returns the plan for a frame that the `event` begins, if it has one.
    pub fn handle(&mut self, event: &Event) -> Option<Decision> {
        match *event {
            Event::Settings(ref settings) => self.hides_stamps = !settings.use_stamps,
            Event::PacerSettings(settings) => self.pacer.settings = settings,
            Event::PacerCall(call) => _ = self.pacer.apply(call),
            Event::Advertised(rate) => self.pacer.set_advertised_rate(rate),
            Event::Stamp(stamp) if !self.hides_stamps => self.pacer.observe(stamp),
            Event::Frame(now) => return Decision::of(self.pacer.begin_frame(now), &self.pacer),
            _ => {}
        }
        None
    }

    /// A line on what the pacer does with the frame that began `now`, if it did otherwise with the one before.
    pub fn news(&mut self, now: Timestamp) -> Option<String> {
        let seconds = now.since(*self.first_reading.get_or_insert(now)).as_secs_f64();
        let description = self.describe(self.pacer.status());
        let is_new = self.described.as_ref() != Some(&description);
        is_new.then(|| format!("{seconds:.3} s: {}", self.described.insert(description)))
    }

    fn describe(&self, status: PaceStatus) -> String {
        let Some(choice) = self.pacer.choice() else { return status.to_string() };
        match choice.refreshes {
            Some(1) => format!("{status}; every refresh"),
            Some(refreshes) => format!("{status}; {refreshes} refreshes a frame"),
            None => format!("{status}; {:.1} ms a frame", milliseconds(choice.frame_time)),
        }
    }
}
