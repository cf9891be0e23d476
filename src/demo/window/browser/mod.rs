//! What only a web page has.

#[cfg(target_family = "wasm")]
pub mod address;
mod link;
#[cfg(target_family = "wasm")]
pub mod page;
