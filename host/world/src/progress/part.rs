//! The part of a world that is persistent.

use std::sync::Arc;

use crate::migrate::Heritage;
use crate::schema::{Kind, PoolType, Schema};
use crate::{Blueprint, State};

/// A world that has these resources, with these first values, and nothing else.
pub fn resources(pools: Vec<(PoolType, Vec<u8>)>) -> State {
    let (pools, values) = pools.into_iter().unzip();
    let blueprint = Blueprint { values, ..Blueprint::empty(Arc::new(Schema { pools }), "") };
    State::new(Arc::new(blueprint), 0).expect("memory for a few resources")
}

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
    pub(crate) fn persistent_pools(&self) -> impl Iterator<Item = (usize, &PoolType)> {
        self.schema().pools.iter().enumerate().filter(|(_, pool)| pool.is_persistent())
    }

    /// A world that has nothing but this one's persistent resources.
    pub(crate) fn persistent_part(&self) -> Self {
        let first = |(number, pool): (usize, &PoolType)| {
            (pool.clone(), self.blueprint().values[number].clone())
        };
        let mut part = resources(self.persistent_pools().map(first).collect());
        part.copy_persistent(self);
        part.set_heritage(Arc::new(Heritage::new(self.heritage().edition)));
        part
    }

    /// Takes the persistent resources of a world that has the same ones.
    pub(crate) fn copy_persistent(&mut self, other: &Self) {
        for (from, pool) in other.persistent_pools() {
            let to = self.schema().find(&pool.name).expect("the same resources");
            self.values_mut(to).copy_from_slice(other.values(from));
        }
    }

    /// Whether a world that has the same persistent resources has the same values in them.
    pub(crate) fn same_persistent(&self, other: &Self) -> bool {
        self.persistent_pools().zip(other.persistent_pools()).all(|((here, pool), (there, _))| {
            pool.ty.same_value(self.values(here), other.values(there))
        })
    }
}
