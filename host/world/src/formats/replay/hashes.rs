//! A hash for each field of a world, so that a replay can say which one went another way.

use std::collections::HashMap;
use std::iter::zip;
use std::sync::Arc;

use hotshot_api::{Entity, describe};

use crate::State;
use crate::schema::{self, Kind, Number, Schema, Shape, Type};
use crate::state::hash::{Floats, mix, mix_entity, mix_value};

/// The hashes that come before the fields'.
const OTHERS: [&str; 2] = ["the set of entities", "the random generator"];

/// How far from today's value the recorded one is looked for, in the units of its last place.
const NEARBY: i32 = 256;
/// With more tries than this, a hash of 32 bits could agree by chance more than once in 100,000 times.
const MAX_TRIES: usize = 40_000;

/// The fields that a schema's worlds keep from tick to tick.
#[derive(Clone)]
pub struct Fields {
    pub schema: Arc<Schema>,
    pub floats: Floats,
    fields: Vec<Field>,
}

#[derive(Clone)]
struct Field {
    /// `Physics.velocity`.
    name: String,
    pool: usize,
    offset: usize,
    ty: Type,
}

impl State {
    /// The first field in which it differs from a world of the same schema.
    pub(crate) fn first_difference(&self, other: &Self) -> Option<String> {
        let (fields, mut hashes) = (Fields::of(&self.blueprint().schema), [Vec::new(), Vec::new()]);
        fields.hash(self, &mut hashes[0]);
        fields.hash(other, &mut hashes[1]);
        fields.first_difference(&hashes[0], &hashes[1]).map(str::to_owned)
    }
}

impl Fields {
    pub fn of(schema: &Arc<Schema>) -> Self {
        let mut fields = Vec::new();
        for (number, pool) in schema.pools.iter().enumerate() {
            // Who has it, which no field tells if there is none.
            fields.extend(pool.kind.is_sparse().then(|| Field {
                name: pool.name.clone(),
                pool: number,
                offset: 0,
                ty: Type { size: 0, align: 1, shape: Shape::Struct(Vec::new()) },
            }));
            if matches!(pool.kind.family(), Kind::Component | Kind::Resource) {
                fields.extend(pool.ty.leaves().into_iter().map(|leaf| Field {
                    name: format!("{}.{}", pool.name, leaf.path),
                    pool: number,
                    offset: leaf.offset,
                    ty: leaf.field.ty.clone(),
                }));
            }
        }
        Self { schema: schema.clone(), floats: Floats::ByValue, fields }
    }

    /// How many hashes a world has.
    pub fn count(&self) -> usize {
        OTHERS.len() + self.fields.len()
    }

    pub fn name(&self, place: usize) -> &str {
        OTHERS.get(place).copied().unwrap_or_else(|| &self.fields[place - OTHERS.len()].name)
    }

    /// The places, here and in `other`, of the hashes that can be compared: same name, same type.
    pub fn shared_with(&self, other: &Self) -> Vec<(usize, usize)> {
        let places: HashMap<_, _> = other.fields.iter().map(|field| &field.name).zip(0..).collect();
        let fields = self.fields.iter().enumerate().filter_map(|(here, field)| {
            let there: usize = *places.get(&field.name)?;
            let is_same = hashes_alike(&other.fields[there].ty, &field.ty);
            is_same.then_some((OTHERS.len() + here, OTHERS.len() + there))
        });
        // Fields first, because a field says the most about what went wrong.
        fields.chain((0..OTHERS.len()).map(|place| (place, place))).collect()
    }

    /// The first field whose hash differs between two worlds of this schema.
    pub fn first_difference(&self, hashes: &[u32], others: &[u32]) -> Option<&str> {
        let mut places = (OTHERS.len()..self.count()).chain(0..OTHERS.len());
        places.find(|place| hashes[*place] != others[*place]).map(|place| self.name(place))
    }

    /// Replaces `hashes` with those of `state`, which has this schema.
    pub fn hash(&self, state: &State, hashes: &mut Vec<u32>) {
        let mut entities = 0_u64;
        for (prefab, plan) in state.blueprint().prefabs.iter().enumerate() {
            let key = describe::key(plan.id.as_str());
            for entity in state.entities(prefab) {
                entities = entities.wrapping_add(mix_entity(key, *entity));
            }
        }
        hashes.clear();
        hashes.extend([entities as u32, mix(0, state.rng().state()) as u32]);
        hashes.extend(self.fields.iter().map(|field| {
            state.lasting_values(field.pool).fold(0_u32, |sum, (entity, value)| {
                sum.wrapping_add(self.term(
                    field,
                    entity.unwrap_or_default(),
                    &value[field.offset..],
                ))
            })
        }));
    }

