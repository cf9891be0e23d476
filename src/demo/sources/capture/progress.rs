//! Shows on a terminal how far a long replay has come.

use std::io::{self, IsTerminal};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Fewer bytes or rows take too little time to be worth a bar.
const LEAST_TOTAL: u64 = 200_000;

/// `total` is `None` for a pipe, whose bytes are shown instead. The bar is wiped when it is dropped.
pub fn bar(verb: &'static str, total: Option<u64>) -> ProgressBar {
    // A bar would also get in the way of frames that are being pasted.
    if total.map_or_else(|| io::stdin().is_terminal(), |total| total < LEAST_TOTAL) {
        return ProgressBar::hidden();
    }
    let template = if total.is_some() { "{msg} {bar:30} {percent}%" } else { "{msg} {bytes}" };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::stderr_with_hz(5));
    bar.with_style(style).with_message(verb).with_finish(ProgressFinish::AndClear)
}
