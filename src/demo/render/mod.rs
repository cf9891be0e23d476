//! Draws a map so that it can move by any fraction of a pixel with no seam.
//!
//! The visible part of each plane is painted at the art's resolution into a canvas, which is kept until the view
//! leaves it or an animated tile changes. One pass then shifts and zooms the canvases into the target.

mod adapter;
mod atlas;
pub mod backends;
mod canvas;
mod errors;
mod gpu;
mod headless;
mod lens;
mod load;
mod meshes;
mod pipelines;
mod renderer;
mod textures;
mod walker;

pub use adapter::{choose_adapter, instance_descriptor};
pub use errors::DeviceErrors;
pub use gpu::request_device;
pub use headless::Headless;
pub use load::GpuLoad;
pub use meshes::Meshes;
pub use renderer::{Renderer, View, ZOOM};
pub use walker::{Facing, Walker};
