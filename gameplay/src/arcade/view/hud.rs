//! The bands above and below the field: the score, the wave or the boss, and each player's ship.

use glam::{Vec2, Vec4, vec2};
use hotshot_api::{Camera, Canvas, World};

use super::build;
use super::style::{self, DIM, FAINT, GOLD, Points, RED, WHITE, faded};
use crate::arcade::director;
use crate::arcade::foe::{Boss, Foe};
use crate::arcade::lens::{SCREEN, SIGHT};
use crate::arcade::player::{self, Craft, Fighter, Wreck};
use crate::arcade::run::{Mode, Run};
use crate::arcade::score::Tally;
use crate::arcade::wave::{self, Director, Stage, Waves};
use crate::health::Health;
use crate::physics::Physics;
use crate::sprite::Sprite;
use crate::ticks;

const BAND: Vec4 = Vec4::new(0.015, 0.015, 0.06, 1.0);
/// The heights of the two lines in each band.
const ABOVE: [f32; 2] = [277.0, 260.0];
pub const BELOW: [f32; 2] = [-261.0, -279.0];

pub fn draw(world: &World, canvas: &mut Canvas) {
    for side in [-1.0, 1.0] {
        // Taller than they need be, for a view that is not as wide.
        let middle = vec2(0.0, side * (SIGHT.y / 2.0 + 100.0));
        canvas.rect(middle, vec2(SCREEN.x, 200.0)).tint(BAND);
        canvas.rect(vec2(0.0, side * SIGHT.y / 2.0), vec2(SCREEN.x, 1.0)).tint(FAINT);
    }
    score(world, canvas);
    match world.each::<(Boss, Health, Foe)>().next() {
        Some((boss, health, foe)) => boss_bar(canvas, boss, health, foe),
        None => wave(world, canvas),
    }
    for (fighter, craft, health) in world.each::<(Fighter, Craft, Health)>() {
        ship(canvas, fighter, craft, health);
    }
}

fn score(world: &World, canvas: &mut Canvas) {
    let (tally, run) = (world.resource::<Tally>(), world.resource::<Run>());
    let color = if tally.multiplier() > 1 { GOLD } else { DIM };
    // It swells with each gem.
    let size = 18.0 + 5.0 * (1.0 - tally.hunger as f32 / 10.0).max(0.0) * tally.heat.min(1.0);
    style::middle(canvas, -478.0, 273.0, size, color, &format_args!("x{}", tally.multiplier()));
    style::bar(canvas, vec2(-500.0, 257.0), vec2(44.0, 3.0), tally.heat.fract(), GOLD);
    style::left(canvas, -444.0, 269.0, 22.0, WHITE, &Points(tally.points));

    let color = if run.spare_ships > 0 { WHITE } else { DIM };
    let text = format_args!("SPARE SHIPS  {}", run.spare_ships);
    style::right(canvas, 500.0, ABOVE[0], 13.0, color, &text);
    let text = format_args!("{}    SEED {:06}", run.setup.level.name(), run.seed);
    style::right(canvas, 500.0, ABOVE[1], 11.0, DIM, &text);
}

/// Where a player's half of the lower band begins.
pub fn corner(player: u8) -> f32 {
    if player > 1 { 12.0 } else { -500.0 }
}

fn ship(canvas: &mut Canvas, fighter: &Fighter, craft: &Craft, health: &Health) {
    let (x, y, color) = (corner(fighter.player), BELOW[0], style::of_player(fighter.player));
    style::left(canvas, x, y, 13.0, color, &craft.name);
    let pips = health.full.clamp(1, 12);
    let width = 96.0 / pips as f32;
    for pip in 0..pips {
        let lit = pip as f32 / (pips as f32) < health.share();
        let color = if health.hp == 1 { RED } else { color };
        let place = vec2(x + 70.0 + width * (pip as f32 + 0.5), y);
        canvas.rect(place, vec2(width - 3.0, 9.0)).tint(if lit { color } else { FAINT });
    }
    let color = faded(WHITE, if fighter.bombs > 0 { 1.0 } else { 0.35 });
    canvas.sprite("bomb", vec2(x + 184.0, y), Vec2::splat(19.0)).tint(color);
    style::left(canvas, x + 197.0, y, 14.0, color, &fighter.bombs);
    build::icons(canvas, fighter.loadout, vec2(x + 232.0, y));
}

fn wave(world: &World, canvas: &mut Canvas) {
    let (director, last) = (world.resource::<Director>(), world.tuning::<Waves>().last_wave);
    let is_early = director.stage == Stage::Opening
        || director.stage == Stage::Fighting && director.age < ticks(6.0);
    match director::newcomer(world).filter(|_| is_early) {
        Some((prefab, recruit)) => {
            style::middle(canvas, 0.0, ABOVE[0] - 3.0, 15.0, WHITE, &recruit.hint);
            for sprite in world.template::<Sprite>(prefab).iter() {
                let size = sprite.size * 28.0 / sprite.size.max_element();
                canvas.sprite(sprite.image, vec2(-200.0, 269.0), size).tint(sprite.tint);
            }
        }
        None if director.wave <= last => {
            let text = format_args!("WAVE {} / {last}", director.wave);
            style::middle(canvas, 0.0, ABOVE[0] - 3.0, 14.0, DIM, &text);
        }
        None => {
            let text = format_args!("ENDLESS {}", director.wave);
            style::middle(canvas, 0.0, ABOVE[0] - 3.0, 14.0, GOLD, &text);
        }
    }
    let done = director.spent / wave::budget(world) + f32::from(director.stage == Stage::Cleared);
    style::bar(canvas, vec2(-80.0, ABOVE[1]), vec2(160.0, 3.0), done, DIM);
}

fn boss_bar(canvas: &mut Canvas, boss: &Boss, health: &Health, foe: &Foe) {
    let (color, count) = (foe.color.extend(1.0), boss.phase_count());
    let width = 520.0 / count as f32;
    for part in 0..count {
        let share = health.share() * count as f32 - part as f32;
        let from = vec2(-258.0 + width * part as f32, ABOVE[1]);
        style::bar(canvas, from, vec2(width - 4.0, 7.0), share, color);
    }
    style::left(canvas, -258.0, ABOVE[0], 14.0, color, &boss.name);
    if let Some(phase) = boss.current() {
        let (number, left) = (boss.phase + 1, boss.seconds_left().max(0.0).ceil());
        let text = format_args!("Phase {number} of {count}: {}, ends in {left} s", phase.name);
        style::right(canvas, 258.0, ABOVE[0], 13.0, DIM, &text);
    }
}

/// With two players, a number under each ship, or what its wreck is waiting for.
pub fn tags(world: &World, canvas: &mut Canvas, camera: Camera, blend: f32) {
    if world.resource::<Run>().setup.mode == Mode::Solo || player::places(world).is_empty() {
        return;
    }
    for (fighter, physics, wreck) in world.each::<(Fighter, Physics, Option<Wreck>)>() {
        let at = style::on_screen(camera, physics.position_at(blend) - Vec2::Y * 36.0);
        let text: &dyn std::fmt::Display =
            if wreck.is_some() { &"RESCUE" } else { &fighter.player };
        style::middle(canvas, at.x, at.y, 11.0, style::of_player(fighter.player), text);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn the_boss_bar_says_what_its_words_and_numbers_are() {
        let (mut game, _) = arena();
        game.place("warden", Vec2::ZERO);
        assert!(game.draw(draw).says("Phase 1 of 4: TOLL, ends in 30 s"));
    }
}
