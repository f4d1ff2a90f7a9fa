//! How one schema becomes another, pool by pool.

use super::convert::{Convert, Tally};
use super::differences::{Apart, Comparison, Differences};
use super::pairing::Pairing;
use crate::schema::{Field, PoolType, Schema};

/// The conversions between two schemas.
pub struct Plan {
    /// By new pool number; `None` for a pool that is new.
    pub pools: Vec<Option<PoolPlan>>,
    pairing: Pairing,
    pub differences: Differences,
}

/// How one pool's values are carried over.
pub struct PoolPlan {
    /// Its old number.
    pub source: usize,
    /// The size of an old value.
    pub source_size: usize,
    pub convert: Convert,
    /// For each new leaf, the old leaf that it is.
    pub leaf_sources: Vec<Option<usize>>,
    /// The new type's default, which every converted value starts from.
    pub default: Vec<u8>,
    /// Whether some part of an old value has no place in a new one.
    pub is_lossy: bool,
    /// The other way round.
    pub has_gaps: bool,
}

impl Plan {
    pub fn new(old: &Schema, new: &Schema, apart: Apart) -> Self {
        let mut comparison = Comparison::new(apart);
        let same_kind =
            |from: usize, to: usize| old.pools[from].kind.family() == new.pools[to].kind.family();
        let mut pairing = comparison.pair("", "type", [&names(old), &names(new)], |pairing| {
            pairing.retain(same_kind);
            // What an editor's rename leaves: one type gone, and one new with the very same fields.
            pairing.by(|from, to| {
                same_kind(from, to) && old.pools[from].ty.same_layout(&new.pools[to].ty)
            });
            // The same, with fields added or retyped in that save too.
            pairing.by(|from, to| {
                let (before, after) = (old.pools[from].ty.fields(), new.pools[to].ty.fields());
                let is_kept = |field: &Field| after.iter().any(|other| other.name == field.name);
                same_kind(from, to) && !before.is_empty() && before.iter().all(is_kept)
            });
            Vec::new()
        });
        pairing.retain(same_kind);

        for PoolType { name, kind, .. } in pairing.dropped().map(|from| &old.pools[from]) {
            comparison.say(format!("{name}: removed this {}, and its values", kind.noun()));
        }
        let mut pools = Vec::new();
        for (pool, source) in new.pools.iter().zip(&pairing.sources) {
            match source {
                Some(from) => comparison.say_rename(
                    &pool.name,
                    &old.pools[*from].name,
                    (&pool.name, &pool.was),
                ),
                None => comparison.say(format!("{}: added this {}", pool.name, pool.kind.noun())),
            }
            pools.push(
                source.map(|from| PoolPlan::new(from, &old.pools[from], pool, &mut comparison)),
            );
        }
        Self { pools, pairing, differences: comparison.found }
    }

    /// The new number and the plan of an old pool, unless it is gone.
    pub fn target(&self, old_pool: usize) -> Option<(usize, &PoolPlan)> {
        let to = self.pairing.target(old_pool)?;
        Some((to, self.pools[to].as_ref()?))
    }
}

impl PoolPlan {
    pub(super) fn new(
        source: usize,
        old: &PoolType,
        new: &PoolType,
        comparison: &mut Comparison,
    ) -> Self {
        let (default, losses, gaps) = (new.ty.default_value(), comparison.losses, comparison.gaps);
        let (convert, leaf_sources) = comparison.inside(&new.name, |comparison| {
            if comparison.is_same(&old.ty, &new.ty) {
                return (
                    Convert::Copy(new.ty.size),
                    (0..new.ty.leaves().len()).map(Some).collect(),
                );
            }
            comparison.fields(&new.name, old.ty.fields(), new.ty.fields(), &default)
        });
        let (is_lossy, has_gaps) = (comparison.losses > losses, comparison.gaps > gaps);
        Self {
            source,
            source_size: old.ty.size,
            convert,
            leaf_sources,
            default,
            is_lossy,
            has_gaps,
        }
    }

    /// Converts a value from a data file. What does not fit becomes the default: the file is about
    /// to be read again, and that will name it with its line.
    pub fn convert_data(&self, old: &[u8]) -> Vec<u8> {
        self.convert_over(old, &self.default)
    }

    /// The same, with another value beneath.
    pub fn convert_over(&self, old: &[u8], beneath: &[u8]) -> Vec<u8> {
        let mut new = beneath.to_vec();
        self.convert.run(old, &mut new, &mut Tally::default());
        new
    }

    /// The same, but the items, variants and options beneath keep the parts that `old` lacks.
    pub(super) fn layer(&self, old: &[u8], beneath: &[u8]) -> Vec<u8> {
        let mut new = beneath.to_vec();
        self.convert.run(old, &mut new, &mut Tally { is_layer: true, ..Tally::default() });
        new
    }
}

fn names(schema: &Schema) -> Vec<(&str, &str)> {
    schema.pools.iter().map(|pool| (pool.name.as_str(), pool.was.as_str())).collect()
}
