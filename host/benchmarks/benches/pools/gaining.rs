//! A tenth of the entities gain a component, are joined with and without it, and lose it.
//!
//! bevy_ecs runs twice: with the component in its tables, and in a sparse set. The last table
//! has the least that a join can take if gaining moves no row: a bare slice, by a sorted list of rows.

use anyhow::ensure;
use benchmarks::timing::{Samples, cpu_nanos, interleave};
use benchmarks::{grouped, heading};
use bevy_ecs::component::{Component, Mutable};
use bevy_ecs::prelude::QueryState;
use hotshot_api::Rng;

use crate::bevy::Bevy;
use crate::hecs::Hecs;
use crate::hotshot::Hotshot;
use crate::tenth_of;
use crate::work::{self, Body, Drag, Engine};

#[derive(Clone, Copy, hotshot_api::Component, Component)]
#[capacity(100_000)]
struct Burning(Drag);

#[derive(Clone, Copy, Component)]
#[component(storage = "SparseSet")]
struct Smouldering(Drag);

trait Gains {
    fn insert(&mut self, numbers: &[u32]);
    fn remove(&mut self, numbers: &[u32]);
    /// Slows the bodies that have the component.
    fn join(&mut self);
    fn engine(&mut self) -> &mut dyn Engine;
}

impl Gains for Hotshot {
    fn insert(&mut self, numbers: &[u32]) {
        self.tick(|world, handles| {
            for &number in numbers {
                world
                    .insert(handles[number as usize], Burning(work::fresh(number).2))
                    .expect("room");
            }
        });
    }

    fn remove(&mut self, numbers: &[u32]) {
        self.tick(|world, handles| {
            for &number in numbers {
                world.remove::<Burning>(handles[number as usize]);
            }
        });
    }

    fn join(&mut self) {
        self.world().each_mut::<(Body, Burning)>().for_each(|(body, it)| work::slow(body, &it.0));
    }

    fn engine(&mut self) -> &mut dyn Engine {
        self
    }
}

impl Gains for Hecs {
    fn insert(&mut self, numbers: &[u32]) {
        for &number in numbers {
            let burning = Burning(work::fresh(number).2);
            self.world.insert_one(self.handles[number as usize], burning).expect("a live handle");
        }
    }

    fn remove(&mut self, numbers: &[u32]) {
        for &number in numbers {
            self.world.remove_one::<Burning>(self.handles[number as usize]).expect("it has one");
        }
    }

    fn join(&mut self) {
        let query = self.world.query_mut::<(&mut Body, &Burning)>();
        query.into_iter().for_each(|(body, it)| work::slow(body, &it.0));
    }

    fn engine(&mut self) -> &mut dyn Engine {
        self
    }
}

/// bevy_ecs with one of the two components.
struct Stored<T: Component<Mutability = Mutable>> {
    bevy: Bevy,
    query: QueryState<(&'static mut Body, &'static T)>,
    wrap: fn(Drag) -> T,
    join: fn(&mut Self),
}

impl<T: Component<Mutability = Mutable>> Stored<T> {
    fn new(size: usize, wrap: fn(Drag) -> T, join: fn(&mut Self)) -> Self {
        let mut bevy = Bevy::new(size);
        Self { query: bevy.world.query(), bevy, wrap, join }
    }
}

fn join_tables(it: &mut Stored<Burning>) {
    for (mut bodies, fires) in it.query.contiguous_iter_mut(&mut it.bevy.world).expect("tables") {
        let rows = bodies.bypass_change_detection().iter_mut().zip(fires);
        rows.for_each(|(body, it)| work::slow(body, &it.0));
    }
}

fn join_sparse_set(it: &mut Stored<Smouldering>) {
    use bevy_ecs::change_detection::DetectChangesMut;
    let rows = it.query.iter_mut(&mut it.bevy.world);
    rows.for_each(|(mut body, it)| work::slow(body.bypass_change_detection(), &it.0));
}

impl<T: Component<Mutability = Mutable>> Gains for Stored<T> {
    fn insert(&mut self, numbers: &[u32]) {
        let Bevy { world, handles, .. } = &mut self.bevy;
        let row = |&number: &u32| (handles[number as usize], (self.wrap)(work::fresh(number).2));
        world.insert_batch(numbers.iter().map(row));
    }

    fn remove(&mut self, numbers: &[u32]) {
        for &number in numbers {
            self.bevy.world.entity_mut(self.bevy.handles[number as usize]).remove::<T>();
        }
    }

