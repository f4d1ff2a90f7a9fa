use super::KeyCode::{KeyF, KeyG};

use super::*;
use crate::store::{Options, document::Document};

/// Two players on the keyboard, and a third who needs a pad.
const THREE: &str = r#"
[game]
fire = ["Space", "PadSouth"]
[players]
fire = "PadSouth"
go = "LeftStickUp"
[player1]
fire = "F"
go = "W"
[player2]
fire = "Enter"
go = "Up"
[player3]
[rebinding]
exclusive = ["fire", "go"]
"#;

fn three() -> Controls {
    let mut controls = Controls::default();
    reload(&mut controls, THREE).unwrap();
    tick(&mut controls);
    controls
}

fn button(controls: &mut Controls, pad: usize, part: Pad, value: f32) {
    controls.pad(pad, PadEvent::Moved(Motion::Button(part, value)));
}

/// Who fires in the next tick, with 0 for anyone.
fn firing(controls: &mut Controls) -> Vec<u8> {
    let input = tick(controls);
    (0..=4).filter(|number| input.player(*number).held("fire")).collect()
}

fn fired_by(controls: &mut Controls, pad: usize) -> Vec<u8> {
    button(controls, pad, Pad::South, 1.0);
    button(controls, pad, Pad::South, 0.0);
    firing(controls)
}

fn present(controls: &mut Controls) -> Vec<u8> {
    tick(controls).players().map(|player| player.number).collect()
}

#[test]
fn with_no_players_declared_all_pads_are_one() {
    let mut controls = controls();
    button(&mut controls, 0, Pad::South, 1.0);
    button(&mut controls, 1, Pad::South, 1.0);
    controls.pad(0, PadEvent::Unplugged);
    tick(&mut controls);
    assert_eq!((firing(&mut controls), present(&mut controls)), (vec![0, 1], vec![1]));
    controls.pad(1, PadEvent::Unplugged);
    assert!(firing(&mut controls).is_empty());
    controls.hold(&["1:fire"]).unwrap();
    assert_eq!(firing(&mut controls), [0, 1]);
}

#[test]
fn players_share_the_keyboard() {
    let mut controls = three();
    for (key, player) in [(KeyF, 1), (Enter, 2), (Space, 0)] {
        tap(&mut controls, key);
        assert_eq!(firing(&mut controls), [player]);
    }
    assert_eq!(present(&mut controls), [1, 2]);
}

#[test]
fn a_pad_keeps_its_player_when_another_is_unplugged() {
    let mut controls = three();
    (10..14).for_each(|pad| _ = controls.pad(pad, PadEvent::Plugged));
    assert_eq!(present(&mut controls), [1, 2, 3]);
    let fired = [10, 11, 12, 13].map(|pad| fired_by(&mut controls, pad));
    assert_eq!(fired, [vec![0, 3], vec![0, 1], vec![0, 2], vec![0]]);

    button(&mut controls, 10, Pad::South, 1.0);
    tick(&mut controls);
    assert_eq!(fired_by(&mut controls, 11), [0, 1, 3], "a tap counts while another pad holds");
    controls.pad(10, PadEvent::Unplugged);
    assert_eq!((firing(&mut controls), present(&mut controls)), (vec![], vec![1, 2]));
    reload(&mut controls, &THREE.replace("[player3]", "")).unwrap();
    assert_eq!(fired_by(&mut controls, 12), [0, 2]);

    controls.pad(11, PadEvent::Unplugged);
    controls.pad(14, PadEvent::Plugged);
    assert_eq!(fired_by(&mut controls, 14), [0, 1], "a pad that comes back goes before a spare");
    controls.pad(14, PadEvent::Unplugged);
    assert_eq!(fired_by(&mut controls, 13), [0, 1], "a spare steps in when it is pressed");
}

