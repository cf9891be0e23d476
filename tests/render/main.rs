//! The map loader and the renderer, on maps that are spelled out here.

mod cases;
mod command;
mod gpu_time;
mod images;
mod leniency;
mod loading;
#[cfg(target_os = "linux")]
mod memory;
mod pictures;
mod refusals;
mod scrolling;
mod world;
