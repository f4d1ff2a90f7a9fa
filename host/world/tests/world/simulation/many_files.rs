//! Work grows with the number of files, and not with its square.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hotshot_api::{Input, SpriteId};
use hotshot_world::{Block, Catalog, Files, Setup, Simulation, Table};

use super::build;

/// Counts each file that is listed or looked at.
#[derive(Default)]
struct Counted(Table, AtomicUsize);

impl Files for Counted {
    fn list(&self, folder: &str) -> Vec<PathBuf> {
        let files = self.0.list(folder);
        self.1.fetch_add(files.len(), Relaxed);
        files
    }

    fn size(&self, file: &Path) -> io::Result<u64> {
        self.1.fetch_add(1, Relaxed);
        self.0.size(file)
    }

    fn contents(&self, file: &Path) -> io::Result<Vec<u8>> {
        self.0.contents(file)
    }
}

/// The looks at files and the allocations of a start, and of a save of every file, one of them bad.
fn work(count: usize) -> [u64; 2] {
    let files = Arc::new(Counted::default());
    let names: Vec<_> = (0..count).map(|number| format!("f{number}")).collect();
    for name in &names {
        files.0.put(format!("assets/sprites/{name}.png"), "");
        files.0.put(format!("assets/prefabs/{name}.toml"), "");
        let scene = format!("prefabs = []\nresources.Sky.image = '{name}'");
        files.0.put(format!("assets/scenes/{name}.toml"), scene);
    }
    files.0.put("assets/scenes/all.toml", format!("prefabs = {names:?}"));
    let catalog = Catalog::new(files.clone(), Arc::default());
    let (paths, setup) = (catalog.paths(), Setup { scene: "all".into(), ..Setup::default() });
    let mut simulation = Simulation::new(catalog, Block::new(None).unwrap(), &setup);
    let allocations = allocation_counter::measure(|| {
        simulation.swap(build!(Resource Sky { image: SpriteId }), &Input::default()).unwrap();
        assert_eq!(Catalog::strays(&*files), []);
        files.0.put("assets/prefabs/f7.toml", "bat.extends = 'nothing'");
        files.0.put("assets/prefabs/f8.toml", "owl.capacity = 1");
        assert!(paths.iter().all(|file| Catalog::stray(&*files, file).is_none()));
        simulation.reload_data(&paths, &Input::default()).unwrap();
    });
    assert_eq!(Vec::from_iter(simulation.engine.failing().keys()), ["assets/prefabs/f7.toml"]);
    assert_eq!(simulation.games.shown().blueprint().prefabs.len(), 1);
    [files.1.load(Relaxed) as u64, allocations.count_total]
}

#[test]
fn eight_times_the_files_take_about_eight_times_the_work() {
    let (few, many) = (work(25), work(200));
    assert!(many[0] <= 8 * few[0] && many[1] <= 12 * few[1], "{few:?} and {many:?}");
}
