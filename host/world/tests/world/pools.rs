//! The pools against a map, under random operations.

use std::collections::BTreeMap;

use hotshot_api::glam::Vec2;
use hotshot_api::{Entity, Input, World};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::game::{Fuse, Host, Physics, Project};
use crate::seeded;

/// Each prefab's name and capacity, and what its `Physics.position.x` and its `Fuse.ticks` start as.
const PREFABS: [(&str, usize, Option<f32>, Option<u8>); 3] =
    [("ship", 2, Some(0.0), None), ("shot", 12, Some(0.0), Some(9)), ("rock", 3, None, Some(0))];

#[derive(Clone, Debug)]
enum Operation {
    Spawn(usize),
    SpawnAs(u8),
    SpawnMany(u32),
    Despawn(Index),
    DespawnBelow(u8),
    Write(Index, u8),
    AddToJoin,
}

#[derive(Clone, Copy)]
struct Row {
    prefab: usize,
    x: Option<f32>,
    fuse: Option<u8>,
    doomed: bool,
}

struct Model {
    rows: BTreeMap<Entity, Row>,
    /// Every handle ever given out, and two that never were.
    handles: Vec<Entity>,
    refused: [u32; 3],
    peak: [usize; 3],
}

impl Model {
    fn count(&self, prefab: usize) -> usize {
        self.rows.values().filter(|row| row.prefab == prefab).count()
    }

    fn add(&mut self, prefab: usize, spawned: Option<Entity>) {
        let (_, capacity, x, fuse) = PREFABS[prefab];
        assert_eq!(spawned.is_some(), self.count(prefab) < capacity);
        let Some(entity) = spawned else { return self.refused[prefab] += 1 };
        assert!(!self.handles.contains(&entity), "{entity} was given out before");
        self.handles.push(entity);
        self.rows.insert(entity, Row { prefab, x, fuse, doomed: false });
        self.peak[prefab] = self.peak[prefab].max(self.count(prefab));
    }

    fn apply(&mut self, operation: &Operation, world: &mut World) {
        match *operation {
            Operation::Spawn(prefab) => self.add(prefab, world.spawn(PREFABS[prefab].0).ok()),
            Operation::SpawnAs(ticks) => {
                let spawned = world.spawn_as::<(Entity, Fuse)>("shot").ok();
                self.add(1, spawned.as_ref().map(|(entity, _)| *entity));
                if let Some((entity, fuse)) = spawned {
                    fuse.ticks = ticks;
                    self.rows.entry(entity).and_modify(|row| row.fuse = Some(ticks));
                }
            }
            Operation::SpawnMany(count) => {
                let mut spawned = world.spawn_many::<Entity>("shot", count);
                (0..count).for_each(|_| self.add(1, spawned.next()));
                assert_eq!(spawned.next(), None);
            }
            Operation::DespawnBelow(limit) => {
                world.despawn_where::<Fuse>(|fuse| fuse.ticks < limit);
                for row in self.rows.values_mut() {
                    row.doomed |= row.fuse.is_some_and(|ticks| ticks < limit);
                }
            }
            Operation::Despawn(which) => {
                let entity = *which.get(&self.handles);
                world.despawn(entity);
                self.rows.entry(entity).and_modify(|row| row.doomed = true);
            }
            Operation::Write(which, value) => {
                let entity = *which.get(&self.handles);
                if let Some(physics) = world.get_mut::<Physics>(entity) {
                    physics.position = Vec2::splat(value.into());
                }
                if let Some(fuse) = world.get_mut::<Fuse>(entity) {
                    fuse.ticks = value;
                }
                self.rows.entry(entity).and_modify(|row| {
                    (row.x, row.fuse) = (row.x.and(Some(value.into())), row.fuse.and(Some(value)));
                });
            }
            Operation::AddToJoin => {
                let join = world.each_mut::<(Fuse, Physics)>();
                join.for_each(|(fuse, physics)| physics.position.x += f32::from(fuse.ticks));
                for row in self.rows.values_mut() {
                    row.x = row.x.map(|x| x + f32::from(row.fuse.unwrap_or(0)));
                }
            }
        }
    }

