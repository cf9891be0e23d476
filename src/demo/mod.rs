//! The `framestamp` program. **This is no API**: it is public for the binary, tests, benchmarks and fuzzers,
//! and changes without notice.
//!
//! Each part imports only those listed after it in docs/architecture.md, which tests/layout.rs checks.

#![allow(missing_docs)]

#[cfg(feature = "demo")]
pub mod commands;
pub mod judge;
pub mod loops;
pub mod map;
#[cfg(feature = "demo")]
pub mod render;
pub mod session;
pub mod sources;
#[cfg(feature = "demo")]
pub mod window;

pub fn milliseconds(span: std::time::Duration) -> f64 {
    span.as_secs() as f64 * 1e3 + f64::from(span.subsec_nanos()) / 1e6
}
