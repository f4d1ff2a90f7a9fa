//! The pools beside hecs, bevy_ecs and a bare slice. It also writes `docs/performance.svg`.
//!
//! An entity has three components, of 16, 8 and 4 bytes. hecs uses `query_mut` and `spawn_batch`;
//! bevy_ecs uses kept queries, whole slices, `spawn_batch` and no change detection.

mod acquire;
mod bevy;
mod gaining;
mod hecs;
mod hotshot;
mod work;

use std::hint::black_box;

use anyhow::ensure;
use benchmarks::plot::{self, Group};
use benchmarks::timing::{Samples, cpu_nanos, interleave};
use benchmarks::{grouped, heading, project};
use hotshot_api::Rng;
use work::{Body, Engine};

const SIZES: [usize; 3] = [1000, 100_000, 1_000_000];
/// A turn is this many entities' worth of work, or more, so that reading the clock is lost in it.
const TURN: usize = 500_000;
/// Where memory happens to lie moves a result by a few percent, so each size is set up this often.
const SETUPS: [usize; 3] = [7, 5, 1];

/// Each kind of work, and what it is held against.
const WORK: [(&str, &str); 5] = [
    ("integrate one component", "bare slice"),
    ("join two, after churn", "faster peer"),
    ("join three, after churn", "faster peer"),
    ("despawn and spawn, in batches", "faster peer"),
    ("despawn and spawn, one by one", "faster peer"),
];

/// Nanoseconds an entity for Hotshot, hecs, bevy_ecs and, where there is one, the bare slice.
type Row = Vec<Samples>;

fn main() -> anyhow::Result<()> {
    let mut results = Vec::new();
    for (size, setups) in SIZES.into_iter().zip(SETUPS) {
        let mut rows = measure(size)?;
        for _ in 1..setups {
            for (all, more) in rows.iter_mut().flatten().zip(measure(size)?.into_iter().flatten()) {
                all.0.extend(more.0);
            }
        }
        results.push(rows);
    }

    heading(&["ns an entity", "entities", "Hotshot", "hecs", "bevy_ecs", "slice", "ratio", "over"]);
    let mut groups = Vec::new();
    for (number, (work, against)) in WORK.into_iter().enumerate() {
        let mut ratios = Vec::new();
        for (size, rows) in SIZES.map(grouped).into_iter().zip(&results) {
            let row = &rows[number];
            let ratio = row[0].over(row.get(3).unwrap_or(row[1].faster(&row[2])));
            let cell = |place| row.get(place).map(|it: &Samples| format!("{:.2}", it.median()));
            let cells = [0, 1, 2, 3].map(|place| cell(place).unwrap_or_default()).join(" | ");
            println!("| {work} | {size} | {cells} | **{ratio:.2}** | {against} |");
            ratios.push((size, ratio));
        }
        groups.push(Group { work, against, ratios });
    }
    gaining::report(&SIZES)?;
    acquire::report(&SIZES);
    let svg = plot::svg("Hotshot's time over the other's (shorter is better)", &groups);
    Ok(std::fs::write(project().join("docs/performance.svg"), svg)?)
}

/// A row for each kind of [`WORK`].
fn measure(size: usize) -> anyhow::Result<[Row; 5]> {
    let (mut hotshot, mut hecs, mut bevy) =
        (hotshot::Hotshot::new(size), hecs::Hecs::new(size), bevy::Bevy::new(size));
    let mut engines: [&mut dyn Engine; 3] = [&mut hotshot, &mut hecs, &mut bevy];
    let mut slice: Vec<Body> = (0..size as u32).map(|number| work::fresh(number).0).collect();

    let passes = TURN.div_ceil(size);
    let loops = |pass: &mut dyn FnMut()| {
        // The first pass brings this contestant's memory back into the caches.
        pass();
        cpu_nanos(|| (0..passes).for_each(|_| pass())) / (passes * size) as f64
    };
    let integrate = interleave::<4>(24, |_, who| match engines.get_mut(who) {
        Some(engine) => loops(&mut || engine.integrate()),
        None => loops(&mut || black_box(&mut slice[..]).iter_mut().for_each(work::integrate)),
    });
    let expected: u64 = slice.iter().map(Body::checksum).sum();
    ensure!(engines.iter_mut().all(|it| it.checksum() == expected), "the slice and pools differ");

    // A tick replaces a tenth of the entities; in all, each is replaced about four times.
    let (mut rng, ticks) = (Rng::new(1), (TURN / 10).div_ceil(size));
    let victims: Vec<_> = (0..ticks + 20).map(|_| tenth_of(size, &mut rng)).collect();
    let [batched, single] = [true, false].map(|batched| {
        interleave::<3>(10, |round, who| {
            let victims = &victims[2 * round..][..ticks + 1];
            let mut replace = |victims: &Vec<u32>| engines[who].replace(victims, batched);
            replace(&victims[0]);
            cpu_nanos(|| victims[1..].iter().for_each(replace)) / (ticks * size / 10) as f64
        })
    });

    let two = interleave::<3>(24, |_, who| loops(&mut || engines[who].join_two()));
    let three = interleave::<3>(24, |_, who| loops(&mut || engines[who].join_three()));
    let [ours, hecs, bevy] = engines.map(|engine| engine.checksum());
    ensure!(ours == hecs && ours == bevy, "the three worlds differ at {size} entities");
    Ok([integrate.into(), two.into(), three.into(), batched.into(), single.into()])
}

/// A tenth of the numbers below `size`, in random order.
fn tenth_of(size: usize, rng: &mut Rng) -> Vec<u32> {
    let mut taken = vec![false; size];
    let numbers = std::iter::repeat_with(|| rng.below(size as u32));
    numbers
        .filter(|it| !std::mem::replace(&mut taken[*it as usize], true))
        .take(size / 10)
        .collect()
}
