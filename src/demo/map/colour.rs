//! Colours, as the model keeps them.

/// Straight (not premultiplied) sRGB and alpha, each from 0 to 1.
pub type Colour = [f32; 4];
