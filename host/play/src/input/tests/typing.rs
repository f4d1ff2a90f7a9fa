//! Text, the wheel, and the host's keys beside them.

use hotshot_api::Edit;

use super::*;

#[test]
fn text_and_edits_reach_ticks_whole_and_in_order() {
    let mut controls = controls();
    controls.typing.is_wanted = true;
    controls.type_text("añ\0\r");
    // The second is a repeat.
    (0..2).for_each(|_| _ = controls.change(KeyCode::Backspace.into(), 1.0));
    controls.type_text(&"語".repeat(100));
    controls.fill(&mut Input::default());
    let ticks = [0; 5].map(|_| tick(&mut controls));
    assert_eq!(ticks.map(|it| it.typed().chars().count()), [2, 0, 85, 15, 0]);
    assert_eq!(
        ticks.map(|it| it.edit() == Some(Edit::Backspace)),
        [true, true, false, false, false]
    );

    controls.compose(&("あ".repeat(30) + "ん"));
    assert!(tick(&mut controls).composing().ends_with("あん"));
}

#[test]
fn the_hosts_keys_are_silent_while_text_is_wanted_unless_time_has_stopped() {
    let mut controls = controls();
    reload(&mut controls, &KEYS.replace("[host]", "[host]\nfullscreen = \"F11\"")).unwrap();
    controls.typing.is_wanted = true;
    assert_eq!(tap(&mut controls, KeyP), None);
    assert_eq!([0; 2].map(|_| controls.change(Comma.into(), 1.0)), [None; 2]);
    assert_eq!(tap(&mut controls, KeyCode::F11), Some(HostKey::Fullscreen));
    controls.typing.is_paused = true;
    assert_eq!(tap(&mut controls, KeyP), Some(HostKey::Pause));
}

#[test]
fn the_wheel_adds_up_for_one_tick_and_only_a_scripts_outlasts_a_pause() {
    let mut controls = controls();
    [1.0, f32::NAN, 0.5].into_iter().for_each(|notches| controls.turn_wheel(notches));
    assert_eq!([0; 2].map(|_| tick(&mut controls).wheel()), [1.5, 0.0]);
    controls.script("a", -2.0);
    controls.forget_taps();
    let input = tick(&mut controls);
    assert_eq!((input.typed(), input.wheel()), ("a", -2.0));
    controls.turn_wheel(1.0);
    controls.type_text("b");
    controls.forget_taps();
    let input = tick(&mut controls);
    assert_eq!((input.typed(), input.wheel()), ("", 0.0));
}

#[test]
fn a_finished_game_has_only_the_key_for_full_screen_and_the_rest_can_be_bound() {
    let root = hotshot_world::Disk::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    let mut controls = Controls::load(&root).unwrap();
    controls.ship();
    for _ in 0..2 {
        let keys: Vec<_> = Control::all().filter_map(|(it, _)| tap(&mut controls, it)).collect();
        assert_eq!(keys, [HostKey::Fullscreen]);
        controls.reload(&root).unwrap();
    }
    controls.rebind(Input::ANYONE, "fire".into());
    tap(&mut controls, KeyP);
    assert!(controls.overrides()["fire"].contains(&KeyP.into()));
}

#[test]
fn a_key_that_types_nothing_is_told_from_a_pad() {
    let mut controls = controls();
    controls.typing.is_wanted = true;
    tap(&mut controls, KeyW);
    assert!(tick(&mut controls).is_keyed);
    controls.change(ArrowUp.into(), 1.0);
    assert_eq!([0; 2].map(|_| tick(&mut controls).is_keyed), [true; 2]);
    controls.change(ArrowUp.into(), 0.0);
    tap(&mut controls, Pad::South);
    assert!(!tick(&mut controls).is_keyed);
}
