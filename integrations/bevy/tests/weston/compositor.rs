//! A weston of the test's own.

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

const SOCKET: &str = "test";
const SIGSEGV: i32 = 11;
const IS_COPY: &str = "FRAMESTAMP_TEST_GAME";

/// Ends the process when the test does, however that ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Weston {
    _process: Process,
    pub folder: TempDir,
}

impl Weston {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("weston");
        command.args(["--backend=headless-backend.so", "--use-pixman", "--width=320", "--height=240"]);
        command.args(["--socket", SOCKET]).env("XDG_RUNTIME_DIR", folder.path()).stderr(Stdio::null());
        let process = Process(command.spawn().expect("weston is installed"));
        eventually("weston", || folder.path().join(SOCKET).exists().then_some(()));
        Self { _process: process, folder }
    }

    /// Runs a program to its end, which must be a success, and returns what it printed.
    pub fn run(&self, command: &mut Command) -> String {
        let (mut status, mut output) = self.run_once(command);
        // Bevy on lavapipe crashes now and then without this plugin too, so only a second crash counts.
        if status.signal() == Some(SIGSEGV) {
            eprintln!("{command:?} crashed, and is run again");
            (status, output) = self.run_once(command);
        }
        assert!(status.success() && !output.contains("panicked"), "{command:?}: {status}\n{output}");
        output
    }

    fn run_once(&self, command: &mut Command) -> (ExitStatus, String) {
        let path = self.folder.path().join("output");
        let file = File::create(&path).unwrap();
        command.env("XDG_RUNTIME_DIR", self.folder.path()).env("WAYLAND_DISPLAY", SOCKET).env_remove("DISPLAY");
        command.current_dir(&self.folder).stdout(file.try_clone().unwrap()).stderr(file);
        let mut program = Process(command.spawn().unwrap());
        let status = eventually("the program to end", || program.0.try_wait().unwrap());
        (status, fs::read_to_string(path).unwrap())
    }
}

/// Runs `test` in a process of its own, since winit finds the compositor in the environment, and returns what it printed.
/// In that process it returns `None`.
pub fn run_copy_on_weston(test: &str) -> Option<String> {
    std::env::var_os(IS_COPY).is_none().then(|| {
        let mut copy = Command::new(std::env::current_exe().unwrap());
        Weston::start().run(copy.args([test, "--exact", "--ignored", "--nocapture"]).env(IS_COPY, "1"))
    })
}

/// Waits until `probe` finds something, for as long as a very busy machine could need.
fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    while Instant::now() < deadline {
        match probe() {
            Some(found) => return found,
            None => std::thread::sleep(Duration::from_millis(30)),
        }
    }
    panic!("gave up waiting for {what}");
}
