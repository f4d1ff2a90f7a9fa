//! The figures of a run, and the tables of the best.

use std::fmt::Display;

use glam::vec2;
use hotshot_api::{Canvas, Score, World};

use super::build;
use super::style::{self, DIM, GOLD, Points, Time, WHITE};
use crate::arcade::career::feats::{FEATS, Feats};
use crate::arcade::career::launch;
use crate::arcade::career::records::{self, Table};
use crate::arcade::menu::{Menu, Screen};
use crate::arcade::player::Fighter;
use crate::arcade::run::Run;
use crate::arcade::score::Tally;
use crate::arcade::wave::Director;

pub fn run(world: &World, canvas: &mut Canvas) {
    let (run, tally) = (world.resource::<Run>(), world.resource::<Tally>());
    style::middle(canvas, 0.0, 150.0, 36.0, WHITE, &Points(tally.points));
    let rank = |table: &Table| records::of(world, *table).iter().position(|it| it.id == run.id);
    match records::tables(world).first().and_then(rank) {
        _ if run.cheated => {
            style::middle(canvas, 0.0, 116.0, 13.0, DIM, &"CHEATS USED: NO SCORE ENTERED")
        }
        Some(0) => style::middle(canvas, 0.0, 116.0, 15.0, GOLD, &"YOUR BEST WITH THIS SHIP"),
        Some(rank) => {
            let text = format_args!("NUMBER {} WITH THIS SHIP", rank + 1);
            style::middle(canvas, 0.0, 116.0, 15.0, GOLD, &text);
        }
        None => {}
    }
    // At a victory the next wave is already lined up.
    let victory = world.resource::<Menu>().screen == Screen::Victory;
    let wave = world.resource::<Director>().wave.saturating_sub(victory.into());
    let feats = world.resource::<Feats>().count();
    let figures: [(&str, &dyn Display); 8] = [
        ("WAVE", &wave),
        ("TIME", &Time(run.steps)),
        ("KILLS", &Points(tally.kills.into())),
        ("WOUNDS", &tally.wounds),
        ("GEMS", &Points(tally.gems.into())),
        ("BEST MULTIPLIER", &format_args!("x{}", tally.best_multiplier)),
        ("FEATS", &format_args!("{feats} of {}", FEATS.len())),
        ("SEED", &format_args!("{:06}", run.seed)),
    ];
    for (number, (name, value)) in figures.iter().enumerate() {
        let (x, y) = (if number < 4 { -270.0 } else { 30.0 }, 72.0 - 26.0 * (number % 4) as f32);
        style::left(canvas, x, y, 14.0, DIM, name);
        style::right(canvas, x + 240.0, y, 15.0, WHITE, value);
    }
    for fighter in world.each::<Fighter>() {
        let x = build::ICON_ROOM * (1.0 - fighter.loadout.held().count() as f32) / 2.0;
        build::icons(canvas, fighter.loadout, vec2(x, -18.0 - 26.0 * f32::from(fighter.player)));
    }
}

/// The best of all runs, beside the table that is picked below.
pub fn scores(world: &World, canvas: &mut Canvas) {
    let all = records::best_of_all(world).iter().map(|score| (*score, None));
    table(canvas, -460.0, "BEST OF ALL", world.collect(all));
    let setup = launch::offered(world);
    let picked = Table { mode: setup.mode, level: setup.level, ship: setup.ships[0] };
    let own = records::of(world, picked).iter().map(|it| (it.score, Some(it.seed)));
    table(canvas, 10.0, "AS PICKED BELOW", world.collect(own));
}

/// Each line is a score, and its seed if that is known.
fn table(canvas: &mut Canvas, x: f32, name: &str, lines: &[(Score, Option<u32>)]) {
    style::left(canvas, x, 176.0, 13.0, style::CYAN, &name);
    let Some((_, seed)) = lines.first() else {
        return style::left(canvas, x, 148.0, 15.0, DIM, &"No runs yet.");
    };
    let headings = [(220.0, "POINTS"), (290.0, "WAVE"), (360.0, "TIME"), (450.0, "SEED")];
    for (offset, heading) in &headings[..3 + usize::from(seed.is_some())] {
        style::right(canvas, x + offset, 176.0, 12.0, DIM, heading);
    }
    for (rank, (score, seed)) in lines.iter().enumerate() {
        let (y, color) = (148.0 - 25.0 * rank as f32, if rank == 0 { GOLD } else { WHITE });
        style::right(canvas, x + 20.0, y, 15.0, DIM, &(rank + 1));
        style::right(canvas, x + 220.0, y, 17.0, color, &Points(score.points));
        style::right(canvas, x + 290.0, y, 15.0, color, &score.wave);
        style::right(canvas, x + 360.0, y, 15.0, color, &Time(score.ticks));
        if let Some(seed) = seed {
            style::right(canvas, x + 450.0, y, 15.0, color, &format_args!("{seed:06}"));
        }
    }
}
