//! Turns keys, sticks and the mouse into what the ship is asked to do.

use glam::{Vec2, vec2};
use hotshot_api::{Data, Input, Resource, World, math};

use crate::arcade::run::Cheats;

#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(u8)]
pub enum Helm {
    /// The ship turns (1 is left), and flies the way that it points.
    ThrustAndTurn { turn: f32, thrust: f32, brake: f32 },
    /// The ship flies one way and points another.
    TwinStick { push: Vec2, aim: f32 },
}

#[derive(Clone, Copy, Resource)]
pub struct Controls {
    pub helm: Helm,
    /// These two stay set until a step uses them, so that slow motion loses no tap.
    pub fire: bool,
    pub bomb: bool,
    /// Whether the mouse has moved since an aiming key or stick last did.
    pub mouse_aims: bool,
}

pub fn twin_stick(input: &Input) -> bool {
    input.setting("twin_stick").is_some_and(|value| value >= 0.5)
}

pub fn read(world: &mut World, menu_has_the_input: bool) {
    // The button that closes a menu must not drop a bomb as well.
    if world.resource::<Cheats>().autopilot || menu_has_the_input {
        return;
    }
    let (input, ship) = (world.input(), super::find(world));
    let controls = world.resource_mut::<Controls>();
    controls.fire |= input.held("fire");
    controls.bomb |= input.pressed("bomb");
    if !twin_stick(input) {
        let (thrust, brake) = (input.value("thrust"), input.value("brake"));
        controls.helm = Helm::ThrustAndTurn { turn: input.axis("right", "left"), thrust, brake };
        return;
    }
    let Some((_, ship)) = ship else { return };
    let push =
        vec2(input.axis("left", "right"), input.axis("brake", "thrust")).clamp_length_max(1.0);
    let stick = vec2(input.axis("aim_left", "aim_right"), input.axis("aim_down", "aim_up"));
    let stick_aims = stick.length() > 0.3;
    controls.mouse_aims = !stick_aims && (controls.mouse_aims || input.pointer_moved);
    controls.fire |= stick_aims || input.held("click");
    let toward = match (stick_aims, controls.mouse_aims) {
        (true, _) => stick,
        (_, true) => input.pointer - ship.position,
        _ => push,
    };
    let aim = if toward == Vec2::ZERO { ship.angle } else { math::angle_of(toward) };
    controls.helm = Helm::TwinStick { push, aim };
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;
    use crate::arcade::menu;
    use crate::testing::arena;

    fn listen(world: &mut World) {
        menu::navigate(world);
        read(world, menu::has_the_input(world));
    }

    #[test]
    fn twin_stick_aims_with_whichever_of_mouse_and_stick_moved_last() {
        let (mut game, _) = arena();
        *game.input_mut().setting_mut("twin_stick").unwrap() = 1.0;
        (game.input_mut().pointer, game.input_mut().pointer_moved) = (vec2(700.0, 300.0), true);
        game.hold(&["thrust"]);
        game.tick(listen);
        let controls = *game.world().resource::<Controls>();
        assert_eq!(controls.helm, Helm::TwinStick { push: Vec2::Y, aim: -FRAC_PI_2 });
        assert!(!controls.fire);

        game.hold(&["aim_left"]);
        game.tick(listen);
        let controls = *game.world().resource::<Controls>();
        assert_eq!(controls.helm, Helm::TwinStick { push: Vec2::ZERO, aim: FRAC_PI_2 });
        assert!(controls.fire && !controls.mouse_aims);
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
