//! Files that lie beside a capture or look like one, but do not hold every frame of a game.

use anyhow::{Result, bail};

use super::names::normalised;
use super::text::Head;

const ANDROID_ADVICE: &str = "Log the delta of every frame in the game, one on each line";

/// Letters that stand in one of such a file's first lines, and what to say of it.
const KNOWN: [(&str, &str, &str); 8] = [
    ("framemodeticksanimationms", "the output of --frames, which has no clock readings", RECORD),
    ("frameticksdeltamsaccumulatorms", "the output of --log-irregular, which skips frames", RECORD),
    ("elapsedmstotaldriftmscount", "the output of --log-ticks, which skips frames", RECORD),
    (
        "minfpsminfps",
        "MangoHud's summary, which has no frames",
        "Replay the log beside it, without _summary in its name",
    ),
    (
        "applicationlogname",
        "FrameView's summary, which has no frames",
        "Replay the file beside it that ends in _Log.csv",
    ),
    ("hardwaremonitoringlog", "MSI Afterburner's log, which is sampled and skips frames", PRESENTMON),
    ("benchmarkcompletedframesrendered", "MSI Afterburner's benchmark summary, which has no frames", PRESENTMON),
    ("intendedvsync", FRAMESTATS, ANDROID_ADVICE),
];
const RECORD: &str = "Make a recording with --record";
const PRESENTMON: &str = "Capture with PresentMon, which writes every frame";
const FRAMESTATS: &str = "Android's gfxinfo framestats, which times only the last frames of the user interface, and not a game's own surface";

pub fn refuse_by_name(lines: &Head) -> Result<()> {
    for (_, text) in lines {
        let letters: String = normalised(text).chars().filter(|c| c.is_alphabetic()).collect();
        if let Some((_, what, advice)) = KNOWN.iter().find(|(sign, ..)| letters.contains(sign)) {
            bail!("it is {what}. {advice}");
        }
    }
    let has_key = |key: &str| lines.iter().any(|(_, text)| text.contains(key));
    if has_key("\"traceEvents\"") || has_key("\"ph\":") && has_key("\"ts\":") && has_key("\"pid\":") {
        bail!(
            "it is a browser's trace, whose events are not the game's frames. Log the time that \
             requestAnimationFrame gives each frame, one on each line"
        );
    }
    Ok(())
}

/// That dump has no header: each line is three times in nanoseconds since the phone started, or three zeros.
pub fn refuse_surface_flinger(head: &Head) -> Result<()> {
    let is_row = |text: &str| {
        let numbers: Option<Vec<u64>> = text.split_whitespace().map(|word| word.parse().ok()).collect();
        numbers.is_some_and(|numbers| numbers.len() == 3 && numbers.iter().all(|ns| *ns == 0 || *ns > 100_000_000))
    };
    if head.iter().filter(|(_, text)| is_row(text)).count() * 2 > head.len() {
        bail!(
            "it is SurfaceFlinger's latency dump, which has only the last 127 frames, placeholders among them, and none \
             of the game's clock readings. {ANDROID_ADVICE}"
        );
    }
    Ok(())
}
