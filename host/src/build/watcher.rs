//! Reports saves, however the editor makes them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use anyhow::Context;
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
};

use super::settle::{Stage, Unsettled};

/// Files that were saved, made or deleted.
#[derive(Debug)]
pub struct Saved {
    /// Their absolute paths.
    pub files: Vec<PathBuf>,
    /// When the last of them was.
    pub at: Instant,
}

pub struct Watcher(Arc<Mutex<Watches>>);

struct Watches {
    notify: RecommendedWatcher,
    /// Every folder asked for, whether or not it exists now.
    folders: BTreeMap<PathBuf, RecursiveMode>,
}

impl Watcher {
    pub fn start(report: impl Fn(Saved) + Send + 'static) -> anyhow::Result<Self> {
        // Reads are left out: the compiler reads the sources, and would set off the next build.
        let kinds = EventKindMask::CORE.difference(EventKindMask::MODIFY_META)
            | EventKindMask::ACCESS_CLOSE;
        let (sender, events) = mpsc::channel();
        let notify = RecommendedWatcher::new(sender, Config::default().with_event_kinds(kinds))
            .context("cannot watch for saves; pass --no-watch to play without")?;
        let watches = Arc::new(Mutex::new(Watches { notify, folders: BTreeMap::new() }));
        let weak = Arc::downgrade(&watches);
        std::thread::spawn(move || follow(&events, &weak, &report));
        Ok(Self(watches))
    }

    /// Watches a folder, and with `deep` its subfolders. Asking again changes nothing.
    pub fn watch(&mut self, folder: &Path, deep: bool) -> anyhow::Result<()> {
        let mut watches = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let covers = |(other, mode): (&PathBuf, &RecursiveMode)| match mode {
            RecursiveMode::Recursive => folder.starts_with(other),
            RecursiveMode::NonRecursive => folder == other && !deep,
        };
        if watches.folders.iter().any(covers) {
            return Ok(());
        }
        let mode = if deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        watches.folders.insert(folder.to_owned(), mode);
        if folder.is_dir() {
            watches
                .notify
                .watch(folder, mode)
                .with_context(|| format!("cannot watch {}", folder.display()))?;
        }
        Ok(())
    }
}

/// Whether this is an editor's swap, lock or backup file.
pub fn is_litter(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#']) || name.ends_with('~')
}

/// Runs until the watcher is dropped.
fn follow(
    events: &Receiver<notify::Result<Event>>,
    watches: &Weak<Mutex<Watches>>,
    report: &dyn Fn(Saved),
) {
    let mut unsettled = Unsettled::default();
    loop {
        let wait = unsettled
            .deadline()
            .map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
        match events.recv_timeout(wait) {
            Ok(Ok(event)) => note(&event, watches, &mut unsettled),
            Ok(Err(error)) => log::warn!("the watcher may have missed a save: {error}"),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        let is_blank = |file: &PathBuf| file.metadata().map_or(true, |file| file.len() == 0);
        unsettled.take_ready(Instant::now(), is_blank).into_iter().for_each(report);
    }
}

fn note(event: &Event, watches: &Weak<Mutex<Watches>>, unsettled: &mut Unsettled) {
    let now = Instant::now();
    let stage = match event.kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write)) => Stage::Done,
        EventKind::Access(_) => return,
        EventKind::Modify(ModifyKind::Name(_)) | EventKind::Remove(_) => Stage::Done,
        _ => Stage::Writing,
    };
    let (folders, files): (Vec<_>, Vec<_>) = event.paths.iter().partition(|path| path.is_dir());
    files
        .into_iter()
        .filter(|file| !is_litter(file))
        .for_each(|file| unsettled.note(file.clone(), stage, now));

    // A folder that appears, from `git checkout` say, has files in it that nobody saw being written.
    let Some(watches) = watches.upgrade().filter(|_| !folders.is_empty() || event.need_rescan())
    else {
        return;
    };
    let Watches { notify, folders: wanted } =
        &mut *watches.lock().unwrap_or_else(PoisonError::into_inner);
    for (watched, mode) in wanted.iter() {
        let mut scan = |folder: &Path| {
            each_file(folder, *mode, &mut |file| unsettled.note(file, Stage::Writing, now))
        };
        if event.need_rescan() || folders.contains(&watched) {
            notify.watch(watched, *mode).ok();
            scan(watched);
        } else if *mode == RecursiveMode::Recursive {
            folders
                .iter()
                .filter(|folder| folder.starts_with(watched))
                .for_each(|folder| scan(folder));
        }
    }
}

fn each_file(folder: &Path, mode: RecursiveMode, visit: &mut dyn FnMut(PathBuf)) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        match entry.file_type() {
            _ if is_litter(&entry.path()) => {}
            Ok(kind) if kind.is_dir() && mode == RecursiveMode::Recursive => {
                each_file(&entry.path(), mode, visit)
            }
            Ok(kind) if !kind.is_dir() => visit(entry.path()),
            _ => {}
        }
    }
}
