//! A lost ship is replaced while there are spares. After the last, the run is over.

use hotshot_api::{FIELD, World};

use super::player::hull::Survival;
use super::run::Run;
use super::{score, shockwave};
use crate::health::Health;
use crate::physics::Physics;
use crate::{sound, ticks};

pub fn count_ships(world: &mut World) {
    let rules = world.tuning::<Survival>();
    let flying = super::player::find(world).is_some();
    let run = world.resource_mut::<Run>();
    run.steps += u32::from(!run.over);
    if flying || run.over {
        return;
    }
    run.adrift += 1;
    if run.adrift < ticks(rules.respawn_delay) {
        return;
    }
    run.adrift = 0;
    if run.spare_ships == 0 && !run.demo {
        run.over = true;
        score::enter(world);
        return sound::play(world, "lose", FIELD / 2.0);
    }
    run.spare_ships = run.spare_ships.saturating_sub(1);
    let Ok((physics, health)) = world.spawn_as::<(Physics, Health)>("fighter") else { return };
    physics.position = FIELD / 2.0;
    health.immune = ticks(rules.respawn_grace);
    shockwave::release(world, FIELD / 2.0, rules.respawn_clearing);
}

#[cfg(test)]
mod tests {

    use super::super::player::Fighter;
    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn three_ships_then_the_end() {
        let (mut game, _) = arena();
        for ships_after in [1, 1, 0] {
            assert!(!game.world().resource::<Run>().over);
            game.clear::<Fighter>();
            game.run(200, count_ships);
            assert_eq!(game.count::<Fighter>(), ships_after);
        }
        assert!(game.world().resource::<Run>().over);
    }
}
