use super::*;

#[test]
fn a_recording_gives_the_summary_of_the_run_that_made_it() {
    let folder = Folder::new();
    for flags in [
        "--scenario cocos2d",
        "--hz 144 --queue 2 --stamp-noise 0.3 --load 1:9 --seconds 5",
        "--vrr 48:144 --load 5:15 --tick-hz 59.94 --phase 0.25 --seconds 5",
        "--switch 2:75 --stall 1:600 --stamps estimate --mode fixed,naive --seconds 5",
    ] {
        let made = folder.succeed(&format!("sim {flags} --json --record r.csv --frames made.csv")).output;
        assert_eq!(folder.succeed("replay r.csv --json --frames replayed.csv").output, made, "{flags}");
        assert!(folder.read("made.csv") == folder.read("replayed.csv"), "{flags}");
    }
}

#[test]
fn flags_override_the_recorded_settings() {
    let folder = Folder::new();
    folder.succeed("sim --seconds 2 --mode naive --tick-hz 10 --phase 0.5 --record r.csv");
    let expected = folder.json("sim --seconds 2 --mode fixed --tick-hz 30 --phase 0.5");
    assert_eq!(folder.json("replay r.csv --mode fixed --tick-hz 30"), expected);
}

#[test]
fn a_recording_survives_a_spreadsheet() {
    let folder = Folder::new();
    let made = folder.json("sim --seconds 1 --record r.csv");
    let saved = format!("\u{feff}My run\n\n{}", folder.read("r.csv").to_uppercase().replace(',', ";"));
    let saved: Vec<u8> = saved.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("r.csv", saved);
    assert_eq!(folder.json("replay r.csv"), made);
}

#[test]
fn a_damaged_recording_opens_and_says_what_it_lost() {
    let folder = Folder::new();
    folder.succeed("sim --seconds 1 --record r.csv");
    let whole = folder.read("r.csv");
    folder.write("cut.csv", &whole[..whole.rfind("\nframe,").unwrap() + 11]);
    assert_says(&folder.succeed("replay cut.csv").messages, &["cut short"]);
    folder.write("bad.csv", format!("{whole}frame,,soon,\n"));
    assert_says(&folder.succeed("replay bad.csv").messages, &[&format!("line {}", whole.lines().count() + 1)]);
    folder.write("new.csv", whole.replacen("recording,,,", "recording,,,99", 1));
    folder.refuses("replay new.csv", &["new.csv", "version"]);
}

/// The log of a game that uses the library, which reads a noisy clock and is shown on the refreshes that `refresh` gives.
fn library_log(hz: f64, refresh: impl Fn(u32) -> u32) -> String {
    use framestamp::{FrameClock, FrameLog, Stamp, Timestamp};
    let at = |ms: f64| Timestamp::from_nanos((5e9 + ms * 1e6) as u64);
    let start_ms = |frame| f64::from(refresh(frame)) * 1e3 / hz;
    let mut clock = FrameClock::new();
    let mut log = FrameLog::new();
    let mut text = String::new();
    for n in 0..600 {
        let now = at(start_ms(n) + noise_ms(n) * 60.0 / hz);
        let frame = clock.begin_frame(now).id;
        text += &log.frame(frame, now).to_string();
        let stamp = Stamp::Shown { frame, at: at(start_ms(n + 1)) };
        clock.observe(stamp);
        text += &log.stamp(stamp).to_string();
    }
    text
}

#[test]
fn a_game_that_uses_the_library_is_diagnosed_and_healthy() {
    for hz in [60.0, 144.0, 240.0] {
        let summary = Folder::with("log.csv", library_log(hz, |frame| frame)).json("replay log.csv");
        assert_eq!(summary["faults"], serde_json::json!([]), "{hz} Hz");
    }
    let log = library_log(60.0, |frame| if frame > 595 { frame + 5 } else { frame });
    let summary = Folder::with("log.csv", log).json("replay log.csv");
    assert_eq!(summary["faults"][0]["fault"], "hitches", "{summary}");
}

#[test]
fn the_pacer_decides_again_from_a_recording_and_says_why() {
    let folder = Folder::new();
    folder.succeed("sim --seconds 6 --pace steady --load 1:9 --burst 1:2:16 --gpu-load 1 --record r.csv");
    let log = folder.succeed("replay r.csv --log-pacing").messages;
    assert_says(
        &log,
        &["0.000 s: free: frames are even", "paced: the CPU sets the rate; 2 refreshes a frame", "probing"],
    );
}

#[test]
fn a_games_log_is_judged_by_the_plans_that_its_inputs_lead_to() {
    let folder = Folder::new();
    let made = folder.json("sim --seconds 5 --mode fixed --pace steady --gpu-load 18:24 --record r.csv");
    let is_a_games = |row: &&str| !["planned", "true-", "source"].iter().any(|event| row.starts_with(event));
    let recording = folder.read("r.csv");
    let mut rows: Vec<_> = recording.lines().filter(is_a_games).collect();
    rows.insert(2, "source,,,game");
    folder.write("log.csv", rows.join("\n") + "\n");
    let replayed = folder.json("replay log.csv");
    assert!(made["pacing"]["paced_frames"].as_u64().unwrap() > 100);
    assert_eq!(replayed["pacing"], made["pacing"]);
    assert_eq!(replayed["modes"]["fixed"]["judders"], made["modes"]["fixed"]["judders"]);
}
