//! The hero runs, jumps, and is stopped by tiles.

use glam::{Vec2, vec2};
use hotshot_api::{Component, Request, TICK, Tuning, World};

use crate::level::{Level, Stage, TILE, center_of, tile_at};

/// Half the width and height of what collides.
pub const HALF: Vec2 = vec2(4.0, 7.0);

#[derive(Clone, Copy, Component)]
pub struct Hero {
    #[position]
    pub position: Vec2,
    /// Where it was a tick ago, for frames between two ticks.
    pub before: Vec2,
    pub velocity: Vec2,
    pub faces_left: bool,
    /// Seconds since it last stood on something.
    pub airborne: f32,
    /// Seconds for which a press of jump still counts.
    pub wants_jump: f32,
}

#[derive(Clone, Copy, Tuning)]
struct Moves {
    run_speed: f32,
    grip: f32,
    gravity: f32,
    jump_speed: f32,
    fall_speed: f32,
    grace: f32,
}

impl Hero {
    fn at_start(level: Level) -> Self {
        let position =
            center_of(level.find(b'@').next().expect("the level needs an @ to start at"));
        Self { position, before: position, ..Self::default() }
    }

    /// Moves along one axis, up to the first tile in the way. False if there was one.
    fn slide(&mut self, level: Level, axis: usize) -> bool {
        let mut goal = self.position;
        goal[axis] += self.velocity[axis] * TICK;
        if !level.blocks(goal, HALF) {
            self.position = goal;
            return true;
        }
        // A hair short of the tile's edge, so as not to be inside it.
        let way = self.velocity[axis].signum();
        let edge = ((goal[axis] + way * HALF[axis]) / TILE).round() * TILE;
        (self.position[axis], self.velocity[axis]) = (edge - way * (HALF[axis] + 0.01), 0.0);
        false
    }
}

pub fn enter(world: &mut World) {
    let at_start = Hero::at_start(Level::of(world));
    *world.spawn_as::<Hero>("hero").expect("room for a hero") = at_start;
}

pub fn steer(world: &mut World) {
    let (input, moves, level) = (world.input(), world.tuning::<Moves>(), Level::of(world));
    let way = input.axis("left", "right");
    world.visit::<Hero>(|world, hero| {
        hero.before = hero.position;
        hero.faces_left = if way == 0.0 { hero.faces_left } else { way < 0.0 };
        let change = moves.grip * TICK;
        hero.velocity.x += (way * moves.run_speed - hero.velocity.x).clamp(-change, change);

        hero.wants_jump =
            if input.pressed("jump") { moves.grace } else { hero.wants_jump - TICK }.max(0.0);
        if hero.wants_jump > 0.0 && hero.airborne < moves.grace {
            (hero.velocity.y, hero.wants_jump, hero.airborne) =
                (moves.jump_speed, 0.0, moves.grace);
            world.request(Request::Sound {
                sound: "jump".into(),
                volume: 0.6,
                pitch: 1.0,
                pan: 0.0,
            });
        }
        // Letting go early makes a lower jump.
        let weight = if hero.velocity.y > 0.0 && !input.held("jump") { 2.5 } else { 1.0 };
        hero.velocity.y = (hero.velocity.y - weight * moves.gravity * TICK).max(-moves.fall_speed);

        hero.slide(level, 0);
        let is_falling = hero.velocity.y < 0.0;
        hero.airborne =
            if !hero.slide(level, 1) && is_falling { 0.0 } else { hero.airborne + TICK };
    });
}

pub fn fall_or_finish(world: &mut World) {
    let (level, next) = (Level::of(world), world.resource::<Stage>().next);
    world.visit::<Hero>(|world, hero| {
        if hero.position.y < -2.0 * TILE {
            *hero = Hero::at_start(level);
        } else if level.letter(tile_at(hero.position)) == b'F' {
            world.request(Request::Scene(next));
        }
    });
}

/// Lifts the hero out of any tile that has just been drawn where it stands.
pub fn dig_out(world: &mut World) {
    let level = Level::of(world);
    for hero in world.each_mut::<Hero>() {
        let mut above =
            (0..=level.size.y).map(|tiles| hero.position + Vec2::Y * TILE * tiles as f32);
        match above.find(|place| !level.blocks(*place, HALF)) {
            Some(free) => hero.position = free,
            None => *hero = Hero::at_start(level),
        }
    }
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::*;
    use crate::{playing, update};

    fn hero(game: &mut Sandbox) -> Hero {
        *game.world().each::<Hero>().next().unwrap()
    }

    fn put(game: &mut Sandbox, position: Vec2) {
        game.world().each_mut::<Hero>().for_each(|hero| hero.position = position);
    }

    #[test]
    fn a_held_jump_clears_three_tiles_and_lands_again() {
        let mut game = playing("one");
        let floor = hero(&mut game).position.y;
        game.hold(&["jump"]);
        let heights = [(); 60].map(|()| (game.tick(update), hero(&mut game).position.y - floor).1);
        assert!(heights.iter().any(|height| *height > 3.0 * TILE), "{heights:?}");
        assert_eq!((heights[59], hero(&mut game).airborne), (0.0, 0.0));
    }

    #[test]
    fn the_end_of_the_level_is_a_wall_and_a_pit_leads_back_to_the_start() {
        let mut game = playing("one");
        let start = hero(&mut game).position;
        game.hold(&["left"]);
        game.run(90, update);
        assert!((hero(&mut game).position.x - HALF.x).abs() < 0.1);
        game.hold(&[]);
        put(&mut game, vec2(20.0 * TILE, TILE));
        game.run(60, update);
        assert_eq!(hero(&mut game).position, start);
    }

    #[test]
    fn the_flag_leads_on_and_a_buried_hero_is_dug_out() {
        let mut game = playing("one");
        let flag = center_of(Level::of(&game.world()).find(b'F').next().unwrap());
        put(&mut game, flag - Vec2::Y * 2.0 * TILE);
        game.start(crate::reloaded);
        game.tick(update);
        assert_eq!(game.requests(), [Request::Scene("two".into())]);
    }
}
