//! Takes in as many changed data files as the running game can use.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::schema::Kind;
use crate::{Catalog, Problem};

/// The data files that cannot be used as they are on disk, each with the reasons.
pub type Failing = BTreeMap<PathBuf, Vec<Problem>>;

/// A catalog with the usable files in it, and what was made from it.
pub struct Taken<T> {
    pub catalog: Catalog,
    pub made: T,
    pub failing: Failing,
}

/// Reads `files` into a copy of `base`, as far as `make` accepts the result. It fails only if `make`
/// accepts neither all of them nor none.
pub fn take_in<T>(
    base: &Catalog,
    files: &[PathBuf],
    make: impl Fn(&Catalog) -> Result<T, Problem>,
) -> Result<Taken<T>, (Problem, Failing)> {
    let make = |catalog: &Catalog| check_tuning_kept(base, catalog).and_then(|()| make(catalog));
    let read = |catalog: &mut Catalog, file: &PathBuf| {
        if !base.project.lacks(file) {
            return catalog.read(file);
        }
        catalog.forget(file);
        Ok(())
    };

    // First all together, since a rename can need two files to change at once.
    let mut catalog = base.clone();
    let mut failing: Failing = files
        .iter()
        .filter_map(|file| Some((file.clone(), read(&mut catalog, file).err()?)))
        .collect();
    let together = match make(&catalog) {
        Ok(made) => return Ok(Taken { catalog, made, failing }),
        Err(problem) => problem,
    };

    let Ok(mut made) = make(base) else { return Err((together, failing)) };
    let mut catalog = base.clone();
    for file in files {
        let mut trial = catalog.clone();
        if read(&mut trial, file).is_err() && !trial.is_stale(file) {
            continue;
        }
        match make(&trial) {
            Ok(better) => (catalog, made) = (trial, better),
            Err(problem) if problem.line.is_some() => {
                drop(failing.insert(file.clone(), vec![problem]))
            }
            Err(problem) => {
                drop(failing.insert(file.clone(), vec![Problem::new(file, problem.message)]))
            }
        }
    }
    Ok(Taken { catalog, made, failing })
}

/// A tuning file that was emptied or deleted by accident would set every number to zero.
fn check_tuning_kept(before: &Catalog, after: &Catalog) -> Result<(), Problem> {
    let (had, has) = (before.tuning_files(), after.tuning_files());
    for (pool, tuning) in after.schema().of_kind(Kind::Tuning) {
        if let (Some(file), None) = (had[pool], has[pool]) {
            let name = &tuning.name;
            return Err(Problem::new(
                file,
                format!("[{name}] is missing; for its defaults, keep an empty [{name}]"),
            ));
        }
    }
    Ok(())
}
