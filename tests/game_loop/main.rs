//! `GameLoop` as a game uses it, on virtual time.

mod frames;
mod options;
mod rig;
