use super::*;

#[test]
fn stamps_take_the_clock_noise_out_of_a_capture() {
    let summary = Folder::with("c.csv", capture("game.exe", on_time)).json("replay c.csv");
    let (display, error) = (&summary["display"], |mode| summary["modes"][mode]["error_mean_ms"].as_f64().unwrap());
    assert_eq!([&display["source"], &display["evidence"]], ["capture", "shown"]);
    assert_eq!([&display["frames"], &display["missed"]], [600, 0]);
    assert!(error("interpolated") > 1.0 && error("fixed") < 0.1, "{summary}");
}

#[test]
fn no_mode_sees_a_display_time_before_it_has_passed() {
    let animation = |shown_ms: fn(u32) -> f64| {
        let folder = Folder::with("c.csv", capture("game.exe", shown_ms));
        folder.succeed("replay c.csv --mode fixed --frames f.csv");
        folder.read("f.csv").lines().skip(1).map(|row| row.split(',').nth(3).unwrap().to_owned()).collect::<Vec<_>>()
    };
    let steady = animation(on_time);
    let delayed = animation(|refresh| on_time(refresh) * if refresh < 300 { 1.0 } else { 1.001 });
    // The first time to differ is that of refresh 300, which falls after frame 299 has read the clock.
    assert_eq!(steady[..300], delayed[..300]);
    assert_ne!(steady[300..], delayed[300..]);
}

#[test]
fn without_display_times_there_is_a_spread_and_no_winner() {
    let folder = Folder::with("list.txt", "10\n30\n".repeat(50));
    let summary = folder.json("replay - < list.txt");
    assert_eq!(summary, folder.json("replay list.txt"));
    assert_eq!(summary["display"]["evidence"], "none");
    assert_eq!(summary["modes"]["accumulator"]["ticks"], 120);
    assert!(summary["modes"]["fixed"]["judders"].is_null());
    for (key, ms) in [("mean_ms", 20.0), ("sd_ms", 10.0), ("min_ms", 10.0), ("max_ms", 30.0)] {
        assert!((summary["deltas"][key].as_f64().unwrap() - ms).abs() < 1e-9, "{key} in {summary}");
    }
    let text = folder.succeed("replay list.txt").output;
    assert_says(&text, &["no winner", "spread from 10.00 to 30.00 ms"]);
    assert!(!text.contains("Smoothest"));
}

#[test]
fn each_planted_fault_gets_its_own_verdict() {
    // A frame's reading, ticks, animation time, display time and camera.
    type Game = fn(u32) -> (f64, u32, f64, f64, Option<f64>);
    let games: [(Option<&str>, &str, Game); 6] = [
        (None, "No fault", |n| (on_time(n) + noise_ms(n), 1, on_time(n), on_time(n + 1), Some(f64::from(n) * 1.7))),
        (Some("drift"), "from drift", |n| {
            (on_time(n), u32::from(n % 20 != 0), on_time(n - n / 20), on_time(n + 1), None)
        }),
        (Some("clock-noise"), "clock noise", |n| {
            let now = on_time(n) + noise_ms(n);
            (now, 1, now, on_time(n + 1), None)
        }),
        (Some("tick-rate"), "does not fit", |n| {
            let ticks = |n: u32| n * 50 / 60;
            (on_time(n), ticks(n + 1) - ticks(n), f64::from(ticks(n + 1)) * 20.0, on_time(n + 1), None)
        }),
        (Some("missed-refreshes"), "missed refreshes", |n| {
            let start = |n: u32| n + n / 25;
            (on_time(start(n)), 1 + u32::from(n % 25 == 0), on_time(start(n)), on_time(start(n + 1)), None)
        }),
        (Some("pixel-rounding"), "pixel rounding", |n| {
            (on_time(n), 1, on_time(n), on_time(n + 1), Some((f64::from(n) * 1.7).round()))
        }),
    ];
    for (fault, words, game) in games {
        for displayed_column in ["displayed_ms", "ignored"] {
            let log = rows(&format!("now_ms,ticks,animation_ms,{displayed_column},camera_x"), |frame| {
                let (now, ticks, animation, displayed, camera) = game(frame);
                format!(
                    "{now:.3},{ticks},{animation:.3},{displayed:.3},{}",
                    camera.map_or("".into(), |x| x.to_string())
                )
            });
            let folder = Folder::with("log.csv", log);
            let summary = folder.json("replay log.csv");
            let found: Vec<_> = summary["faults"].as_array().unwrap().iter().map(|found| &found["fault"]).collect();
            assert_eq!(found, Vec::from_iter(fault), "with {displayed_column}");
            assert!(summary["modes"]["yours"]["ticks"].as_u64().unwrap() > 400);
            assert_says(&folder.succeed("replay log.csv").output, &["yours", words]);
        }
    }
}

