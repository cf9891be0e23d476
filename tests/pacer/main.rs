//! The pacer on the simulated machine, and under any calls at all.

mod calls;
mod caps;
mod clock;
mod fail_safe;
mod gpu;
mod lag;
mod load;
mod machines;
mod properties;
mod recovery;
mod rig;
mod sweep;
