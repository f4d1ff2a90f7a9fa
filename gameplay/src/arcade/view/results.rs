//! The figures of a run, and the table of the best.

use std::fmt::Display;

use glam::vec2;
use hotshot_api::{Canvas, World};

use super::hud;
use super::style::{self, DIM, GOLD, Points, Time, WHITE};
use crate::arcade::menu::{Menu, Screen};
use crate::arcade::run::Run;
use crate::arcade::score::Tally;
use crate::arcade::upgrades::{CARDS, Loadout};
use crate::arcade::wave::Director;

pub fn run(world: &World, canvas: &mut Canvas) {
    let (run, tally) = (world.resource::<Run>(), world.resource::<Tally>());
    style::middle(canvas, 400.0, 424.0, 36.0, WHITE, &Points(tally.points));
    let rank = world.input().scores.iter().position(|score| score.points == tally.points);
    match rank.filter(|_| tally.points > 0) {
        _ if run.cheated => {
            style::middle(canvas, 400.0, 390.0, 13.0, DIM, &"CHEATS USED: NO SCORE ENTERED")
        }
        Some(0) => style::middle(canvas, 400.0, 390.0, 15.0, GOLD, &"YOUR BEST RUN"),
        Some(rank) => style::middle(
            canvas,
            400.0,
            390.0,
            15.0,
            GOLD,
            &format_args!("NUMBER {} IN YOUR SCORES", rank + 1),
        ),
        None => {}
    }
    // At a victory the next wave is already lined up.
    let victory = world.resource::<Menu>().screen == Screen::Victory;
    let wave = world.resource::<Director>().wave.saturating_sub(victory.into());
    let rows: [(&str, &dyn Display); 6] = [
        ("WAVE", &wave),
        ("TIME", &Time(run.steps)),
        ("KILLS", &Points(tally.kills.into())),
        ("GEMS", &Points(tally.gems.into())),
        ("BEST MULTIPLIER", &format_args!("x{}", tally.best_multiplier)),
        ("WOUNDS", &tally.wounds),
    ];
    for (row, (name, value)) in rows.iter().enumerate() {
        let y = 354.0 - 24.0 * row as f32;
        style::left(canvas, 270.0, y, 14.0, DIM, name);
        style::right(canvas, 530.0, y, 15.0, WHITE, value);
    }
    let held = CARDS.iter().filter(|card| card.level(*world.resource::<Loadout>()) > 0).count();
    hud::loadout(world, canvas, vec2(413.0 - 13.0 * held as f32, 198.0));
}

pub fn scores(world: &World, canvas: &mut Canvas) {
    let scores = &world.input().scores;
    if scores[0].points == 0 {
        return style::middle(canvas, 400.0, 310.0, 16.0, DIM, &"No runs yet. Arcade awaits.");
    }
    for (x, heading) in [(400.0, "POINTS"), (500.0, "WAVE"), (600.0, "TIME")] {
        style::right(canvas, x, 466.0, 12.0, DIM, &heading);
    }
    for (rank, score) in scores.iter().take_while(|score| score.points > 0).enumerate() {
        let (y, color) = (434.0 - 31.0 * rank as f32, if rank == 0 { GOLD } else { WHITE });
        style::right(canvas, 220.0, y, 16.0, DIM, &(rank + 1));
        style::right(canvas, 400.0, y, 18.0, color, &Points(score.points));
        style::right(canvas, 500.0, y, 16.0, color, &score.wave);
        style::right(canvas, 600.0, y, 16.0, color, &Time(score.ticks));
    }
}
