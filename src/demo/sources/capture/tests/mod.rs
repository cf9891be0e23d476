//! Every format, written from the same frames, has to give those frames back.

mod files;
mod logs;
mod tools;

use super::*;
use crate::Timestamp;

const FRAMES: usize = 40;

/// The wall-clock reading in milliseconds: 60 Hz, a little noisy.
fn reading(frame: usize) -> f64 {
    frame as f64 * 16.0 + [0.0, 1.25, 0.5][frame % 3]
}

fn delta(frame: usize) -> f64 {
    reading(frame + 1) - reading(frame)
}

/// A frame is presented this long before the next one reads the clock.
const IN_PRESENT: f64 = 0.25;

fn present(frame: usize) -> f64 {
    reading(frame + 1) - IN_PRESENT
}

fn displayed(frame: usize) -> Option<f64> {
    (frame % 7 != 3).then_some(frame as f64 * 16.0 + 40.0)
}

fn shown_after(frame: usize, from_ms: f64, never: &str) -> String {
    displayed(frame).map_or(never.to_owned(), |at| format!("{:.3}", at - from_ms))
}

fn table(header: &str, row: impl Fn(usize) -> String) -> String {
    (0..FRAMES).map(|frame| row(frame) + "\n").fold(format!("{header}\n"), |text, row| text + &row)
}

fn v1() -> String {
    let header = "Application,ProcessID,SwapChainAddress,Dropped,TimeInSeconds,MsBetweenPresents,MsInPresentAPI,\
                  MsUntilDisplayed\ngame.exe,7,0xA,1,0.999750,16.000,0.250,0.000";
    table(header, |frame| {
        let (dropped, seconds) = (u8::from(displayed(frame).is_none()), 1.0 + present(frame) / 1e3);
        let until = shown_after(frame, present(frame), "0.000");
        format!("game.exe,7,0xA,{dropped},{seconds:.6},{:.3},{IN_PRESENT:.3},{until}", delta(frame))
    })
}

fn v2(start_column: &str, start: impl Fn(f64) -> String) -> String {
    table(&format!("Application,{start_column},FrameTime,DisplayLatency,DisplayedTime"), |frame| {
        let (latency, time) = (shown_after(frame, reading(frame), "NA"), shown_after(frame, 0.0, "NA"));
        format!("game.exe,{},{},{latency},{time}", start(reading(frame)), delta(frame))
    })
}

fn deltas(line: impl Fn(usize, f64) -> String) -> String {
    (0..FRAMES - 1).map(|frame| line(frame, delta(frame))).collect()
}

struct Read {
    frames: Vec<CapturedFrame>,
    notes: String,
}

fn read_with(bytes: impl AsRef<[u8]>, options: &Options) -> Result<Read> {
    let capture = Capture::read(Decoded::decode(bytes.as_ref())?, options)?;
    let (mut frames, mut notes) = (Vec::new(), [&[capture.description.clone()][..], &capture.notes].concat());
    notes.extend(capture.play(|frame| frames.push(frame))?);
    Ok(Read { frames, notes: notes.join("\n") })
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Read {
    read_with(bytes, &Options::default()).unwrap()
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    format!("{:#}", read_with(bytes, &Options::default()).err().expect("it should be refused"))
}

#[track_caller]
fn assert_frames(bytes: impl AsRef<[u8]>, has_display_times: bool) {
    let text = String::from_utf8_lossy(bytes.as_ref()).into_owned();
    let Read { frames, notes } = read_with(bytes, &Options::default()).unwrap_or_else(|e| panic!("{e}\n{text}"));
    let micros = |at: Timestamp| (at.as_nanos() as f64 / 1e3).round() / 1e3;
    let found: Vec<_> = frames.iter().map(|frame| (micros(frame.now), frame.displayed.map(micros))).collect();
    let due: Vec<_> = (0..FRAMES).map(|n| (reading(n), displayed(n).filter(|_| has_display_times))).collect();
    assert!(found == due && !notes.contains("left out"), "{notes}\n{found:?}\n{text}");
}

#[track_caller]
fn assert_says(message: &str, words: &[&str]) {
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}
