//! `hotshot upgrade`: brings the part of a project that is Hotshot's up to this release.
//!
//! Each step is one rename, and the release's number is written last. So an upgrade that was cut
//! short has lost nothing, the project is still refused, and the next run finishes it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use hotshot_world::write_atomically;

use super::checkout::Checkout;
use super::manifest::{self, Merge};
use super::release::{self, NUMBER, RECORD, Release, Written, without_returns};
use super::{files, read};

/// Upgrades the project at `root`, and says what it did.
pub fn upgrade(root: &Path) -> anyhow::Result<()> {
    let (is_behind, whole_host) =
        (release::is_behind(root)?, root.join("host/Cargo.toml").is_file());
    // A checkout's host is there to be edited, and no edit to it is a reason to replace it.
    let is_changed = (is_behind || !whole_host)
        && apply(root, &Release::read(&Checkout::open()?.root, whole_host)?, whole_host)
            .context("the upgrade has stopped, with nothing lost; mend this and run it again")?;
    match is_changed {
        true => log::info!("upgraded {}; docs/changelog.md says what is new", root.display()),
        false => log::info!("{} is of this release already", root.display()),
    }
    Ok(())
}

/// What is to be done to a project's files.
#[derive(Default)]
struct Plan<'a> {
    keep_aside: Vec<String>,
    remove: Vec<String>,
    write: Vec<(&'a str, &'a [u8])>,
    leave: Vec<String>,
}

impl<'a> Plan<'a> {
    fn new(
        root: &Path,
        parts: &[&str],
        release: &'a Release,
        written: &Written,
    ) -> anyhow::Result<Self> {
        let (mut plan, mut wanted) = (Self::default(), Vec::from_iter(&release.files));
        let parts = Vec::from_iter(parts.iter().copied().filter(|part| root.join(part).exists()));
        for name in files::list(root, &parts)?.into_iter().filter(|name| name != RECORD) {
            let (theirs, ours) = (read(&root.join(&name))?, release.files.get(&name));
            let is_same = ours.is_some_and(|it| without_returns(it) == without_returns(&theirs));
            let is_changed = !is_same && !written.has_file(&name, &theirs);
            // A shader is the game's once it is changed, and a page of their own is in no way.
            let stays = name.starts_with("shaders/") || name.starts_with("docs/") && ours.is_none();
            if is_same || is_changed && stays {
                wanted.retain(|(wanted, _)| **wanted != name);
            }
            match (is_changed, ours) {
                (true, _) if stays => plan.leave.push(name),
                (true, _) => plan.keep_aside.push(name),
                (false, None) => plan.remove.push(name),
                (false, Some(_)) => {}
            }
        }
        plan.write.extend(wanted.into_iter().map(|(name, it)| (name.as_str(), it.as_slice())));
        Ok(plan)
    }

    fn touched(&self) -> impl Iterator<Item = &str> {
        let gone = self.keep_aside.iter().chain(&self.remove).map(String::as_str);
        gone.chain(self.write.iter().map(|(name, _)| *name))
    }
}

/// Returns whether there was anything to do.
fn apply(root: &Path, release: &Release, whole_host: bool) -> anyhow::Result<bool> {
    let written = Written::read(root);
    let plan = Plan::new(root, &release::parts(whole_host), release, &written)?;
    // What a link leads to may be another project's too.
    for path in plan.touched().flat_map(|name| Path::new(name).ancestors()) {
        let shown = path.display();
        ensure!(!root.join(path).is_symlink(), "{shown} is a link; put a copy in its place");
    }
    let is_changed = upgrade_manifest(root, release, &written)? | plan.touched().next().is_some();

    let aside = free_folder(root);
    for name in &plan.keep_aside {
        let kept = aside.join(name);
        make_way(&root.join(&kept), |kept| fs::rename(root.join(name), kept))?;
        log::warn!("your {name} is kept as {}", kept.display());
    }
    for path in plan.remove.iter().map(|name| root.join(name)) {
        fs::remove_file(&path).map_err(|error| files::named(&path, error))?;
    }
    for path in plan.keep_aside.iter().chain(&plan.remove).map(|name| root.join(name)) {
        // Only empty folders go.
        path.ancestors().skip(1).try_for_each(fs::remove_dir).ok();
    }
    let record = release.record();
    let (number, others): (Vec<_>, Vec<_>) = plan.write.iter().partition(|it| it.0 == NUMBER);
    let is_recorded =
        fs::read(root.join(RECORD)).is_ok_and(|it| without_returns(&it) == record.as_bytes());
    let record = (!is_recorded).then_some((RECORD, record.as_bytes()));
    for (name, contents) in others.into_iter().chain(record).chain(number) {
        make_way(&root.join(name), |path| write_atomically(path, contents))?;
    }
    if is_changed {
        plan.leave.iter().for_each(|name| log::info!("left your {name} as it is"));
        let (wrote, removed) = (plan.write.len(), plan.remove.len());
        log::info!("wrote {wrote} files in host/, docs/ and shaders/, and removed {removed}");
    }
    Ok(is_changed)
}

fn upgrade_manifest(root: &Path, release: &Release, written: &Written) -> anyhow::Result<bool> {
    let file = root.join("Cargo.toml");
    let old = read(&file)?;
    let mut theirs = manifest::parse(&old).context("cannot read Cargo.toml")?;
    let was_written = |path: &str, value: &_| written.has_value(path, value);
    let mut merge = Merge { was_written, changed: Vec::new(), disputed: Vec::new() };
    merge.tables("", theirs.as_table_mut(), release.manifest.as_table());
    for (path, ours) in &merge.disputed {
        log::warn!("left your {} in Cargo.toml; this release has {ours}", &path[1..]);
    }
    if merge.changed.is_empty() {
        return Ok(false);
    }
    let line_end = if old.contains(&b'\r') { "\r\n" } else { "\n" };
    let new = theirs.to_string().replace('\r', "").replace('\n', line_end);
    make_way(&file, |file| write_atomically(file, new.as_bytes()))?;
    merge.changed.iter().for_each(|path| log::info!("set {} in Cargo.toml", &path[1..]));
    Ok(true)
}

/// A name for this run's kept files, so that it writes over none of an earlier run's.
fn free_folder(root: &Path) -> PathBuf {
    let mut names = (1..).map(|number| PathBuf::from(format!("before-upgrade-{number}")));
    names.find(|name| root.join(name).symlink_metadata().is_err()).unwrap_or_default()
}

/// Makes the folders above `path`, and has `fill` make the file.
fn make_way(path: &Path, fill: impl FnOnce(&Path) -> std::io::Result<()>) -> anyhow::Result<()> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fill(path));
    made.with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(test)]
mod tests;
