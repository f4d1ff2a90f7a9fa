//! Two players on one keyboard, which is not an American one.

use std::process::Command;

use serde_json::Value;

use crate::harness::{Display, Host, Scratch, eventually};

const KEYS: &str = r#"
[game]
fire = []
menu = "Escape"
[player1]
go = ["W", "MouseLeft"]
crouch = "ControlLeft"
[player2]
go = "Up"
[host]
pause = "P"
"#;

const SEEN: &str = "#[derive(Clone, Copy, Resource)]
pub struct Seen { hint: hotshot_api::Text<24>, menus: u32, going: [bool; 2], crouching: bool }";

const WATCH: &str = r#"let seen = world.resource_mut::<Seen>();
seen.hint = input.player(1).keys("go").into();
seen.menus += u32::from(input.pressed("menu"));
seen.going = [1, 2].map(|number| input.player(number).held("go"));
seen.crouching = input.player(1).held("crouch");"#;

fn seen(host: &mut Host, field: &str) -> Value {
    host.world()["resources"]["Seen"][field].take()
}

#[test]
#[ignore = "needs Xvfb, xdotool, setxkbmap and Mesa"]
fn hints_escape_and_chords_follow_the_keyboard() {
    let (project, display) = (Scratch::probe(), Display::start());
    let set_layout = |arguments: &[&str]| {
        let status =
            Command::new("setxkbmap").env("DISPLAY", &display.name).args(arguments).status();
        assert!(status.expect("setxkbmap").success());
    };
    project.write("assets/keys.toml", KEYS);
    project.save_probe(&[("// items", SEEN), ("// update", WATCH)]);
    // The server takes a new layout from xdotool's keyboard when that first types.
    display.xdotool("key shift");
    set_layout(&["fr", "-option", "caps:swapescape"]);
    let mut host = Host::start(&project.root, |command| {
        command.args(["--scene", "probe"]).env("DISPLAY", &display.name)
    });
    host.event("ready");
    display.focus_game();
    eventually("the hint, before any key", || seen(&mut host, "hint") == "Z / Left click");

    // By their numbers, 9 is in Escape's place, 66 in Caps Lock's, 37 is Ctrl and 25 is in W's.
    display.xdotool("key 009 key 009 key 66 keydown 37 key p keydown 25");
    eventually("Ctrl and W", || seen(&mut host, "going")[0] == true);
    assert_eq!(
        [seen(&mut host, "menus"), seen(&mut host, "crouching")],
        [Value::from(1), true.into()]
    );
    display.xdotool("keyup 25 keyup 37 key alt+p key super+p keydown Up");
    eventually("player 2", || seen(&mut host, "going") == Value::from([false, true]));
    assert_eq!(host.ok("stats")["paused"], false);

    set_layout(&["us"]);
    display.xdotool("keyup Up key 25");
    eventually("the new layout", || seen(&mut host, "hint") == "W / Left click");
    display.xdotool("key p");
    eventually("the pause", || host.ok("stats")["paused"] == true);
    host.ok("hold 2:go");
    host.ok("step");
    assert_eq!(seen(&mut host, "going"), Value::from([false, true]));
}
