//! Shake, ripples, lightning and floating words: what makes an event felt. No rule reads them.

use glam::{Vec2, Vec3, vec3};
use hotshot_api::{Effect, Resource, TICK, Text, World};

pub const CYAN: Vec3 = vec3(0.3, 0.9, 1.0);
pub const GOLD: Vec3 = vec3(1.0, 0.82, 0.3);
pub const RED: Vec3 = vec3(1.0, 0.22, 0.33);

#[derive(Clone, Copy, Resource)]
#[was("Camera")]
pub struct Shake {
    /// From 0 to 1. The picture shakes by its square, so small knocks barely show.
    pub trauma: f32,
}

/// A wave that runs out through the grid.
#[derive(Clone, Copy, Effect)]
pub struct Ripple {
    pub position: Vec2,
    /// How far it gets.
    pub reach: f32,
    pub color: Vec3,
    #[default(1.0)]
    pub life: f32,
}

#[derive(Clone, Copy, Effect)]
pub struct Lightning {
    pub from: Vec2,
    pub to: Vec2,
    #[default(1.0)]
    pub life: f32,
}

/// Words, a number or both, that rise and fade.
#[derive(Clone, Copy, Effect)]
pub struct Popup {
    pub position: Vec2,
    pub words: Text<16>,
    /// Left out if 0.
    pub number: u64,
    pub color: Vec3,
    #[default(1.0)]
    pub life: f32,
}

/// Small knocks add up only so far, or a busy fight would never hold still.
pub fn shake(world: &mut World, amount: f32) {
    let shake = world.resource_mut::<Shake>();
    let limit = (amount * 3.0).clamp(0.4, 1.0);
    shake.trauma = (shake.trauma + amount).min(limit).max(shake.trauma);
}

pub fn ripple(world: &mut World, position: Vec2, reach: f32, color: Vec3) {
    let mut ripple = Ripple::default();
    (ripple.position, ripple.reach, ripple.color) = (position, reach, color);
    world.emit(ripple);
}

pub fn lightning(world: &mut World, from: Vec2, to: Vec2) {
    let mut lightning = Lightning::default();
    (lightning.from, lightning.to) = (from, to);
    world.emit(lightning);
}

pub fn announce(world: &mut World, position: Vec2, words: &str, number: u64, color: Vec3) {
    let mut popup = Popup::default();
    (popup.position, popup.color) = (position, color);
    (popup.words, popup.number) = (words.into(), number);
    world.emit(popup);
}

impl Ripple {
    /// How much life it loses each step: the large ones last longer.
    pub fn decay(&self) -> f32 {
        TICK / (0.4 + self.reach / 1200.0)
    }
}

pub fn fade(world: &mut World) {
    let shake = world.resource_mut::<Shake>();
    shake.trauma = (shake.trauma - 1.5 * TICK).max(0.0);
    world.retain_effects(|ripple: &mut Ripple| {
        ripple.life -= ripple.decay();
        ripple.life > 0.0
    });
    world.retain_effects(|lightning: &mut Lightning| {
        lightning.life -= 6.0 * TICK;
        lightning.life > 0.0
    });
    world.retain_effects(|popup: &mut Popup| {
        popup.position.y += 30.0 * TICK * popup.life;
        // Words take longer to read than a number.
        popup.life -= if popup.words.as_str().len() < 2 { 1.6 } else { 0.6 } * TICK;
        popup.life > 0.0
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::arena;

    #[test]
    fn many_small_knocks_shake_less_than_one_large_and_all_of_it_fades() {
        let (mut game, _) = arena();
        game.run(50, |world| shake(world, 0.1));
        assert!(game.world().resource::<Shake>().trauma < 0.5);
        game.tick(|world| {
            shake(world, 0.7);
            ripple(world, Vec2::ZERO, 900.0, RED);
            lightning(world, Vec2::ZERO, Vec2::ONE);
            announce(world, Vec2::ZERO, "EXTRA SHIP", 0, GOLD);
        });
        assert_eq!(game.world().resource::<Shake>().trauma, 1.0);
        game.run(120, fade);
        let world = game.world();
        assert_eq!(world.resource::<Shake>().trauma, 0.0);
        assert!(world.effects::<Ripple>().is_empty() && world.effects::<Popup>().is_empty());
        assert!(world.effects::<Lightning>().is_empty());
    }
}
