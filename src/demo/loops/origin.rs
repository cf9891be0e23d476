//! Where a run's stamps come from.

use std::fmt;
use std::str::FromStr;

use crate::stamps::Source;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// No stamps: the clock goes by its readings.
    #[default]
    Estimated,
    Simulated,
    /// Another tool's file.
    Capture,
    Platform(Source),
    /// A platform that a recording names, and that this version does not know.
    Unknown(String),
}

impl Origin {
    const KNOWN: [Self; 10] = [
        Self::Estimated,
        Self::Simulated,
        Self::Capture,
        Self::Platform(Source::Wayland),
        Self::Platform(Source::X11),
        Self::Platform(Source::Dxgi),
        Self::Platform(Source::Dwm),
        Self::Platform(Source::DisplayLink),
        Self::Platform(Source::Browser),
        Self::Platform(Source::Metal),
    ];

    /// Whether the frames were drawn in a window.
    pub fn is_live(&self) -> bool {
        !matches!(self, Self::Simulated | Self::Capture)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Estimated => f.pad("estimated"),
            Self::Simulated => f.pad("simulated"),
            Self::Capture => f.pad("capture"),
            Self::Platform(source) => source.fmt(f),
            Self::Unknown(name) => f.pad(name),
        }
    }
}

impl FromStr for Origin {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let is_name = text.len() <= 32 && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        anyhow::ensure!(is_name, "{text:?} is not the name of a source");
        let name = text.to_ascii_lowercase();
        let known = Self::KNOWN.into_iter().find(|origin| origin.to_string() == name);
        Ok(known.unwrap_or(Self::Unknown(name)))
    }
}
