//! An X server of the test's own, and xdotool on it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

pub struct Display {
    server: Child,
    /// The value for `DISPLAY`.
    pub name: String,
}

impl Display {
    pub fn start() -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1920x1440x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        let mut server = xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb");
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { server, name: format!(":{}", number.trim()) }
    }

    /// Runs xdotool, and returns what it printed.
    #[track_caller]
    pub fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool")
            .env("DISPLAY", &self.name)
            .args(arguments.split(' '))
            .output()
            .expect("xdotool");
        assert!(
            output.status.success(),
            "xdotool {arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// Waits for the game's window, gives it the keyboard, and returns its id.
    pub fn focus_game(&self) -> String {
        let window = self.xdotool("search --sync --onlyvisible --name ^Hotshot$");
        self.xdotool(&format!("windowfocus --sync {window}"));
        window
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // Asked rather than killed, so that it removes its socket.
        Command::new("kill").arg(self.server.id().to_string()).status().ok();
        self.server.wait().ok();
    }
}
