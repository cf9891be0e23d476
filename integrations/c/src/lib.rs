//! `GameLoop`, flattened for C. The comments on what is exported become those of include/framestamp.h.

#![allow(non_camel_case_types, reason = "the names are C's")]
#![allow(clippy::missing_safety_doc, reason = "the header says once what every pointer must be")]

// In the order of the header.
mod lifecycle;

mod window;

mod frame;

mod options;

mod ticks;

mod report;

mod clock;

mod timer;

mod error;

mod arguments;
mod game;
mod handles;
