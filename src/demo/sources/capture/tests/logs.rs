//! Pasted lists and the logs of games: which number is the time, and in what unit.

use super::*;

#[test]
fn lists_are_read_as_people_paste_them() {
    for text in [
        deltas(|_, ms| format!("{ms}\n")),
        deltas(|_, ms| format!("{}\n", ms / 1e3)),
        deltas(|_, ms| format!("{}\r", ms * 1e3)),
        deltas(|_, ms| format!("{ms}\n").replace('.', ",")),
        deltas(|_, ms| format!("{ms} ms\n")),
        deltas(|_, ms| format!("{ms} ")),
        deltas(|n, ms| format!("{n},{ms}\n")),
        deltas(|n, ms| format!("{ms},{}", if n % 8 == 7 { '\n' } else { ' ' })),
        deltas(|n, ms| format!("{{\"frame\": {n}, \"dt\": {ms}}}\n")),
        deltas(|_, ms| format!("main.js:12 {ms}\n")),
        deltas(|n, ms| format!("[12:00:{:02}.{n:03}] INFO frame {n}: dt={ms}ms fps={:.1}\n", n / 9, 1e3 / ms)),
        deltas(|n, ms| if n % 2 == 0 { format!("took {ms}ms\n") } else { format!("took {}µs\n", ms * 1e3) }),
        format!("[{}]", deltas(|_, ms| format!("{ms},")).trim_end_matches(',')),
        format!("[\n{}]\n", deltas(|_, ms| format!("  {ms},\n"))),
        format!("Level 2, 30 s\nFrame time (ms)\n{}", deltas(|_, ms| format!("{ms}\n"))),
        format!("fps;dt\n{}", deltas(|_, ms| format!("60;{ms}\n").replace('.', ","))),
        table("", |n| format!("{}", 1.7e12 + reading(n))),
        deltas(|_, ms| format!("player.gd:12 @ _process(): {}\n", ms / 1e3)),
        deltas(|_, ms| format!("09.03.2025 19:00:00 Dauer: {} ms\n", format!("{ms:.2}").replace('.', ","))),
        deltas(|n, ms| format!("\x1b[{}m{ms}\x1b[0m\n", 31 + n % 2)),
        deltas(|n, ms| format!("dt={ms}{}\n", if n % 9 == 4 { " SLOW" } else { "" })),
        table("timestamp", |n| format!("{}", reading(n) / 1e3)),
        table("Frame, Time (ms)", |n| format!("{:5}, {:9.3}", n + 1, reading(n))),
    ] {
        assert_frames(text, false);
    }
}

#[test]
fn an_unclear_unit_is_settled_by_the_flag_or_a_heading() {
    let text = "0.5\n".repeat(9);
    assert_says(&refusal(&text), &["unit is unclear", "--unit"]);
    let options = Options { unit: Some(Unit::Milliseconds), ..Options::default() };
    assert_eq!(read_with(&text, &options).unwrap().frames[1].now.as_nanos(), 500_000);
    assert_eq!(read(format!("dt_ms\n{text}")).frames[1].now.as_nanos(), 500_000);
}

#[test]
fn a_games_log_carries_its_own_loop() {
    for ticks in [|_| 1, |frame| frame + 100] {
        let text = table("now_ms,ticks,animation_ms,displayed_ms,camera_x", |n| {
            format!("{},{},{},{},{}", reading(n), ticks(n), n * 16, shown_after(n, 0.0, ""), n * 2)
        });
        assert_frames(&text, true);
        assert_eq!(read(text).frames[5].own, Some(OwnLoop { ticks: 1, animation_ms: 80.0, camera_x: Some(10.0) }));
    }
}

fn with_column(text: &str, column: &str) -> Result<Read> {
    read_with(text, &Options { column: Some(column.into()), ..Options::default() })
}

#[test]
fn of_several_lines_to_a_frame_the_named_one_is_taken_or_they_are_listed() {
    let update = |n: usize| format!("update: {} ms\n", 2 + n % 3);
    assert_frames(deltas(|n, ms| format!("{}frame: {ms} ms\n", update(n))), false);
    assert_frames(deltas(|n, ms| format!("dt {ms}\n{}{}", update(n), update(n + 1))), false);

    let unnamed = deltas(|n, ms| format!("{}total: {ms} ms\n", update(n)));
    assert_says(&refusal(&unnamed), &["--column", "1 (update), 2 (total)"]);
    let chosen = with_column(&unnamed, "total").unwrap();
    assert_eq!(chosen.frames.last().unwrap().now.as_nanos() as f64, reading(FRAMES - 1) * 1e6);
}

