//! The reasons for which the camera gives no figures, since they would mislead.

use std::fmt;

pub const SOFTWARE_DRIVER: &str = "The camera reads only shared memory: make the program draw in software, \
    for Vulkan with Mesa's lavapipe (VK_ICD_FILENAMES), for OpenGL with LIBGL_ALWAYS_SOFTWARE=1";

#[derive(Debug, PartialEq)]
pub enum Refusal {
    GpuBuffers,
    Busy { late: usize, refreshes: usize },
    Frozen { ms: u64 },
    TooFewPictures,
    Flat,
    NotOnePiece { percent: u32 },
    Still,
    NoTurns,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::GpuBuffers => write!(f, "the program offers GPU buffers. {SOFTWARE_DRIVER}"),
            Self::Busy { late, refreshes } => write!(
                f,
                "the machine is too busy: the camera itself ran late in {late} of {refreshes} refreshes. \
                Stop other work, or lower --hz or --size"
            ),
            Self::Frozen { ms } => write!(f, "the program showed no new picture in the last {ms} ms of the film"),
            Self::TooFewPictures => {
                write!(f, "the program showed too few pictures: it must draw 12 or more a second. Try a smaller --size")
            }
            Self::Flat => {
                write!(f, "the picture is flat from left to right. See it with --shot, or try another --band")
            }
            Self::NotOnePiece { percent } => write!(
                f,
                "the picture does not move sideways as one piece, or moves too far in a refresh: {percent}% of its \
                detail goes another way. Choose a --band with one layer and no overlay"
            ),
            Self::Still => write!(f, "the picture does not scroll sideways"),
            Self::NoTurns => {
                write!(f, "the picture does not turn within 130 ms of each arrow key, or the film is under 2 s long")
            }
        }
    }
}

impl std::error::Error for Refusal {}