    fn compare(&self, world: &World) {
        for &entity in &self.handles {
            let row = self.rows.get(&entity);
            assert_eq!(world.is_alive(entity), row.is_some_and(|row| !row.doomed));
            assert_eq!(
                world.get::<Physics>(entity).map(|it| it.position.x),
                row.and_then(|row| row.x)
            );
            assert_eq!(world.get::<Fuse>(entity).map(|it| it.ticks), row.and_then(|row| row.fuse));
            assert_eq!(world.prefab_of(entity), row.map(|row| PREFABS[row.prefab].0.into()));
        }
        let mut join = Vec::new();
        for (fuse, entity, physics) in world.each::<(Fuse, Entity, Physics)>() {
            join.push((entity, physics.position.x, fuse.ticks));
        }
        join.sort_by_key(|(entity, ..)| *entity);
        let both = self.rows.iter().filter_map(|(entity, row)| Some((*entity, row.x?, row.fuse?)));
        assert_eq!(join, both.collect::<Vec<_>>());

        let mut living: Vec<Entity> = world.entities::<Fuse>().collect();
        living.sort();
        let expected = self.rows.iter().filter(|(_, row)| row.fuse.is_some() && !row.doomed);
        assert_eq!(living, expected.map(|(entity, _)| *entity).collect::<Vec<_>>());

        for (prefab, (name, ..)) in PREFABS.into_iter().enumerate() {
            let found = world.occupancy(name);
            let expected = (self.count(prefab), self.peak[prefab], self.refused[prefab]);
            assert_eq!((found.live as usize, found.peak as usize, found.refused), expected);
        }
    }
}

fn operation() -> impl Strategy<Value = Operation> {
    prop_oneof![
        4 => (0..3_usize).prop_map(Operation::Spawn),
        1 => any::<u8>().prop_map(Operation::SpawnAs),
        1 => (0..6_u32).prop_map(Operation::SpawnMany),
        1 => any::<u8>().prop_map(Operation::DespawnBelow),
        6 => any::<Index>().prop_map(Operation::Despawn),
        3 => any::<(Index, u8)>().prop_map(|(which, value)| Operation::Write(which, value)),
        1 => Just(Operation::AddToJoin),
    ]
}

#[test]
#[should_panic(expected = "the prefab `rock` lacks a component")]
fn spawning_as_a_component_that_the_prefab_lacks_says_so() {
    let blueprint = Project::new().catalog().blueprint("duel").unwrap();
    let mut host = Host::new(hotshot_world::State::new(blueprint, 1).unwrap());
    host.tick_with(&Input::default(), |world| _ = world.spawn_as::<Physics>("rock"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_pools_agree_with_a_map(ticks in prop::collection::vec(prop::collection::vec(operation(), 0..20), 1..30)) {
        let blueprint = Project::new().catalog().blueprint("duel").unwrap();
        let mut host = Host::new(hotshot_world::State::new(blueprint, 1).unwrap());
        let handles = vec![Entity::default(), Entity::new(u32::MAX, 1)];
        let mut model = Model { rows: BTreeMap::new(), handles, refused: [0; 3], peak: [0; 3] };
        for operations in ticks {
            host.tick_with(&Input::default(), |world| {
                model.compare(world);
                for operation in &operations {
                    model.apply(operation, world);
                    model.compare(world);
                }
            });
            model.rows.retain(|_, row| !row.doomed);
            prop_assert!(host.state.handles_agree(host.state.bytes()));
            for entity in &model.handles {
                prop_assert_eq!(host.state.find(*entity).is_some(), model.rows.contains_key(entity));
            }
        }
    }
}
