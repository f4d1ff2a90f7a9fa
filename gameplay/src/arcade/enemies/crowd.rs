//! Enemies push each other apart, so that a pack stays a pack and not a single dot.

use glam::Vec2;
use hotshot_api::{World, math};

use crate::arcade::foe::Foe;
use crate::broad_phase::Body;
use crate::health::Team;
use crate::hits;
use crate::physics::Physics;

pub fn jostle(world: &mut World) {
    let foes = hits::targets(world, Team::Enemy);
    for (entity, physics, _) in world.each_mut::<(hotshot_api::Entity, Physics, Foe)>() {
        let (me, mut push) = (Body::of(entity, physics), Vec2::ZERO);
        foes.each_touch(&me, &mut |other, _| {
            if other.entity != entity {
                let offset = me.position - other.position;
                let overlap = (me.radius + other.radius - offset.length()).max(0.0);
                // The smaller gives way. Two in the very same place each pick a way of their own.
                let (mine, theirs) = (me.radius * me.radius, other.radius * other.radius);
                let away = offset.normalize_or(math::direction(entity.index() as f32));
                push += away * overlap * theirs / (mine + theirs + 1.0);
            }
        });
        physics.velocity += push * 6.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn enemies_in_one_place_part_and_the_smaller_gives_way() {
        let (mut game, _) = arena();
        let foes = ["mite", "hive"].map(|prefab| game.place(prefab, Vec2::splat(200.0)));
        super::super::rehearse(&mut game, 20, jostle);
        let [mite, hive] = foes.map(|foe| game.read::<Physics>(foe));
        assert!(mite.position.distance(hive.position) > mite.radius + hive.radius);
        assert!(mite.velocity.length() > 4.0 * hive.velocity.length());
    }
}
