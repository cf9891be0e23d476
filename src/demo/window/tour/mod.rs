//! The guided tour: five faults, each followed by its cure.

mod script;
mod stop;
#[cfg(test)]
mod tests;
mod words;

pub use script::{blind_test_settings, tick_rate};
pub use stop::Stop;
