//! Reports saves at a set of paths, however they are made and whether or not the paths exist yet.
//!
//! The watcher knows how each file last looked, and can always find what has changed by looking
//! again. The system's events only make that quick: they say when to look, and when a write is over.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use hotshot_world::folder::with_slashes;
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{
    Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode,
    Watcher as _,
};

use super::look::{Look, is_litter};
use super::routes::Routes;
use super::settle::{Saved, Stage, Unsettled};
use crate::platform;

/// Between two looks at everything, when polling. A slow file system is given longer.
const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// How long a look at everything is put off after a file comes or goes, so as to delay no save.
const AFTERMATH: Duration = Duration::from_millis(20);

/// How saves are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    /// By the system's events, or by polling if it has no watches left to give.
    Events,
    /// By looking, several times a second.
    Poll,
    /// Only when asked.
    Off,
}

impl Watch {
    pub fn of(is_on: bool, polls: bool) -> Self {
        match (is_on, polls) {
            (false, _) => Self::Off,
            (true, false) => Self::Events,
            (true, true) => Self::Poll,
        }
    }
}

pub struct Watcher(Arc<Mutex<State>>);

struct State {
    root: PathBuf,
    how: Watch,
    notify: Option<RecommendedWatcher>,
    /// Wakes the thread, which ends when this is dropped.
    wake: Sender<notify::Result<Event>>,
    warn: Box<dyn Fn(String) + Send>,
    wanted: BTreeSet<PathBuf>,
    routes: Routes,
    /// The real folders that the system is watching.
    watched: BTreeSet<PathBuf>,
    /// Each file as it was when it was last reported, or first wanted.
    known: BTreeMap<PathBuf, Look>,
    unsettled: Unsettled,
    next_look: Option<Instant>,
    /// Whether a file has been found where no watch reaches. Then it polls as well.
    has_blind_spot: bool,
}

impl Watcher {
    pub fn start(
        root: &Path,
        how: Watch,
        report: impl Fn(Saved) + Send + 'static,
        warn: impl Fn(String) + Send + 'static,
    ) -> Self {
        let (wake, events) = mpsc::channel();
        let mut state = State {
            root: root.to_owned(),
            how,
            notify: None,
            wake: wake.clone(),
            warn: Box::new(warn),
            wanted: BTreeSet::new(),
            routes: Routes::default(),
            watched: BTreeSet::new(),
            known: BTreeMap::new(),
            unsettled: Unsettled::default(),
            next_look: (how == Watch::Poll).then(Instant::now),
            has_blind_spot: false,
        };
        if how == Watch::Events {
            // Reads are left out: the compiler reads the sources, and would set off the next build.
            let kinds = EventKindMask::CORE.difference(EventKindMask::MODIFY_META)
                | EventKindMask::ACCESS_CLOSE;
            match RecommendedWatcher::new(wake, Config::default().with_event_kinds(kinds)) {
                Ok(notify) => state.notify = Some(notify),
                Err(error) => state.fall_back(&error),
            }
        }
        let state = Arc::new(Mutex::new(state));
        let weak = Arc::downgrade(&state);
        std::thread::spawn(move || follow(&events, &weak, &report));
        Self(state)
    }

    /// From now on, watches these files, and everything under these folders.
    pub fn watch(&self, paths: BTreeSet<PathBuf>) {
        let state = &mut *lock(&self.0);
        let before = std::mem::replace(&mut state.wanted, paths);
        state.find_routes();
        let is_in =
            |paths: &BTreeSet<_>, file: &Path| file.ancestors().any(|it| paths.contains(it));
        state.known.retain(|file, _| is_in(&state.wanted, file));
        // Litter is not watched for lying in a folder that is.
        let was_watched = |file: &Path| {
            let way = file.ancestors().position(|it| before.contains(it));
            way.is_some_and(|steps| !file.ancestors().take(steps).any(is_litter))
        };
        let new = state.routes.files.iter().filter(|file| !was_watched(file));
        state.known.extend(new.map(|file| (file.clone(), Look::glance(file))));
    }

