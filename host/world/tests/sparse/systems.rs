//! Loops that use the world, scratch, and what data files and tools can say.

use hotshot_api::Without;
use serde_json::json;

use crate::*;

fn ships<const N: usize>(world: &mut World) -> [Entity; N] {
    [(); N].map(|()| world.spawn("ship").unwrap())
}

#[test]
fn a_visit_reads_resources_and_writes_other_entities_of_the_same_type() {
    let mut game = camp();
    let mut world = game.world();
    let [first, second, gone] = ships(&mut world);
    world.despawn(gone);
    world.visit::<(Entity, Health)>(|world, (entity, health)| {
        health.hp += world.resource::<Weather>().rain;
        world.get_mut::<Health>(if entity == first { second } else { first }).unwrap().hp *= 2;
    });
    assert_eq!([first, second, gone].map(|it| world.get::<Health>(it).unwrap().hp), [22, 20, 9]);
}

/// Released games and their replays depend on every line of this.
#[test]
fn a_despawned_entity_is_dead_at_once_and_keeps_its_rows_until_the_tick_ends() {
    fn finds<Q: hotshot_api::Query>(world: &mut World) -> ([bool; 2], [bool; 4]) {
        let (mut visited, mut offered, mut folded) = (false, false, false);
        world.visit::<Q>(|_, _| visited = true);
        world.despawn_where::<Q>(|_| {
            offered = true;
            false
        });
        world.each::<Q>().for_each(|_| folded = true);
        let read = world.each::<Q>().next().is_some();
        let lent = world.each_mut::<Q>().next().is_some();
        ([visited, world.entities::<Q>().count() == 1], [offered, folded, read, lent])
    }
    for (is_despawned, has_ended) in [(false, false), (true, false), (true, true)] {
        let mut game = camp();
        let torch = game.world().spawn("torch").unwrap();
        if is_despawned {
            game.world().despawn(torch);
        }
        game.run(has_ended.into(), |_| {});
        let (world, lives, has_rows) = (&mut game.world(), !is_despawned, !has_ended);
        for loops in [finds::<Health>, finds::<Burning>, finds::<(Entity, Without<Stunned>)>] {
            assert_eq!(loops(world), ([lives; 2], [has_rows; 4]));
        }
        assert_eq!([world.is_alive(torch), world.insert(torch, Stunned).is_ok()], [lives; 2]);
        let by_rows = [
            world.get::<Health>(torch).is_some(),
            world.get_mut::<Burning>(torch).is_some(),
            world.has::<Burning>(torch),
            world.fetch::<(Health, Burning)>(torch).is_some(),
            world.fetch_mut::<(Health, Burning)>(torch).is_some(),
            world.prefab_of(torch).is_some(),
            world.occupancy("torch").live == 1,
            world.occupancy_of::<Burning>().live == 1,
            world.remove::<Burning>(torch),
        ];
        assert_eq!(by_rows, [has_rows; 9]);
    }
}

#[test]
fn a_row_that_a_visit_gives_away_is_not_written_back() {
    let mut game = camp();
    let mut world = game.world();
    let ([ship], torch) = (ships(&mut world), world.spawn("torch").unwrap());
    world.visit::<(Entity, Burning, Without<Armour>)>(|world, (entity, burning, ())| {
        burning.left = 99.0;
        world.remove::<Burning>(entity);
        world.insert(ship, Burning { left: 1.0 }).unwrap();
    });
    assert_eq!(
        (world.get(torch), world.get(ship)),
        (None::<&Burning>, Some(&Burning { left: 1.0 }))
    );
}

#[test]
fn a_write_that_a_visit_would_undo_is_refused() {
    let outcome = |body: fn(&mut World, Entity)| {
        let mut game = camp();
        let mut world = game.world();
        world.spawn("torch").unwrap();
        let visit = || {
            world.visit::<(Entity, Health, Burning, Option<Stunned>)>(|world, parts| {
                body(world, parts.0)
            })
        };
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(visit));
        outcome.map_err(|panic| *panic.downcast::<String>().unwrap())
    };
    let refused: [fn(&mut World, Entity); 6] = [
        |world, me| _ = world.get_mut::<Health>(me),
        |world, me| _ = world.fetch_mut::<(Entity, Option<Health>)>(me),
        |world, _| _ = world.each_mut::<Health>(),
        |world, _| world.despawn_where::<Health>(|_| false),
        |world, _| world.visit::<Health>(|_, _| {}),
        |world, _| world.visit::<Entity>(|world, other| _ = world.get_mut::<Health>(other)),
    ];
    for body in refused {
        assert_says(outcome(body).unwrap_err(), "handed out the Health of 0v1");
    }
    let replace = |world: &mut World, me| _ = world.insert(me, Burning::default());
    assert_says(outcome(replace).unwrap_err(), "the Burning of 0v1");
    let harmless = |world: &mut World, me| {
        world.each_mut::<(Health, Armour)>().for_each(drop);
        world.insert(me, Stunned).unwrap();
        assert_eq!(world.get(me), Some(&Health { hp: 3 }));
    };
    assert_eq!(outcome(harmless), Ok(()));
}

