//! The resources that outlive a scene and a run.

use std::sync::Arc;

use super::State;
use crate::migrate::Heritage;
use crate::schema::{Kind, PoolType, Schema};
use crate::{Blueprint, Lineage};

impl PoolType {
    /// Whether it derives `Persistent`.
    pub fn is_persistent(&self) -> bool {
        self.has_role("persistent") || self.is_kept_on_load()
    }

    /// Whether it is persistent, and has `#[keep_on_load]`.
    pub fn is_kept_on_load(&self) -> bool {
        self.has_role("kept")
    }

    /// The derive gives every field the role.
    fn has_role(&self, role: &str) -> bool {
        self.kind == Kind::Resource && self.ty.fields().first().is_some_and(|it| it.role == role)
    }
}

impl State {
    fn persistent_pools(&self) -> impl Iterator<Item = (usize, &PoolType)> {
        self.schema().pools.iter().enumerate().filter(|(_, pool)| pool.is_persistent())
    }

    /// A world of this scene and seed that has nothing but the persistent resources. It is saved
    /// and migrated like any other.
    pub fn persistent_part(&self, scene: &str, seed: u64) -> Result<Self, String> {
        let schema =
            Schema { pools: self.persistent_pools().map(|(_, pool)| pool.clone()).collect() };
        let mut part = Self::new(Arc::new(Blueprint::empty(Arc::new(schema), scene)), seed)?;
        for (to, (from, _)) in self.persistent_pools().enumerate() {
            part.values_mut(to).copy_from_slice(self.values(from));
        }
        part.heritage = self.heritage.clone();
        Ok(part)
    }

    /// Whether a [`persistent_part`](Self::persistent_part) still says what this world holds.
    pub fn has_persistent_part(&self, part: &Self) -> bool {
        let is_same = |((here, pool), (there, other)): ((usize, &PoolType), (usize, &PoolType))| {
            pool == other && pool.ty.same_value(self.values(here), part.values(there))
        };
        self.persistent_pools().count() == part.schema().pools.len()
            && self.persistent_pools().zip(part.persistent_pools()).all(is_same)
    }

    /// Gives this world the persistent resources of another, of any time. Those that the other never
    /// had stay as they are, and so do those that `stays` picks.
    pub(crate) fn inherit(
        &mut self,
        other: &Self,
        lineage: &Lineage,
        stays: impl Fn(&PoolType) -> bool,
    ) -> Result<(), String> {
        if other.persistent_pools().next().is_none() {
            return Ok(());
        }
        let mut today = Blueprint::clone(self.persistent_part("", 0)?.blueprint());
        today.values =
            self.persistent_pools().map(|(pool, _)| self.values(pool).to_vec()).collect();
        let inherited = lineage.migrate(&other.persistent_part("", 0)?, Arc::new(today))?.state;
        for (from, pool) in inherited.persistent_pools().filter(|(_, pool)| !stays(pool)) {
            let to = self.schema().find(&pool.name).expect("the part was made of this world");
            self.values_mut(to).copy_from_slice(inherited.values(from));
        }
        let mut heritage = Heritage::clone(&self.heritage);
        heritage
            .remnants
            .extend(inherited.heritage.remnants.iter().filter(|it| it.is_persistent()).cloned());
        self.heritage = Arc::new(heritage);
        Ok(())
    }
}
