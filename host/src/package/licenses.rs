//! Gathers the licences of the crates that are linked into a bundle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;
use cargo_metadata::{DependencyKind, Metadata, Package};

use super::{cargo, files, put, read};

/// Crates and their licence texts.
#[derive(Default)]
pub struct Notices {
    /// A line for each crate: its licence, authors and address.
    crates: BTreeSet<String>,
    /// Each different text, and the crates that came with it.
    texts: BTreeMap<String, BTreeSet<String>>,
}

impl Notices {
    /// Adds what the package of this name, in the workspace at `root`, links to.
    pub fn add(&mut self, root: &Path, package: &str, platform: &str) -> anyhow::Result<()> {
        let metadata = cargo::metadata(root, platform)?;
        let linked = linked_to(&metadata, package)
            .with_context(|| format!("{} has no package `{package}`", root.display()))?;
        // The workspace's own crates are under the project's licence.
        linked
            .into_iter()
            .filter(|package| !metadata.workspace_members.contains(&package.id))
            .try_for_each(|package| self.add_crate(package))
    }

    fn add_crate(&mut self, package: &Package) -> anyhow::Result<()> {
        let title = format!("{} {}", package.name, package.version);
        let license = package.license.as_deref().unwrap_or("see its text below");
        let facts = package.authors.iter().chain(&package.repository).map(|it| format!("; {it}"));
        self.crates.insert(format!("{title}: {license}{}", facts.collect::<String>()));

        // All the way down, because C code and fonts inside a crate have licences of their own.
        let folder = package.manifest_path.with_file_name("").into_std_path_buf();
        let found = files::list(&folder, &["."])?.into_iter().filter(|name| is_license(name));
        let declared = package.license_file.iter().map(ToString::to_string);
        for name in found.chain(declared) {
            let text = String::from_utf8_lossy(&read(&folder.join(name))?).replace('\r', "");
            self.texts.entry(text.trim().to_owned()).or_default().insert(title.clone());
        }
        Ok(())
    }

    /// Writes them into a bundle, with Hotshot's, Rust's and those of the project at `root`.
    pub fn write(&self, root: &Path, bundle: &Path) -> anyhow::Result<()> {
        for entry in root.read_dir()?.flatten().filter(|entry| entry.path().is_file()) {
            if entry.file_name().to_str().is_some_and(is_license) {
                put(&bundle.join(entry.file_name()), read(&entry.path())?)?;
            }
        }
        put(&bundle.join("licenses/hotshot.txt"), include_str!("../../../LICENSE"))?;
        put(&bundle.join("licenses/crates.txt"), self.to_text())?;
        of_std(root).map_or(Ok(()), |file| put(&bundle.join("licenses/rust.html"), read(&file)?))
    }

    fn to_text(&self) -> String {
        let mut out = "This game is built with the Rust crates below. Their licence texts follow the \
                       list.\nA crate that comes with no text uses the standard one for the licence \
                       that it names. Those under MPL-2.0 are used unchanged; their source is \
                       at the address given, under that licence.\n\n"
            .to_owned();
        out.extend(self.crates.iter().map(|line| format!("{line}\n")));
        for (text, crates) in &self.texts {
            let (rule, crates) =
                ("=".repeat(80), Vec::from_iter(crates.iter().cloned()).join("\n"));
            out += &format!("\n{rule}\n{crates}\n{rule}\n\n{text}\n");
        }
        out
    }
}

/// The package and its dependencies, without those that only tests or the build use.
fn linked_to<'m>(metadata: &'m Metadata, name: &str) -> Option<Vec<&'m Package>> {
    let resolve = metadata.resolve.as_ref()?;
    let first = metadata.workspace_packages().into_iter().find(|package| package.name == name)?;
    let (mut linked, mut waiting) = (BTreeSet::new(), vec![&first.id]);
    while let Some(id) = waiting.pop() {
        if !metadata[id].targets.iter().any(|target| target.is_proc_macro()) && linked.insert(id) {
            let needed = resolve[id].deps.iter().filter(|dependency| {
                dependency.dep_kinds.iter().any(|used| used.kind == DependencyKind::Normal)
            });
            waiting.extend(needed.map(|dependency| &dependency.pkg));
        }
    }
    Some(linked.into_iter().map(|id| &metadata[id]).collect())
}

/// Whether a file is named as licences are.
fn is_license(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let words = ["license", "licence", "copying", "copyright", "notice", "ofl.", "ufl."];
    words.iter().any(|word| name.contains(word)) && !name.ends_with(".rs")
}

/// The notices for Rust's standard library, if the toolchain came with them.
fn of_std(root: &Path) -> Option<PathBuf> {
    let output = Command::new("rustc").current_dir(root).arg("--print=sysroot").output().ok()?;
    let sysroot = PathBuf::from(String::from_utf8(output.stdout).ok()?.trim_end());
    Some(sysroot.join("share/doc/rust/COPYRIGHT-library.html")).filter(|file| file.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn linked_crates_are_credited_and_those_of_tests_and_macros_are_not() {
        let mut notices = Notices::default();
        notices
            .add(&Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), "gameplay", "host-tuple")
            .unwrap();
        let text = notices.to_text();
        for (name, linked) in [("glam", true), ("libm", true), ("proptest", false), ("syn", false)]
        {
            assert_eq!(text.contains(&format!("\n{name} ")), linked, "{name}");
        }
        assert!(text.contains("Permission is hereby granted"));
    }
}
