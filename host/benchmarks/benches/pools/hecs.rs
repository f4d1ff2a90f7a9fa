//! The work on hecs. Its docs prefer `query_mut` to prepared queries.

use hecs::{Entity, World};

use crate::work::{self, Body, Drag, Engine, Force};

pub struct Hecs {
    pub world: World,
    pub handles: Vec<Entity>,
}

impl Hecs {
    pub fn new(size: usize) -> Self {
        let mut world = World::new();
        let handles = world.spawn_batch((0..size as u32).map(work::fresh)).collect();
        Self { world, handles }
    }
}

impl Engine for Hecs {
    fn integrate(&mut self) {
        self.world.query_mut::<&mut Body>().into_iter().for_each(work::integrate);
    }

    fn join_two(&mut self) {
        let query = self.world.query_mut::<(&mut Body, &Force)>();
        query.into_iter().for_each(|(body, force)| work::push(body, force));
    }

    fn join_three(&mut self) {
        let query = self.world.query_mut::<(&mut Body, &Force, &Drag)>();
        query.into_iter().for_each(|(body, force, drag)| work::push_and_drag(body, force, drag));
    }

    fn replace(&mut self, numbers: &[u32], batched: bool) {
        for &number in numbers {
            self.world.despawn(self.handles[number as usize]).expect("a live handle");
        }
        if batched {
            let spawned = self.world.spawn_batch(numbers.iter().copied().map(work::fresh));
            for (entity, &number) in spawned.zip(numbers) {
                self.handles[number as usize] = entity;
            }
        } else {
            for &number in numbers {
                self.handles[number as usize] = self.world.spawn(work::fresh(number));
            }
        }
    }

    fn checksum(&mut self) -> u64 {
        self.world.query_mut::<&Body>().into_iter().map(Body::checksum).sum()
    }
}