    /// Looks at everything now. What has changed is returned, and not reported.
    pub fn take_changes(&self) -> Saved {
        let mut state = lock(&self.0);
        let files = state.look();
        state.unsettled = Unsettled::default();
        state.pass_on(Saved { files, at: Instant::now() })
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs until the watcher is dropped.
fn follow(
    events: &Receiver<notify::Result<Event>>,
    state: &Weak<Mutex<State>>,
    report: &dyn Fn(Saved),
) -> Option<()> {
    let mut wait = Duration::ZERO;
    loop {
        let event = events.recv_timeout(wait);
        let state = state.upgrade()?;
        let mut state = lock(&state);
        match event {
            Ok(Ok(event)) => state.note(&event),
            Ok(Err(error)) => state.fall_back(&error),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return None,
        }
        let is_blank = |file: &PathBuf| file.metadata().map_or(true, |file| file.len() == 0);
        if let Some(mut saved) = state.unsettled.take_ready(Instant::now(), is_blank) {
            // Where no event says that a write is over, one write may be told of again later.
            saved.files.retain(|file| platform::REPORTS_CLOSED_FILES || state.has_changed(file));
            if !saved.files.is_empty() {
                report(state.pass_on(saved));
            }
        }
        state.look_if_due();
        let due = state.unsettled.deadline().into_iter().chain(state.next_look).min();
        wait = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
    }
}

impl State {
    fn note(&mut self, event: &Event) {
        let now = Instant::now();
        let (stage, came_or_went) = match event.kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => (Stage::Done, false),
            EventKind::Access(_) => return,
            EventKind::Modify(ModifyKind::Name(_)) | EventKind::Remove(_) => (Stage::Done, true),
            // Windows says this of a folder too, whenever its contents change.
            EventKind::Modify(_) => (Stage::Writing, false),
            _ => (Stage::Writing, true),
        };
        if event.need_rescan() {
            self.unwatch(|_| true);
        }
        for path in &event.paths {
            let files = self.routes.leading_to(path).into_iter().filter(|_| !path.is_dir());
            files.for_each(|file| self.unsettled.note(file, stage, now));
            if came_or_went && self.routes.pass(path) {
                // A watch goes with its folder, wherever that is moved to.
                let is_singly = platform::WATCHES_FOLDERS_SINGLY;
                self.unwatch(|folder| is_singly && folder.starts_with(path));
            }
        }
    }

    /// Drops watches that may be on the wrong folder by now. The next look sets them again.
    fn unwatch(&mut self, is_doubtful: impl Fn(&Path) -> bool) {
        for folder in self.watched.extract_if(.., |folder| is_doubtful(folder)) {
            self.notify.as_mut().map(|notify| notify.unwatch(&folder));
        }
        self.next_look.get_or_insert(Instant::now() + AFTERMATH);
    }

    fn look_if_due(&mut self) {
        let start = Instant::now();
        if self.next_look.take_if(|due| *due <= start).is_some() {
            self.look().into_iter().for_each(|file| self.unsettled.suspect(file, start));
            if self.how == Watch::Poll || self.has_blind_spot {
                self.next_look = Some(Instant::now() + POLL_INTERVAL.max(start.elapsed() * 4));
            }
        }
    }

    /// The files that are not as they were last reported.
    fn look(&mut self) -> Vec<PathBuf> {
        self.find_routes();
        for file in &self.routes.files {
            self.known.entry(file.clone()).or_default();
        }
        let mut changed = Vec::new();
        self.known.retain(|file, look| {
            let now = look.again(file).of_file();
            if now != *look {
                changed.push(file.clone());
                return true;
            }
            *look = now;
            now != Look::default()
        });
        changed
    }

    fn has_changed(&self, file: &Path) -> bool {
        let known = self.known.get(file).copied().unwrap_or_default();
        known.again(file).of_file() != known
    }

    fn pass_on(&mut self, mut saved: Saved) -> Saved {
        for file in &mut saved.files {
            self.known.insert(file.clone(), Look::glance(file).of_file());
            *file = with_slashes(&file);
        }
        saved
    }

    /// Until a folder is watched, another can be made in it unseen, so this goes on until none is new.
    fn find_routes(&mut self) {
        self.routes = Routes::to(&self.wanted);
        let is_unseen = |file: &Path| {
            file.parent().is_some_and(|it| cover(it, &self.root).is_none()) && file.is_file()
        };
        if self.notify.is_some() && !self.has_blind_spot && self.routes.real_files().any(is_unseen)
        {
            (self.has_blind_spot, self.next_look) = (true, Some(Instant::now()));
            self.wake.send(Ok(Event::default())).ok();
        }
        match self.watch_folders() {
            Ok(true) => self.find_routes(),
            Ok(false) => {}
            Err(error) => self.fall_back(&error),
        }
    }

    /// True if any is new.
    fn watch_folders(&mut self) -> notify::Result<bool> {
        let Some(notify) = &mut self.notify else { return Ok(false) };
        let folders = self.routes.folders().into_iter();
        let folders: BTreeMap<_, _> = folders.filter_map(|it| cover(it, &self.root)).collect();
        for folder in self.watched.extract_if(.., |it| !folders.contains_key(it.as_path())) {
            notify.unwatch(&folder).ok();
        }
        let mut is_any_new = false;
        for (folder, mode) in folders {
            if self.watched.insert(folder.to_owned()) {
                is_any_new = true;
                // Any other error is of a folder that has gone, or that is not ours to read.
                if let Err(error) = notify.watch(folder, mode)
                    && matches!(error.kind, ErrorKind::MaxFilesWatch)
                {
                    return Err(error);
                }
            }
        }
        Ok(is_any_new)
    }

    fn fall_back(&mut self, error: &notify::Error) {
        if self.how == Watch::Events {
            (self.how, self.notify, self.next_look) = (Watch::Poll, None, Some(Instant::now()));
            self.wake.send(Ok(Event::default())).ok();
            (self.warn)(format!("cannot watch for saves, so polling for them instead: {error}"));
        }
    }
}

/// The watch that sees what happens in this folder.
fn cover<'a>(folder: &'a Path, root: &'a Path) -> Option<(&'a Path, RecursiveMode)> {
    match platform::WATCHES_FOLDERS_SINGLY {
        false if folder.starts_with(root) => Some((root, RecursiveMode::Recursive)),
        // It would bring word of the whole disk. A file that is made up there is found at the next build.
        false if root.starts_with(folder) => None,
        _ => Some((folder, RecursiveMode::NonRecursive)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_modified_folder_is_no_save_and_at_the_watch_limit_it_polls_and_says_so() {
        let folder = tempfile::tempdir().unwrap();
        let root = platform::real_path(folder.path()).unwrap();
        ["old", "saved"].iter().for_each(|name| std::fs::write(root.join(name), "one").unwrap());
        let ((save, saves), (warn, warnings)) = (mpsc::channel(), mpsc::channel());
        let (save, warn) = (move |it| drop(save.send(it)), move |it| drop(warn.send(it)));
        let watcher = Watcher::start(&root, Watch::Events, save, warn);
        watcher.watch([root.clone()].into());

        let system = lock(&watcher.0).wake.clone();
        system.send(Ok(Event::new(EventKind::Modify(ModifyKind::Any)).add_path(root.clone()))).ok();
        system.send(Err(notify::Error::new(ErrorKind::MaxFilesWatch))).ok();
        let patience = Duration::from_secs(60);
        assert!(warnings.recv_timeout(patience).unwrap().contains("polling"));
        std::fs::write(root.join("saved"), "two").unwrap();
        assert_eq!(saves.recv_timeout(patience).unwrap().files, [root.join("saved")]);
    }
}
