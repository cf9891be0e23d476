//! A simulated display, and a game whose frames cost nothing but their jitter and load.

mod display;
mod game;
mod spec;

pub use spec::{Advertised, Presentation, Simulation};
