//! Sparse pools and every kind of query against a map, under random operations.

use std::collections::BTreeMap;

use hotshot_api::{Entity, InsertError, Query, Without, World};
use hotshot_world::State;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::{Armour, BURNING, Burning, Health, Stunned, camp};

/// Each prefab's name and capacity, and what it starts as.
const PREFABS: [(&str, usize, Row); 3] = [
    ("ship", 6, Row { hp: Some(9), has_armour: true, ..ROCK }),
    ("torch", 6, Row { prefab: 1, hp: Some(3), left: Some(8.0), ..ROCK }),
    ("rock", 3, Row { prefab: 2, ..ROCK }),
];
const ROCK: Row =
    Row { prefab: 0, hp: None, has_armour: false, left: None, is_stunned: false, is_doomed: false };

#[derive(Clone, Debug)]
enum Operation {
    Spawn(usize),
    SpawnTorches(u32),
    Despawn(Index),
    DespawnBurningBelow(u8),
    Ignite(Index, u8),
    Douse(Index),
    DouseAllBelow(u8),
    ToggleStun(Index),
    Burn,
}

#[derive(Clone, Copy)]
struct Row {
    prefab: usize,
    hp: Option<u8>,
    has_armour: bool,
    left: Option<f32>,
    is_stunned: bool,
    is_doomed: bool,
}

struct Model {
    rows: BTreeMap<Entity, Row>,
    /// Every handle ever given out, and some that never were.
    handles: Vec<Entity>,
    refused: u32,
}

impl Model {
    fn count(&self, rule: impl Fn(&Row) -> bool) -> usize {
        self.rows.values().filter(|row| rule(row)).count()
    }

    fn is_full(&self) -> bool {
        self.count(|row| row.left.is_some()) == BURNING as usize
    }

    fn living(&mut self, entity: Entity) -> Option<&mut Row> {
        self.rows.get_mut(&entity).filter(|row| !row.is_doomed)
    }

    fn room(&self, prefab: usize) -> usize {
        PREFABS[prefab].1 - self.count(|row| row.prefab == prefab)
    }

    fn add(&mut self, prefab: usize, spawned: Option<Entity>) {
        let row = PREFABS[prefab].2;
        assert_eq!(
            spawned.is_some(),
            self.room(prefab) > 0 && !(row.left.is_some() && self.is_full())
        );
        self.handles.extend(spawned);
        self.rows.extend(spawned.map(|entity| (entity, row)));
    }

    fn apply(&mut self, operation: &Operation, world: &mut World) {
        match *operation {
            Operation::Spawn(prefab) => {
                self.refused += u32::from(prefab == 1 && self.room(1) > 0 && self.is_full());
                self.add(prefab, world.spawn(PREFABS[prefab].0).ok());
            }
            Operation::SpawnTorches(count) => {
                let wanted = count.min(self.room(1) as u32);
                let spawned: Vec<_> =
                    world.spawn_many::<(Entity, Burning)>("torch", count).map(|it| it.0).collect();
                (0..count as usize).for_each(|place| self.add(1, spawned.get(place).copied()));
                self.refused += wanted - spawned.len() as u32;
            }
            Operation::Despawn(which) => {
                world.despawn(*which.get(&self.handles));
                self.rows.entry(*which.get(&self.handles)).and_modify(|row| row.is_doomed = true);
            }
            Operation::DespawnBurningBelow(limit) => {
                world.despawn_where::<Burning>(|burning| burning.left < limit.into());
                for row in self.rows.values_mut() {
                    row.is_doomed |= row.left.is_some_and(|left| left < limit.into());
                }
            }
            Operation::Ignite(which, left) => {
                let (entity, is_full) = (*which.get(&self.handles), self.is_full());
                let expected = match self.living(entity) {
                    None => Err(InsertError::NotAlive),
                    Some(Row { left: None, .. }) if is_full => Err(InsertError::PoolFull),
                    Some(row) => {
                        row.left = Some(left.into());
                        Ok(())
                    }
                };
                self.refused += u32::from(expected == Err(InsertError::PoolFull));
                assert_eq!(world.insert(entity, Burning { left: left.into() }), expected);
            }
            Operation::Douse(which) => {
                let entity = *which.get(&self.handles);
                let had_it = self.rows.get_mut(&entity).and_then(|row| row.left.take()).is_some();
                assert_eq!(world.remove::<Burning>(entity), had_it);
            }
            Operation::DouseAllBelow(limit) => {
                world.visit::<(Entity, Burning)>(|world, (entity, burning)| {
                    burning.left += 1.0;
                    if burning.left < limit.into() {
                        world.remove::<Burning>(entity);
                    }
                });
                for row in self.rows.values_mut().filter(|row| !row.is_doomed) {
                    row.left = row.left.map(|left| left + 1.0).filter(|left| *left >= limit.into());
                }
            }
            Operation::ToggleStun(which) => {
                let entity = *which.get(&self.handles);
                let is_stunned =
                    !world.remove::<Stunned>(entity) && world.insert(entity, Stunned).is_ok();
                self.rows.entry(entity).and_modify(|row| row.is_stunned = is_stunned);
            }
            Operation::Burn => {
                let join = world.each_mut::<(Option<Health>, Burning, Without<Stunned>)>();
                join.for_each(|(health, burning, ())| {
                    burning.left += health.map_or(0.5, |it| it.hp.into())
                });
                for row in self.rows.values_mut().filter(|row| !row.is_stunned) {
                    row.left = row.left.map(|left| left + row.hp.map_or(0.5, f32::from));
                }
            }
        }
    }

