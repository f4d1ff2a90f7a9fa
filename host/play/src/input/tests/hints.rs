use super::KeyCode::*;

use super::super::legends::Legends;
use super::*;

#[test]
fn every_control_has_words_that_fit_a_hint() {
    let legends = Legends::default();
    for (control, name) in Control::all() {
        assert!(!legends.label(&[control], false).is_empty(), "{name}");
    }
    for (name, words) in [
        ("MouseLeft", "Left click"),
        ("MouseBack", "Mouse back"),
        ("ControlLeft", "Left Ctrl"),
        ("ShiftRight", "Right Shift"),
        ("BracketLeft", "Left bracket"),
        ("PageUp", "Page up"),
        ("Numpad1", "Numpad 1"),
        ("F12", "F12"),
        ("PadSouth", "South button"),
        ("PadStart", "Start"),
        ("DPadLeft", "D-pad left"),
        ("RightTrigger", "Right trigger"),
    ] {
        assert_eq!(legends.of(name.parse().unwrap()), words);
    }
}

#[test]
fn a_hint_says_what_is_printed_on_the_key() {
    for (key, printed, hint) in [
        (KeyW, 'z', "Z"),
        (KeyM, ',', "Comma"),
        (Semicolon, 'ö', "Ö"),
        (Minus, 'ß', "ß"),
        (Digit1, '&', "1"),
        (KeyW, 'ц', "W"),
        (Space, ' ', "Space"),
        (Escape, '\u{1b}', "Escape"),
        (NumpadAdd, '+', "Numpad add"),
    ] {
        let mut controls = controls();
        controls.set_overrides([("go".to_owned(), vec![key.into()])].into());
        controls.set_layout([(key, printed)].into());
        assert_eq!(tick(&mut controls).keys("go"), hint);
    }
}

#[test]
fn the_hosts_own_hints_follow_the_layout() {
    let mut controls = controls();
    controls.set_layout([(KeyP, 'l')].into());
    assert_eq!(controls.host_label(HostKey::Pause), Some("L"));
    controls.rebind(Input::ANYONE, "fire".into());
    tap(&mut controls, KeyP);
    assert!(controls.take_message().unwrap().starts_with("L is already the host's"));
}