#[test]
fn our_own_logs_are_refused_as_skipping_frames() {
    let folder = Folder::new();
    for flag in ["--log-irregular", "--log-ticks"] {
        folder.write("log.txt", folder.succeed(&format!("sim --hz 144 --seconds 1 {flag}")).messages);
        folder.refuses("replay log.txt", &["log.txt", flag, "skips frames", "--record"]);
    }
    folder.succeed("sim --seconds 1 --frames f.csv");
    folder.refuses("replay f.csv", &["--frames", "--record"]);
}

#[test]
fn a_refusal_names_the_file_and_touches_no_other() {
    let folder = Folder::with("list.txt", "0.5\n".repeat(20));
    folder.write("old.csv", "kept");
    folder.refuses("replay none.csv", &["none.csv"]);
    folder.refuses("replay - --frames old.csv --report r.html < list.txt", &["standard input", "--unit"]);
    for flag in ["--frames", "--report"] {
        folder.refuses(&format!("replay list.txt --unit ms {flag} list.txt"), &["would overwrite"]);
    }
    assert_eq!([folder.read("old.csv"), folder.read("list.txt")], ["kept".into(), "0.5\n".repeat(20)]);
    assert!(!folder.path("r.html").exists());
}

#[test]
fn a_capture_too_long_for_memory_keeps_every_frame() {
    let folder = Folder::with("list.txt", "4\n".repeat(150_000));
    let summary = folder.json("replay - --mode accumulator < list.txt");
    assert_eq!([&summary["display"]["frames"], &summary["modes"]["accumulator"]["ticks"]], [150_001, 36_000]);
}

/// Frame deltas at 60 Hz, with a frame of 50 ms every two seconds.
fn hitching_list() -> String {
    rows("delta_ms", |frame| format!("{:.3}", if frame % 118 == 60 { 50.0 } else { REFRESH_MS }))
}

#[test]
fn the_answer_leads_then_the_plot_then_the_other_loops_then_the_trial_of_pacing() {
    let folder = Folder::with("list.txt", hitching_list());
    let text = folder.succeed("replay list.txt").output;
    assert!(text.starts_with("Your game suffers from hitches."), "{text}");
    let place = |words| text.find(words).unwrap_or_else(|| panic!("no {words} in {text}"));
    assert!(["5 hitches", "2.00 s apart", "at 1.0, 3.0", "Cure:", "Frame times", "\nfixed"].map(place).is_sorted());
    assert!(text.ends_with("framestamp sim --load-from list.txt --pace steady --hz 60\n"), "{text}");
    assert!(!text.contains(" - ") && !text.contains("judders"), "{text}");
    folder.succeed(text.lines().last().unwrap().trim().strip_prefix("framestamp ").unwrap());

    let summary = folder.json("replay list.txt");
    assert_eq!([&summary["faults"][0]["count"], &summary["display"]["missed"]], [5, 10]);
}

#[test]
fn frames_that_last_two_refreshes_each_miss_none() {
    let shown = |frame: u32| (f64::from(2 * frame) + f64::from(u8::from(frame == 20))) * REFRESH_MS / 2.0;
    let text = rows("CPUStartTime,DisplayLatency", |frame| {
        format!("{},{}", on_time(frame), 30.0 + shown(frame) - on_time(frame))
    });
    let folder = Folder::with("c.csv", text);
    let summary = folder.json("replay c.csv");
    assert!(summary["display"]["missed"].as_u64().unwrap() <= 2 && summary["faults"][0].is_null(), "{summary}");
    let text = folder.succeed("replay c.csv").output;
    let smoothest = text.lines().find(|line| line.starts_with("Smoothest")).unwrap();
    assert!(!text.contains("no new frame") && !smoothest.contains("locked") && !text.contains("--load-from"), "{text}");
}

