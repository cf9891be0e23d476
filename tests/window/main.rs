//! The real window, on display servers of the tests' own. Nothing here asserts how fast the machine is.

#![cfg(target_os = "linux")]

mod keys;
mod picture;
mod program;
mod tour;
mod wayland;
mod x11;
mod xvfb;
