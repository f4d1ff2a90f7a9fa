//! What a world keeps of the edits that it has been through. Migration fills it, and draws on it.

use std::sync::Arc;

use hotshot_api::Entity;

use crate::schema::PoolType;

/// The part of a world that gameplay never sees.
#[derive(Clone, Default)]
pub struct Heritage {
    /// The [edition](crate::Lineage::edition) that the world was made under, or 0.
    pub edition: u64,
    /// The highest generation of any slot that it has given up. New slots count on from there, so
    /// that a stale handle stays stale.
    pub spent_generation: u32,
    /// Which version of the code and data gameplay has last seen the world under, in this run.
    pub rules: u64,
    /// Oldest first.
    pub remnants: Vec<Arc<Remnant>>,
}

/// Values of one pool, as they were before an edit dropped all or part of each.
pub struct Remnant {
    pub edition: u64,
    pub pool: PoolType,
    /// Who had each value; for a resource, one default handle.
    pub owners: Vec<Entity>,
    pub values: Vec<u8>,
    /// Whether the edit took a sparse pool away, so that the owners gain it again when it is back.
    pub ended_sparse: bool,
}

impl Heritage {
    /// That of a world with no past.
    pub fn new(edition: u64) -> Self {
        Self { edition, ..Self::default() }
    }
}