    fn join(&mut self) {
        (self.join)(self);
    }

    fn engine(&mut self) -> &mut dyn Engine {
        &mut self.bevy
    }
}

const WORK: [&str; 5] = [
    "insert",
    "remove",
    "join two others",
    "join with it",
    "insert, join with it 60 times, remove",
];

pub fn report(sizes: &[usize]) -> anyhow::Result<()> {
    let results: Vec<_> = sizes.iter().map(|size| measure(*size)).collect::<Result<_, _>>()?;
    let peers = ["hecs", "bevy_ecs, table", "bevy_ecs, sparse set"];
    heading(
        &[&["ns an entity", "entities", "Hotshot"], &peers[..], &["over the fastest"]].concat(),
    );
    for (number, work) in WORK.into_iter().enumerate() {
        for (size, rows) in sizes.iter().zip(&results) {
            let [ours, hecs, table, set] = &rows[number];
            let cells =
                [ours, hecs, table, set].map(|it| format!("{:.2}", it.median())).join(" | ");
            let ratio = ours.over(hecs.faster(table).faster(set));
            println!("| {work} | {} | {cells} | **{ratio:.2}** |", grouped(*size));
        }
    }
    heading(&[
        "ns an entity",
        "entities",
        "a bare slice, by sorted rows",
        "bevy_ecs, table",
        "ratio",
    ]);
    for &size in sizes {
        let [bare, table] = least_join(size);
        println!(
            "| join with it | {} | {:.2} | {:.2} | **{:.2}** |",
            grouped(size),
            bare.median(),
            table.median(),
            bare.over(&table)
        );
    }
    Ok(())
}

fn least_join(size: usize) -> [Samples; 2] {
    let (mut rows, mut table) =
        (tenth_of(size, &mut Rng::new(1)), Stored::new(size, Burning, join_tables));
    table.insert(&rows);
    rows.sort();
    let mut bodies: Vec<_> = (0..size as u32).map(|number| work::fresh(number).0).collect();
    let drags: Vec<_> = rows.iter().map(|row| work::fresh(*row).2).collect();
    let passes = 2_000_000 / rows.len();
    interleave(21, |_, who| {
        let mut join = || match who {
            0 => {
                let bodies = std::hint::black_box(&mut bodies[..]);
                rows.iter()
                    .zip(&drags)
                    .for_each(|(row, drag)| work::slow(&mut bodies[*row as usize], drag));
            }
            _ => table.join(),
        };
        cpu_nanos(|| (0..passes).for_each(|_| join())) / (passes * rows.len()) as f64
    })
}

/// For each kind of [`WORK`], each contestant's times.
fn measure(size: usize) -> anyhow::Result<[[Samples; 4]; 5]> {
    let mut contestants: [Box<dyn Gains>; 4] = [
        Box::new(Hotshot::new(size)),
        Box::new(Hecs::new(size)),
        Box::new(Stored::new(size, Burning, join_tables)),
        Box::new(Stored::new(size, Smouldering, join_sparse_set)),
    ];
    // Small worlds go through it all more often. Reading the clock is taken off each time.
    let (mut samples, mut rng) = (<[[Samples; 4]; 5]>::default(), Rng::new(1));
    let clock = Samples((0..99).map(|_| cpu_nanos(|| ())).collect()).median();
    let passes = 200_000_usize.div_ceil(size);
    for round in 0..12 * passes {
        let (gainers, tenth) = (tenth_of(size, &mut rng), size / 10);
        for who in (0..4).map(|place| (place + round) % 4) {
            let it = &mut *contestants[who];
            let mut time = |count: usize, work: &dyn Fn(&mut dyn Gains)| {
                (cpu_nanos(|| work(it)) - clock) / count as f64
            };
            let insert = time(tenth, &|it| it.insert(&gainers));
            let others = time(10 * size, &|it| (0..10).for_each(|_| it.engine().join_two()));
            let join = time(60 * tenth, &|it| (0..60).for_each(|_| it.join()));
            let remove = time(tenth, &|it| it.remove(&gainers));
            let times = [insert, remove, others, join, insert + 60.0 * join + remove];
            samples.iter_mut().zip(times).for_each(|(row, time)| row[who].0.push(time));
        }
    }
    let sums = contestants.map(|mut it| it.engine().checksum());
    ensure!(sums == [sums[0]; 4], "the four worlds differ at {size} entities");
    Ok(samples)
}
