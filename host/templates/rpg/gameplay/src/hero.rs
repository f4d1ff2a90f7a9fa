//! The hero walks, is stopped by walls and things, and goes through doors.

use glam::{Vec2, vec2};
use hotshot_api::{List, Map, Resource, TICK, Text, World};

use crate::{Feel, things};

/// Half the width and height of what collides.
const FEET: Vec2 = vec2(4.0, 3.0);

#[derive(Clone, Copy, Resource)]
pub struct Hero {
    pub name: Text<16>,
    pub map: Text<32>,
    /// The middle of the feet.
    pub position: Vec2,
    /// Where that was a tick ago, for frames between two ticks.
    pub before: Vec2,
    pub facing: Vec2,
    pub seconds_here: f32,
    /// All that things have given: the whole state of the story.
    pub bag: List<Text<24>, 64>,
}

impl Hero {
    /// Whether each of these words is in the bag.
    pub fn has(&self, words: &str) -> bool {
        words.split_whitespace().all(|word| self.bag.iter().any(|it| *it == word))
    }
}

pub fn map<'w>(world: &World<'w>) -> Map<'w> {
    world.map(world.resource::<Hero>().map.as_str())
}

/// Puts the hero on the map's `arrival` of this name.
pub fn arrive(world: &mut World, name: &str) {
    let found = map(world).objects().find(|it| it.class == "arrival" && it.name == name);
    let hero = world.resource_mut::<Hero>();
    let place = found.unwrap_or_else(|| panic!("{} needs an arrival named {name}", hero.map));
    (hero.position, hero.before, hero.seconds_here) = (place.position, place.position, 0.0);
}

pub fn stand(world: &mut World) {
    let hero = world.resource_mut::<Hero>();
    hero.before = hero.position;
    hero.seconds_here += TICK;
}

pub fn walk(world: &mut World) {
    let (input, (min, max)) = (world.input(), map(world).bounds());
    let way = vec2(input.axis("left", "right"), input.axis("down", "up")).clamp_length_max(1.0);
    let step = way * world.tuning::<Feel>().walk_speed * TICK;
    let mut position = world.resource::<Hero>().position;
    // An axis at a time, to slide along walls. One that was just drawn on the hero is no trap.
    for step in [step.with_y(0.0), step.with_x(0.0)] {
        if !is_blocked(world, position + step) || is_blocked(world, position) {
            position = (position + step).clamp(min, max);
        }
    }
    let hero = world.resource_mut::<Hero>();
    (hero.position, hero.facing) = (position, way.normalize_or(hero.facing));
}

fn is_blocked(world: &World, position: Vec2) -> bool {
    let walls = map(world).layer("walls");
    let corners = [FEET, -FEET, FEET.with_x(-FEET.x), FEET.with_y(-FEET.y)].map(|it| position + it);
    corners.iter().any(|corner| world.tile_at(walls, *corner).is_some())
        || things::here(world).any(|it| it.tile.is_some() && corners.iter().any(|c| it.covers(*c)))
}

/// A `door` is named after the map that it leads to, and an `arrival` there after this one.
pub fn use_doors(world: &mut World) {
    let Hero { position, map: from, .. } = *world.resource();
    let door = things::here(world).find(|it| it.class == "door" && it.covers(position));
    if let Some(door) = door {
        world.resource_mut::<Hero>().map = door.name.into();
        arrive(world, from.as_str());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gate_bars_the_cave_until_it_is_open_and_its_door_leads_back() {
        let mut game = crate::testing::playing();
        game.start(|world| arrive(world, "cave"));
        for (gift, way, map) in
            [("key", "up", "village"), ("open", "up", "cave"), ("", "down", "village")]
        {
            game.world().resource_mut::<Hero>().bag.push(gift.into()).unwrap();
            game.hold(&[way]);
            game.run(90, crate::update);
            assert_eq!(game.world().resource::<Hero>().map, map);
        }
    }
}
