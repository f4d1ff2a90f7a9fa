//! What Hotshot's host and its gameplay library share.
//!
//! The host owns everything that lasts; the library owns only behaviour. A library declares its
//! state as plain structs, and exports three functions:
//!
//! ```
//! use hotshot_api::glam::Vec2;
//! use hotshot_api::{Canvas, Component, TICK, World};
//!
//! #[derive(Clone, Copy, Component)]
//! struct Rock {
//!     #[position]
//!     position: Vec2,
//!     #[default(40.0)]
//!     speed: f32,
//! }
//!
//! fn start(world: &mut World) {
//!     world.spawn("rock").ok();
//! }
//!
//! fn update(world: &mut World) {
//!     for rock in world.each_mut::<Rock>() {
//!         rock.position.y -= rock.speed * TICK;
//!     }
//! }
//!
//! fn draw(world: &World, canvas: &mut Canvas) {
//!     for rock in world.each::<Rock>() {
//!         canvas.sprite("rock", rock.position, Vec2::splat(32.0));
//!     }
//! }
//!
//! hotshot_api::export!(start, update, draw);
//! ```
//!
//! Start reading at [`World`] and [`Data`]. [`abi`] is for the host and the derive macros.

// Gameplay compiles an `#[inline]` function again in each module that calls it, and at each save
// that touches one. So those that cost more to compile than to call are inline only in a release.

#![deny(missing_docs)]

// The derives name this crate by its path, and the boundary's own types use them.
extern crate self as hotshot_api;

pub mod abi;
mod data;
mod drawing;
mod ease;
mod entity;
mod input;
mod levels;
mod logger;
pub mod math;
mod query;
mod rng;
mod sound;
pub mod store;
pub mod ui;
mod world;

pub use abi::drawing::{Camera, DrawList, Label, Picture, Quad, Sheet, TextStyle};
pub use abi::input::{Action, ActionId, Edit, Input, Local, Score, Seat, Setting, SettingId};
pub use abi::request::{Request, Voice};
pub use abi::world::{Entity, Rng};
pub use data::list::{List, ListFull, ListItems};
pub use data::packed::{Pack, Packed};
pub use data::text::{PrefabId, SceneId, SoundId, SpriteId, Text};
pub use data::{Component, Data, Effect, Resource, Sparse, Tuning, describe};
pub use drawing::{Align, Canvas, ShaderValue};
pub use ease::Ease;
pub use hotshot_derive::{Component, Data, Effect, Persistent, Resource, Tuning};
pub use input::PlayerInput;
pub use levels::{Animation, Layer, Map, Object, Properties, Shape, Tile, TileChanges};
pub use query::{Each, EachMut, Entities, Query, With, Without};
pub use store::{InsertError, PoolFull};
#[doc(hidden)]
pub use world::Functions;
pub use world::World;
pub use {glam, log};

/// Ticks in a second.
pub const TICK_RATE: u32 = 60;

/// The length of a tick, in seconds.
pub const TICK: f32 = 1.0 / TICK_RATE as f32;

/// The [view](World::view) of a game that names none. Its origin is bottom left, and y is up.
pub const FIELD: glam::Vec2 = glam::Vec2::new(800.0, 600.0);

#[cfg(test)]
mod tests {
    #[test]
    fn the_fingerprint_covers_every_file_of_the_boundary() {
        for file in std::fs::read_dir("src/abi").unwrap() {
            let line = format!("include_str!({:?})", file.unwrap().file_name());
            assert!(include_str!("abi/mod.rs").contains(&line), "it lacks {line}");
        }
    }
}
