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

    // First all together, since a rename can need two files to change at once.
    let mut all = base.clone();
    let mut failing = all.read(files);
    let together = match make(&all) {
        Ok(made) => return Ok(Taken { catalog: all, made, failing }),
        Err(problem) => problem,
    };

    // Then by halves, so that one bad file among thousands takes a few tries to find.
    let Ok(mut made) = make(base) else { return Err((together, failing)) };
    let (mut catalog, mut groups) = (base.clone(), vec![files]);
    while let Some(group) = groups.pop() {
        let mut trial = catalog.clone();
        for file in group {
            trial.files.remove(file);
            trial.files.extend(all.files.get(file).map(|read| (file.clone(), read.clone())));
        }
        match (make(&trial), group) {
            (Ok(better), _) => (catalog, made) = (trial, better),
            (Err(problem), [file]) => {
                let has_place = problem.line.is_some();
                let problem = if has_place { problem } else { Problem::new(file, problem.message) };
                failing.insert(file.clone(), vec![problem]);
            }
            (Err(_), _) => groups.extend(group.chunks(group.len().div_ceil(2).max(1)).rev()),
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
