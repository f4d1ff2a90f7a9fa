use std::path::Path;

use super::KeyCode::{ArrowUp, Comma, Enter, Escape, KeyP, KeyW, Space};
use hotshot_api::Input;
use hotshot_api::glam::Vec2;

use super::*;

mod hints;
mod players;
mod typing;

const KEYS: &str = r#"
[game]
go = ["W", "Up", "LeftStickUp"]
turn = ["D", "LeftStickRight"]
fire = ["Space", "MouseLeft", "PadSouth"]
accept = ["Enter", "Space", "Escape"]
[host]
pause = "P"
step_back = ["Comma"]
[rebinding]
exclusive = ["go", "turn", "fire"]
"#;

fn reload(controls: &mut Controls, text: &str) -> Result<(), String> {
    let files = hotshot_world::Table::default();
    files.put(Controls::FILE, text);
    controls.reload(&files).map_err(|problem| problem.to_string())
}

fn controls() -> Controls {
    let mut controls = Controls::default();
    reload(&mut controls, KEYS).unwrap();
    tick(&mut controls);
    controls
}

fn tick(controls: &mut Controls) -> Input {
    let mut input = Input::default();
    *input.setting_mut("dead_zone").unwrap() = 0.2;
    controls.fill(&mut input);
    controls.end_tick();
    input
}

fn tap(controls: &mut Controls, control: impl Into<Control> + Copy) -> Option<HostKey> {
    let key = controls.change(control.into(), 1.0);
    controls.change(control.into(), 0.0);
    key
}

#[test]
fn the_projects_own_bindings_load() {
    let root = hotshot_world::Disk::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    assert!(Controls::load(&root).unwrap().host_label(HostKey::Revert).is_some());
}

#[test]
fn every_name_reads_back_in_any_case() {
    for (control, name) in Control::all() {
        assert_eq!(name.to_lowercase().parse(), Ok(control));
    }
    assert_eq!("ArrowUp".parse(), Ok(Control::Key(ArrowUp)));
}

#[test]
fn a_tap_between_ticks_counts_until_a_tick_ends() {
    let mut controls = controls();
    tap(&mut controls, Space);
    controls.fill(&mut Input::default());
    let input = tick(&mut controls);
    assert!(input.pressed("fire") && input.held("fire") && input.pressed("accept"));
    assert!(!tick(&mut controls).held("fire"));
}

#[test]
fn an_action_is_held_until_its_last_key_is_released() {
    let mut controls = controls();
    controls.change(KeyW.into(), 1.0);
    tap(&mut controls, ArrowUp);
    tick(&mut controls);
    assert!(tick(&mut controls).held("go"));
}

#[test]
fn auto_repeat_repeats_stepping_alone() {
    let mut controls = controls();
    let mut press = || [KeyP, Comma, Space].map(|key| controls.change(key.into(), 1.0));
    assert_eq!(press(), [Some(HostKey::Pause), Some(HostKey::StepBack), None]);
    assert_eq!(press(), [None, Some(HostKey::StepBack), None]);
    tick(&mut controls);
    controls.change(Space.into(), 1.0);
    assert!(!tick(&mut controls).pressed("fire"));
    assert_eq!(controls.change(Comma.into(), 0.0), None);
}

#[test]
fn losing_focus_releases_keys_and_ignores_pads() {
    let mut controls = controls();
    controls.change(Space.into(), 1.0);
    controls.focus(false);
    controls.change(Pad::South.into(), 1.0);
    assert!(!tick(&mut controls).focused);
    controls.focus(true);
    assert!(!tick(&mut controls).held("fire"));
}

#[test]
fn the_pointer_reports_real_moves() {
    let mut controls = controls();
    controls.point(Vec2::X, false);
    assert!(!tick(&mut controls).pointer_moved);
    controls.point(Vec2::ONE, true);
    assert!(tick(&mut controls).pointer_moved);
    controls.point(Vec2::NAN, true);
    let input = tick(&mut controls);
    assert_eq!((input.pointer, input.pointer_moved), (Vec2::ONE, false));
}

#[test]
fn a_sticks_dead_zone_is_round() {
    let mut controls = controls();
    controls.change(Pad::LeftStickRight.into(), 0.1);
    assert_eq!(tick(&mut controls).value("turn"), 0.0);
    controls.change(Pad::LeftStickUp.into(), 0.8);
    let input = tick(&mut controls);
    assert!((input.value("go") / input.value("turn") - 8.0).abs() < 1e-4);
}

#[test]
fn a_trembling_stick_presses_once() {
    let mut controls = controls();
    let presses = [0.62, 0.58, 0.62, 0.0, 0.62].map(|value| {
        controls.change(Pad::LeftStickUp.into(), value);
        tick(&mut controls).pressed("go")
    });
    assert_eq!(presses, [true, false, false, false, true]);
}

