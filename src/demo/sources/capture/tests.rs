//! Every format, written from the same frames, has to give those frames back.

use super::*;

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
fn json_beyond_the_limit_is_refused_unread() {
    let options = Options { size: Some(capframex::MAX_JSON_BYTES + 1), ..Options::default() };
    assert_says(&read_with("{\"Runs\"", &options).err().unwrap().to_string(), &["64 MiB"]);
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

#[test]
fn files_as_people_save_them_give_the_same_frames() {
    let clean = v1();
    for text in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n,,,\n"),
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', "\t"),
        clean.replace(',', " , "),
        clean.replace(',', "\",\"").replace('\n', "\"\n\"").replacen("Application", "\"Application", 1),
        clean.to_uppercase(),
        clean.trim_end().to_owned(),
        format!("My capture\nTime,12:00\n//Comment=a,b\nsep=,\n{clean}"),
    ] {
        assert_frames(text, true);
    }
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_frames(utf16, true);
}

#[test]
fn a_last_row_cut_anywhere_is_left_out() {
    for text in [v1(), deltas(|_, ms| format!("{ms:.3}\n"))] {
        let whole = read(&text).frames;
        let last_row = text.trim_end().rfind('\n').unwrap() + 1;
        for end in last_row + 1..text.len() - 1 {
            let cut = read(&text[..end]);
            assert_eq!(cut.frames, whole[..whole.len() - 1], "{}", &text[last_row..end]);
            assert_says(&cut.notes, &["cut short"]);
        }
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
fn bad_rows_are_counted_and_the_first_is_named() {
    let text = table("now_ms", |n| match n {
        5 => "9999999".to_owned(),
        9 => "oops".to_owned(),
        20 => "3".to_owned(),
        30 => (reading(n - 1) - 1.0).to_string(),
        _ => reading(n).to_string(),
    });
    let read = read(text);
    assert_says(&read.notes, &["4 bad rows", "line 7"]);
    assert_eq!(read.frames.len(), FRAMES - 4);
    assert_eq!(read.frames.last().unwrap().now.as_nanos() as f64, reading(FRAMES - 1) * 1e6);
}

/// Found by fuzzing: the squared error overflowed, and the summary had no rms.
#[test]
fn an_absurd_animation_time_or_tick_count_is_a_bad_row() {
    let text = table("now_ms,ticks,animation_ms", |n| match n {
        3 => format!("{},1,48e200", reading(n)),
        8 => format!("{},4294967295,128", reading(n)),
        _ => format!("{},1,{}", reading(n), n * 16),
    });
    assert_says(&read(text).notes, &["2 bad rows", "line 5", "too large"]);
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
fn what_cannot_be_replayed_is_refused_with_its_cause() {
    let own = |row: fn(usize) -> String| table("now_ms,ticks,animation_ms,displayed_ms", row);
    for (text, cause) in [
        (String::new(), "empty"),
        ("16.7\n16.6\n".to_owned(), "too few frames"),
        ("now_ms,ticks,animation_ms\n".to_owned(), "too few frames"),
        ("Dear reader,\nthis is a letter of 2 lines.\n".to_owned(), "no known format"),
        ("PK\x03\x04\x14\0\0\0\x08\0".to_owned(), "not text"),
        ("delta_ms\n".to_owned(), "too few frames"),
        ("0\n".repeat(9), "never moves"),
        (table("FPS", |_| "59.9".to_owned()), "frame rates"),
        (table("frame", |n| n.to_string()), "counters"),
        (deltas(|n, ms| format!("frame {}: {ms}\n", n * 5)), "skips frames"),
        (table("frame,dt", |n| format!("{},16", n * 5)), "skips frames"),
        (table("", |n| format!("{},{},{}", reading(n), n % 3, n * 16)), "now_ms,ticks,animation_ms"),
        (table("now_ms,ticks", |n| format!("{},1", reading(n))), "no animation_ms"),
        (own(|n| format!("{},1,0,{}", reading(n), 1e9 + reading(n))), "same clock"),
        (own(|n| format!("{},1,0,", reading(n) / 1e3)), "--unit"),
        (own(|n| format!("{n},5,1,{n},25,{n},75")), "decimal commas"),
    ] {
        assert_says(&refusal(text), &[cause]);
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

#[test]
fn frames_that_cannot_be_a_games_are_refused() {
    for (text, cause) in [
        (deltas(|n, ms| format!("2025-02-01T10:24:{n:02}.544Z INFO frame_time: {ms}ms (mean 16.1ms)\n")), "sampled"),
        (deltas(|n, ms| format!("[10:24:{n:02}] {ms}\n")), "sampled"),
        (table("time,dt", |n| format!("{n},{}", delta(n))), "sampled"),
        (table("now_ms,delta_ms", |n| format!("{},16.667", reading(n) * 2.0)), "do not add up"),
        (table("delta_s", |n| delta(n).to_string()), "every frame would be a stall"),
        (table("now_ms", |n| (n * 1000).to_string()), "every frame would be a stall"),
        (table("time_s,dt", |n| format!("{:.2},about {}", reading(n) / 1e3, delta(n))), "no number"),
        (table("dt_ms", |n| (delta(n) / 1e3).to_string()), "--unit"),
    ] {
        assert_says(&refusal(text), &[cause]);
    }
}

#[test]
fn other_tools_samples_and_summaries_are_refused_by_name() {
    let big = |n: usize| 900_000_000_000 + n * 16_666_667;
    for (text, name) in [
        (table("---PROFILEDATA---\nFlags,IntendedVsync,Vsync,", |n| format!("0,{0},{0},", big(n))), "framestats"),
        (table("16666667\n0\t0\t0", |n| format!("{}\t{}\t{}", big(n), big(n + 1), big(n))), "SurfaceFlinger"),
        (table("00, 07-12-2024 23:49:46, Hardware monitoring log v1.6", |_| "80, 16.6".into()), "Afterburner"),
        (table("TimeStamp,Application,Log Name,Avg FPS,Time (ms)", |n| format!("{n},a,b,60,16")), "FrameView"),
    ] {
        let message = refusal(text);
        assert!(message.contains(name) && !message.contains("--column") && !message.contains("--unit"), "{message}");
    }
}

#[test]
fn a_header_may_lie_below_200_title_lines_and_no_more() {
    for table in [v1(), table("now_ms,ticks,animation_ms", |n| format!("{},1,{n}", reading(n)))] {
        assert_eq!(read("A title\n".repeat(200) + &table).frames.len(), FRAMES);
        assert_says(&refusal("A title\n".repeat(201) + &table), &["line 202", "200 title lines"]);
    }
}

#[test]
fn utf16_without_its_mark_is_refused_as_such() {
    let bytes: Vec<u8> = v1().encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_says(&refusal(bytes), &["byte-order mark"]);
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
