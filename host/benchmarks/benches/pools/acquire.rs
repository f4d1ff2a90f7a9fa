//! Taking the one free place of a pool, beside the search that the original game used.

use std::hint::black_box;
use std::sync::atomic::{Ordering, fence};
use std::time::Instant;

use benchmarks::timing::Samples;
use benchmarks::{grouped, heading};
use hotshot_api::Rng;

use crate::hotshot::{Hotshot, THING};
use crate::work::{self, Body};

/// Each row has a flag, and the search for a free one goes on from the last that was found.
struct RoundRobin {
    rows: Vec<(bool, Body)>,
    next: usize,
}

impl RoundRobin {
    fn acquire(&mut self) -> usize {
        let free = |rows: &[(bool, Body)]| rows.iter().position(|(is_used, _)| !is_used);
        let ahead = free(&self.rows[self.next..]).map(|steps| self.next + steps);
        self.next = ahead.or_else(|| free(&self.rows)).expect("a free row");
        self.rows[self.next] = (true, work::fresh(0).0);
        self.next
    }
}

/// By the wall clock, since CPU time takes far longer to read than an acquire does.
fn nanos<T>(work: impl FnOnce() -> T) -> (f64, T) {
    // The release that came before must not still be writing.
    fence(Ordering::SeqCst);
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed().as_nanos() as f64, result)
}

pub fn report(sizes: &[usize]) {
    const TRIES: usize = 20;
    heading(&["ns to acquire the last free row of", "Hotshot", "round-robin search"]);
    for &size in sizes {
        let mut pools = Hotshot::new(size);
        let mut original = RoundRobin { rows: vec![(true, work::fresh(0).0); size], next: 0 };
        let mut rng = Rng::new(1);
        let mut once = |who| {
            let victim = rng.below(size as u32) as usize;
            if who == 0 {
                let entity = pools.handles[victim];
                pools.world().run_tick(&mut |world| world.despawn(entity));
                let (time, entity) = nanos(|| pools.world().spawn(THING));
                pools.handles[victim] = entity.expect("a free row");
                time
            } else if who == 1 {
                original.rows[victim].0 = false;
                let (time, row) = nanos(|| original.acquire());
                assert_eq!(row, victim);
                time
            } else {
                nanos(|| ()).0
            }
        };
        // One after the other: a long search would push the pools out of the caches.
        let [ours, search, clock] = [0, 1, 2].map(|who| {
            let mut mean = || (0..TRIES).map(|_| once(who)).sum::<f64>() / TRIES as f64;
            Samples((0..25).map(|_| mean()).collect())
        });
        let [ours, search] =
            [ours, search].map(|it| (it.median() - clock.median()).round() as usize);
        println!("| {} | {} | {} |", grouped(size), grouped(ours), grouped(search));
    }
}
