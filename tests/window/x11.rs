//! The window on Xvfb, whose vsync does not block and whose rate is not advertised.

use std::time::Duration;

use framestamp::demo::map::Image;

use crate::picture::{colours, lane};
use crate::program::{Program, assert_keeps_time, assert_keeps_time_and_cap, eventually, framestamp};
use crate::xvfb::Xvfb;

#[test]
#[ignore = "needs Xvfb and lavapipe"]
fn it_paces_itself_and_keeps_time_on_vulkan_and_on_gl() {
    for backend in ["vulkan", "gl"] {
        let xvfb = Xvfb::start(50);
        let environment = [("DISPLAY", &*xvfb.display), ("WGPU_BACKEND", backend)];
        let program = Program::start(&environment, "--mode fixed --no-hud --size 200x120 --seconds 5");
        assert!(colours(&xvfb.screenshot()) > 20, "{backend}");
        assert_eq!(program.rows("source"), ["source,,,x11"]);
        let summary = program.summary();
        assert_keeps_time(&summary);
        assert_eq!([&summary["display"]["evidence"], &summary["display"]["backend"]], ["refresh", backend]);
        assert!(summary["display"]["adapter"].is_string());
        // Unpaced, there would be thousands.
        assert!(summary["display"]["frames"].as_u64().unwrap() < 1000, "{summary}");
    }
}

#[test]
#[ignore = "needs Xvfb and lavapipe"]
fn lanes_show_the_same_place_until_a_slow_one_falls_behind() {
    let xvfb = Xvfb::start(60);
    let lanes = || [0, 1].map(|index| lane(&xvfb.screenshot(), index, 2));
    let standing = xvfb.run("--mode naive,fixed --no-hud --size 320x240 --speed 0");
    let [top, bottom] = lanes();
    assert!(top == bottom && colours(&top) > 20);
    drop(standing);

    // `naive` loses time at any frame rate, and most when ticks are due as often as frames.
    let moving = xvfb.run("--mode naive,fixed --no-hud --size 640x240 --speed 20 --zoom 1");
    let behind = eventually("naive to fall behind", || {
        let picture = xvfb.screenshot();
        Some(lead_to_the_right(&lane(&picture, 0, 2), &lane(&picture, 1, 2))).filter(|lead| lead.abs() >= 6)
    });
    moving.terminate();
    let modes = &moving.summary()["modes"];
    let lost_ms = modes["fixed"]["drift_ms"].as_f64().unwrap() - modes["naive"]["drift_ms"].as_f64().unwrap();
    assert!(behind > 0 && f64::from(behind) <= lost_ms * 20.0 / 1e3 + 2.0, "{behind} pixels behind: {modes}");
}

/// How many pixels further right the camera is in `other`, judged by a strip that the walker stays out of.
fn lead_to_the_right(picture: &Image, other: &Image) -> i32 {
    const REACH: i32 = 80;
    let strip = |picture: &Image, shift: i32| picture.part([(REACH + shift) as u32, 0], [64, picture.size()[1]]);
    let wanted = strip(other, 0);
    let difference = |&shift: &i32| -> u32 {
        let shifted = strip(picture, shift);
        shifted.pixels().iter().zip(wanted.pixels()).map(|(a, b)| u32::from(a[1].abs_diff(b[1]))).sum()
    };
    (-REACH..=REACH).min_by_key(difference).unwrap()
}

