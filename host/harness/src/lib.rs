//! A scratch project, a running host, and a display to run it on.

#[cfg(unix)]
mod browser;
mod copies;
mod display;
mod host;
mod scratch;
mod web;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

#[cfg(unix)]
pub use browser::Browser;
pub use display::Display;
pub use host::{Finished, Host, finish};
pub use scratch::{LIBRARY, Scratch, cargo, prebuilt_library, repository};
pub use web::{LiveServer, StaticServer, web_bundle, with_wasm_target};

/// Only ends a test that would otherwise hang. It allows for a first build on a busy machine.
const PATIENCE: Duration = Duration::from_secs(240);

/// `target/debug`, or wherever else cargo has put the running test or benchmark.
fn profile_folder() -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned()
}

/// Waits until something is so.
#[track_caller]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE / 4, "it never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A number from the environment, with which a seeded test is made longer or another.
pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

#[track_caller]
pub fn assert_says(text: &(impl ToString + ?Sized), part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// Whether a process exists and is more than a zombie.
#[cfg(target_os = "linux")]
pub fn is_running(process: u64) -> bool {
    std::fs::read_to_string(format!("/proc/{process}/stat"))
        .is_ok_and(|stat| !stat.contains(") Z "))
}

/// Whether a process exists and is more than a zombie.
#[cfg(all(unix, not(target_os = "linux")))]
pub fn is_running(process: u64) -> bool {
    let mut ps = std::process::Command::new("ps");
    let state = ps.args(["-o", "stat=", "-p", &process.to_string()]).output().expect("ps").stdout;
    state.trim_ascii().first().is_some_and(|state| *state != b'Z')
}

/// Whether a process exists and has not ended.
#[cfg(windows)]
pub fn is_running(process: u64) -> bool {
    use windows_sys::Win32::Foundation::{CloseHandle, WAIT_TIMEOUT};
    use windows_sys::Win32::System::Threading::{
        OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject,
    };
    // SAFETY: the handle is our own, or null, for which both calls fail.
    unsafe {
        let process = OpenProcess(PROCESS_SYNCHRONIZE, 0, process as u32);
        (WaitForSingleObject(process, 0) == WAIT_TIMEOUT, CloseHandle(process)).0
    }
}

/// A screenshot.
#[derive(PartialEq)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn read(file: &Path) -> Self {
        let file = std::io::BufReader::new(std::fs::File::open(file).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        Self {
            width: info.width as usize,
            height: info.height as usize,
            pixels: bytes
                .chunks(info.color_type.samples())
                .map(|it| [it[0], it[1], it[2]])
                .collect(),
        }
    }

    /// The pixel `x` from the left and `y` from the top.
    pub fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }
}