#[test]
fn dates_times_of_day_source_positions_and_ids_are_never_the_frames_time() {
    for (before, after) in [
        ("[2025-01-05T19:00:00Z INFO  demo] ", ""),
        ("2025-01-05T19:00:00.250-05:00 ", ""),
        ("2025-01-05 19:00:00,123 - root - INFO - ", ""),
        ("05/01/2025 7:00:00 PM ", ""),
        ("5.1.2025 19:00 ", ""),
        ("Jan  5 19:00:00 host game[4242]: ", ""),
        ("01-05 19:00:00.123 12345 12377 I Unity   : ", ""),
        ("I/Unity   (12345): ", ""),
        ("I0105 19:00:00.123456 loop.cc:42] ", ""),
        ("[2025.01.05-19.00.00:123][  7]LogTemp: ", ""),
        ("pid=12345 ", ""),
        ("main.ts:42 ", ""),
        ("[12345] ", ""),
        ("index-4f3a.js?t=1712:42 ", ""),
        ("VM123:42 ", ""),
        ("", " main.js:42:9"),
        ("", " (at Assets/Player2.cs:42)"),
    ] {
        assert_frames(deltas(|_, ms| format!("{before}{ms}{after}\n")), false);
        // A number that never changes is still the only one that can be meant.
        let frames = read(format!("{before}6{after}\n").repeat(9)).frames;
        assert_eq!(frames[1].now.as_nanos(), 6_000_000, "{before}6{after}");
    }
    assert_says(&refusal("[2025-01-05T19:00:00Z] main.ts:42 drew\n".repeat(9)), &["no known format"]);
    assert_says(&refusal("game[12345]: drew\n".repeat(9)), &["ids"]);
}

#[test]
fn an_array_may_have_a_label() {
    let array = format!("[{}]", deltas(|_, ms| format!("{ms}, ")).trim_end_matches([',', ' ']));
    for text in [
        format!("frames {array}"),
        format!("main.js:9 deltas: (39) {array}\n"),
        format!("Array(39) {array} main.js:9:3\n"),
        format!("{{\"deltas\": {array}}}"),
        format!("gpu [1, 2, 3, 2, 1]\nframe times {array}\n"),
        format!("frames [{}]", deltas(|n, ms| format!("{ms},{}", if n % 8 == 7 { '\n' } else { ' ' }))),
    ] {
        assert_frames(text, false);
    }
    let two = format!("cpu {array}\ngpu [3, 4, 3, 4, 3]\n");
    assert_says(&refusal(&two), &["--column", "1 (cpu), 2 (gpu)"]);
    assert_eq!(with_column(&two, "gpu").unwrap().frames.len(), 6);
}

#[test]
fn a_games_log_is_read_from_a_console() {
    for (before, after) in [
        ("main.js:42 ", ""),
        ("", " main.js:42:9"),
        ("2025-01-05 19:00:00,123 INFO:root:", ""),
        ("01-05 19:00:00.123 12345 12377 I Unity   : ", ""),
    ] {
        let header = format!("{before}now_ms,ticks,animation_ms{after}");
        let text = table(&header, |n| format!("{before}{},1,{}{after}", reading(n), n * 16));
        assert_frames(&text, false);
        assert_eq!(read(text).frames[2].own.unwrap().animation_ms, 32.0);
    }
    let labelled = table("", |n| format!("now_ms={} ticks=1 animation_ms={}", reading(n), n * 16));
    assert_eq!(read(labelled).frames[2].own.unwrap().animation_ms, 32.0);
}

#[test]
fn the_more_exact_of_a_delta_and_a_time_column_is_taken() {
    let rows = deltas(|n, ms| format!("{:.2},{ms},3.5\n", reading(n + 1) / 1e3));
    let text = format!("Percentile,Frame (ms),GPU (ms)\n25,16.1,3\n50,16.6,4\nTime (sec),Frame (ms),GPU (ms)\n{rows}");
    assert_frames(&text, false);
    assert_says(&read(text).notes, &["column 2 (Frame (ms))", "1 (Time (sec)), 3 (GPU (ms))"]);
    assert_frames(table("time_ms,dt", |n| format!("{},{:.0}", reading(n), delta(n + 2))), false);
    assert_frames(deltas(|n, ms| format!("{},{ms}\n", reading(n + 1))), false);
    assert_says(&read(table("time_s", |n| format!("{:.2}", reading(n) / 1e3))).notes, &["multiples of 10 ms"]);
}

#[test]
fn several_numbers_are_listed_and_column_chooses() {
    let labelled = deltas(|n, ms| format!("at: {} delta: 6.{n:03} raw: {ms}\n", reading(n + 1)));
    assert_says(&refusal(&labelled), &["--column", "1 (at), 2 (delta), 3 (raw)"]);
    let headed = format!("cpu,wall\n{}", deltas(|n, ms| format!("{}.5,{ms}\n", 3 + n % 2)));
    assert_says(&refusal(&headed), &["--column", "1 (cpu), 2 (wall)"]);
    for (text, column) in [(&labelled, "raw"), (&labelled, "3"), (&headed, "WALL"), (&headed, "2")] {
        let read = with_column(text, column).unwrap();
        assert_eq!(read.frames[2].now.as_nanos(), 32_500_000, "{column}");
    }
    assert_says(&with_column(&labelled, "delta").unwrap().notes, &["column 2 (delta)", "do not add up"]);
    assert_says(&with_column(&labelled, "gpu").err().unwrap().to_string(), &["--column gpu", "3 (raw)"]);
    assert_says(&with_column(&v1(), "2").err().unwrap().to_string(), &["--column does not apply"]);
}

