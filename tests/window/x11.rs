//! The window on Xvfb, whose vsync does not block and whose rate is not advertised.

use std::time::Duration;

use framestamp::demo::map::Image;

use crate::picture::{colours, lane};
use crate::program::{Program, assert_keeps_time, eventually, framestamp};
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
        assert_eq!(summary["display"]["evidence"], "refresh");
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

    let _moving = xvfb.run("--mode naive,fixed --no-hud --size 320x240");
    eventually("naive to fall behind", || {
        let picture = xvfb.screenshot();
        (lane(&picture, 0, 2) != lane(&picture, 1, 2)).then_some(())
    });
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
    for (backend, arguments, wanted_status, words) in [
        ("vulkan", "--monitor 7", 1, monitors.trim()),
        ("gl", "--present-mode mailbox", 1, "offers only fifo"),
        ("dx12", "--mode naive", 0, "no graphics adapter"),
        ("dx12", "--json", 1, "no graphics adapter"),
    ] {
        let (status, text) = run(backend, arguments);
        assert!(status == wanted_status && text.contains(words), "{arguments}: {status}, {text}");
    }
}
