//! Two players on one keyboard, which is not an American one.

use std::process::Command;

use serde_json::{Value, json};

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

const FORM: &str = r#"#[derive(Clone, Copy, Resource)]
pub struct Seen { focus: hotshot_api::ui::Focus, name: hotshot_api::Text<32>, wheel: f32 }

fn form(_: &World, ui: &mut hotshot_api::ui::Ui, seen: &mut Seen) {
    let style = hotshot_api::ui::Style::column(Vec2::splat(400.0), Vec2::new(400.0, 40.0));
    ui.menu(&mut seen.focus, style, |menu| _ = menu.field("Name", &mut seen.name));
}"#;

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn text_and_the_wheel_are_input_that_is_rewound_and_replayed() {
    let (project, display) = (Scratch::probe(), Display::start());
    let update = "world.ui(form); world.resource_mut::<Seen>().wheel += input.wheel();";
    project.save_probe(&[("// items", FORM), ("// update", update)]);
    let replay = project.root.join("typed.replay").display().to_string();
    let mut host = Host::start(&project.root, |command| {
        command.args(["--scene", "probe", "--record", &replay]).env("DISPLAY", &display.name)
    });
    host.event("ready");
    let window = display.focus_game();
    display.xdotool(&format!("mousemove --window {window} 400 200 click 4 click 4 click 1"));
    eventually("the caret", || seen(&mut host, "focus")["caret"] == 0);
    display.xdotool("key p comma w space P ctrl+a x BackSpace Home period Return");
    eventually("the end of the typing", || seen(&mut host, "focus")["caret"].is_null());
    assert_eq!([seen(&mut host, "name"), seen(&mut host, "wheel")], [json!(".p,w P"), json!(2.0)]);
    // The tick that ended the typing had still asked for text.
    let ended = host.ok("stats")["tick"].take();
    eventually("another tick", || host.ok("stats")["tick"] != ended);
    display.xdotool("key p");
    eventually("the pause", || host.ok("stats")["paused"] == true);

    let tick = host.ok("stats")["tick"].as_u64().unwrap();
    for command in ["hold confirm", "step", "type  語", "wheel -0.5", "step 2"] {
        host.ok(command);
    }
    let end = host.world()["resources"]["Seen"].take();
    assert_eq!([&end["name"], &end["wheel"]], [&json!(".p,w P 語"), &json!(1.5)]);
    host.ok(&format!("seek {}", tick + 1));
    assert_eq!(seen(&mut host, "name"), ".p,w P");
    host.ok("seek now");
    assert!(host.close().success());

    let mut host = project.host(&["--headless", "--paused", "--replay", &replay]);
    host.event("ready");
    host.ok("step 100000");
    assert_eq!(host.event("replay_ended")["diverged"], false);
    assert_eq!(host.world()["resources"]["Seen"], end);
}
