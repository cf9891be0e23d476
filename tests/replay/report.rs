use std::io::ErrorKind;

use super::*;

const HOSTILE_NAME: &str = "<script>document.title='run'</script><img src=x>&amp;";

fn section<'a>(page: &'a str, id: &str) -> &'a str {
    page.split_once(&format!("<section id=\"{id}\">")).unwrap().1.split_once("</section>").unwrap().0
}

/// The heights of the points of a section's last strip, which grow downwards.
fn heights(section: &str) -> Vec<u32> {
    let points = section.rsplit_once("points=\"").unwrap().1.split_once('"').unwrap().0;
    points.split_whitespace().map(|point| point.split_once(',').unwrap().1.parse().unwrap()).collect()
}

#[test]
fn the_verdict_leads_then_the_table_then_the_plots() {
    let folder = Folder::new();
    let printed = folder.succeed("sim --hz 144 --seconds 5 --report r.html").output;
    let page = folder.read("r.html");
    let place = |id| page.find(&format!("id=\"{id}\"")).unwrap();
    assert!(["verdict", "table", "error", "drift", "ticks", "intervals"].map(place).is_sorted());
    assert_says(section(&page, "verdict"), &[printed.lines().find(|line| line.starts_with("Speed")).unwrap()]);
    assert_eq!(section(&page, "error").matches("<svg").count(), 10);
    for outside in ["src=", "href=", "url(", "@import", "<script"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn a_games_faults_lead_then_its_frame_times_then_the_other_loops() {
    let folder = Folder::with("list.txt", rows("dt_ms", |frame| if frame == 300 { "50" } else { "16.667" }.into()));
    folder.succeed(&format!("replay {} --report r.html", folder.path("list.txt").display()));
    let page = folder.read("r.html");
    let place = |id| page.find(&format!("id=\"{id}\"")).unwrap();
    assert!(["verdict", "intervals", "table", "drift"].map(place).is_sorted());
    assert_says(section(&page, "verdict"), &["hitches", "at 5.0 s", "Cure", "--load-from list.txt --pace"]);
    assert!(!page.contains("<td>-</td>") && !page.contains("judders</dt>") && !page.contains("id=\"error\""));
}

#[test]
fn an_hour_stays_small_and_keeps_its_one_spike() {
    let folder = Folder::new();
    folder.succeed("sim --hz 30 --seconds 3600 --stall 1234:100 --report r.html");
    let page = folder.read("r.html");
    assert!(page.len() < 2_000_000, "{} bytes", page.len());
    let intervals = heights(section(&page, "intervals"));
    let highest = *intervals.iter().min().unwrap();
    assert_eq!(intervals.iter().filter(|height| **height < highest + 20).count(), 1);
    let errors = heights(section(&page, "error"));
    assert!(errors.iter().max().unwrap() - errors.iter().min().unwrap() > 150);
}

#[test]
fn text_from_a_file_stays_text() {
    let folder = Folder::with("c.csv", capture(HOSTILE_NAME, on_time));
    folder.succeed("replay c.csv --report r.html");
    let page = folder.read("r.html");
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<img"));
}

#[test]
fn a_run_with_little_to_show_still_gives_a_sound_page() {
    let folder = Folder::with("list.txt", "16\n".repeat(9));
    for arguments in ["replay list.txt", "sim --seconds 0.001"] {
        folder.succeed(&format!("{arguments} --report r.html"));
        let page = folder.read("r.html");
        assert!(page.ends_with("</html>\n") && !page.contains("NaN") && !page.contains("inf"), "{page}");
    }
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_the_run() {
    Folder::new().refuses("sim --seconds 86400 --report no/such/r.html", &["--report", "r.html"]);
}

/// Runs the browser that `CHROMIUM` names, or else the one on the path, and returns what it prints.
fn chromium(folder: &Folder, arguments: &[&str]) -> String {
    let mut command = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    command.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    command.args(["--disable-background-networking", "--disable-component-update"]);
    command.arg(format!("--user-data-dir={}", folder.path("profile").display()));
    // Chromium refuses to start its sandbox as root.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&folder.0.path().metadata().unwrap()) == 0 {
        command.arg("--no-sandbox");
    }
    let result = match command.current_dir(folder.0.path()).args(arguments).arg(folder.path("r.html")).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => panic!("install chromium, or set CHROMIUM"),
        result => result.unwrap(),
    };
    assert!(result.status.success(), "{}", String::from_utf8_lossy(&result.stderr));
    String::from_utf8(result.stdout).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn chromium_shows_the_text_and_draws_the_plots() {
    let folder = Folder::with("c.csv", capture(HOSTILE_NAME, on_time));
    folder.succeed("replay c.csv --mode interpolated,fixed --report r.html");
    let document = chromium(&folder, &["--dump-dom"]);
    assert_says(&document, &["<title>framestamp report</title>", "&lt;script&gt;", "&amp;amp;", "cuts the error"]);
    assert_eq!(document.matches("<polyline").count(), 7);

    chromium(&folder, &["--screenshot=r.png", "--window-size=1200,2400"]);
    let picture = framestamp::demo::map::Image::decode(&fs::read(folder.path("r.png")).unwrap()).unwrap();
    let is_line = |pixel: &&[u8; 4]| pixel[2].saturating_sub(pixel[0]) > 60;
    let rows_with_a_line = picture.rows().filter(|row| row.iter().filter(is_line).count() > 200).count();
    // The noisy lane fills a band, and the other strips have a flat line each.
    assert!(rows_with_a_line > 20, "{rows_with_a_line}");
}