#[test]
fn one_slow_frame_at_the_start_does_not_decide_the_verdict() {
    let text = rows("CPUStartTime,DisplayLatency", |frame| {
        let start = if frame == 0 { -60.0 } else { on_time(frame) + noise_ms(frame) / 8.0 };
        format!("{},{}", start + 100.0, on_time(frame + 1) - start)
    });
    let text = Folder::with("c.csv", text).succeed("replay c.csv").output;
    assert_says(&text, &["No fault", "Going by the display's time cuts the error"]);
}

#[test]
fn frames_with_no_steady_rate_give_their_mean_and_the_spread_names_its_stalls() {
    let text = rows("delta_ms", |frame| match frame {
        100 => "3000".into(),
        0..500 => (8.0 + noise_ms(frame) + noise_ms(frame + 1000)).to_string(),
        _ => "7".into(),
    });
    let folder = Folder::with("list.txt", text);
    let summary = folder.json("replay list.txt");
    let mean_fps = 1e3 / summary["deltas"]["mean_ms"].as_f64().unwrap();
    assert!((summary["frame_times"]["mean_fps"].as_f64().unwrap() - mean_fps).abs() < 1e-6);
    assert_says(
        &folder.succeed("replay list.txt").output,
        &[&format!("{mean_fps:.1} FPS, no steady rate"), "leaves out 1 stall"],
    );
}

#[test]
fn a_clock_that_steps_back_misses_nothing() {
    let step_ms = |frame: u32| if frame % 100 == 50 { 24.0 } else { 0.0 };
    let deltas = rows("dt_ms", |frame| (REFRESH_MS + step_ms(frame + 1) - step_ms(frame)).to_string());
    let back_first = rows("dt_ms", |frame| (REFRESH_MS - step_ms(frame + 1) + step_ms(frame)).to_string());
    let readings = rows("now_ms", |frame| (on_time(frame) + step_ms(frame)).to_string());
    for (text, words) in [(deltas, "backwards 6 times"), (back_first, "backwards 6 times"), (readings, "6 bad rows")] {
        let folder = Folder::with("log.txt", text);
        let summary = folder.json("replay log.txt");
        assert!(summary["faults"][0].is_null() && summary["display"]["missed"] == 0, "{summary}");
        assert_says(&folder.succeed("replay log.txt").messages, &[words]);
    }
}

#[test]
fn the_figures_that_people_quote_are_in_the_text_the_json_and_the_report() {
    let folder = Folder::with("list.txt", hitching_list());
    let figures = &folder.json("replay list.txt")["frame_times"];
    // Five of the 600 frames take 50 ms, and the slowest 1% are those and one more.
    for (key, value) in [("mean_fps", 59.015), ("low_1_percent_fps", 22.5), ("p99_ms", 16.667), ("p99_9_ms", 50.0)] {
        assert!((figures[key].as_f64().unwrap() - value).abs() < 0.001, "{key} in {figures}");
    }
    let text = folder.succeed("replay list.txt --report r.html").output;
    for text in [text, folder.read("r.html")] {
        assert_says(&text, &["mean 59.0 FPS, 1% low 22.5", "99.9th 50.00", figures["definitions"].as_str().unwrap()]);
        assert_says(&text, &["fixed is the framestamp library", "chooses an even frame rate", "into whole ticks"]);
    }
}

#[test]
fn a_steady_rate_that_no_display_has_is_called_the_games() {
    let text = Folder::with("list.txt", "83\n84\n83\n".repeat(14)).succeed("replay list.txt").output;
    assert_says(&text, &["Your game is slow", "a steady 12.0 FPS on an unknown display"]);
    assert!(!text.contains(" Hz"), "{text}");
}

#[test]
fn a_games_own_recording_shows_the_frames_that_were_discarded() {
    let text = rows("event,frame,time_ns,detail\nframestamp-recording,,,2\nsource,,,game", |frame| {
        let ns = |frame: u32| (on_time(frame) * 1e6) as u64;
        let fate =
            if frame % 2 == 0 { format!("discarded,{frame},,") } else { format!("shown,{frame},{},", ns(frame + 1)) };
        format!("frame,,{},\n{fate}", ns(frame))
    });
    let fault = &Folder::with("r.csv", text).json("replay r.csv")["faults"][0];
    assert!(fault["fault"] == "never-shown" && fault["count"] == 300, "{fault}");
}
