//! The captures of PresentMon, CapFrameX and MangoHud.

use super::*;

#[test]
fn presentmon_v1_dates_a_frame_by_the_present_before_it() {
    assert_frames(v1(), true);
}

#[test]
fn presentmon_times_take_their_unit_from_the_deltas() {
    assert_frames(v2("CPUStartTime", |ms| (ms + 500.0).to_string()), true);
    assert_frames(v2("CPUStartTime", |ms| (ms / 1e3).to_string()), true);
    assert_frames(v2("CPUStartQPC", |ms| (2e12 + ms * 1e4).to_string()), true);
    assert_frames(v2("CPUStartQPC", |ms| (2e12 + ms * 24e3).to_string()), true);
    assert_frames(v2("CPUStartDateTime", |ms| format!("2026-1-9 7:05:{:012.9}", ms / 1e3)), true);
}

#[test]
fn presentmon_current_columns_may_count_from_two_origins() {
    for (start_column, origin_ms) in [("CPUStartTimeInMs", 0.0), ("CPUStartQPCTimeInMs", 9e7)] {
        let header = format!("TimeInMs,MsUntilDisplayed,{start_column},MsBetweenAppStart,MsCPUBusy");
        let text = table(&header, |n| {
            let until = shown_after(n, present(n), "NA");
            format!("{},{until},{},{},{}", present(n), origin_ms + reading(n), delta(n), present(n) - reading(n))
        });
        assert_frames(text, true);
    }
}

#[test]
fn generated_frames_are_left_out() {
    let text = table("FrameType,CPUStartTime,FrameTime", |n| {
        format!("Intel XeSS-FG,{0},0\nApplication,{0},{1}", reading(n), delta(n))
    });
    let read = read(text);
    assert_eq!(read.frames.len(), FRAMES);
    assert_says(&read.notes, &["40 generated frames"]);
}

#[test]
fn capframex_json_is_read_as_v1() {
    let text = v1();
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let column = |at: usize| rows[1..].iter().map(|row| row[at]).collect::<Vec<_>>().join(",");
    let columns: Vec<_> = (3..8).map(|at| format!("\"{}\":[{}]", rows[0][at], column(at))).collect();
    let run = format!("{{\"CaptureData\":{{\"Other\":null,{}}}}}", columns.join(","));
    let run = run.replace("[1,0,0,0,1", "[true,false,false,false,true");
    let json = format!("{{\"Info\":{{\"ProcessName\":\"game.exe\"}},\"Runs\":[{run},{run}]}}");
    assert_frames(&json, true);
    assert_frames(format!("// Saved on day 3\n```json\n{json}\n```\n"), true);
    assert_says(&read(&json).notes, &["game.exe (run1", "game.exe (run2"]);
    assert_says(&refusal(&json[..200]), &["cut short"]);
    assert_says(&refusal("{\"tiles\": 1}"), &["not a CapFrameX capture"]);
}

#[test]
fn mangohud_is_read_in_either_unit_unless_it_is_sampled() {
    let log = |units_a_ms: f64, frames_a_row: f64| {
        table(
            "v1\n---SYSTEM INFO---\nos,cpu\nLinux,Some CPU\n---FRAME METRICS---\nfps,frametime,cpu_load,elapsed",
            |n| {
                let ms = delta(n + 2);
                format!("{},{},5,{}", 1e3 / ms, ms * units_a_ms, 4e8 + reading(n) * 1e6 * frames_a_row)
            },
        )
    };
    for units_a_ms in [1.0, 1e3] {
        assert_frames(log(units_a_ms, 1.0), false);
        assert_says(&refusal(log(units_a_ms, 6.0)), &["skips frames", "log_interval=0"]);
    }
}

#[test]
fn presentmon_rows_out_of_order_are_sorted() {
    let text = v1();
    let mut lines: Vec<&str> = text.lines().collect();
    lines[5..15].reverse();
    assert_frames(lines.join("\n"), true);
}

#[test]
fn the_busiest_stream_that_is_not_the_compositor_is_taken() {
    let text = table("Application,ProcessID,SwapChainAddress,CPUStartTime", |n| {
        let (game, tool) = (format!("Game.exe,7,0x00A{},{}", n % 4 / 3, n * 16), format!("tool,9,0x0,{}", n * 16));
        format!("dwm.exe,1,0x1,{}\n{}", n * 16, if n % 5 == 0 { tool } else { game })
    });
    assert_says(&read(&text).notes, &["Game.exe (7:0xa0, 24 rows), from", "dwm.exe (1:0x1, 40", "tool (9:0x0, 8"]);
    let pick = |process: &str| read_with(&text, &Options { process: Some(process.into()), ..Options::default() });
    for (process, frames) in [("DWM", 40), ("game.exe", 24), ("9", 8), ("7:0xA1", 8)] {
        assert_eq!(pick(process).unwrap().frames.len(), frames, "{process}");
    }
    assert_says(&pick("other").err().unwrap().to_string(), &["--process other", "Game.exe"]);
}