    /// One row's share of a field's hash.
    fn term(&self, field: &Field, entity: Entity, value: &[u8]) -> u32 {
        mix_value(mix_entity(0, entity), &field.ty, value, self.floats) as u32
    }

    /// The entity whose value alone makes a field's hash too great by `excess`. A hash does not
    /// say, but it can confirm: that the entity kept its value from `before`, or had one nearby.
    pub fn culprit(
        &self,
        place: usize,
        excess: u32,
        before: &State,
        state: &State,
    ) -> Option<Entity> {
        let field = &self.fields[place.checked_sub(OTHERS.len())?];
        let range = field.offset..field.offset + field.ty.size;
        let rows: Vec<_> = state.rows(field.pool).collect();
        if let ([(only, _)], Kind::Component) = (&rows[..], self.schema.pools[field.pool].kind) {
            return Some(*only);
        }
        let changed = rows.into_iter().filter_map(|(entity, row)| {
            let (old, new) = (&before.row(entity, field.pool)?[range.clone()], &row[range.clone()]);
            (old != new).then_some((entity, old, new))
        });
        let mut tries: Vec<_> =
            changed.map(|(entity, old, new)| (entity, new, old.to_vec())).collect();
        let is_word = |ty: &Type| matches!(ty.shape, Shape::Number(_)) && ty.size == 4;
        let has_words = is_word(&field.ty)
            || matches!(&field.ty.shape, Shape::Array { item, .. } if is_word(item));
        let words = if has_words { field.ty.size / 4 } else { 0 };
        if tries.len() * words * 2 * NEARBY as usize <= MAX_TRIES {
            for (entity, new, _) in tries.clone() {
                for (word, step) in
                    (0..words).flat_map(|word| (-NEARBY..NEARBY).map(move |it| (word, it)))
                {
                    let mut near = new.to_vec();
                    let word = &mut near.as_chunks_mut().0[word];
                    *word = i32::from_ne_bytes(*word).wrapping_add(step).to_ne_bytes();
                    tries.push((entity, new, near));
                }
            }
        }
        tries.into_iter().take(MAX_TRIES).find_map(|(entity, new, other)| {
            let difference =
                self.term(field, entity, new).wrapping_sub(self.term(field, entity, &other));
            (difference == excess).then_some(entity)
        })
    }
}

/// Whether two types differ in no more than where their parts lie, as from one build to another.
fn hashes_alike(ty: &Type, other: &Type) -> bool {
    fn all_alike(fields: &[schema::Field], others: &[schema::Field]) -> bool {
        fields.len() == others.len()
            && zip(fields, others).all(|(a, b)| a.name == b.name && hashes_alike(&a.ty, &b.ty))
    }
    match (&ty.shape, &other.shape) {
        (Shape::Enum { variants, .. }, Shape::Enum { variants: others, .. }) => {
            variants.len() == others.len()
                && zip(variants, others)
                    .all(|(a, b)| a.name == b.name && all_alike(&a.fields, &b.fields))
        }
        // A `usize` is the one on a desktop and the other in a browser, and equal ones hash alike.
        (Shape::Number(Number::U32 | Number::U64), Shape::Number(Number::U32 | Number::U64)) => {
            true
        }
        // The bytes of an array's numbers are hashed as one.
        (Shape::Array { item, .. }, Shape::Array { item: other, .. })
            if matches!(item.shape, Shape::Number(_)) && item.size != other.size =>
        {
            false
        }
        // A type's text has its kind, its length and what number it is.
        _ => {
            ty.to_string() == other.to_string()
                && all_alike(ty.fields(), other.fields())
                && ty.inner().zip(other.inner()).is_none_or(|(a, b)| hashes_alike(a, b))
        }
    }
}

#[cfg(test)]
mod tests {
    use hotshot_api::glam::{Vec3, Vec3A};

    use super::*;

    #[test]
    fn a_field_is_compared_though_its_alignment_has_changed() {
        let ty = Type::of::<Option<(u8, Vec3A)>>();
        assert!(hashes_alike(&ty, &Type::of::<Option<(u8, Vec3)>>()));
        assert!(!hashes_alike(&ty, &Type::of::<Option<(i8, Vec3A)>>()));
    }

    #[test]
    fn wide_floats_count_by_value_too() {
        let hash = |pair: [f64; 2]| {
            mix_value(0, &Type::of::<[f64; 2]>(), bytemuck::bytes_of(&pair), Floats::ByValue)
        };
        assert_eq!(hash([0.0, f64::NAN]), hash([-0.0, f64::from_bits(u64::MAX)]));
        assert_ne!(hash([0.0, f64::NAN]), hash([0.0, f64::INFINITY]));
    }
}
