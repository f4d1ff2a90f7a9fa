//! What the unit tests share.

use glam::Vec2;
use hotshot_api::{Component, Entity, Request, World};
use hotshot_world::Sandbox;

use crate::physics::Physics;

/// The arcade scene, with the fighter in the middle and nothing else yet.
pub fn arena() -> (Sandbox, Entity) {
    let mut game = Sandbox::scene("arcade");
    let fighter = game.first::<Physics>();
    (game, fighter)
}

/// The same for two, with player 1's ship first.
pub fn pair() -> (Sandbox, [Entity; 2]) {
    let mut game = Sandbox::scene("coop");
    let ships = game.world().entities::<Physics>().collect::<Vec<_>>().try_into().unwrap();
    (game, ships)
}

/// Shorthands for setting a scene and looking at it.
pub trait Stage {
    /// Adds an entity at a position.
    fn place(&mut self, prefab: &str, position: Vec2) -> Entity;
    /// The first entity that has a `T`.
    fn first<T: Component>(&mut self) -> Entity;
    /// How many entities have a `T`.
    fn count<T: Component>(&mut self) -> usize;
    /// A copy of an entity's `T`.
    fn read<T: Component>(&mut self, entity: Entity) -> T;
    /// Changes an entity's `T`.
    fn edit<T: Component>(&mut self, entity: Entity, change: impl FnOnce(&mut T));
    /// Puts an entity somewhere else.
    fn send(&mut self, entity: Entity, position: Vec2) {
        self.edit(entity, |physics: &mut Physics| physics.position = position);
    }
    /// Removes every entity that has a `T`.
    fn clear<T: Component>(&mut self);
    /// Runs `system` for a tick with nothing held, and for another with this action.
    fn tap(&mut self, action: &str, system: fn(&mut World));
    /// Whether the last tick made this request.
    fn asked(&mut self, request: Request) -> bool;
}

impl Stage for Sandbox {
    fn place(&mut self, prefab: &str, position: Vec2) -> Entity {
        let entity = self.world().spawn(prefab).unwrap();
        self.send(entity, position);
        entity
    }

    fn first<T: Component>(&mut self) -> Entity {
        self.world().entities::<T>().next().unwrap()
    }

    fn count<T: Component>(&mut self) -> usize {
        self.world().entities::<T>().count()
    }

    fn read<T: Component>(&mut self, entity: Entity) -> T {
        *self.world().get(entity).unwrap()
    }

    fn edit<T: Component>(&mut self, entity: Entity, change: impl FnOnce(&mut T)) {
        change(self.world().get_mut(entity).unwrap());
    }

    fn clear<T: Component>(&mut self) {
        self.tick(|world| world.entities::<T>().for_each(|entity| world.despawn(entity)));
    }

    fn tap(&mut self, action: &str, system: fn(&mut World)) {
        self.hold(&[]);
        self.tick(system);
        self.hold(&[action]);
        self.tick(system);
    }

    fn asked(&mut self, request: Request) -> bool {
        self.requests().contains(&request)
    }
}