#[test]
fn a_script_holds_exactly_what_it_names() {
    let mut controls = controls();
    controls.hold(&["go"]).unwrap();
    assert!(tick(&mut controls).pressed("go"));
    controls.hold(&["go", "fire"]).unwrap();
    let input = tick(&mut controls);
    assert!(input.held("go") && !input.pressed("go") && input.pressed("fire"));
    assert_eq!(
        controls.hold(&["fier"]).unwrap_err(),
        "unknown action `fier`; did you mean `fire`?"
    );
    reload(&mut controls, "[game]\nnew = []\nfire = []").unwrap();
    assert!(tick(&mut controls).held("fire"));
    controls.hold(&[]).unwrap();
    assert!(!tick(&mut controls).held("fire"));
}

#[test]
fn labels_follow_the_device_in_use() {
    let mut controls = controls();
    assert_eq!(tick(&mut controls).keys("go"), "W / Up");
    tap(&mut controls, Pad::South);
    let input = tick(&mut controls);
    assert_eq!(
        [input.keys("go"), input.keys("accept")],
        ["Left stick up", "Enter / Space / Escape"]
    );
}

#[test]
fn a_rebinding_takes_the_next_key_and_keeps_other_devices() {
    let mut controls = controls();
    controls.rebind(Input::ANYONE, "fire".into());
    assert!(tick(&mut controls).rebinding);
    controls.change(Enter.into(), 1.0);
    let input = tick(&mut controls);
    assert!(!input.rebinding && !input.held("fire") && !input.held("accept"));
    assert_eq!(input.keys("fire"), "Enter / Left click");
    assert_eq!(input.keys("accept"), "Enter / Space / Escape");

    let mut later = self::controls();
    later.set_overrides(controls.take_changed_overrides().unwrap().clone());
    assert!(controls.take_changed_overrides().is_none());
    reload(&mut later, KEYS).unwrap();
    tap(&mut later, Enter);
    assert!(tick(&mut later).pressed("fire"));
    later.reset_bindings();
    assert_eq!(tick(&mut later).keys("fire"), "Space / Left click");
    assert_eq!(later.take_changed_overrides(), Some(&Overrides::new()));
}

#[test]
fn a_rival_loses_the_key_and_swaps_if_it_was_its_last() {
    let mut controls = controls();
    controls.rebind(Input::ANYONE, "fire".into());
    tap(&mut controls, KeyW);
    assert_eq!(tick(&mut controls).keys("go"), "Up");
    controls.rebind(Input::ANYONE, "turn".into());
    tap(&mut controls, ArrowUp);
    let input = tick(&mut controls);
    assert_eq!([input.keys("go"), input.keys("turn")], ["D", "Up"]);
}

#[test]
fn a_rebinding_refuses_a_host_key_and_escape_cancels_it() {
    let mut controls = controls();
    controls.rebind(Input::ANYONE, "fire".into());
    assert_eq!(tap(&mut controls, KeyP), None);
    assert!(controls.take_message().unwrap().starts_with("P is already the host's `pause` key"));
    assert!(tick(&mut controls).rebinding);
    tap(&mut controls, Escape);
    let input = tick(&mut controls);
    assert!(!input.rebinding && !input.held("accept") && controls.overrides().is_empty());
}

#[test]
fn a_bad_file_is_explained_and_changes_nothing() {
    let mut controls = controls();
    let many: String = (0..33).map(|number| format!("a{number} = []\n")).collect();
    for (text, expected) in [
        ("[game]\na = [\n\"Spcae\"]", ":3: unknown key or button `Spcae`; did you mean `Space`?"),
        ("[game]\na = [1]", ":2: expected names in quotes"),
        ("[gaem]", ":1: unknown table `gaem`; did you mean `game`?"),
        ("", ": expected a [game] table"),
        ("[game]\n[host]\npuase = []", ":3: unknown host key `puase`; did you mean `pause`?"),
        ("[game]\na = \"P\"\n[host]\npause = \"P\"", ":2: P is already the host's `pause` key"),
        ("[game]\nseventeen_letters = []", ":2: an action's name must have 1 to 16 bytes"),
        ("[game]\n[rebinding]\nexclusive = [\"a\"]", ":3: unknown action `a`"),
        (&format!("[game]\n{many}"), ":34: too many actions; the limit is 32"),
    ] {
        let error = reload(&mut controls, text).unwrap_err();
        assert!(error.starts_with(&format!("assets/keys.toml{expected}")), "{error}");
    }
    assert_eq!(tick(&mut controls).keys("go"), "W / Up");
}
