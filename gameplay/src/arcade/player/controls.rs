//! Turns each player's keys, sticks and mouse into what their ship is asked to do.

use glam::{Vec2, vec2};
use hotshot_api::{Component, Data, Input, PlayerInput, World, math};

use super::{Craft, Fighter, Flying};
use crate::arcade::run::{Cheats, Mode, Run};
use crate::physics::Physics;

#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(u8)]
pub enum Helm {
    /// The ship turns (1 is left), and flies the way that it points.
    ThrustAndTurn { turn: f32, thrust: f32, brake: f32 },
    /// The ship flies one way and points another.
    TwinStick { push: Vec2, aim: f32 },
}

#[derive(Clone, Copy, Component)]
pub struct Controls {
    pub helm: Helm,
    /// These two stay set until a step uses them, so that slow motion loses no tap.
    pub fire: bool,
    pub bomb: bool,
    /// Whether the mouse has moved since an aiming key or stick last did.
    pub mouse_aims: bool,
}

/// What a player flies with, unless the pilot flies for them. One who is alone has every key and pad.
pub fn seat<'w>(world: &World<'w>, player: u8) -> Option<PlayerInput<'w>> {
    let number = match world.resource::<Run>().setup.mode {
        _ if world.resource::<Cheats>().autopilot => return None,
        Mode::Wingman if player > 1 => return None,
        Mode::Solo | Mode::Wingman => Input::ANYONE,
        Mode::Pair => player,
    };
    Some(world.input().player(number))
}

/// When two share the keyboard, it lies beside player 2's half.
pub fn has_the_mouse(seat: PlayerInput) -> bool {
    matches!(seat.number, Input::ANYONE | 2)
}

pub fn read(world: &mut World, menu_has_the_input: bool) {
    // The button that closes a menu must not drop a bomb as well.
    if menu_has_the_input {
        return;
    }
    world.visit::<(Fighter, Craft, Controls, Physics, Flying)>(
        |world, (fighter, craft, controls, ship, _)| {
            let Some(seat) = seat(world, fighter.player) else { return };
            controls.fire |= seat.held("fire");
            controls.bomb |= seat.pressed("bomb");
            controls.helm = if craft.twin_stick {
                two_sticks(world.input(), seat, controls, ship)
            } else {
                let (thrust, brake) = (seat.value("thrust"), seat.value("brake"));
                Helm::ThrustAndTurn { turn: seat.axis("right", "left"), thrust, brake }
            };
        },
    );
}

fn two_sticks(input: &Input, seat: PlayerInput, controls: &mut Controls, ship: &Physics) -> Helm {
    let push = vec2(seat.axis("left", "right"), seat.axis("brake", "thrust")).clamp_length_max(1.0);
    let stick = vec2(seat.axis("aim_left", "aim_right"), seat.axis("aim_down", "aim_up"));
    let stick_aims = stick.length() > 0.3;
    let has_mouse = has_the_mouse(seat);
    controls.mouse_aims = has_mouse && !stick_aims && (controls.mouse_aims || input.pointer_moved);
    controls.fire |= stick_aims || (has_mouse && input.held("click"));
    let toward = match (stick_aims, controls.mouse_aims) {
        (true, _) => stick,
        (_, true) => input.world_pointer - ship.position,
        _ => push,
    };
    let aim = if toward == Vec2::ZERO { ship.angle } else { math::angle_of(toward) };
    Helm::TwinStick { push, aim }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;
    use crate::testing::{Stage, arena, pair};

    fn listen(world: &mut World) {
        read(world, false);
    }

    #[test]
    fn twin_stick_aims_with_whichever_of_mouse_and_stick_moved_last() {
        let (mut game, ship) = arena();
        game.edit(ship, |craft: &mut Craft| craft.twin_stick = true);
        let input = game.input_mut();
        (input.world_pointer, input.pointer_moved) = (vec2(700.0, 300.0), true);
        game.hold(&["thrust"]);
        game.tick(listen);
        let controls = game.read::<Controls>(ship);
        assert_eq!(controls.helm, Helm::TwinStick { push: Vec2::Y, aim: -FRAC_PI_2 });
        assert!(!controls.fire);

        game.hold(&["aim_left"]);
        game.tick(listen);
        let controls = game.read::<Controls>(ship);
        assert_eq!(controls.helm, Helm::TwinStick { push: Vec2::ZERO, aim: FRAC_PI_2 });
        assert!(controls.fire && !controls.mouse_aims);
    }

    #[test]
    fn each_of_two_works_their_own_ship_and_nobody_works_the_pilots() {
        for (mode, bombing) in [(Mode::Pair, true), (Mode::Wingman, false)] {
            let (mut game, ships) = pair();
            game.world().resource_mut::<Run>().setup.mode = mode;
            game.hold(&["fire", "2:bomb"]);
            game.tick(listen);
            let asked = ships.map(|ship| game.read::<Controls>(ship)).map(|it| (it.fire, it.bomb));
            assert_eq!(asked, [(true, false), (false, bombing)]);
        }
    }

    #[test]
    fn a_tap_shorter_than_a_tick_counts_even_in_slow_motion() {
        let (mut game, _) = arena();
        crate::arcade::clock::slow_motion(&mut game.world(), 2.0);
        game.tick(crate::update);
        game.input_mut().action_mut("fire").unwrap().pressed = true;
        game.tick(crate::update);
        game.hold(&[]);
        game.run(5, crate::update);
        assert_eq!(game.world().occupancy("bolt").live, 1);
    }
}
