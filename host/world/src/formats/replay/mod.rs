//! A game as a file: a save, then each tick's input and hashes. `docs/saves.md` has the format.

mod chunk;
pub(crate) mod hashes;
mod player;
mod recorder;

pub use player::{Cue, Divergence, Replay};
pub use recorder::ReplayWriter;

use crate::schema::{Kind, PoolType, Schema, Type};

/// A replay describes its `Input` as a save describes a resource, so the same migration carries it
/// into a later build's, field by field and by name.
fn input_schema(ty: Type) -> Schema {
    let name = "Input".to_owned();
    Schema { pools: vec![PoolType { name, was: String::new(), kind: Kind::Resource, ty }] }
}
