//! The swarm scene through the real release library, beside the same scene on hecs and bevy_ecs.

mod hotshot;
mod peers;
mod scene;

use anyhow::ensure;
use benchmarks::timing::{cpu_nanos, interleave};
use benchmarks::{grouped, heading};
use hotshot::Library;
use scene::Scene;

/// The scene's capacities, in tenths.
const SCALES: [u32; 3] = [1, 10, 100];
/// By then the raiders have closed in, and as many fall as arrive.
const WARM_UP: usize = 240;
const ROUNDS: usize = 9;
const TICKS_A_TURN: usize = 30;

fn main() -> anyhow::Result<()> {
    let library = Library::build()?;
    let mut contestants = Vec::new();
    for scale in SCALES {
        let project = hotshot::project(scale)?;
        let empty = library.scene(&project)?;
        let (hecs, bevy) = (Scene::<peers::Hecs>::new(&empty)?, Scene::<peers::Bevy>::new(&empty)?);
        contestants.push((
            library.start(&project, false)?,
            library.start(&project, true)?,
            hecs,
            bevy,
        ));
    }
    let mut run = |who: usize, ticks: usize| {
        let (ours, watched, hecs, bevy) = &mut contestants[who / 4];
        (0..ticks).for_each(|_| match who % 4 {
            0 => ours.tick(),
            1 => watched.tick(),
            2 => hecs.tick(),
            _ => bevy.tick(),
        })
    };
    (0..12).for_each(|who| run(who, WARM_UP));
    let ticks = interleave::<12>(ROUNDS, |_, who| {
        // The first tick brings this contestant's memory back into the caches.
        run(who, 1);
        cpu_nanos(|| run(who, TICKS_A_TURN)) / 1e6 / TICKS_A_TURN as f64
    });

    let mut sizes = Vec::new();
    for (ours, watched, hecs, bevy) in &mut contestants {
        let expected = scene::checksum(ours.state())?;
        ensure!(
            [scene::checksum(watched.state())?, hecs.checksum(), bevy.checksum()] == [expected; 3],
            "the peers' worlds differ from Hotshot's: bring benches/swarm/scene.rs up to date"
        );
        sizes.push(grouped(ours.live()));
    }

    heading(&["ms a tick", &format!("{} entities", sizes[0]), &sizes[1], &sizes[2]]);
    let row = |name: &str, cell: &dyn Fn(usize) -> String| {
        println!("| {name} | {} |", [0, 1, 2].map(cell).join(" | "));
    };
    for (who, name) in
        ["Hotshot", "Hotshot, while editing", "hecs", "bevy_ecs"].into_iter().enumerate()
    {
        row(name, &|scale| format!("{:.3}", ticks[4 * scale + who].median()));
    }
    for (who, name) in
        ["Hotshot over the faster peer", "the same, while editing"].into_iter().enumerate()
    {
        let peer = |scale: usize| ticks[4 * scale + 2].faster(&ticks[4 * scale + 3]);
        row(name, &|scale| format!("{:.2}", ticks[4 * scale + who].over(peer(scale))));
    }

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
