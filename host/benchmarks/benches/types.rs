//! Whether starting and swapping grow faster than the game does, up to the limit of pooled types.
//!
//! Half of the types are components, in prefabs of sixteen, and the rest resources and tuning. The data
//! files name every one. The library is a stand-in that does nothing, so these are the host's own times.
//!
//! `cargo bench --workspace --profile dev --bench types` measures the build that `cargo run` uses.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use benchmarks::timing::{cpu_nanos, interleave};
use benchmarks::{grouped, heading};
use hotshot_api::abi::Call;
use hotshot_api::{Data, Input};
use hotshot_world::schema::{Kind, PoolType, Schema, Type};
use hotshot_world::{Block, Catalog, Code, Disk, Fault, Setup, Simulation};

const SIZES: [usize; 3] = [256, 1024, 4096];
const KINDS: [Kind; 4] = [Kind::Component, Kind::Component, Kind::Resource, Kind::Tuning];

#[derive(Clone, Copy, Data)]
struct Before {
    speed: f32,
    counts: [u32; 4],
}

#[derive(Clone, Copy, Data)]
struct After {
    speed: f32,
    counts: [u32; 4],
    spare: u8,
}

struct Idle(Arc<Schema>);

// SAFETY: it writes nothing.
unsafe impl Code for Idle {
    fn schema(&self) -> &Arc<Schema> {
        &self.0
    }

    unsafe fn call(&mut self, _: Call, _: &mut Block) -> Result<(), Fault> {
        Ok(())
    }
}

/// Writes the data files, and returns the schema's text before and after an edit to one struct.
fn game(root: &Path, size: usize) -> [String; 2] {
    let (mut prefabs, mut tuning) = (String::new(), String::new());
    let (mut scene, mut schema) = ("prefabs = [\"all\"]\n".to_owned(), Schema::default());
    for (number, kind) in (0..size).zip(KINDS.into_iter().cycle()) {
        let name = format!("Type{number:04}");
        if number % 32 == 0 {
            writeln!(prefabs, "[prefab{number}]\ncapacity = 8").unwrap();
            writeln!(scene, "[[entities]]\nprefab = \"prefab{number}\"").unwrap();
        }
        match kind {
            Kind::Component => writeln!(prefabs, "{name} = {{ speed = 1 }}"),
            Kind::Resource => writeln!(scene, "[resources.{name}]\nspeed = 1"),
            _ => writeln!(tuning, "[{name}]\nspeed = 1"),
        }
        .unwrap();
        schema.pools.push(PoolType { name, was: String::new(), kind, ty: Type::of::<Before>() });
    }
    for (folder, text) in [("prefabs", prefabs), ("scenes", scene), ("tuning", tuning)] {
        let folder = root.join("assets").join(folder);
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(folder.join("all.toml"), text))
            .unwrap();
    }
    [Type::of::<Before>(), Type::of::<After>()].map(|ty| {
        schema.pools[0].ty = ty;
        serde_json::to_string(&schema).unwrap()
    })
}

/// Nanoseconds to read the schema, to start the scene, and to swap in the edit.
fn run(root: &Path, schemas: &[String; 2]) -> [f64; 3] {
    let read = |text: &String| Idle(Arc::new(Schema::parse(text).unwrap()));
    let setup = Setup { scene: "all".into(), ..Setup::default() };
    let catalog = Catalog::new(Arc::new(Disk::new(root)), Arc::default());
    let mut simulation = Simulation::new(catalog, Block::new(None).unwrap(), &setup);
    let [start, swap] = schemas
        .each_ref()
        .map(read)
        .map(|code| cpu_nanos(|| drop(simulation.swap(code, &Input::default()).unwrap())));
    assert!(simulation.engine.failing().is_empty() && simulation.engine.generation() == 2);
    [cpu_nanos(|| drop(read(&schemas[0]))), start, swap]
}

fn main() {
    let roots = SIZES.map(|_| tempfile::tempdir().unwrap());
    let schemas: Vec<_> = roots.iter().zip(SIZES).map(|(it, size)| game(it.path(), size)).collect();
    let sizes = SIZES.map(|size| format!("{} types", grouped(size)));
    heading(&["µs a type", &sizes[0], &sizes[1], &sizes[2], "the last over the first"]);
    let steps =
        ["reading the schema", "reading the data, and starting", "swapping a changed struct"];
    for (step, name) in steps.iter().enumerate() {
        let each: [_; 3] = interleave(9, |_, size| {
            run(roots[size].path(), &schemas[size])[step] / 1e3 / SIZES[size] as f64
        });
        let cells = each.each_ref().map(|samples| format!("{:.1}", samples.median())).join(" | ");
        println!("| {name} | {cells} | {:.2} |", each[2].over(&each[0]));
    }
}
