//! Carries what was chosen in the hangar into the scene that plays it, and to the next visit.

use hotshot_api::{Data, Entity, Persistent, PrefabId, Request, Rng, World};

use super::feats::Feats;
use super::records;
use crate::arcade::difficulty;
use crate::arcade::player::{Craft, Fighter, crafts};
use crate::arcade::run::{Mode, Run, SEEDS, Setup};
use crate::physics::Physics;

/// What the next scene is to do with the setup.
#[derive(Clone, Copy, PartialEq, Data)]
#[repr(u8)]
enum Order {
    /// Nothing: `--scene arcade` plays what its file says.
    None,
    /// Offer it in the hangar.
    Choose,
    Play,
    /// It is that of the run with this id, which a restart plays again.
    Playing(u64),
}

#[derive(Clone, Copy, Persistent)]
#[keep_on_load]
pub struct Launch {
    pub setup: Setup,
    /// That of the last run that the menus started.
    pub last_seed: u32,
    order: Order,
}

/// Leaves for the hangar.
pub fn choose(world: &mut World, mode: Mode) {
    let launch = world.resource_mut::<Launch>();
    (launch.setup.mode, launch.setup.seed, launch.order) = (mode, None, Order::Choose);
    world.request(Request::Scene("arcade".into()));
}

/// Leaves for a new run.
pub fn play(world: &mut World, setup: Setup) {
    records::finish(world);
    let launch = world.resource_mut::<Launch>();
    (launch.setup, launch.order) = (setup, Order::Play);
    world.request(Request::Scene(if setup.mode == Mode::Solo { "arcade" } else { "coop" }.into()));
}

pub fn is_undecided(world: &World) -> bool {
    world.resource::<Launch>().order == Order::Choose
}

/// Gives a scene that is starting its setup, its seed and its ships.
pub fn carry_out(world: &mut World) {
    // Nothing has drawn from the generator yet, so this is the scene's own seed.
    let id = world.rng().state();
    let Launch { setup, order, .. } = *world.resource();
    let is_ordered = order == Order::Play || order == Order::Playing(id);
    let run = world.resource_mut::<Run>();
    if is_ordered {
        run.setup = setup;
    }
    (run.seed, run.id) = (run.setup.seed.unwrap_or((id % u64::from(SEEDS)) as u32), id);
    *world.rng() = Rng::new(world.resource::<Run>().seed.into());
    if is_ordered {
        note_the_run(world);
    } else {
        world.resource_mut::<Launch>().order = Order::None;
    }
    let spares = difficulty::odds(world).spare_ships;
    let run = world.resource_mut::<Run>();
    run.spare_ships = run.spare_ships.saturating_add_signed(spares);
    change_ships(world);
}

/// Makes the present run the one that a restart plays again.
pub fn note_the_run(world: &mut World) {
    let Run { setup, seed, id, .. } = *world.resource();
    *world.resource_mut() = Launch { setup, last_seed: seed, order: Order::Playing(id) };
}

/// Puts each player's choice in the place of the ship that the scene gave them.
fn change_ships(world: &mut World) {
    for (player, prefab) in (1..).zip(world.resource::<Run>().setup.ships) {
        let given = world.each::<(Entity, Fighter, Physics)>().find(|it| it.1.player == player);
        if let Some((ship, _, &Physics { position, .. })) = given
            && world.prefab_of(ship) != Some(prefab)
            && crafts(world).any(|(id, _)| id == prefab)
            && let Ok((fighter, physics)) = world.spawn_as::<(Fighter, Physics)>(prefab)
        {
            (fighter.player, physics.position) = (player, position);
            world.despawn(ship);
        }
    }
}

/// The ships that have been unlocked.
pub fn ships<'w>(world: &World<'w>) -> &'w [PrefabId] {
    let feats = world.resource::<Feats>().count();
    world.collect(crafts(world).filter(|(_, craft)| craft.feats <= feats).map(|(id, _)| id))
}

/// What the hangar shows. A player who has chosen no ship yet gets one that suits their options.
pub fn offered(world: &World) -> Setup {
    let (mut setup, ships) = (world.resource::<Launch>().setup, ships(world));
    let twin_stick = world.input().setting("twin_stick") == Some(1.0);
    let suits = |id: &&PrefabId| world.template::<Craft>(**id).unwrap().twin_stick == twin_stick;
    for ship in setup.ships.iter_mut().filter(|ship| !ships.contains(ship)) {
        *ship = ships.iter().find(suits).or(ships.first()).copied().unwrap_or_default();
    }
    setup
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::*;
    use crate::arcade::run::Level;
    use crate::testing::Stage;

    /// A scene, started as the host would start it after `before`.
    fn next(before: &mut Sandbox, scene: &str, seed: u64) -> Sandbox {
        let mut game = Sandbox::seeded(scene, seed);
        *game.world().resource_mut::<Launch>() = *before.world().resource();
        game.start(crate::start);
        game
    }

    fn flown(game: &mut Sandbox) -> Vec<(u8, String, u32)> {
        let world = game.world();
        let ships = world.each::<(Entity, Fighter)>();
        let name = |ship| world.prefab_of(ship).unwrap().to_string();
        let mut ships: Vec<_> = ships.map(|(ship, it)| (it.player, name(ship), it.bombs)).collect();
        ships.sort();
        ships
    }

    #[test]
    fn a_setup_reaches_its_run_and_a_restart_of_it_and_no_other() {
        let mut title = Sandbox::scene("title");
        let ships = ["anvil", "fighter"].map(PrefabId::new);
        let setup = Setup { mode: Mode::Wingman, level: Level::Easy, ships, seed: Some(42) };
        title.tick(|world| play(world, setup));
        assert!(title.asked(Request::Scene("coop".into())));
        let mut first = next(&mut title, "coop", 5);
        let mut restarted = next(&mut first, "coop", 5);
        assert_eq!(first.hash(), restarted.hash());
        assert_eq!(flown(&mut first), [(1, "anvil".into(), 2), (2, "fighter".into(), 2)]);
        let run = *first.world().resource::<Run>();
        assert_eq!((run.setup, run.seed), (setup, 42));

        let mut plain = Sandbox::seeded("arcade", 123_456);
        plain.start(crate::start);
        assert_eq!(next(&mut restarted, "arcade", 123_456).hash(), plain.hash());
        assert_eq!(plain.world().resource::<Run>().seed, 123_456);
        assert!(plain.world().resource::<Run>().spare_ships < run.spare_ships);
    }

    #[test]
    fn a_seed_plays_the_same_whatever_the_scene_was_started_with() {
        let mut title = Sandbox::scene("title");
        title.tick(|world| play(world, Setup { seed: Some(9), ..offered(world) }));
        let [one, other] = [1, 2].map(|seed| {
            let mut game = next(&mut title, "arcade", seed);
            game.hold(&["fire", "left"]);
            game.run(900, crate::update);
            game.world().each::<Physics>().map(|it| it.position).collect::<Vec<_>>()
        });
        assert!(one.len() > 10 && one == other);
    }

    #[test]
    fn the_twin_stick_option_picks_the_first_ship_on_offer() {
        for (option, ship) in [(0.0, "fighter"), (1.0, "wasp")] {
            let mut game = Sandbox::scene("title");
            *game.input_mut().setting_mut("twin_stick").unwrap() = option;
            game.tick(|world| assert_eq!(offered(world).ships[0], ship.into()));
        }
    }
}
