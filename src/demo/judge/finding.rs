//! What was found in a game's frames: each fault, with its cure.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    Drift,
    Jump,
    ClockNoise,
    TickRate,
    PixelRounding,
    FrameCap,
    MissedRefreshes,
    Hitches,
}

impl Fault {
    pub fn name(self) -> &'static str {
        match self {
            Self::Drift => "drift",
            Self::Jump => "a jump in time",
            Self::ClockNoise => "clock noise",
            Self::TickRate => "a tick rate that does not fit the display",
            Self::PixelRounding => "pixel rounding",
            Self::FrameCap => "a frame cap that does not fit the display",
            Self::MissedRefreshes => "missed refreshes",
            Self::Hitches => "hitches",
        }
    }

    pub fn cure(self) -> &'static str {
        match self {
            Self::Drift => {
                "give each frame's time to FixedStep, an accumulator that runs every tick that is due and keeps the \
                 remainder. For a timer, use Interval."
            }
            Self::Jump => "clamp the delta. FixedStep drops whatever is over 250 ms, or over its set_max_delta.",
            Self::ClockNoise => {
                "advance by the frame's display time, which FrameClock gives, and not by a clock read during the frame."
            }
            Self::TickRate => {
                "interpolate: draw all that moves, the camera too, between its last two ticks, by FixedStep's blend."
            }
            Self::PixelRounding => {
                "keep the camera's fraction after FixedStep's blend and draw at sub-pixel offsets, or scroll a whole \
                 number of pixels a frame."
            }
            Self::FrameCap => {
                "take the sleep out, and give the cap to Pacer's set_max_fps, which fits it to whole refreshes."
            }
            Self::MissedRefreshes => {
                "no clock can hide a late frame. Do less work in a frame, or let Pacer hold a rate that you can keep."
            }
            Self::Hitches => {
                "find what runs at those times, such as loading, a shader compile or garbage collection, and spread it \
                 over frames. Pacer absorbs only short spikes; FixedStep keeps the speed right through the rest."
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub fault: Fault,
    /// What in the log shows it.
    pub symptom: String,
    pub cure: &'static str,
    /// When it first shows, in seconds from the first frame.
    pub at_s: f64,
    #[serde(flatten)]
    pub hitches: Option<Hitches>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Hitches {
    pub count: u64,
    pub typical_ms: f64,
    pub longest_ms: f64,
    /// The median time from one to the next.
    pub apart_s: Option<f64>,
}

impl Finding {
    pub fn new(fault: Fault, at_s: f64, symptom: String) -> Self {
        Self { fault, symptom, cure: fault.cure(), at_s, hitches: None }
    }

    pub fn headline(&self) -> String {
        format!("Your game suffers from {}.", self.fault.name())
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n  {}\n  Cure: {}", self.headline(), self.symptom, self.cure)
    }
}

/// What `replay` has to say about the game itself.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    pub faults: Vec<Finding>,
    /// What else the frames show, though it is no fault.
    pub remarks: Vec<String>,
    /// What to say where there is no fault, which depends on how much the file shows.
    #[serde(skip)]
    pub all_clear: &'static str,
    /// The longest frame in each equal part of the run.
    #[serde(skip)]
    pub peaks_ms: Vec<f32>,
    #[serde(skip)]
    pub pacing: Option<PacingTrial>,
}

/// The command that shows what pacing would do with a capture.
#[derive(Clone, Debug, PartialEq)]
pub struct PacingTrial {
    pub path: String,
    /// The path without its folders.
    pub file_name: String,
    /// `--hz` or `--vrr`, with its value.
    pub display_flag: String,
}

impl PacingTrial {
    pub const INTRODUCTION: &str = "To see what pacing would do with these frames:";

    pub fn command(&self, file: &str) -> String {
        let is_plain = file.chars().all(|c| c.is_alphanumeric() || "/._-+:".contains(c) || cfg!(windows) && c == '\\');
        let file = match is_plain {
            true => file.to_owned(),
            false if cfg!(windows) => format!("\"{file}\""),
            false => format!("'{}'", file.replace('\'', r"'\''")),
        };
        format!("framestamp sim --load-from {file} --pace steady {}", self.display_flag)
    }
}