#[test]
fn each_turn_of_a_visit_has_the_scratch_afresh() {
    let mut game = camp();
    let mut world = game.world();
    let (_, kept) = (ships::<3>(&mut world), world.collect([7_u8; 4]));
    world.visit::<Health>(|world, health| health.hp = world.scratch::<u8>(900_000)[0]);
    assert_eq!((kept, world.each::<Health>().map(|it| it.hp).max()), (&mut [7; 4][..], Some(0)));
}

#[test]
fn collecting_survives_an_iterator_that_takes_scratch() {
    let mut game = camp();
    let world = game.world();
    let lists = world.collect((0..5_u8).map(|len| &*world.collect(0..len)));
    assert_eq!(lists.concat(), [0, 0, 1, 0, 1, 2, 0, 1, 2, 3]);
}

#[test]
#[should_panic(expected = "the scratch arena has only")]
fn collecting_without_end_is_a_fault() {
    camp().world().collect(0_u64..);
}

#[test]
fn a_prefab_lends_its_sparse_component_as_it_does_the_others() {
    let mut game = camp();
    let mut world = game.world();
    let (torch, burning) = world.spawn_as::<(Entity, Burning)>("torch").unwrap();
    burning.left += 1.0;
    assert_eq!(world.get(torch), Some(&Burning { left: 9.0 }));
    assert_eq!(
        world.prefabs::<Burning>().collect::<Vec<_>>(),
        [("torch".into(), &Burning { left: 8.0 })]
    );
}

#[test]
#[should_panic(expected = "the prefab `ship` lacks a component")]
fn spawning_as_a_sparse_component_that_the_prefab_lacks_says_so() {
    camp().world().spawn_as::<Burning>("ship").ok();
}

#[test]
fn a_scene_gives_one_to_any_entity_as_far_as_there_is_room() {
    let populate =
        |entities: &str| Sandbox::catalog(project(PREFABS, entities).path()).populate("camp", 1);
    let state =
        populate("{ prefab = 'rock', Burning = {} }, { prefab = 'torch', Burning = {} }").unwrap();
    let rows = json!({ "0v1": { "left": 1.5 }, "1v1": { "left": 8.0 } });
    assert_eq!(
        state.to_json(true)["pools"]["Burning"],
        json!({ "capacity": 5, "live": 2, "peak": 2, "refused": 0, "rows": rows })
    );
    for entity in ["{ prefab = 'ship', Burning.left = 2 },", "{ prefab = 'torch' },"] {
        assert_says(
            populate(&entity.repeat(6)).err().unwrap(),
            "Burning is full; raise its #[capacity] (5)",
        );
    }
}

#[test]
fn a_tool_gives_changes_and_takes_one() {
    let mut state = camp().state();
    let (rock, bare) = (state.spawn("rock", None).unwrap(), state.hash());
    let mut set =
        |pool, field, value| state.set(pool, Some(rock), field, &value).map(|()| state.hash());
    assert_says(set("Burning", ".", json!({ "left": "long" })).unwrap_err(), "long");
    assert_says(set("Burning", "left", json!(2)).unwrap_err(), "0v1 has no Burning");
    let burning = set("Burning", ".", json!({})).unwrap();
    assert!(burning != bare && set("Burning", "left", json!(2)).unwrap() != burning);
    assert_eq!(set("Burning", ".", json!(null)), Ok(bare));
    assert_ne!(set("Stunned", ".", json!({})), Ok(bare));
    assert!(state.components_of(rock).eq(state.schema().find("Stunned")));
}

#[test]
fn a_number_that_has_gone_wrong_is_found() {
    let mut game = camp();
    let [ship] = ships(&mut game.world());
    game.world().insert(ship, Burning { left: f32::NAN }).unwrap();
    let state = game.state();
    let found = state.non_finite(state.schema().find("Burning").unwrap()).unwrap();
    assert_eq!((found.entity, &*found.field), (Some(ship), "Burning.left"));
}
