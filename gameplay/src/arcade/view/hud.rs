//! The figures around the edge of the field, and the banner that opens and closes a wave.

use glam::{Vec2, vec2};
use hotshot_api::{Canvas, FIELD, TICK, World};

use super::cards;
use super::style::{self, CYAN, DIM, FAINT, GOLD, Points, RED, SHADE, WHITE, faded};
use crate::arcade::bosses::Boss;
use crate::arcade::director;
use crate::arcade::foe::Foe;
use crate::arcade::player::Fighter;
use crate::arcade::run::Run;
use crate::arcade::score::Tally;
use crate::arcade::upgrades::{CARDS, Loadout};
use crate::arcade::wave::{Director, Stage, Waves};
use crate::health::Health;
use crate::sprite::Sprite;

pub fn draw(world: &World, canvas: &mut Canvas) {
    score(world, canvas);
    ship(world, canvas);
    match world.each::<(Boss, Health, Foe)>().next() {
        Some((boss, health, foe)) => boss_bar(canvas, boss, health, foe),
        None => wave(world, canvas),
    }
    loadout(world, canvas, vec2(24.0, 22.0));
}

fn score(world: &World, canvas: &mut Canvas) {
    let tally = world.resource::<Tally>();
    style::left(canvas, 16.0, 578.0, 22.0, WHITE, &Points(tally.points));
    let color = if tally.multiplier() > 1 { GOLD } else { DIM };
    style::left(canvas, 16.0, 554.0, 15.0, color, &format_args!("x{}", tally.multiplier()));
    style::bar(canvas, vec2(56.0, 554.0), vec2(70.0, 4.0), tally.heat.fract(), GOLD);
}

fn ship(world: &World, canvas: &mut Canvas) {
    let full = world.template::<Health>("fighter").map_or(0, |health| health.full);
    let hp = world.each::<(Fighter, Health)>().next().map_or(0, |(_, health)| health.hp);
    let (pips, color) = (full.clamp(1, 12), if hp == 1 { RED } else { CYAN });
    let width = 96.0 / pips as f32;
    style::right(canvas, 680.0, 578.0, 11.0, DIM, &"HULL");
    for pip in 0..pips {
        let lit = pip as f32 / (pips as f32) < hp as f32 / full as f32;
        let place = vec2(690.0 + width * (pip as f32 + 0.5), 578.0);
        canvas.rect(place, vec2(width - 4.0, 10.0)).tint(if lit { color } else { FAINT });
    }
    let run = world.resource::<Run>();
    for (icon, x, count) in [("fighter", 702.0, run.spare_ships), ("bomb", 752.0, run.bombs)] {
        let color = faded(WHITE, if count > 0 { 1.0 } else { 0.35 });
        canvas.sprite(icon, vec2(x, 554.0), Vec2::splat(22.0)).tint(color);
        style::left(canvas, x + 16.0, 554.0, 15.0, color, &count);
    }
}

fn wave(world: &World, canvas: &mut Canvas) {
    let (director, rules) = (world.resource::<Director>(), world.tuning::<Waves>());
    let (wave, last) = (director.wave, rules.last_wave);
    if wave <= last {
        style::middle(canvas, 400.0, 580.0, 13.0, DIM, &format_args!("WAVE {wave} / {last}"));
    } else {
        style::middle(canvas, 400.0, 580.0, 13.0, GOLD, &format_args!("ENDLESS {wave}"));
    }
    let done = director.spent / rules.budget_of(wave) + f32::from(director.stage == Stage::Cleared);
    style::bar(canvas, vec2(340.0, 566.0), vec2(120.0, 3.0), done, DIM);
}

fn boss_bar(canvas: &mut Canvas, boss: &Boss, health: &Health, foe: &Foe) {
    let (color, count) = (foe.color.extend(1.0), boss.phase_count());
    let width = 360.0 / count as f32;
    for part in 0..count {
        let share = health.share() * count as f32 - part as f32;
        style::bar(
            canvas,
            vec2(222.0 + width * part as f32, 566.0),
            vec2(width - 4.0, 7.0),
            share,
            color,
        );
    }
    style::left(canvas, 222.0, 583.0, 14.0, color, &boss.name);
    if let Some(phase) = boss.current() {
        let text = format_args!("{}   {:02.0}", phase.name, boss.seconds_left().max(0.0).ceil());
        style::right(canvas, 578.0, 583.0, 12.0, DIM, &text);
    }
}

/// The upgrades held, in a row that starts at `place`.
pub fn loadout(world: &World, canvas: &mut Canvas, mut place: Vec2) {
    for card in &CARDS {
        let (level, color) = (card.level(*world.resource::<Loadout>()), cards::color(card.suit));
        if level > 0 {
            canvas.sprite(card.icon, place, Vec2::splat(20.0)).tint(faded(color, 0.8));
            for pip in 0..level.min(4) {
                let offset = vec2(5.0 * (pip as f32 - (level - 1) as f32 / 2.0), -14.0);
                canvas.rect(place + offset, vec2(3.0, 2.0)).tint(color);
            }
            place.x += 26.0;
        }
    }
}

pub fn banner(world: &World, canvas: &mut Canvas) {
    let director = world.resource::<Director>();
    let age = director.age as f32 * TICK;
    // It stays on into the fight, to give time to read.
    let alpha = match director.stage {
        Stage::Opening => age * 4.0,
        Stage::Fighting => 2.5 - age * 1.2,
        Stage::BossFight => 1.0 - age * 3.0,
        Stage::Cleared => age * 4.0,
    };
    if alpha <= 0.0 {
        return;
    }
    if director.stage == Stage::Cleared {
        style::middle(canvas, 400.0, 440.0, 32.0, faded(CYAN, alpha), &"WAVE CLEAR");
    } else if let Some(boss) = director::boss(world).and_then(|it| world.template::<Boss>(it)) {
        let width = FIELD.x * alpha.min(1.0);
        canvas.rect(vec2(400.0, 430.0), vec2(FIELD.x, 96.0)).tint(faded(SHADE, alpha.min(0.7)));
        for y in [382.0, 478.0] {
            canvas.rect(vec2(400.0, y), vec2(width, 2.0)).tint(faded(RED, alpha));
        }
        style::middle(canvas, 400.0, 444.0, 42.0, faded(RED, alpha), &"WARNING");
        let text = format_args!("{} APPROACHES", boss.name);
        style::middle(canvas, 400.0, 404.0, 16.0, faded(WHITE, alpha), &text);
    } else {
        let text = format_args!("WAVE {}", director.wave);
        style::middle(canvas, 400.0, 480.0, 32.0, faded(WHITE, alpha), &text);
        if let Some((prefab, recruit)) = director::newcomer(world)
            && let Some(sprite) = world.template::<Sprite>(prefab)
        {
            let size = sprite.size * (36.0 / sprite.size.max_element()).min(1.0);
            canvas.sprite(sprite.image, vec2(400.0, 436.0), size).tint(faded(sprite.tint, alpha));
            style::middle(canvas, 400.0, 404.0, 14.0, faded(DIM, alpha), &recruit.hint);
        }
    }
}
