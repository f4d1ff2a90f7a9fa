//! The pictures that maps and animations need besides the plain sprites.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{Reading, Shelf, Source, read_animation, read_map};
use crate::{Files, Problem};

/// Knows which files each map and each animation is made from, so that a save reads only those again.
#[derive(Clone, Default)]
pub struct Pictures(BTreeMap<PathBuf, BTreeSet<PathBuf>>);

impl Pictures {
    /// Reads the maps and animations that are new or that use the file which was `saved`. Returns
    /// their pictures, and what is wrong with those that cannot be read.
    pub fn update(&mut self, files: &dyn Files, saved: &Path) -> (Vec<Source>, Vec<Problem>) {
        let (mut sources, mut problems) = (BTreeMap::new(), Vec::new());
        let mut known = std::mem::take(&mut self.0);
        for shelf in [Shelf::Maps, Shelf::Animations] {
            for (_, file) in shelf.list(files, |_| true) {
                let reads = known.remove(&file).filter(|reads| !reads.contains(saved));
                let reads = reads.unwrap_or_else(|| {
                    let mut reading = Reading::new(files);
                    problems.extend(match shelf {
                        Shelf::Maps => read_map(&mut reading, &file, None).err(),
                        Shelf::Animations => read_animation(&mut reading, &file).err(),
                    });
                    sources.append(&mut reading.sources);
                    reading.reads
                });
                self.0.insert(file, reads);
            }
        }
        if known.contains_key(saved) {
            let why = "this is gone, or is no longer a whole file of its editor's";
            problems.push(Problem::new(saved, why));
        }
        problems.dedup();
        (sources.into_values().collect(), problems)
    }

    /// Whether a map or an animation is made from this file.
    pub fn uses(&self, file: &Path) -> bool {
        self.0.values().any(|reads| reads.contains(file))
    }
}
