//! Real windows, on headless weston with a software driver.

#![cfg(target_os = "linux")]

mod compositor;
mod example;
mod measurements;
mod windows;
