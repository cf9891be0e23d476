//! Replays any bytes: through the readers, the frame clock, every mode, the metrics and the diagnosis.

#![no_main]

use framestamp::Timestamp;
use framestamp::demo::judge::{comparison::Comparison, verdict};
use framestamp::demo::loops::{event::Event, mode::Mode, settings::Settings};
use framestamp::demo::sources::capture::{CausalOrder, Contents, Input, Options, Unit};
use framestamp::demo::sources::diagnosis::Diagnosis;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // With a unit given, files get past the checks that would refuse their times as unlikely.
    let unit = bytes.len().is_multiple_of(2).then_some(Unit::Milliseconds);
    let column = bytes.len().is_multiple_of(5).then(|| "2".into());
    let Ok(input) = Input::read(bytes, &Options { unit, column, ..Options::default() }) else { return };

    let mut comparison = Comparison::default();
    let mut emit = |event| {
        comparison.handle(&event);
        while comparison.next_judged().is_some() {}
    };
    match input {
        Input::Recording(recording) => drop(recording.play(emit)),
        Input::Capture(capture) => {
            emit(Event::Settings(Settings { modes: [&[Mode::Yours][..], &Mode::ALL].concat(), ..Settings::default() }));
            let (mut order, mut diagnosis) = (CausalOrder::default(), Diagnosis::default());
            let contents = capture.contents();
            let has_own_loop = contents == Contents::OwnLoop;
            let mut last = Timestamp::default();
            let _ = capture.play(|frame| {
                assert!(std::mem::replace(&mut last, frame.now) <= frame.now && frame.own.is_some() == has_own_loop);
                order.push(&frame, &mut emit);
                diagnosis.add(&frame);
            });
            order.finish(&mut emit);
            for finding in diagnosis.finish(contents).findings {
                assert!(!finding.symptom.contains("NaN") && !finding.symptom.contains("inf"), "{finding}");
            }
        }
    }
    let summary = comparison.summary();
    verdict::sentences(&summary);
    for (mode, lane) in &summary.modes {
        assert!(lane.drift_ms.is_finite() && lane.error_rms_ms.is_none_or(f64::is_finite), "{mode}: {lane:?}");
    }
});
