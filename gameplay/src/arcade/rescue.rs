//! A fallen player is brought back by one who stays beside the wreck, or by the end of the wave.
//! Failing that they take a spare ship. With nobody flying and no spare, the run is over.

use hotshot_api::{Entity, TICK, World};

use super::career::records;
use super::player::hull::{self, Survival};
use super::player::{self, Fighter, Wreck};
use super::run::Run;
use super::shockwave;
use super::walls::ARENA;
use super::wave::{Director, Stage};
use crate::health::Health;
use crate::physics::Physics;
use crate::{sound, ticks};

pub fn bring_back(world: &mut World) {
    let (rules, flying) = (world.tuning::<Survival>(), player::places(world));
    let is_clear = world.resource::<Director>().stage == Stage::Cleared && !flying.is_empty();
    let run = world.resource_mut::<Run>();
    if run.over {
        return;
    }
    run.steps += 1;
    run.adrift = if flying.is_empty() { run.adrift + 1 } else { 0 };
    let all_lost = run.adrift >= ticks(rules.respawn_delay).max(1);
    // A save may hold no ship at all, not even a wreck.
    if world.entities::<Fighter>().next().is_none()
        && let Ok(ship) = world.spawn("fighter")
    {
        hull::wreck(world, ship);
    }

    world.visit::<(Entity, Wreck, Physics, Health)>(|world, (ship, wreck, physics, health)| {
        wreck.age += 1;
        if flying.any_within(physics.position, rules.rescue_reach) {
            wreck.mended += TICK / rules.rescue_time;
        }
        health.hp = if wreck.mended >= 1.0 || is_clear {
            (health.full / 2).max(1)
        } else if (all_lost || wreck.age >= ticks(rules.rescue_wait)) && take_spare(world) {
            health.full
        } else {
            return;
        };
        health.immune = ticks(rules.respawn_grace);
        world.remove::<Wreck>(ship);
        shockwave::release(world, physics.position, rules.respawn_clearing);
        sound::play(world, "repair", physics.position);
    });

    if all_lost && player::places(world).is_empty() {
        world.resource_mut::<Run>().over = true;
        records::finish(world);
        sound::play(world, "lose", ARENA.middle());
    }
}

fn take_spare(world: &mut World) -> bool {
    let run = world.resource_mut::<Run>();
    let has_one = run.spare_ships > 0 || run.demo;
    run.spare_ships = run.spare_ships.saturating_sub(1);
    has_one
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use hotshot_world::Sandbox;

    use super::*;
    use crate::testing::{Stage as _, arena, pair};

    /// A pair with so many spares, of whom player 1 has fallen far from player 2.
    fn one_down(spares: u32) -> (Sandbox, [Entity; 2]) {
        let (mut game, ships) = pair();
        game.world().resource_mut::<Run>().spare_ships = spares;
        game.send(ships[0], Vec2::ZERO);
        hull::wreck(&mut game.world(), ships[0]);
        (game, ships)
    }

    /// A ship's share of its hull and the spares that are left, after so many seconds.
    fn after(game: &mut Sandbox, seconds: f32, ship: Entity) -> (f32, u32) {
        game.run(ticks(seconds), bring_back);
        (game.read::<Health>(ship).share(), game.world().resource::<Run>().spare_ships)
    }

    #[test]
    fn three_ships_then_the_end() {
        let (mut game, ship) = arena();
        for outcome in [(1.0, 1), (1.0, 0), (0.0, 0)] {
            assert!(!game.world().resource::<Run>().over);
            hull::wreck(&mut game.world(), ship);
            assert_eq!(after(&mut game, 2.0, ship), outcome);
        }
        assert!(game.world().resource::<Run>().over);
    }

    #[test]
    fn a_friend_who_stays_beside_a_wreck_saves_the_spare() {
        let (mut game, ships) = one_down(1);
        assert_eq!(after(&mut game, 3.0, ships[0]), (0.0, 1));
        game.send(ships[1], Vec2::X * 30.0);
        let (hull, spares) = after(&mut game, 3.0, ships[0]);
        assert!(hull > 0.0 && hull <= 0.5 && spares == 1);
    }

    #[test]
    fn a_wreck_that_is_left_takes_a_spare_or_waits_for_the_end_of_the_wave() {
        let (mut game, ships) = one_down(1);
        assert_eq!(after(&mut game, 15.0, ships[0]), (1.0, 0));
        let (mut game, ships) = one_down(0);
        assert_eq!(after(&mut game, 15.0, ships[0]), (0.0, 0));
        game.world().resource_mut::<Director>().stage = Stage::Cleared;
        assert!(after(&mut game, 0.1, ships[0]).0 > 0.0);
    }

    #[test]
    fn the_run_ends_only_when_both_are_down() {
        let (mut game, ships) = one_down(0);
        game.run(900, bring_back);
        assert!(!game.world().resource::<Run>().over);
        hull::wreck(&mut game.world(), ships[1]);
        game.run(120, bring_back);
        assert!(game.world().resource::<Run>().over);
    }

    #[test]
    fn a_world_with_no_ship_gets_a_spare() {
        let (mut game, _) = arena();
        game.clear::<Fighter>();
        game.run(120, bring_back);
        let ship = game.first::<Fighter>();
        assert_eq!(after(&mut game, 1.0, ship), (1.0, 1));
    }
}
