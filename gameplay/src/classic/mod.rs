//! The `classic` scene: one player, three enemies, and ten bullets between them.
//!
//! Its numbers are in `assets/prefabs/classic.toml`.

mod bump;
mod damage;
mod enemy;
mod gun;
mod player;
mod round;
mod screen;
mod ship;

pub use bump::bump_ships;
pub use damage::show_damage;
pub use enemy::chase_player;
pub use gun::fire_guns;
pub use player::fly_player;
pub use round::judge_round;
pub use screen::draw;
pub use ship::wrap_ships;
