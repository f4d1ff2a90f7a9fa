//! The window on Wayland.

use std::process::{Child, Command, Stdio};

use crate::editing::{stride, with_stride};
use crate::harness::{Host, Scratch, eventually};

/// A compositor of the test's own.
struct Weston(Child);

impl Drop for Weston {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
#[ignore = "needs Weston and Mesa"]
fn the_window_draws_and_reloads_under_weston() {
    let (project, sockets) = (Scratch::probe(), tempfile::tempdir().unwrap());
    let mut weston = Command::new("weston");
    weston.args(["--backend=headless-backend.so", "--use-pixman", "--no-config", "--socket=test"]);
    weston.args(["--width=1280", "--height=1024"]);
    weston.env("XDG_RUNTIME_DIR", sockets.path()).stdout(Stdio::null()).stderr(Stdio::null());
    let _weston = Weston(weston.spawn().expect("weston"));
    eventually("Weston's socket", || sockets.path().join("test").exists());

    let mut host = Host::start(&project.root, |command| {
        command.env("XDG_RUNTIME_DIR", sockets.path()).env("WAYLAND_DISPLAY", "test");
        command.args(["--scene", "probe"])
    });
    host.event("ready");
    // Each frame waits for the compositor to have shown the one before.
    let first = host.frames();
    eventually("ten more frames", || host.frames() > first + 10);
    let picture = host.screenshot();
    assert_eq!((picture.width, picture.height, picture.at(700, 20)), (800, 600, [0, 0, 128]));

    project.write(Scratch::CODE, with_stride(2));
    host.event("reloaded");
    host.ok("pause");
    assert_eq!(stride(&mut host), 2);
    assert!(host.close().success());
}
