//! A lost ship is replaced while there are spares. After the last, the run is over.

use hotshot_api::{FIELD, Request, Resource, Score, World};

use super::director::Director;
use super::player::{self, hull::Survival};
use super::score::Tally;
use super::shockwave;
use crate::health::Health;
use crate::physics::Physics;
use crate::{sound, ticks};

#[derive(Clone, Copy, Resource)]
pub struct Run {
    pub spare_ships: u32,
    pub bombs: u32,
    /// How long it has lasted.
    pub steps: u32,
    /// Steps since the ship was lost.
    pub adrift: u32,
    /// The last ship is lost.
    pub over: bool,
    /// The last boss has been beaten.
    pub won: bool,
    /// The title's demo: one wave for ever, and no end of ships.
    pub demo: bool,
    pub cheated: bool,
    /// The points that this run has entered in the table of scores.
    pub entered: u64,
}

pub fn count_ships(world: &mut World) {
    let rules = world.tuning::<Survival>();
    let flying = player::find(world).is_some();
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
        enter_score(world);
        return sound::play(world, "lose", FIELD / 2.0);
    }
    run.spare_ships = run.spare_ships.saturating_sub(1);
    let Ok(ship) = world.spawn("fighter") else { return };
    if let Some(physics) = world.get_mut::<Physics>(ship) {
        physics.position = FIELD / 2.0;
    }
    if let Some(health) = world.get_mut::<Health>(ship) {
        health.immune = ticks(rules.respawn_grace);
    }
    shockwave::release(world, FIELD / 2.0, rules.respawn_clearing);
}

/// Enters the run in the table of scores, if it was fair and has gained since it last was.
pub fn enter_score(world: &mut World) {
    let points = world.resource::<Tally>().points;
    let run = world.resource_mut::<Run>();
    if run.demo || run.cheated || points <= run.entered {
        return;
    }
    run.entered = points;
    let (wave, ticks) = (world.resource::<Director>().wave, world.resource::<Run>().steps);
    world.request(Request::Score(Score { points, wave, ticks }));
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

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

    #[test]
    fn only_a_fair_run_enters_its_score_and_only_once() {
        for (scene, cheated, entries) in
            [("arcade", false, 1), ("arcade", true, 0), ("title", false, 0)]
        {
            let mut game = Sandbox::scene(scene);
            game.world().resource_mut::<Tally>().points = 500;
            game.world().resource_mut::<Run>().cheated = cheated;
            game.tick(|world| (0..2).for_each(|_| enter_score(world)));
            assert_eq!(game.requests().len(), entries);
        }
    }
}
