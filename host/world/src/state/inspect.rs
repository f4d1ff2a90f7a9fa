//! Reads a world through its schema: as JSON, as a hash, and for numbers that have gone wrong.

use hotshot_api::boundary::Occupancy;
use hotshot_api::{Entity, describe};
use serde_json::{Map, Value, json};

use super::State;
use super::hash::{mix, mix_entity, mix_value};
use crate::schema::{Kind, Shape, Type};

/// A number that is NaN or infinite.
#[derive(Clone, Debug, PartialEq)]
pub struct NonFinite {
    /// Whose it is; `None` in a resource.
    pub entity: Option<Entity>,
    /// Where it is: `Physics.position[0]`.
    pub field: String,
    /// What it is.
    pub value: f64,
}

impl State {
    /// A hash of the entities, the resources and the generator. The order of rows, unused memory,
    /// padding, the tick count, tuning and effects make no difference to it.
    pub fn hash(&self) -> u64 {
        let mut sum = mix(0, self.rng().state());
        for (prefab, plan) in self.blueprint.prefabs.iter().enumerate() {
            let key = describe::key(plan.id.as_str());
            sum = self
                .entities(prefab)
                .iter()
                .fold(sum, |sum, entity| sum.wrapping_add(mix_entity(key, *entity)));
        }
        for (pool, pool_type) in self.schema().pools.iter().enumerate() {
            let key = self.layout.pools[pool].key;
            for (entity, bytes) in self.lasting_values(pool) {
                sum = sum.wrapping_add(mix_value(
                    mix_entity(key, entity.unwrap_or_default()),
                    &pool_type.ty,
                    bytes,
                ));
            }
        }
        sum
    }

    /// A component's rows or a resource's value. Other pools hold no lasting state.
    pub fn lasting_values(&self, pool: usize) -> impl Iterator<Item = (Option<Entity>, &[u8])> {
        let resource =
            (self.schema().pools[pool].kind == Kind::Resource).then(|| (None, self.values(pool)));
        self.rows(pool).map(|(entity, row)| (Some(entity), row)).chain(resource)
    }

    /// The first number in a pool that is NaN or infinite. Allocates only if it finds one.
    pub fn non_finite(&self, pool: usize) -> Option<NonFinite> {
        let pool_type = &self.schema().pools[pool];
        // This runs after every tick, so runs in which no four bytes even look suspect are skipped.
        let mut runs = (0..self.layout.prefabs.len()).filter_map(|prefab| self.run(prefab, pool));
        if pool_type.kind == Kind::Component && !runs.any(may_hold_non_finite) {
            return None;
        }
        self.lasting_values(pool).find_map(|(entity, bytes)| {
            let mut found = None;
            pool_type.ty.walk(bytes, &mut |ty, offset, part| {
                if let Shape::Number(number) = ty.shape {
                    let value = number.read(part).real();
                    found = found.or((!value.is_finite()).then_some((offset, value)));
                }
            });
            let (offset, value) = found?;
            Some(NonFinite {
                entity,
                field: format!("{}{}", pool_type.name, pool_type.ty.path_to(bytes, offset)),
                value,
            })
        })
    }

    /// The whole world, or with `rows` false only how full it is.
    pub fn to_json(&self, rows: bool) -> Map<String, Value> {
        let section = |kind: Kind, describe: &dyn Fn(usize, &Type) -> Value| -> Value {
            self.schema()
                .of_kind(kind)
                .map(|(pool, one)| (one.name.clone(), describe(pool, &one.ty)))
                .collect()
        };
        let pool = |pool: usize, ty: &Type| {
            let mut json = occupancy_json(self.pool_occupancy(pool));
            if rows {
                json["rows"] = self
                    .rows(pool)
                    .map(|(entity, row)| (entity.to_string(), ty.to_json(row)))
                    .collect();
            }
            json
        };
        let prefabs = self.blueprint.prefabs.iter().enumerate().map(|(prefab, plan)| {
            let mut json = occupancy_json(self.occupancy(prefab));
            if rows {
                json["entities"] = self.entities(prefab).iter().map(Entity::to_string).collect();
            }
            (plan.id.to_string(), json)
        });

        let mut json = Map::new();
        json.insert("scene".into(), self.blueprint.scene.as_str().into());
        json.insert("pools".into(), section(Kind::Component, &pool));
        json.insert("prefabs".into(), prefabs.collect());
        json.insert(
            "effects".into(),
            section(Kind::Effect, &|pool, _| occupancy_json(self.pool_occupancy(pool))),
        );
        if rows {
            json.insert(
                "resources".into(),
                section(Kind::Resource, &|pool, ty| ty.to_json(self.values(pool))),
            );
            json.insert(
                "tuning".into(),
                section(Kind::Tuning, &|pool, ty| ty.to_json(self.values(pool))),
            );
        }
        json
    }
}

fn occupancy_json(Occupancy { capacity, live, peak, refused }: Occupancy) -> Value {
    json!({ "capacity": capacity, "live": live, "peak": peak, "refused": refused })
}

/// NaN and infinity have every exponent bit set, in an `f32` and in the high half of an `f64`.
fn may_hold_non_finite(bytes: &[u8]) -> bool {
    const EXPONENT: u32 = 0x7f80_0000;
    let words = bytes.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word));
    words.fold(false, |found, word| found | (word & EXPONENT == EXPONENT))
}
