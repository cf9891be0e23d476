//! The command line, and one file for each command.

pub mod cli;
pub mod render;
pub mod replay;
pub mod sim;
mod terminal;
#[cfg(target_family = "wasm")]
pub mod web;
pub mod window;
