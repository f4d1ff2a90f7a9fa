//! The inspector and the time keys, in a real window of 800 by 600.

use serde_json::Value;

use crate::harness::{Display, Host, Scratch, eventually};

struct Desk {
    host: Host,
    display: Display,
    window: String,
    project: Scratch,
}

impl Desk {
    /// The probe, paused on tick 100.
    fn open() -> Self {
        let (project, display) = (Scratch::probe(), Display::start());
        let mut host = Host::start(&project.root, |command| {
            command.args(["--scene", "probe", "--paused"]);
            command.env("DISPLAY", &display.name).env("WINIT_X11_SCALE_FACTOR", "1")
        });
        host.ok("step 100");
        Self { window: display.focus_game(), host, display, project }
    }

    /// Runs xdotool, and waits until the window has had frames enough to answer it.
    fn act(&mut self, arguments: &str) {
        self.display.xdotool(arguments);
        let before = self.host.frames();
        eventually("frames", || self.host.frames() > before + 4);
    }

    fn click(&mut self, x: u32, y: u32) {
        self.act(&format!("mousemove --window {} {x} {y}", self.window));
        self.act("click 1");
    }

    #[track_caller]
    fn expect(&mut self, place: &str, value: impl Into<Value>) {
        let value = value.into();
        eventually(place, || self.host.world().pointer(place) == Some(&value));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn keys_step_through_the_past_and_quick_save() {
    let mut desk = Desk::open();
    desk.act("key comma comma comma period F5");
    desk.expect("/tick", 98);
    desk.act("keydown comma");
    eventually("key repeat", || desk.host.world()["tick"].as_u64() < Some(90));
    desk.act("keyup comma key F9");
    desk.expect("/tick", 98);
    assert_eq!(desk.host.ok("stats")["history"]["in_past"], false);
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn it_edits_spawns_tunes_and_scrubs_and_keeps_its_input_from_the_game() {
    let mut desk = Desk::open();
    desk.act("key F1");

    // The ship at (400, 200), in a field that has shrunk to 520 by 390; then its fields.
    desk.click(260, 260);
    desk.click(677, 95);
    desk.act("key 2 5 0 Return");
    desk.expect("/pools/Health/rows/1v1/hp", 250);
    desk.click(700, 256);
    desk.act("key Home Delete 1 Return");
    desk.expect("/pools/Body/rows/1v1/mood/Hunting/prey", "1v1");
    desk.click(700, 233);
    desk.click(700, 259);
    desk.expect("/pools/Body/rows/1v1/mood", "Calm");

    // Pools, the button beside the one prefab, and the middle of the field.
    desk.click(552, 15);
    desk.click(537, 95);
    desk.click(260, 195);
    desk.expect("/pools/Body/rows/2v1/position/1", 300.0);

    // Tuning, the far end of the one slider, and the button that writes it back.
    desk.click(735, 15);
    desk.click(727, 118);
    desk.expect("/tuning/Wind/speed", 1.0);
    desk.click(580, 72);
    eventually("the file", || desk.project.read("assets/tuning/probe.toml").contains("speed = 1"));

    // The clicks on the field were the game's too. Neither what is typed into the search nor a
    // click on a panel resumes or fires.
    desk.host.ok("step 1");
    desk.host.ok("set Counter - fired 0");
    desk.click(650, 49);
    desk.act("key p keydown space mousedown 1");
    assert_eq!(desk.host.ok("step 1")["tick"], 102);
    desk.expect("/resources/Counter/fired", 0);
    desk.act("keyup space mouseup 1");

    // The start of the track.
    desk.click(10, 445);
    desk.expect("/tick", 0);
    desk.act("key F1 mousedown 1");
    desk.host.ok("step 1");
    desk.expect("/resources/Counter/fired", 1);
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn a_right_click_asks_why_and_the_pointer_reaches_the_game_wherever_the_user_looks() {
    let mut desk = Desk::open();
    desk.host.ok("set Health 1v1 hp 7");
    desk.act("key F1");

    // The ship, and then the name of its first field.
    desk.click(260, 260);
    desk.act(&format!("mousemove --window {} 550 95 click 3", desk.window));
    eventually("an answer", || desk.host.send("why before")["after"] == 300);

    // The middle of the field, which now shows the game's point (100, 200).
    desk.host.ok("look 100 200 2");
    desk.act(&format!("mousemove --window {} 260 195 mousedown 1", desk.window));
    desk.host.ok("step 1");
    let counter = desk.host.world()["resources"]["Counter"].take();
    let pointer = [0, 1].map(|axis| counter["pointer"][axis].as_f64().unwrap());
    assert!((pointer[0] - 100.0).hypot(pointer[1] - 200.0) < 2.0, "{pointer:?}");
    assert_eq!(counter["fired"], 1);
}