#[test]
fn dates_run_on_over_the_end_of_a_year() {
    let date = |ms: f64| match ms - 100.0 {
        ms if ms < 0.0 => format!("2025-12-31 23:59:{:012.9}", 60.0 + ms / 1e3),
        ms => format!("2026-1-1 0:00:{:012.9}", ms / 1e3),
    };
    assert_frames(v2("CPUStartDateTime", date), true);
}

const CURRENT: &str = "FrameType,TimeInQPC,MsBetweenPresents,MsUntilDisplayed,CPUStartQPC,MsBetweenAppStart,MsCPUBusy";

/// A row under `CURRENT` whose present before was `since_ms` ago. `time` writes a time.
fn current_row(n: usize, since_ms: f64, time: impl Fn(f64) -> String) -> String {
    let (until, busy) = (shown_after(n, present(n), "NA"), present(n) - reading(n));
    format!("Application,{},{since_ms},{until},{},{},{busy}", time(present(n)), time(reading(n)), delta(n))
}

#[test]
fn rows_that_are_left_out_do_not_spoil_the_unit() {
    for ticks_a_ms in [1e4, 24e3] {
        let ticks = |ms: f64| (5e9 + ms * ticks_a_ms).to_string();
        let generated =
            |n| format!("AMD AFMF,{},{},9,{},0,0", ticks(present(n) - 8.0), delta(n) - 8.0, ticks(reading(n)));
        let text = table(CURRENT, |n| format!("{}\n{}", generated(n), current_row(n, 8.0, ticks)));
        let whole = read(text).frames;
        assert_eq!(whole, read(v1()).frames);

        let thinned = read(table(CURRENT, |n| current_row(n * 3, delta(n * 3), ticks)));
        assert_eq!(thinned.frames[..13], whole.iter().step_by(3).copied().collect::<Vec<_>>()[..13]);
        assert_says(&thinned.notes, &["lacks rows"]);
    }
    let text = v1();
    let shown: Vec<&str> =
        text.lines().enumerate().filter(|(n, row)| *n < 2 || !row.contains("A,1,")).map(|(_, row)| row).collect();
    let expected: Vec<_> = read(&text).frames.into_iter().filter(|frame| frame.displayed.is_some()).collect();
    assert_eq!(read(shown.join("\n")).frames, expected);
}

#[test]
fn times_with_four_digits_give_way_to_the_deltas() {
    let seconds = |ms: f64| format!("{:.3e}", 20.0 + ms / 1e3);
    let header = CURRENT.replace("TimeInQPC", "TimeInSeconds").replace("CPUStartQPC", "CPUStartTime");
    assert_frames(table(&header, |n| current_row(n, delta(n), seconds)), true);
    assert_says(&refusal(table(&header, |n| current_row(n + n / 4, delta(n + n / 4), seconds))), &["do not add up"]);
}

#[test]
fn capframex_may_give_the_cpus_start_as_the_time() {
    let text = table("TimeInSeconds,MsBetweenPresents,MsInPresentAPI,MsUntilDisplayed,CpuActive", |n| {
        let until = shown_after(n, present(n), "0");
        format!("{},{},{IN_PRESENT},{until},{}", reading(n) / 1e3, delta(n), present(n) - reading(n))
    });
    assert_frames(text, true);
}

#[test]
fn generated_frames_that_are_not_marked_are_noted() {
    let text = |multiplier| {
        table("TimeInSeconds,MsBetweenPresents,Frame Gen Multiplier", |n| {
            format!("{},{},{multiplier}", present(n) / 1e3, delta(n))
        })
    };
    assert_says(&read(text("2")).notes, &["half of its presents are generated"]);
    assert_says(&read(text("4")).notes, &["75% of its presents are generated"]);
    for none in ["0", "1", "NA"] {
        assert!(!read(text(none)).notes.contains("generated"));
    }
}

#[test]
fn costs_and_present_modes_are_read_and_never_spoil_a_row() {
    let header = format!("{CURRENT},MsGPUBusy,GPUUtilization,SyncInterval,AllowsTearing,PresentMode");
    let text = table(&header, |n| {
        let details = if n == 5 { "?,?,?,?,?" } else { "4.5,97,0,1,Composed: Flip" };
        format!("{},{details}", current_row(n, delta(n), |ms| (5e9 + ms * 1e4).to_string()))
    });
    assert_frames(&text, true);
    let frames = read(text).frames;
    let cpu_ms = Some(delta(1) - IN_PRESENT);
    assert_eq!(frames[1].cost, Cost { cpu_ms, gpu_ms: Some(4.5), gpu_use: Some(0.97) });
    let mode = PresentMode::named("Composed: Flip");
    assert_eq!(frames[1].present, Present { sync_interval: Some(0), allows_tearing: true, mode });
    assert_eq!((frames[5].cost.gpu_ms, frames[5].present), (None, Present::default()));
    assert!((0..FRAMES).all(|n| frames[n].is_dropped == displayed(n).is_none()));
}
