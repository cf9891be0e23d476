//! What only a web page has.

#[cfg(target_family = "wasm")]
pub mod address;
mod link;
