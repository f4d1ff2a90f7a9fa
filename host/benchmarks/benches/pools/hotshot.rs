//! The work on Hotshot's pools, in the memory that a library is called on.

use std::sync::Arc;

use hotshot_api::{Entity, Input, PrefabId, World};
use hotshot_world::{Block, Blueprint, PrefabPlan, Sandbox, State};

use crate::work::{self, Body, Drag, Engine, Force};

pub const THING: PrefabId = PrefabId::new("thing");

pub struct Hotshot {
    block: Block,
    pub handles: Vec<Entity>,
}

impl Hotshot {
    /// A full pool.
    pub fn new(size: usize) -> Self {
        let mut blueprint = Blueprint::empty(Sandbox::schema(), "bench");
        let mut components: Vec<_> = blueprint.values.iter().cloned().enumerate().collect();
        components.retain(|(pool, _)| !blueprint.schema.pools[*pool].kind.is_sparse());
        blueprint.prefabs.push(PrefabPlan { id: THING, capacity: size as u32, components });
        let state = State::new(Arc::new(blueprint), 1).expect("a world within the limits");
        let mut block = Block::new(None).expect("memory");
        block.load(&state).expect("memory");
        block.begin(&Input::default(), 1.0);
        let mut pools = Self { block, handles: Vec::new() };
        pools.handles = (0..size as u32).map(|number| spawn(&mut pools.world(), number)).collect();
        pools
    }

    pub fn world(&mut self) -> World<'_> {
        view(&mut self.block)
    }

    /// A whole tick, because rows are released at its end.
    pub fn tick(&mut self, mut update: impl FnMut(&mut World, &[Entity])) {
        view(&mut self.block).run_tick(&mut |world| update(world, &self.handles));
    }
}

fn view(block: &mut Block) -> World<'_> {
    // SAFETY: every block here is laid out for this binary's schema, and it stays borrowed.
    unsafe { World::new(block.memory().as_mut_ptr()) }
}

#[inline]
fn spawn(world: &mut World, number: u32) -> Entity {
    let (entity, body, force, drag) =
        world.spawn_as::<(Entity, Body, Force, Drag)>(THING).expect("room");
    (*body, *force, *drag) = work::fresh(number);
    entity
}

impl Engine for Hotshot {
    fn integrate(&mut self) {
        self.world().each_mut::<Body>().for_each(work::integrate);
    }

    fn join_two(&mut self) {
        self.world().each_mut::<(Body, Force)>().for_each(|(body, force)| work::push(body, force));
    }

    fn join_three(&mut self) {
        self.world()
            .each_mut::<(Body, Force, Drag)>()
            .for_each(|(body, force, drag)| work::push_and_drag(body, force, drag));
    }

    fn replace(&mut self, numbers: &[u32], batched: bool) {
        self.tick(|world, handles| {
            numbers.iter().for_each(|&number| world.despawn(handles[number as usize]));
        });
        let Self { block, handles } = self;
        let mut world = view(block);
        if batched {
            let spawned =
                world.spawn_many::<(Entity, Body, Force, Drag)>(THING, numbers.len() as u32);
            for ((entity, body, force, drag), &number) in spawned.zip(numbers) {
                (*body, *force, *drag) = work::fresh(number);
                handles[number as usize] = entity;
            }
        } else {
            for &number in numbers {
                handles[number as usize] = spawn(&mut world, number);
            }
        }
    }

    fn checksum(&mut self) -> u64 {
        self.world().each::<Body>().map(Body::checksum).sum()
    }
}
