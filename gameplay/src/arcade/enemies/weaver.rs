//! A weaver sidesteps the shots that are about to hit it. A wall leaves it nowhere to go.

use glam::Vec2;
use hotshot_api::{Component, TICK, World};

use crate::arcade::player::bolts::Bolt;
use crate::physics::Physics;

#[derive(Clone, Copy, Component)]
pub struct Weaver {
    /// How far off it sees a shot.
    pub sight: f32,
    /// Pixels a second, gained each second.
    pub reflex: f32,
}

pub fn dodge(world: &mut World) {
    let shots = world.collect(world.each::<(Physics, Bolt)>().map(|(shot, _)| *shot));
    for (weaver, me) in world.each_mut::<(Weaver, Physics)>() {
        let mut escape = Vec2::ZERO;
        for shot in
            shots.iter().filter(|shot| shot.position.distance(me.position) < 2.0 * weaver.sight)
        {
            let (offset, way) = (me.position - shot.position, shot.velocity.normalize_or_zero());
            let (ahead, aside) = (offset.dot(way), offset.dot(way.perp()));
            if ahead > 0.0 && ahead < weaver.sight && aside.abs() < me.radius * 2.2 {
                escape += way.perp() * aside.signum();
            }
        }
        me.velocity += escape.normalize_or_zero() * weaver.reflex * TICK;
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn a_weaver_steps_away_from_a_shot_that_is_coming_and_ignores_one_that_is_going() {
        for (speed, dodges) in [(600.0, true), (-600.0, false)] {
            let (mut game, _) = arena();
            let weaver = game.place("weaver", vec2(200.0, 105.0));
            let bolt = game.place("bolt", vec2(100.0, 100.0));
            game.edit(bolt, |physics: &mut Physics| physics.velocity.x = speed);
            super::super::rehearse(&mut game, 10, dodge);
            assert_eq!(game.read::<Physics>(weaver).position.y > 120.0, dodges);
        }
    }
}
