//! Lists the files of a project that are worth copying. The build script uses this file too.

use std::path::Path;
use std::{fs, io};

/// A link to a folder above itself would go on for ever.
const MAX_DEPTH: usize = 24;

type Wanted<'a> = dyn Fn(&str) -> bool + 'a;

/// The files in these `parts` of `root`, as paths from `root` with `/` between names, in order.
/// Links are followed. Hidden files, editors' backups and cargo's output are left out.
pub fn list(root: &Path, parts: &[&str]) -> io::Result<Vec<String>> {
    list_with(root, parts, &|_| false)
}

/// The same, with those hidden files and folders whose names are `wanted`.
pub fn list_with(root: &Path, parts: &[&str], wanted: &Wanted) -> io::Result<Vec<String>> {
    let mut found = Vec::new();
    parts.iter().try_for_each(|part| visit(root, part, wanted, &mut found))?;
    found.sort();
    Ok(found)
}

fn visit(root: &Path, name: &str, wanted: &Wanted, found: &mut Vec<String>) -> io::Result<()> {
    let path = root.join(name);
    let refuse = |reason| named(&path, io::Error::other(reason));
    let metadata = path.metadata().map_err(|error| named(&path, error))?;
    if metadata.is_file() {
        found.push(name.to_owned());
    } else if !metadata.is_dir() {
        return Err(refuse("it is neither a file nor a folder".to_owned()));
    } else if name.matches('/').count() >= MAX_DEPTH {
        return Err(refuse(format!(
            "it is over {MAX_DEPTH} folders deep; look for a looping link"
        )));
    } else if !path.join("CACHEDIR.TAG").exists() {
        for entry in fs::read_dir(&path).map_err(|error| named(&path, error))? {
            let child = entry?.file_name().into_string();
            let child =
                child.map_err(|child| refuse(format!("{child:?} is not UTF-8; rename it")))?;
            if !child.starts_with(['.', '#']) && !child.ends_with('~') || wanted(&child) {
                visit(root, &format!("{name}/{child}"), wanted, found)?;
            }
        }
    }
    Ok(())
}

/// The error, with the path that it is about.
pub fn named(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
