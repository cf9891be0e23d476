//! What was found in a game's frames: each fault, with its cure.

use std::fmt;

use serde::Serialize;

use super::frame_times::FrameTimes;
use super::pipeline::Pipeline;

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
    GpuBound,
    CpuBound,
    NeverShown,
    NoVsync,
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
            Self::GpuBound => "too much work for the GPU",
            Self::CpuBound => "too much work for the CPU",
            Self::NeverShown => "frames that are never shown",
            Self::NoVsync => "frames that do not wait for vsync",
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
                "no clock can hide a late frame. Time the CPU's and the GPU's work in those frames: cut what overruns, \
                 or let Pacer hold a rate that you can keep. If neither overruns, look for a sleep or another program."
            }
            Self::Hitches => {
                "find what runs at those times, such as loading, a shader compile or garbage collection, and spread it \
                 over frames. Pacer absorbs only short spikes; FixedStep keeps the speed right through the rest."
            }
            Self::GpuBound => {
                "give the GPU less to do, as with a lower resolution, or let Pacer hold a rate that the GPU can keep, \
                 which also empties the queue."
            }
            Self::CpuBound => {
                "profile the frame and cut its work, or let Pacer hold a rate that the CPU can keep. A lower \
                 resolution will not help."
            }
            Self::NeverShown => {
                "draw no more frames than the display takes: turn vsync on, or give its rate to Pacer's set_max_fps. \
                 If the compositor has the window, go full screen and close whatever lies over it. Until then, \
                 FrameClock keeps the frames that are shown from juddering."
            }
            Self::NoVsync => {
                "turn vsync on, and check that the driver does not override it. With variable refresh, or where \
                 vsync can stop, as in a hidden window, keep a cap with Pacer's set_max_fps."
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
    #[serde(flatten)]
    pub headroom: Option<Headroom>,
    #[serde(flatten)]
    pub unshown: Option<Unshown>,
}

/// Means over the frames that the CPU or the GPU held up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Headroom {
    pub cpu_ms: Option<f64>,
    pub gpu_ms: Option<f64>,
    /// The refreshes that a frame aims at, or else the time that it took.
    pub budget_ms: f64,
    /// The budget less each one's time.
    pub cpu_headroom_ms: Option<f64>,
    pub gpu_headroom_ms: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unshown {
    pub count: u64,
    pub until_s: f64,
    /// That of most of them.
    pub present_mode: Option<String>,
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
        Self { fault, symptom, cure: fault.cure(), at_s, hitches: None, headroom: None, unshown: None }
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
    pub frame_times: Option<FrameTimes>,
    pub pipeline: Pipeline,
    pub refresh: Refresh,
    /// Each part of the run with a rate of its own.
    pub rates: Vec<RatePeriod>,
    /// What to say where there is no fault, which depends on how much the file shows.
    #[serde(skip)]
    pub all_clear: &'static str,
    /// The longest frame in each equal part of the run.
    #[serde(skip)]
    pub peaks_ms: Vec<f32>,
    #[serde(skip)]
    pub pacing: Option<PacingTrial>,
}

/// The parts of the library that cures name.
const PARTS: [(&str, &str); 4] = [
    ("FixedStep", "turns each frame's time into whole ticks of game logic, and a blend to draw between the last two."),
    ("FrameClock", "predicts when each frame will be shown, to move by that and not by the wall clock."),
    ("Pacer", "chooses an even frame rate that the machine can keep, and when to start each frame."),
    ("Interval", "is a timer that does not drift."),
];

impl Answer {
    pub const PARTS_HEADING: &str = "The cures name parts of the framestamp library:";

    /// Those that these cures name, with what each does.
    pub fn parts(&self) -> Vec<(&'static str, &'static str)> {
        PARTS.into_iter().filter(|(name, _)| self.faults.iter().any(|finding| finding.cure.contains(name))).collect()
    }

    /// Each with its name.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let figures = [
            ("Frame rate", self.frame_times.as_ref().map(FrameTimes::describe_rates)),
            ("Frame time", self.frame_times.as_ref().map(FrameTimes::describe_percentiles)),
            ("Work", self.pipeline.describe_work()),
            ("Latency", self.pipeline.describe_latency()),
            ("Refresh", self.refresh.describe().map(String::from)),
        ];
        figures.into_iter().filter_map(|(name, figure)| Some((name, figure?))).collect()
    }
}

/// What the display times say of the display.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Refresh {
    Fixed,
    Variable,
    VariableOrTearing,
    /// Even frames fit a fixed display, and a cap on a variable one.
    FixedOrCapped,
    Unknown,
}

impl Refresh {
    fn describe(self) -> Option<&'static str> {
        match self {
            Self::Fixed => Some("looks fixed"),
            Self::Variable => Some("looks variable: frames wait for vsync, and keep to no fixed rate"),
            Self::VariableOrTearing => Some("looks variable, unless vsync is off and the picture tears"),
            Self::FixedOrCapped => Some("fixed, or variable under a cap: even frames look the same on both"),
            Self::Unknown => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RatePeriod {
    pub from_s: f64,
    pub to_s: f64,
    /// The display's rate, where there is evidence of one.
    pub hz: Option<f64>,
    /// `None` if its frames took no time at all.
    pub fps: Option<f64>,
}

/// The command that shows what pacing would do with a capture.
#[derive(Clone, Debug, PartialEq)]
pub struct PacingTrial {
    pub path: String,
    /// The path without its folders.
    pub file_name: String,
    /// `--hz` or `--vrr`, with its value.
    pub display_flag: String,
    /// Those that said how to read the file.
    pub arguments: Vec<String>,
}

impl PacingTrial {
    pub const INTRODUCTION: &str = "To see what pacing would do with these frames:";

    pub fn command(&self, file: &str) -> String {
        let words = [file].into_iter().chain(self.arguments.iter().map(String::as_str));
        let words: Vec<_> = words.map(quoted_for_shell).collect();
        format!("framestamp sim --load-from {} --pace steady {}", words.join(" "), self.display_flag)
    }
}

fn quoted_for_shell(word: &str) -> String {
    let word = word.replace(char::is_control, "?");
    match word.chars().all(|c| c.is_alphanumeric() || "/._-+:".contains(c) || cfg!(windows) && c == '\\') {
        true => word,
        false if cfg!(windows) => format!("\"{word}\""),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
