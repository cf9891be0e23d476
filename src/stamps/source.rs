//! The names of the systems' interfaces.

use std::fmt;

/// The system interface that stamps come from.
///
/// ```
/// assert_eq!(framestamp::stamps::Source::DisplayLink.to_string(), "display-link");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Source {
    /// Wayland's `wp_presentation`.
    Wayland,
    /// X11's Present extension.
    X11,
    /// The frame statistics of a DXGI swap chain, on Windows.
    Dxgi,
    /// The composition timing of Windows' Desktop Window Manager.
    Dwm,
    /// The view's display link, on macOS 14 and later.
    DisplayLink,
    /// The browser's `requestAnimationFrame`.
    Browser,
    /// The drawables of a Metal layer, on macOS. See [`Stamps::with_metal_layer`](super::Stamps::with_metal_layer).
    Metal,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Wayland => "wayland",
            Self::X11 => "x11",
            Self::Dxgi => "dxgi",
            Self::Dwm => "dwm",
            Self::DisplayLink => "display-link",
            Self::Browser => "browser",
            Self::Metal => "metal",
        })
    }
}
