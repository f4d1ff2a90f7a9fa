//! The work on bevy_ecs, by its fastest way: kept queries, whole slices, and no change detection.

use bevy_ecs::prelude::{Entity, QueryState, World};

use crate::work::{self, Body, Drag, Engine, Force};

pub struct Bevy {
    pub world: World,
    pub handles: Vec<Entity>,
    one: QueryState<&'static mut Body>,
    two: QueryState<(&'static mut Body, &'static Force)>,
    three: QueryState<(&'static mut Body, &'static Force, &'static Drag)>,
}

impl Bevy {
    pub fn new(size: usize) -> Self {
        let mut world = World::new();
        let handles = world.spawn_batch((0..size as u32).map(work::fresh)).collect();
        Self { handles, one: world.query(), two: world.query(), three: world.query(), world }
    }
}

impl Engine for Bevy {
    fn integrate(&mut self) {
        for mut bodies in self.one.contiguous_iter_mut(&mut self.world).expect("tables") {
            bodies.bypass_change_detection().iter_mut().for_each(work::integrate);
        }
    }

    fn join_two(&mut self) {
        for (mut bodies, forces) in self.two.contiguous_iter_mut(&mut self.world).expect("tables") {
            let rows = bodies.bypass_change_detection().iter_mut().zip(forces);
            rows.for_each(|(body, force)| work::push(body, force));
        }
    }

    fn join_three(&mut self) {
        let tables = self.three.contiguous_iter_mut(&mut self.world).expect("tables");
        for (mut bodies, forces, drags) in tables {
            let rows = bodies.bypass_change_detection().iter_mut().zip(forces).zip(drags);
            rows.for_each(|((body, force), drag)| work::push_and_drag(body, force, drag));
        }
    }

    fn replace(&mut self, numbers: &[u32], batched: bool) {
        for &number in numbers {
            self.world.despawn(self.handles[number as usize]);
        }
        if batched {
            let spawned = self.world.spawn_batch(numbers.iter().copied().map(work::fresh));
            for (entity, &number) in spawned.zip(numbers) {
                self.handles[number as usize] = entity;
            }
        } else {
            for &number in numbers {
                self.handles[number as usize] = self.world.spawn(work::fresh(number)).id();
            }
        }
    }

    fn checksum(&mut self) -> u64 {
        self.one.iter(&self.world).map(Body::checksum).sum()
    }
}
