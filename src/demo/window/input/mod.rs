//! What the user asks for.

pub mod command;
pub mod keys;
