//! A small world for unit tests, with no library.

use std::sync::Arc;

use glam::Vec2;
use hotshot_api::{Data, PrefabId, Text};
use hotshot_world::schema::{Kind, PoolType, Schema, Type};
use hotshot_world::{Blueprint, PrefabPlan, State};

#[derive(Clone, Copy, Data)]
struct Body {
    #[position]
    position: Vec2,
    #[hitbox]
    #[default(10.0)]
    radius: f32,
}

#[derive(Clone, Copy, Data)]
struct Gravity {
    pull: f32,
    toward: Vec2,
}

/// An empty world with the tuning `Gravity`, and room for this many of `rock`, which has a `Body`.
pub fn world(capacity: u32) -> State {
    let pool = |name: &str, kind, ty| PoolType { name: name.into(), was: String::new(), kind, ty };
    let pools = vec![
        pool("Body", Kind::Component, Type::of::<Body>()),
        pool("Gravity", Kind::Tuning, Type::of::<Gravity>()),
    ];
    let mut blueprint = Blueprint::empty(Arc::new(Schema { pools }), "field");
    let components = vec![(0, blueprint.values[0].clone())];
    blueprint.prefabs.push(PrefabPlan { id: PrefabId(Text::new("rock")), capacity, components });
    State::new(Arc::new(blueprint), 1).unwrap()
}
