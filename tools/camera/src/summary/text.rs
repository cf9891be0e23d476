//! The summary for a reader.

use std::fmt::{Display, Formatter, Result};

use super::{Lag, Measure, Smoothness, Summary};

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match &self.measure {
            Measure::Smoothness(smoothness) => write!(f, "{smoothness}")?,
            Measure::Lag(Lag { turns, lag_ms, turn_px, turn_max_px }) => {
                writeln!(f, "Lag         {lag_ms:.1} ms from key to picture, the mean of {turns} turns")?;
                if let Some((mean, max)) = turn_px.zip(*turn_max_px) {
                    writeln!(f, "Turn        the first step of the new way is {mean:.1} px, and {max:.1} px at most")?;
                }
            }
        }
        let Self { fps, repeated, refreshes, late, .. } = self;
        writeln!(f, "Pictures    {fps:.1} a second; {repeated} of {refreshes} refreshes showed no new one")?;
        writeln!(f, "Camera      late in {late} of {refreshes} refreshes")?;
        write!(f, "Costs       {:.2} ms of CPU a frame, ", self.cpu_ms_per_frame)?;
        if let Some(mb) = self.peak_rss_mb {
            write!(f, "{mb} MB at most, ")?;
        }
        writeln!(f, "first frame after {} ms", self.first_frame_ms)?;
        match self.exit_code {
            Some(code) => write!(f, "Program     ended with status {code} when asked to close"),
            None => write!(f, "Program     was killed after it was asked to close"),
        }
    }
}

impl Display for Smoothness {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let Self { judders, steady, all_judders, all, speed, .. } = self;
        writeln!(f, "Judders     {judders} in {steady} steady refreshes; {all_judders} in all {all} pictures")?;
        write!(f, "Error       ")?;
        if let Some((rms, max)) = self.error_rms_ms.zip(self.error_max_ms) {
            write!(f, "{rms:.3} ms rms and {max:.3} ms at most when steady; ")?;
        }
        if let Some(rms) = self.all_error_rms_ms {
            write!(f, "{rms:.3} ms rms in all")?;
        }
        writeln!(f, "\nSpeed       {speed:.1} px a second")
    }
}
