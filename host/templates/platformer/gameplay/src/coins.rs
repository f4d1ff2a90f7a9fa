//! A coin that has been found stays found: in the next level, and in the next run.

use glam::{IVec2, Vec2};
use hotshot_api::{Component, Entity, List, Persistent, Request, Text, World};

use crate::hero::Hero;
use crate::level::{Level, Stage, center_of, tile_at};

const REACH: f32 = 11.0;

#[derive(Clone, Copy, Component)]
pub struct Coin {
    #[position]
    pub position: Vec2,
}

#[derive(Clone, Copy, Persistent)]
pub struct Progress {
    pub coins: u32,
    /// The title of each one's stage, and its tile.
    found: List<(Text<16>, IVec2), 512>,
}

/// Puts a coin on each `o` that has not been found, and nowhere else.
pub fn lay_out(world: &mut World) {
    let (level, title) = (Level::of(world), world.resource::<Stage>().title);
    world.despawn_where::<Coin>(|_| true);
    for tile in level.find(b'o') {
        if !world.resource::<Progress>().found.contains(&(title, tile))
            && let Ok(coin) = world.spawn_as::<Coin>("coin")
        {
            coin.position = center_of(tile);
        }
    }
}

pub fn collect(world: &mut World) {
    let title = world.resource::<Stage>().title;
    world.visit::<(Entity, Coin)>(|world, (entity, coin)| {
        if world.each::<Hero>().any(|hero| hero.position.distance(coin.position) < REACH) {
            let progress = world.resource_mut::<Progress>();
            progress.coins += 1;
            progress.found.push((title, tile_at(coin.position))).expect("room in Progress::found");
            world.despawn(entity);
            world.request(Request::Sound {
                sound: "coin".into(),
                volume: 0.7,
                pitch: 1.0,
                pan: 0.0,
            });
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn found_coins_are_counted_and_never_laid_out_again() {
        let mut game = crate::playing("one");
        let all = game.world().occupancy("coin").live;
        game.hold(&["right"]);
        game.run(100, crate::update);
        game.start(lay_out);
        let world = game.world();
        assert_eq!(
            (world.resource::<Progress>().coins, world.occupancy("coin").live),
            (3, all - 3)
        );
    }
}
