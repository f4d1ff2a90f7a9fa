//! How one schema becomes another, pool by pool.

use super::compare::{Differences, has_fresh_hint};
use super::convert::{Convert, Tally};
use super::pairing::Pairing;
use crate::schema::{Field, Schema};

/// The conversions between two schemas.
pub struct Plan {
    /// By new pool number; `None` for a pool that is new.
    pub pools: Vec<Option<PoolPlan>>,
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
}

impl Plan {
    pub fn new(old: &Schema, new: &Schema) -> Self {
        let same_kind = |from: usize, to: usize| old.pools[from].kind == new.pools[to].kind;
        let mut pairing = Pairing::by_name(&names(old), &names(new));
        for to in 0..new.pools.len() {
            if pairing.sources[to].is_some_and(|from| !same_kind(from, to)) {
                pairing.part(to);
            }
        }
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

        let mut differences = Differences::default();
        for gone in pairing.dropped().map(|from| &old.pools[from]) {
            differences.changes.push(format!(
                "{}: removed this {}, and its values",
                gone.name,
                gone.kind.noun()
            ));
        }
        let mut pools = Vec::new();
        for (pool, source) in new.pools.iter().zip(&pairing.sources) {
            let Some(source) = *source else {
                differences.changes.push(format!("{}: added this {}", pool.name, pool.kind.noun()));
                pools.push(None);
                continue;
            };
            let (former, default) = (&old.pools[source], pool.ty.default_value());
            differences.note_rename(&pool.name, &former.name, &pool.name);
            let (convert, leaf_sources) = if former.ty.same_layout(&pool.ty)
                && !has_fresh_hint(&former.ty, &pool.ty)
            {
                (Convert::Copy(pool.ty.size), (0..pool.ty.leaves().len()).map(Some).collect())
            } else {
                let (convert, leaves) =
                    differences.fields(&pool.name, former.ty.fields(), pool.ty.fields(), &default);
                (convert, leaves.sources)
            };
            pools.push(Some(PoolPlan {
                source,
                source_size: former.ty.size,
                convert,
                leaf_sources,
                default,
            }));
        }
        Self { pools, differences }
    }

    /// The new number and the plan of an old pool, unless it is gone.
    pub fn target(&self, old_pool: usize) -> Option<(usize, &PoolPlan)> {
        let mut kept =
            self.pools.iter().enumerate().filter_map(|(to, plan)| Some((to, plan.as_ref()?)));
        kept.find(|(_, plan)| plan.source == old_pool)
    }
}

impl PoolPlan {
    /// Converts a value from a data file. What does not fit becomes the default: the file is about
    /// to be read again, and that will name it with its line.
    pub fn convert_data(&self, old: &[u8]) -> Vec<u8> {
        let mut new = self.default.clone();
        self.convert.run(old, &mut new, &mut Tally::default());
        new
    }
}

fn names(schema: &Schema) -> Vec<(&str, &str)> {
    schema.pools.iter().map(|pool| (pool.name.as_str(), pool.was.as_str())).collect()
}