#[test]
fn each_player_has_their_own_stick_and_hints() {
    let mut controls = three();
    (0..2).for_each(|pad| _ = controls.pad(pad, PadEvent::Plugged));
    controls.pad(1, PadEvent::Moved(Motion::Axis([Pad::LeftStickDown, Pad::LeftStickUp], 0.8)));
    let input = tick(&mut controls);
    let seen = [1, 2, 3]
        .map(|it| input.player(it))
        .map(|it| ((it.value("go") * 100.0).round(), it.keys("go"), it.has_pad));
    let stick = "Left stick up";
    assert_eq!(seen, [(75.0, stick, true), (0.0, "Up", false), (0.0, stick, true)]);
    controls.focus(false);
    assert!(!tick(&mut controls).player(1).held("go"));
}

#[test]
fn a_script_drives_each_player_and_makes_them_present() {
    let mut controls = three();
    controls.hold(&["3:fire", "go"]).unwrap();
    assert!(tick(&mut controls).player(1).pressed("go"));
    assert_eq!(firing(&mut controls), [3]);
    controls.hold(&["fire"]).unwrap();
    assert_eq!((firing(&mut controls), present(&mut controls)), (vec![0, 1], vec![1, 2, 3]));
    let mut error = |id| controls.hold(&[id]).unwrap_err();
    assert_eq!(error("2:fier"), "unknown action `2:fier`; did you mean `2:fire`?");
    assert_eq!(error("4:fire"), "there is no player 4: assets/keys.toml has no [player4]");
}

#[test]
fn players_are_rivals_for_a_key_but_not_for_a_button() {
    let mut controls = three();
    controls.rebind(2, "fire".into());
    tap(&mut controls, KeyF);
    let input = tick(&mut controls);
    assert_eq!([0, 1, 2].map(|it| input.player(it).keys("fire")), ["Space", "Enter", "F"]);

    (0..2).for_each(|pad| _ = controls.pad(pad, PadEvent::Plugged));
    controls.rebind(3, "go".into());
    assert!(fired_by(&mut controls, 1).is_empty() && tick(&mut controls).rebinding);
    assert!(fired_by(&mut controls, 0).is_empty() && !tick(&mut controls).rebinding);
    assert_eq!(fired_by(&mut controls, 1), [0, 1]);
    assert_eq!(fired_by(&mut controls, 0), [0]);
    assert_eq!(Vec::from_iter(controls.overrides().keys()), ["1:fire", "2:fire", "3:fire", "3:go"]);
}

#[test]
fn a_players_binding_is_kept_in_options_of_version_1() {
    let (mut controls, mut later) = (three(), three());
    controls.rebind(2, "fire".into());
    tap(&mut controls, KeyG);
    let file = Options { bindings: controls.overrides().clone(), ..Options::default() }.write();
    let text = String::from_utf8_lossy(&file);
    assert!(text.starts_with("version = 1\n") && text.contains("\"2:fire\" = [\"G\""), "{text}");
    later.set_overrides(Options::read(&file).unwrap().bindings);
    tap(&mut later, KeyG);
    assert_eq!(firing(&mut later), [2]);
}

#[test]
fn each_player_has_32_actions_and_a_bad_declaration_is_explained() {
    let mut controls = three();
    let many = |prefix: &str| (0..32).map(|it| format!("{prefix}{it} = []\n")).collect::<String>();
    let full = format!("[game]\n{}[player1]\n{}[player2]\n{}", many("a"), many("b"), many("c"));
    reload(&mut controls, &full).unwrap();
    controls.hold(&["2:c31"]).unwrap();
    assert!(tick(&mut controls).player(2).held("c31"));
    for (text, expected) in [
        (&*format!("{full}[players]\nextra = []"), ":101: too many actions; the limit is 32"),
        ("[game]\n[player5]", ":2: the players are [player1] to [player4]"),
        ("[game]\n[players]\na = []", ":2: say how many players there are"),
        ("[game]\n[player1]", ":2: player 1 has no actions"),
        ("[game]\n[players]\na = \"W\"\n[player1]", ":3: W would work every player at once"),
        ("[game]\n[player1]\na = \"P\"\n[host]\npause = \"P\"", ":3: P is already the host's"),
    ] {
        let error = reload(&mut controls, text).unwrap_err();
        assert!(error.starts_with(&format!("assets/keys.toml{expected}")), "{error}");
    }
}
