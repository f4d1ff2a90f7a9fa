//! What a question about the past is about, and how that is read from a world.

use std::fmt;
use std::mem::offset_of;
use std::sync::Arc;

use hotshot_api::Entity;
use hotshot_api::abi::Slot;
use serde_json::Value;

use crate::schema::{Kind, Shape, Type};
use crate::{Blueprint, Spot, State, unknown};

/// A field, by its names. It is the same one after its row has moved or its type has been migrated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject {
    /// Its component or resource. Without one, this is about the entity's life, and the value is
    /// the name of its prefab.
    pub pool: Option<String>,
    /// Whose it is.
    pub entity: Option<Entity>,
    /// A path such as `hp` or `position.0`.
    pub field: String,
}

/// Reads a [`Subject`] from the worlds of one layout.
#[derive(Clone)]
pub struct Gauge {
    /// Its parts are the length of each list on the way, and then the field.
    pub spot: Spot,
    /// Which item of each of those lists.
    items: Vec<usize>,
    /// `None` for an entity's life.
    ty: Option<Type>,
    blueprint: Arc<Blueprint>,
}

impl Subject {
    /// Fails if no world of this layout can have it.
    pub fn gauge(&self, state: &State) -> Result<Gauge, String> {
        let (mut parts, mut items) = (Vec::new(), Vec::new());
        let pool = self.pool.as_deref().map(|name| self.pool_in(state, name)).transpose()?;
        let (mut ty, mut at) = (pool.map(|pool| &state.schema().pools[pool].ty), 0);
        for step in self.field.split('.').filter(|step| !step.is_empty()) {
            let Some(outer) = ty else { break };
            let index = |len: usize| {
                let index = step.parse().ok().filter(|index| *index < len);
                index.ok_or_else(|| format!("expected an index below {len}, found `{step}`"))
            };
            let (inner, offset) = match &outer.shape {
                Shape::Array { item, len } => (&**item, index(*len)? * item.size),
                Shape::List { item, capacity, start } => {
                    parts.push(at..at + size_of::<u32>());
                    items.push(index(*capacity)?);
                    (&**item, start + index(*capacity)? * item.size)
                }
                _ => outer.part(&[], step)?,
            };
            (ty, at) = (Some(inner), at + offset);
        }
        let prefab = offset_of!(Slot, prefab);
        parts.push(ty.map_or(prefab..prefab + size_of::<u16>(), |ty| at..at + ty.size));
        let spot = state.spot(pool, self.entity, parts);
        let spot =
            spot.ok_or_else(|| format!("there is no entity {}", self.entity.unwrap_or_default()))?;
        Ok(Gauge { spot, items, ty: ty.cloned(), blueprint: state.blueprint().clone() })
    }

    fn pool_in(&self, state: &State, name: &str) -> Result<usize, String> {
        let pools = &state.schema().pools;
        let names = pools.iter().map(|pool| &pool.name);
        let pool = state.schema().find(name).ok_or_else(|| unknown("pool", name, names))?;
        match (pools[pool].kind.family(), self.entity) {
            (Kind::Effect, _) => Err(format!("{name} is an effect, which has no history")),
            (Kind::Component, None) => Err(format!("{name} is a component; name an entity")),
            (Kind::Resource | Kind::Tuning, Some(_)) => {
                Err(format!("{name} belongs to no entity; write `-` for one"))
            }
            _ => Ok(pool),
        }
    }

    /// Its value in a world, if it is there.
    pub fn value_in(&self, state: &State) -> Option<Value> {
        let gauge = self.gauge(state).ok()?;
        gauge.value(&gauge.bytes(state.bytes())?)
    }
}

impl Gauge {
    pub(crate) fn bytes(&self, world: &[u8]) -> Option<Vec<u8>> {
        Some(self.spot.gather(&world[self.spot.row(world, &mut drop)?..]))
    }

    /// What the [gathered](Spot::gather) bytes say. `None` if a list is too short to have the item.
    pub fn value(&self, mut bytes: &[u8]) -> Option<Value> {
        for item in &self.items {
            let (len, rest) = bytes.split_first_chunk()?;
            bytes = Some(rest).filter(|_| u32::from_ne_bytes(*len) as usize > *item)?;
        }
        let Some(ty) = &self.ty else {
            let prefab = usize::from(u16::from_ne_bytes(*bytes.first_chunk()?));
            return Some(self.blueprint.prefabs.get(prefab)?.id.as_str().into());
        };
        Some(ty.to_json(bytes))
    }

    /// Whether its values can be put in order.
    pub fn is_number(&self) -> bool {
        self.ty.as_ref().is_some_and(|ty| matches!(ty.shape, Shape::Number(_)))
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.pool.iter().map(|pool| format!("{pool}.{}", self.field));
        let words = path.map(|path| path.trim_end_matches('.').to_owned());
        let words: Vec<_> = words.chain(self.entity.map(|entity| entity.to_string())).collect();
        out.write_str(&words.join(" of "))
    }
}