#[test]
fn a_duration_may_be_a_span_or_have_several_units() {
    let parts = |ms: f64, gap: &str| format!("{}ms{gap}{}µs{gap}0ns", ms.floor(), ms.fract() * 1e3);
    for text in [
        deltas(|_, ms| format!("00:00:{:010.7}\n", ms / 1e3)),
        deltas(|_, ms| format!("0:00:{:09.6}\n", ms / 1e3).replace('.', ",")),
        deltas(|n, ms| format!("frame {n} ElapsedGameTime: 00:00:{:010.7}\n", ms / 1e3)),
        table("", |n| format!("00:00:{:010.7}", 5.0 + reading(n) / 1e3)),
        deltas(|n, ms| format!("00:00:00.{n:07} {ms}\n")),
        deltas(|_, ms| format!("delta: {}\n", parts(ms, ""))),
        deltas(|_, ms| format!("delta: {}\n", parts(ms, " "))),
    ] {
        assert_frames(text, false);
    }
}

#[test]
fn deltas_may_count_in_sixtieths_of_a_second() {
    let text = "1.0\n1.5\n0.5\n".repeat(3);
    assert_says(&refusal(&text), &["--unit frames", "sixtieths"]);
    let options = Options { unit: Some(Unit::Frames), ..Options::default() };
    assert_eq!(read_with(&text, &options).unwrap().frames[3].now.as_nanos(), 50_000_000);
}

#[test]
fn lines_of_two_callbacks_are_not_taken_for_one_list() {
    assert_frames(deltas(|_, ms| format!("_physics_process(0.016)\n_process({})\n", ms / 1e3)), false);
    assert_frames(deltas(|_, ms| format!("{}_process({})\n", "_physics_process(0.004)\n".repeat(4), ms / 1e3)), false);
    let named = deltas(|_, ms| format!("[physics] dt=20\n[render] dt={ms}\n"));
    assert_says(&refusal(&named), &["--column", "1 (physics dt), 2 (render dt)"]);
    assert_eq!(with_column(&named, "render dt").unwrap().frames.len(), FRAMES);
    // A level, or a scene, is no other callback.
    assert_frames(deltas(|n, ms| format!("{} dt={ms}\n", ["INFO", "WARN"][n % 2])), false);
    assert_frames(deltas(|n, ms| format!("[{}] dt={ms}\n", ["menu", "game"][n / 20])), false);
}

#[test]
fn a_frame_time_is_taken_before_a_count_or_a_mean() {
    assert_frames(deltas(|n, ms| format!("Frame count 1, frame time: {ms} ms, running mean: 16.{n:02} ms\n")), false);
}

#[test]
fn a_clamped_delta_beside_a_real_one_gives_the_games_speed() {
    let text = deltas(|n, _| format!("delta: 0.05 real_delta: {}\n", [0.07, 0.08, 0.09][n % 3]));
    assert_says(&refusal(text), &["62.5% speed", "1 (delta), 2 (real_delta)"]);
}

#[test]
fn rows_that_a_column_of_rates_shows_to_be_several_frames_are_refused() {
    let means =
        table("Time (µs),Frame Interval (µs),FPS", |n| format!("{},{},{}", reading(n) * 1e4, 16e3, 62 + n % 2));
    assert_says(&refusal(means), &["mean of 10 frames", "3 (FPS)"]);
    let samples = table("Timestamp (Elapsed time in seconds),FPS,Latency(MSec)", |n| {
        format!("{},{},7.{}", n as f64 / 2.0, 140 + n % 3, n % 3)
    });
    assert_says(&refusal(&samples), &["sampled"]);
    assert_says(&with_column(&samples, "3").err().unwrap().to_string(), &["sampled"]);
    assert_frames(table("time_ms,fps", |n| format!("{},144", reading(n))), false);
}

#[test]
fn a_header_or_a_unit_decides_between_deltas_and_timestamps() {
    for text in ["delta_ms\n16.5\n16.6\n16.7\n16.8\n33.4\n", "16.5ms\n16.6ms\n16.7ms\n16.8ms\n33.4ms\n"] {
        assert_eq!(read(text).frames[5].now.as_nanos(), 100_000_000, "{text}");
    }
    assert_frames(format!("deltas\n{}", deltas(|_, ms| format!("{ms}\n"))), false);
    assert_frames(table("frameTimeNanos", |n| format!("{}", 1e12 + reading(n) * 1e6)), false);
    for header in ["now_ms", ""] {
        assert_says(&refusal(table(header, |n| format!("{}", 999.0 - reading(n)))), &["reverse order"]);
    }
}
