//! The pacer on virtual time, through the library's public API.

mod fail_safe;
mod lag;
mod load;
mod rig;
