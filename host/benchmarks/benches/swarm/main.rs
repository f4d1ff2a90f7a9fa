//! The swarm scene through the real release library, beside the same scene on hecs and bevy_ecs.

mod hotshot;
mod peers;
mod scene;

use anyhow::ensure;
use benchmarks::timing::{Samples, cpu_nanos, interleave};
use benchmarks::{grouped, heading};
use hotshot::Library;
use scene::Scene;

/// The scene's capacities, in tenths.
const SCALES: [u32; 3] = [1, 10, 100];
/// By then the raiders have closed in, and as many fall as arrive.
const WARM_UP: usize = 240;
const ROUNDS: usize = 25;
const TICKS_A_TURN: usize = 5;

fn main() -> anyhow::Result<()> {
    let library = Library::build()?;
    let mut contestants = Vec::new();
    for scale in SCALES {
        let empty = library.scene(scale)?;
        let (hecs, bevy) = (Scene::<peers::Hecs>::new(&empty)?, Scene::<peers::Bevy>::new(&empty)?);
        contestants.push((library.start(empty)?, hecs, bevy));
    }
    for (ours, hecs, bevy) in &mut contestants {
        (0..WARM_UP).for_each(|_| _ = ours.tick());
        (0..WARM_UP).for_each(|_| hecs.tick());
        (0..WARM_UP).for_each(|_| bevy.tick());
    }

    // By scale: gameplay's update, the copy back, and the check of the handle tables.
    let mut parts: [[Samples; 3]; 3] = Default::default();
    let ticks = interleave::<9>(ROUNDS, |_, who| {
        let (ours, hecs, bevy) = &mut contestants[who / 3];
        let mut tick = || match who % 3 {
            0 => ours.tick(),
            1 => [cpu_nanos(|| hecs.tick()), 0.0, 0.0],
            _ => [cpu_nanos(|| bevy.tick()), 0.0, 0.0],
        };
        // The first tick brings this contestant's memory back into the caches.
        tick();
        let times = [(); TICKS_A_TURN].map(|()| tick());
        let millis = |part: usize| times.iter().map(|it| it[part]).sum::<f64>() / 1e6;
        let means = [0, 1, 2].map(|part| millis(part) / TICKS_A_TURN as f64);
        if who % 3 == 0 {
            parts[who / 3].iter_mut().zip(means).for_each(|(all, mean)| all.0.push(mean));
        }
        means[0] + means[1]
    });

    let mut sizes = Vec::new();
    for (ours, hecs, bevy) in &mut contestants {
        let expected = scene::checksum(&ours.state)?;
        ensure!(
            [hecs.checksum(), bevy.checksum()] == [expected; 2],
            "the peers' worlds differ from Hotshot's: bring benches/swarm/scene.rs up to date"
        );
        sizes.push(grouped(ours.live()));
    }

    heading(&["ms a tick", &format!("{} entities", sizes[0]), &sizes[1], &sizes[2]]);
    let row = |name: &str, cell: &dyn Fn(usize) -> String| {
        println!("| {name} | {} |", [0, 1, 2].map(cell).join(" | "));
    };
    let millis = |samples: &Samples| format!("{:.3}", samples.median());
    let peer = |scale: usize| ticks[3 * scale + 1].faster(&ticks[3 * scale + 2]);
    row("Hotshot: `update`", &|scale| millis(&parts[scale][0]));
    row("Hotshot: the copy back", &|scale| {
        let share = 100.0 * parts[scale][1].over(&ticks[3 * scale]);
        format!("{} ({share:.0}%)", millis(&parts[scale][1]))
    });
    row("**Hotshot: the whole tick**", &|scale| format!("**{}**", millis(&ticks[3 * scale])));
    row("hecs", &|scale| millis(&ticks[3 * scale + 1]));
    row("bevy_ecs", &|scale| millis(&ticks[3 * scale + 2]));
    row("`update` over the faster peer", &|it| format!("{:.2}", parts[it][0].over(peer(it))));
    row("the whole tick over it", &|it| format!("{:.2}", ticks[3 * it].over(peer(it))));
    row("the whole tick over the last size's", &|scale| match scale {
        0 => String::new(),
        _ => format!("{:.1}", ticks[3 * scale].over(&ticks[3 * scale - 3])),
    });
    row("in a worker, checking the handles adds", &|scale| millis(&parts[scale][2]));

    let memory: Vec<_> = contestants.iter_mut().map(|(ours, ..)| ours.memory()).collect();
    heading(&["MB", &format!("{} entities", sizes[0]), &sizes[1], &sizes[2]]);
    let megabytes = |bytes: usize| format!("{:.2}", bytes as f64 / 1e6);
    row("the live components", &|scale| megabytes(memory[scale].components));
    row("the handle tables", &|scale| megabytes(memory[scale].handles));
    row("the block's pages in use, scratch included", &|scale| megabytes(memory[scale].in_use));
    row("those less the handle tables, over the components", &|scale| {
        let memory = &memory[scale];
        format!("{:.2}", (memory.in_use - memory.handles) as f64 / memory.components as f64)
    });
    Ok(())
}
