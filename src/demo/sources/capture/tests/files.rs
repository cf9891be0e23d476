//! Files of any format that are saved oddly, damaged, or not to be replayed.

use super::*;

#[test]
fn json_beyond_the_limit_is_refused_unread() {
    let options = Options { size: Some(capframex::MAX_JSON_BYTES + 1), ..Options::default() };
    assert_says(&read_with("{\"Runs\"", &options).err().unwrap().to_string(), &["64 MiB"]);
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
        (table("{\"traceEvents\":[", |n| format!("{{\"name\":\"DrawFrame\",\"ts\":{n}}},")), "browser's trace"),
        (table("[", |n| format!("{{\"ph\":\"X\",\"pid\":1,\"ts\":{}}},", big(n))), "browser's trace"),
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
