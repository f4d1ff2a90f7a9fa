//! The setting and a second player each change the odds, and the two multiply.

use hotshot_api::{Data, Tuning, World};

use super::run::{Level, Mode, Run};

/// Factors on what the other files say.
#[derive(Clone, Copy, Data)]
pub struct Odds {
    /// The number of enemies.
    #[default(1.0)]
    pub numbers: f32,
    /// Their hit points.
    #[default(1.0)]
    pub toughness: f32,
    /// A boss's, on top of that.
    #[default(1.0)]
    pub bosses: f32,
    /// The speed of their bullets.
    #[default(1.0)]
    pub shot_speed: f32,
    /// Added to the scene's.
    pub spare_ships: i32,
}

#[derive(Clone, Copy, Tuning)]
pub struct Difficulty {
    pub easy: Odds,
    pub hard: Odds,
    pub two_players: Odds,
}

pub fn odds(world: &World) -> Odds {
    let (rules, setup) = (world.tuning::<Difficulty>(), &world.resource::<Run>().setup);
    let mut odds = match setup.level {
        Level::Easy => rules.easy,
        Level::Normal => Odds::default(),
        Level::Hard => rules.hard,
    };
    if setup.mode != Mode::Solo {
        odds.numbers *= rules.two_players.numbers;
        odds.toughness *= rules.two_players.toughness;
        odds.bosses *= rules.two_players.bosses;
        odds.shot_speed *= rules.two_players.shot_speed;
        odds.spare_ships += rules.two_players.spare_ships;
    }
    odds
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::super::foe::{Foe, launch};
    use super::*;
    use crate::health::Health;
    use crate::physics::Physics;
    use crate::shoot::Bullet;
    use crate::testing::{Stage, arena};

    #[test]
    fn a_harder_setting_has_tougher_bosses_and_faster_bullets_and_two_face_more() {
        let meet = |mode, level| {
            let (mut game, _) = arena();
            let mut world = game.world();
            let setup = &mut world.resource_mut::<Run>().setup;
            (setup.mode, setup.level) = (mode, level);
            for prefab in ["warden", "orb"] {
                launch(&mut world, prefab.into(), 100.0, 0.0, Vec2::ZERO);
            }
            let (boss, orb) = (game.first::<Foe>(), game.first::<Bullet>());
            (game.read::<Health>(boss).hp, game.read::<Physics>(orb).velocity.y)
        };
        let [easy, normal, hard] =
            [Level::Easy, Level::Normal, Level::Hard].map(|level| meet(Mode::Solo, level));
        assert!(easy.0 < normal.0 && normal.0 < hard.0 && easy.1 < normal.1 && normal.1 < hard.1);
        assert!(meet(Mode::Pair, Level::Hard).0 > hard.0);
    }
}
