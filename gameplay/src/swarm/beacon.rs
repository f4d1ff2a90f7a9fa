//! The player's ship flies by thrust and turn. When its hull gives out, the score starts again.

use glam::Vec2;
use hotshot_api::{Component, Entity, FIELD, Request, Resource, TICK, World, math};

use crate::health::Health;
use crate::physics::Physics;
use crate::{particles, sound, ticks};

#[derive(Clone, Copy, Component)]
pub struct Beacon {
    /// Pixels a second, gained each second.
    pub thrust: f32,
    /// Degrees a second.
    pub turn_rate: f32,
}

#[derive(Clone, Copy, Resource)]
pub struct Siege {
    pub score: u32,
    pub best: u32,
    /// 0 while the storm blows all round, and 1 when it is gathered into a beam.
    pub focus: f32,
}

/// How near the edge the ship can go.
const BORDER: Vec2 = Vec2::splat(60.0);

pub fn find(world: &World) -> Option<Physics> {
    Some(*world.each::<(Beacon, Physics)>().next()?.1)
}

pub fn fly(world: &mut World) {
    let input = world.input();
    if input.pressed("menu") {
        world.request(Request::Scene("title".into()));
    }
    let siege = world.resource_mut::<Siege>();
    siege.focus = (siege.focus + if input.held("fire") { 0.08 } else { -0.08 }).clamp(0.0, 1.0);
    for (beacon, physics) in world.each_mut::<(Beacon, Physics)>() {
        physics.spin = input.axis("right", "left") * beacon.turn_rate.to_radians();
        let push = beacon.thrust * (input.value("thrust") - input.value("brake"));
        physics.velocity += math::direction(physics.angle) * push * TICK;
        physics.position = physics.position.clamp(BORDER, FIELD - BORDER);
    }
}

pub fn wound(world: &mut World, damage: i32) {
    let first = world.each::<(Entity, Beacon, Physics)>().next();
    let Some((ship, _, &Physics { position, .. })) = first else { return };
    if !crate::health::hurt(world, ship, damage) {
        return;
    }
    sound::play(world, "hurt", position);
    if let Some(health) = world.get_mut::<Health>(ship).filter(|health| health.is_dead()) {
        (health.hp, health.immune) = (health.full, ticks(3.0));
        world.resource_mut::<Siege>().score = 0;
        particles::explode(world, position, particles::EMBER, 40.0);
        sound::play(world, "lose", position);
    }
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::*;
    use crate::testing::Stage;

    #[test]
    fn a_lost_hull_costs_the_score_and_play_goes_on() {
        let mut game = Sandbox::scene("swarm");
        let ship = game.first::<Beacon>();
        game.world().resource_mut::<Siege>().score = 7;
        let outcomes = [60, 60, 60].map(|damage| {
            game.tick(|world| wound(world, damage));
            (game.read::<Health>(ship).hp, game.world().resource::<Siege>().score)
        });
        assert_eq!(outcomes, [(40, 7), (100, 0), (100, 0)]);
    }
}
