//! All that a game keeps from one run to the next. What cannot be written holds for this run, and is
//! tried again.

pub(crate) mod document;
mod options;
mod scores;
mod storage;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hotshot_world::folder::spellings;
use hotshot_world::{Lineage, Progress, State};

use document::{Kept, not_kept};
pub use options::{Options, read_settings};
pub use scores::Scores;
pub use storage::Storage;

/// The settings and bindings that the player has changed.
pub const OPTIONS_FILE: &str = "options.toml";
/// The best runs that gameplay has entered.
pub const SCORES_FILE: &str = "scores.toml";
/// The persistent resources.
pub const PROGRESS_FILE: &str = "persistent.save";
/// The edits that the game's types have been through.
pub const EDITS_FILE: &str = "edits.json";

/// The newest value of something that is stored.
pub enum Entry {
    Options(Options),
    Scores(Scores),
    Progress(Progress),
    Edits(Lineage),
    /// A world, for the slot of this file.
    Slot(String, State),
}

/// What was stored when the game started.
pub struct Stored {
    pub options: Options,
    pub scores: Scores,
    pub progress: Progress,
    pub edits: Lineage,
}

pub struct Store {
    storage: Arc<dyn Storage>,
    /// Each unfinished job has a copy of this.
    shelf: Arc<Mutex<Shelf>>,
    is_failing: Arc<AtomicBool>,
    messages: Receiver<String>,
}

struct Shelf {
    options: Kept<Options>,
    scores: Kept<Scores>,
    progress: Kept<Progress>,
    edits: Kept<Lineage>,
    /// Those that have not been written.
    slots: BTreeMap<String, State>,
    messages: Sender<String>,
}

impl Store {
    pub fn open(storage: Arc<dyn Storage>) -> (Self, Stored) {
        let (sender, messages) = mpsc::channel();
        let say = |message| drop(sender.send(message));
        let shelf = Shelf {
            options: Kept::open(&*storage, &say),
            scores: Kept::open(&*storage, &say),
            progress: Kept::open(&*storage, &say),
            edits: Kept::open(&*storage, &say),
            slots: BTreeMap::new(),
            messages: sender,
        };
        let stored = Stored {
            options: shelf.options.value(),
            scores: shelf.scores.value(),
            progress: shelf.progress.value(),
            edits: shelf.edits.value(),
        };
        let shelf = Arc::new(Mutex::new(shelf));
        (Self { storage, shelf, is_failing: Arc::default(), messages }, stored)
    }

    /// Writes this entry, if any, and whatever could not be written before.
    pub fn keep(&self, entry: Option<Entry>) {
        let (storage, shelf) = (self.storage.clone(), self.shelf.clone());
        let is_failing = self.is_failing.clone();
        self.storage.soon(Box::new(move || {
            let mut shelf = locked(&shelf);
            match entry {
                Some(Entry::Options(options)) => shelf.options.wanted = Some(options),
                Some(Entry::Scores(scores)) => shelf.scores.wanted = Some(scores),
                Some(Entry::Progress(progress)) => shelf.progress.wanted = Some(progress),
                Some(Entry::Edits(edits)) => shelf.edits.wanted = Some(edits),
                Some(Entry::Slot(file, world)) => _ = shelf.slots.insert(file, world),
                None => {}
            }
            is_failing.store(!shelf.save(&*storage), Ordering::SeqCst);
        }));
    }

    /// Whether anything is being written, or could not be.
    pub fn is_behind(&self) -> bool {
        Arc::strong_count(&self.shelf) > 1 || self.is_failing.load(Ordering::SeqCst)
    }

    /// Waits until each entry so far has been tried.
    pub fn wait(&self) {
        if Arc::strong_count(&self.shelf) > 1 {
            let (done, wait) = mpsc::channel();
            self.storage.soon(Box::new(move || _ = done.send(())));
            wait.recv().ok();
        }
    }

    /// What was last saved in the slot of this file, if anything.
    pub fn slot(&self, file: &str) -> std::io::Result<Option<Vec<u8>>> {
        self.wait();
        let unwritten = locked(&self.shelf).slots.get(file).map(State::to_save);
        unwritten.map_or_else(|| self.storage.read(file), |save| Ok(Some(save)))
    }

    pub fn place(&self, file: &str) -> String {
        self.storage.place(file)
    }

    /// Something that has gone wrong, for the player.
    pub fn next_message(&self) -> Option<String> {
        self.messages.try_recv().ok()
    }
}

impl Shelf {
    /// False if anything is left to write.
    fn save(&mut self, storage: &dyn Storage) -> bool {
        let say = |message| drop(self.messages.send(message));
        // The edits come first, because saves are opened by them.
        let is_whole = self.edits.save(storage, &say)
            & self.options.save(storage, &say)
            & self.scores.save(storage, &say)
            & self.progress.save(storage, &say);
        self.slots.retain(|file, world| {
            let written = storage.write(file, &world.to_save());
            written.inspect_err(|error| say(not_kept(storage, file, error))).is_err()
        });
        is_whole && self.slots.is_empty()
    }
}

/// The file of the slot that gameplay calls this.
pub fn slot_file(name: &str) -> Result<String, String> {
    let is_plain = |it: char| it.is_alphanumeric() || " -_".contains(it);
    // An accent on its own is no letter, so such a name goes by its composed spelling.
    let plain = spellings(name).into_iter().find(|it| !it.is_empty() && it.chars().all(is_plain));
    plain.map(|name| format!("slot-{name}.save")).ok_or_else(|| {
        format!("{name:?} is no name for a slot; use letters, digits, spaces, - and _")
    })
}

fn locked(shelf: &Mutex<Shelf>) -> MutexGuard<'_, Shelf> {
    shelf.lock().unwrap_or_else(PoisonError::into_inner)
}

#[test]
fn a_slots_name_may_be_decomposed() {
    assert_eq!(slot_file("Zoe\u{308}").unwrap(), "slot-Zoë.save");
    assert!(slot_file("../a").is_err() && slot_file("").is_err());
}
