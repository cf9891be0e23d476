//! `--load-from`, which reads a file as `replay` does.

use super::*;

/// An even 60 FPS with vsync, of which the CPU works 3.3 ms and the GPU `gpu_ms`.
fn synced_capture(gpu_ms: f64) -> String {
    rows("Application,SyncInterval,CPUStartTime,CPUBusy,CPUWait,GPUBusy,DisplayLatency", |frame| {
        let start = on_time(frame) + noise_ms(frame) / 20.0;
        format!("game.exe,1,{start:.4},3.3,{:.4},{gpu_ms},30", REFRESH_MS - 3.3)
    })
}

fn fps(summary: &Value) -> f64 {
    summary["display"]["frames"].as_f64().unwrap() / summary["display"]["seconds"].as_f64().unwrap()
}

#[test]
fn waits_for_vsync_are_no_work_where_columns_tell_them_apart() {
    let folder = Folder::with("c.csv", synced_capture(4.0));
    let arguments = "sim --mode fixed --seconds 10 --load-from c.csv --pace steady";
    assert!((fps(&folder.json(arguments)) - 60.0).abs() < 0.5);
    assert!(!folder.succeed(arguments).messages.contains("warn"));
}

#[test]
fn without_such_columns_there_is_a_warning() {
    let folder = Folder::with("list.txt", "16.7\n".repeat(20));
    assert_says(&folder.succeed("sim --seconds 1 --load-from list.txt").messages, &["warn", "wait for vsync"]);
}

#[test]
fn a_pause_is_no_work_and_a_loading_screen_is() {
    let stalls = |gap: &str| {
        let folder = Folder::with("list.txt", format!("dt_ms\n{0}{gap}{0}", "5\n".repeat(600)));
        folder.json("sim --mode fixed --seconds 25 --load-from list.txt")["display"]["stalls"].as_u64().unwrap()
    };
    assert_eq!(["3000\n", "600000\n", "60000\n60000\n", "5000\n5000\n"].map(stalls), [0, 0, 0, 2]);
}

#[test]
fn the_trial_of_pacing_keeps_the_flags_and_the_warnings_of_replay() {
    let list = rows("cpu,whole frame", |frame| match frame {
        77 => "0.1,oops".into(),
        _ => format!("0.1,{}", if noise_ms(frame) < 0.4 { 2 } else { 1 }),
    });
    let folder = Folder::with("list.csv", list);
    let replayed = folder.succeed("replay list.csv --column 2 --unit frames");
    let trial = replayed.output.lines().last().unwrap().trim().strip_prefix("framestamp ").unwrap();
    assert_says(trial, &["--column 2 --unit frames"]);
    for messages in [&replayed.messages, &folder.succeed(&format!("{trial} --seconds 1")).messages] {
        assert_says(messages, &["sixtieths of a second", "left out 1 bad row, line 79"]);
    }
    folder.refuses("sim --unit ms", &["--unit", "--load-from"]);
}