#[test]
#[ignore = "needs Xvfb and lavapipe"]
fn when_the_server_dies_the_run_fails_with_its_summary_and_report() {
    let xvfb = Xvfb::start(60);
    let environment = [("DISPLAY", &*xvfb.display), ("WGPU_BACKEND", "vulkan")];
    let mut program = Program::start(&environment, "--mode fixed --size 200x120 --report report.html");
    program.wait_for_frames(10);
    drop(xvfb);
    let (status, log) = (program.wait().code(), program.read("log"));
    assert!(status == Some(1) && log.contains("X server has gone") && !log.contains("panicked"), "{status:?} {log}");
    let summary: serde_json::Value = serde_json::from_str(&program.read("summary.json")).unwrap();
    assert!(summary["display"]["frames"].as_u64() >= Some(10), "{summary}");
    assert!(program.read("report.html").contains("</html>"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and lavapipe"]
fn it_survives_any_size_and_rests_while_hidden() {
    let xvfb = Xvfb::start(60);
    let program = xvfb.run("--mode all --size 320x240");
    for size in ["1 1", "700 9", "9 500", "400 300"] {
        xvfb.xdotool(&format!("windowsize --sync {} {size}", xvfb.window()));
        program.wait_for_frames(20);
    }
    assert!(colours(&lane(&xvfb.screenshot(), 9, 10)) > 20);

    xvfb.xdotool(&format!("windowunmap --sync {}", xvfb.window()));
    eventually("the frames to stop", || {
        let before = program.rows("frame").len();
        std::thread::sleep(Duration::from_secs(1));
        (program.rows("frame").len() == before).then_some(())
    });
    xvfb.xdotool(&format!("windowmap --sync {}", xvfb.window()));
    program.wait_for_frames(20);
    program.terminate();
    assert!(program.summary()["display"]["stalls"].as_u64().unwrap() >= 1);
}

#[test]
#[ignore = "needs Xvfb, xdotool and lavapipe"]
fn seconds_ends_a_hidden_window() {
    let xvfb = Xvfb::start(60);
    let program = xvfb.run("--mode fixed --size 200x120 --seconds 4");
    xvfb.xdotool(&format!("windowunmap --sync {}", xvfb.window()));
    assert!(program.summary()["display"]["seconds"].as_f64().unwrap() < 4.0);
}

#[test]
#[ignore = "needs Xvfb and lavapipe"]
fn a_dropped_map_is_opened_and_a_bad_one_keeps_the_old() {
    let xvfb = Xvfb::start(60);
    let program = xvfb.run("--mode fixed --no-hud --size 320x240");
    let [red, bad] = ["red.png", "bad.tmx"].map(|name| program.folder.path().join(name));
    crate::picture::save_plain(&red, [255, 0, 0, 255]);
    std::fs::write(&bad, "<map orientation=\"isometric\"/>").unwrap();

    xvfb.drop_file(&red);
    let is_red = |picture: &Image| picture[[3, 3]] == [255, 0, 0, 255];
    eventually("the red map", || is_red(&xvfb.screenshot()).then_some(()));
    xvfb.drop_file(&bad);
    let with_error = eventually("the error", || Some(xvfb.screenshot()).filter(|picture| picture[[100, 120]][0] < 255));
    assert!(is_red(&with_error) && program.read("log").contains("bad.tmx"));
}

#[test]
#[ignore = "needs Xvfb and lavapipe"]
fn what_the_system_cannot_do_is_refused_with_what_it_can() {
    let xvfb = Xvfb::start(60);
    let run = |backend: &str, arguments: &str| {
        let output = framestamp(&[("DISPLAY", &xvfb.display), ("WGPU_BACKEND", backend)], arguments).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let (status, monitors) = run("vulkan", "monitors");
    assert!(status == 0 && monitors.starts_with("0  ") && monitors.contains("800x600"), "{monitors}");
    assert_eq!(run("vulkan", "--monitor 0 --size 64x64 --seconds 0.1").0, 0);
    let environment = [("DISPLAY", &*xvfb.display), ("WGPU_ADAPTER_NAME", "No Such")];
    let refused = framestamp(&environment, "--seconds 0.1").output().unwrap();
    assert_eq!(refused.status.code(), Some(1));
    let message = String::from_utf8(refused.stderr).unwrap();
    let (_, names) = message.split_once("No Such: no adapter has that in its name. There is: ").unwrap();
    let environment = [("DISPLAY", &*xvfb.display), ("WGPU_ADAPTER_NAME", &names[..4].to_uppercase())];
    assert!(framestamp(&environment, "--size 64x64 --seconds 0.1").output().unwrap().status.success());
    for (backend, arguments, wanted_status, words) in [
        ("vulkan", "--monitor 7", 1, monitors.trim()),
        ("gl", "--present-mode mailbox", 1, "offers only fifo"),
        ("dx12", "--mode naive", 0, "no graphics adapter"),
        ("dx12", "--json", 1, "no graphics adapter"),
        ("vulcan", "--mode naive", 1, "no back end \"vulcan\""),
        ("dx12,gl", "--size 64x64 --seconds 0.1 --json", 0, r#""backend":"gl""#),
    ] {
        let (status, text) = run(backend, arguments);
        assert!(status == wanted_status && text.contains(words), "{arguments}: {status}, {text}");
    }
}

#[test]
#[ignore = "needs Xvfb and lavapipe"]
fn a_paced_window_keeps_time_and_its_cap() {
    let xvfb = Xvfb::start(50);
    assert_keeps_time_and_cap(&[("DISPLAY", &*xvfb.display)], 30);
}

#[test]
#[ignore = "needs Xvfb and lavapipe"]
fn added_work_holds_the_frames_back() {
    let xvfb = Xvfb::start(60);
    for (load, least_ms) in [("--tick-hz 10 --tick-load 120", 45.0), ("--gpu-load 500", 50.0)] {
        let summary = xvfb.run(&format!("--mode fixed --no-hud --size 64x64 --seconds 3 {load}")).summary();
        let figure = |key: &str| summary["display"][key].as_f64().unwrap();
        assert!(1e3 * figure("seconds") / figure("frames") > least_ms, "{load}: {summary}");
    }
}
