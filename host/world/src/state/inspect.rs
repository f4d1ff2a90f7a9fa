//! Reads a world through its schema: as a hash, and for numbers that have gone wrong.

use hotshot_api::{Entity, describe};

use super::State;
use super::hash::{Floats, mix, mix_entity, mix_value};
use crate::schema::{Kind, Shape};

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
    /// padding, the tick count, tuning, effects and what is kept on load make no difference to it,
    /// nor does the sign of a zero or the kind of a NaN.
    pub fn hash(&self) -> u64 {
        let mut sum = mix(0, self.rng().state());
        for (prefab, plan) in self.blueprint.prefabs.iter().enumerate() {
            let key = describe::key(plan.id.as_str());
            sum = self
                .entities(prefab)
                .iter()
                .fold(sum, |sum, entity| sum.wrapping_add(mix_entity(key, *entity)));
        }
        let pools = self.schema().pools.iter().enumerate();
        for (pool, pool_type) in pools.filter(|(_, pool)| !pool.is_kept_on_load()) {
            let key = self.layout.pools[pool].key;
            for (entity, bytes) in self.lasting_values(pool) {
                sum = sum.wrapping_add(mix_value(
                    mix_entity(key, entity.unwrap_or_default()),
                    &pool_type.ty,
                    bytes,
                    Floats::ByValue,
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
        let mut runs = self.runs(pool).map(|(_, rows)| rows);
        if pool_type.kind.family() == Kind::Component && !runs.any(may_hold_non_finite) {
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
}

/// NaN and infinity have every exponent bit set, in an `f32` and in the high half of an `f64`.
fn may_hold_non_finite(bytes: &[u8]) -> bool {
    const EXPONENT: u32 = 0x7f80_0000;
    let words = bytes.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word));
    words.fold(false, |found, word| found | (word & EXPONENT == EXPONENT))
}
