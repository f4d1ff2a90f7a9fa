//! The scene's entities on hecs and on bevy_ecs, each by its fastest way.

use bevy_ecs::prelude::{Component, Entity, QueryState};

use crate::scene::{Bullet, Engine, Health, Physics, Raider};

/// Keeps the two kinds of raider in tables of their own.
#[derive(Component)]
struct Kind<const NUMBER: usize>;

#[derive(Default)]
pub struct Hecs {
    world: hecs::World,
    over: Vec<hecs::Entity>,
}

impl Hecs {
    fn count<T: hecs::Component>(&mut self) -> usize {
        self.world.query_mut::<&T>().into_iter().len()
    }

    fn despawn<T: hecs::Component>(&mut self, mut is_over: impl FnMut(&Physics, &T) -> bool) {
        // By columns, because a query for `Entity` looks up the generation of every row.
        for table in self.world.archetypes() {
            let (Some(physics), Some(others)) = (table.get::<&Physics>(), table.get::<&T>()) else {
                continue;
            };
            for ((id, physics), other) in table.ids().iter().zip(&*physics).zip(&*others) {
                if is_over(physics, other) {
                    // SAFETY: an id in a table is that of a live entity.
                    self.over.push(unsafe { self.world.find_entity_from_id(*id) });
                }
            }
        }
        self.over.drain(..).for_each(|entity| self.world.despawn(entity).expect("a live handle"));
    }
}

impl Engine for Hecs {
    fn bullet_count(&mut self) -> usize {
        self.count::<Bullet>()
    }

    fn raider_count(&mut self, kind: usize) -> usize {
        if kind == 0 { self.count::<Kind<0>>() } else { self.count::<Kind<1>>() }
    }

    fn spawn_bullets(&mut self, bullets: impl ExactSizeIterator<Item = (Physics, Bullet)>) {
        self.world.spawn_batch(bullets);
    }

    fn spawn_raider(&mut self, kind: usize, (physics, health, raider): (Physics, Health, Raider)) {
        match kind {
            0 => self.world.spawn((physics, health, raider, Kind::<0>)),
            _ => self.world.spawn((physics, health, raider, Kind::<1>)),
        };
    }

    fn each_physics(&mut self, visit: impl FnMut(&mut Physics)) {
        self.world.query_mut::<&mut Physics>().into_iter().for_each(visit);
    }

    fn each_raider(&mut self, mut visit: impl FnMut(&mut Physics, &mut Health, &Raider)) {
        let query = self.world.query_mut::<(&mut Physics, &mut Health, &Raider)>();
        query.into_iter().for_each(|(physics, health, raider)| visit(physics, health, raider));
    }

    fn despawn_bullets(&mut self, is_over: impl FnMut(&Physics, &Bullet) -> bool) {
        self.despawn(is_over);
    }

    fn despawn_raiders(&mut self, is_over: impl FnMut(&Physics, &Health) -> bool) {
        self.despawn(is_over);
    }
}

type Mortal<T> = QueryState<(Entity, &'static Physics, &'static T)>;

pub struct Bevy {
    world: bevy_ecs::world::World,
    over: Vec<Entity>,
    physics: QueryState<&'static mut Physics>,
    raiders: QueryState<(&'static mut Physics, &'static mut Health, &'static Raider)>,
    bullets: Mortal<Bullet>,
    mortals: Mortal<Health>,
    kinds: (QueryState<&'static Kind<0>>, QueryState<&'static Kind<1>>),
}

impl Default for Bevy {
    fn default() -> Self {
        let mut world = bevy_ecs::world::World::new();
        Self {
            over: Vec::new(),
            physics: world.query(),
            raiders: world.query(),
            bullets: world.query(),
            mortals: world.query(),
            kinds: (world.query(), world.query()),
            world,
        }
    }
}

fn despawn<T: Component>(
    world: &mut bevy_ecs::world::World,
    query: &mut Mortal<T>,
    over: &mut Vec<Entity>,
    mut is_over: impl FnMut(&Physics, &T) -> bool,
) {
    for (entities, physics, others) in query.contiguous_iter(world).expect("tables") {
        for ((entity, physics), other) in entities.iter().zip(physics).zip(others) {
            if is_over(physics, other) {
                over.push(*entity);
            }
        }
    }
    over.drain(..).for_each(|entity| _ = world.despawn(entity));
}

impl Engine for Bevy {
    fn bullet_count(&mut self) -> usize {
        self.bullets.iter(&self.world).len()
    }

    fn raider_count(&mut self, kind: usize) -> usize {
        match kind {
            0 => self.kinds.0.iter(&self.world).len(),
            _ => self.kinds.1.iter(&self.world).len(),
        }
    }

    fn spawn_bullets(&mut self, bullets: impl ExactSizeIterator<Item = (Physics, Bullet)>) {
        self.world.spawn_batch(bullets);
    }

    fn spawn_raider(&mut self, kind: usize, (physics, health, raider): (Physics, Health, Raider)) {
        match kind {
            0 => self.world.spawn((physics, health, raider, Kind::<0>)),
            _ => self.world.spawn((physics, health, raider, Kind::<1>)),
        };
    }

    fn each_physics(&mut self, mut visit: impl FnMut(&mut Physics)) {
        for mut table in self.physics.contiguous_iter_mut(&mut self.world).expect("tables") {
            for physics in table.bypass_change_detection() {
                visit(physics);
            }
        }
    }

    fn each_raider(&mut self, mut visit: impl FnMut(&mut Physics, &mut Health, &Raider)) {
        self.raiders.iter_mut(&mut self.world).for_each(|(mut physics, mut health, raider)| {
            visit(&mut physics, &mut health, raider);
        });
    }

    fn despawn_bullets(&mut self, is_over: impl FnMut(&Physics, &Bullet) -> bool) {
        despawn(&mut self.world, &mut self.bullets, &mut self.over, is_over);
    }

    fn despawn_raiders(&mut self, is_over: impl FnMut(&Physics, &Health) -> bool) {
        despawn(&mut self.world, &mut self.mortals, &mut self.over, is_over);
    }
}