    /// Holds `each`, `entities` and `fetch` of one query against what the model expects of each row.
    fn check<Q: Query, T: PartialEq + std::fmt::Debug>(
        &self,
        world: &World,
        read: impl Fn(Q::Ref<'_>) -> (Entity, T),
        expect: impl Fn(&Row) -> Option<T>,
    ) {
        let expected = |entity: &Entity| Some((*entity, expect(self.rows.get(entity)?)?));
        let mut all: Vec<_> = self.rows.keys().filter_map(expected).collect();
        let (mut stepped, mut folded) =
            (world.each::<Q>().map(&read).collect::<Vec<_>>(), Vec::new());
        world.each::<Q>().for_each(|parts| folded.push(read(parts)));
        assert_eq!(stepped, folded);
        stepped.sort_by_key(|(entity, _)| *entity);
        assert_eq!(stepped, all);

        all.retain(|(entity, _)| !self.rows[entity].is_doomed);
        let living = world.collect(world.entities::<Q>());
        living.sort();
        assert!(living.iter().eq(all.iter().map(|(entity, _)| entity)));
        for entity in &self.handles {
            assert_eq!(world.fetch::<Q>(*entity).map(&read), expected(entity));
        }
    }

    fn compare(&self, world: &World) {
        self.check::<(Entity, Health, Burning), _>(
            world,
            |(entity, health, burning)| (entity, (health.hp, burning.left)),
            |row| row.hp.zip(row.left),
        );
        self.check::<(Option<Burning>, Entity, Option<Health>, Without<Stunned>), _>(
            world,
            |(burning, entity, health, ())| {
                (entity, (burning.map(|it| it.left), health.map(|it| it.hp)))
            },
            |row| (!row.is_stunned).then_some((row.left, row.hp)),
        );
        self.check::<(Stunned, Burning, Without<Armour>, Entity), _>(
            world,
            |(_, burning, (), entity)| (entity, burning.left),
            |row| row.left.filter(|_| row.is_stunned && !row.has_armour),
        );
        self.check::<(Entity, Option<Health>, Without<Armour>), _>(
            world,
            |(entity, health, ())| (entity, health.map(|it| it.hp)),
            |row| (!row.has_armour).then_some(row.hp),
        );
        assert_eq!(
            world.each::<Option<Health>>().flatten().count(),
            self.count(|row| row.hp.is_some())
        );
        assert_eq!(world.each::<Without<Health>>().count(), self.count(|row| row.hp.is_none()));
        for entity in &self.handles {
            let left = self.rows.get(entity).and_then(|row| row.left);
            assert_eq!(world.get::<Burning>(*entity).map(|it| it.left), left);
        }
        let found = world.occupancy_of::<Burning>();
        assert_eq!(
            (found.live as usize, found.refused),
            (self.count(|row| row.left.is_some()), self.refused)
        );
    }

    fn compare_with_host(&self, state: &State) {
        assert!(state.handles_agree(state.bytes()));
        let pool = state.schema().find("Burning").unwrap();
        for entity in &self.handles {
            let left = self.rows.get(entity).filter(|row| !row.is_doomed).and_then(|row| row.left);
            assert_eq!(state.row(*entity, pool).map(bytemuck::pod_read_unaligned), left);
        }
    }
}

fn operation() -> impl Strategy<Value = Operation> {
    prop_oneof![
        5 => (0..3_usize).prop_map(Operation::Spawn),
        1 => (0..5_u32).prop_map(Operation::SpawnTorches),
        3 => any::<Index>().prop_map(Operation::Despawn),
        1 => (0..12_u8).prop_map(Operation::DespawnBurningBelow),
        6 => (any::<Index>(), 0..30_u8).prop_map(|(which, left)| Operation::Ignite(which, left)),
        4 => any::<Index>().prop_map(Operation::Douse),
        1 => (0..20_u8).prop_map(Operation::DouseAllBelow),
        3 => any::<Index>().prop_map(Operation::ToggleStun),
        1 => Just(Operation::Burn),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn sparse_pools_agree_with_a_map(ticks in prop::collection::vec(prop::collection::vec(operation(), 0..16), 1..12)) {
        let mut game = camp();
        let handles = vec![Entity::default(), Entity::new(1, 0), Entity::new(u32::MAX, 1)];
        let mut model = Model { rows: BTreeMap::new(), handles, refused: 0 };
        for operations in ticks {
            for operation in &operations {
                model.apply(operation, &mut game.world());
                model.compare(&game.world());
            }
            // Before the holes are closed, and after.
            model.compare_with_host(&game.state());
            game.tick(|_| {});
            model.rows.retain(|_, row| !row.is_doomed);
            model.compare(&game.world());
            model.compare_with_host(&game.state());
        }
    }
}
