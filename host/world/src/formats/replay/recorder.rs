//! Writes a replay while the game is played.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use hotshot_api::Input;

use super::chunk::{self, Chain};
use super::hashes::Fields;
use super::input_schema;
use crate::formats::save::blueprint::{Marks, write_schema};
use crate::formats::wire::{Format, MAX_BYTES, Sink};
use crate::input_bytes::InputBytes;
use crate::{Problem, State, write_atomically};

// A change to the input gives its place as a `u16` count of words.
const _: () = assert!(InputBytes::LEN / 4 <= u16::MAX as usize);

/// A replay that is being written. Each tick goes to the file at once, so a game that is killed
/// loses nothing. After an error, drop the recorder: the file plays up to there.
///
/// ```no_run
/// # use hotshot_world::{Problem, Recorder, State};
/// # fn play(state: &mut State, input: &hotshot_api::Input, tick: fn(&mut State)) -> Result<(), Problem> {
/// let mut recorder = Recorder::create("bug.replay".as_ref(), state)?;
/// for _ in 0..600 {
///     recorder.before_tick(state)?;
///     tick(state);
///     recorder.after_tick(state, input)?;
/// }
/// recorder.finish(state)
/// # }
/// ```
pub struct Recorder {
    out: Output,
    /// The revision and the tick of the world that playback has at this point.
    reached: (u64, u64),
    fields: Fields,
    hashes: Vec<u32>,
    last_hashes: Vec<u32>,
    input: InputBytes,
    last_input: Vec<u8>,
    body: Vec<u8>,
}

struct Output {
    path: PathBuf,
    file: File,
    chain: Chain,
    pending: Vec<u8>,
    written: usize,
}

impl Recorder {
    /// Starts a replay at `state`, in place of any file at `path`.
    pub fn create(path: &Path, state: &State) -> Result<Self, Problem> {
        // All at once, so that a full disk leaves whatever was there.
        let file = write_atomically(path, &Format::Replay.start(Format::Replay.newest()))
            .and_then(|()| File::options().append(true).open(path))
            .map_err(|error| unwritable(path, error))?;
        let mut recorder = Self {
            out: Output {
                path: path.to_owned(),
                file,
                chain: Chain::default(),
                pending: Vec::new(),
                written: Format::Replay.start(Format::Replay.newest()).len(),
            },
            reached: (state.revision(), state.tick()),
            fields: Fields::of(&state.blueprint().schema),
            hashes: Vec::new(),
            last_hashes: Vec::new(),
            input: InputBytes::new(),
            last_input: vec![0; InputBytes::LEN],
            body: Vec::new(),
        };
        write_schema(
            &input_schema(recorder.input.ty.clone()),
            Marks::default(),
            &mut recorder.body,
        );
        recorder.out.write(chunk::INPUT, &recorder.body)?;
        recorder.embed(state)?;
        Ok(recorder)
    }

    /// Call this with the world that a tick is about to run on. If anything but a recorded tick has
    /// changed or replaced it (a spawn, a seek, a migration), a save of it goes into the replay.
    pub fn before_tick(&mut self, state: &State) -> Result<(), Problem> {
        if state.revision() == self.reached.0 { Ok(()) } else { self.embed(state) }
    }

    /// Call this with the world that a tick has left and the input that it had, before anything
    /// else changes that world. For a tick that faulted, do not call it.
    pub fn after_tick(&mut self, state: &State, input: &Input) -> Result<(), Problem> {
        let same_schema = std::sync::Arc::ptr_eq(&self.fields.schema, &state.blueprint().schema);
        if state.tick() != self.reached.1 + 1 || !same_schema {
            // This world does not follow from the last one, so playback has to jump to it.
            return self.embed(state);
        }
        self.reached = (state.revision(), state.tick());
        self.body.clear();
        self.put_input(input);
        self.put_hashes(state);
        self.out.write(chunk::TICK, &self.body)
    }

    /// Ends the replay at `state`. Without this, playback says that the replay was cut.
    pub fn finish(mut self, state: &State) -> Result<(), Problem> {
        self.before_tick(state)?;
        self.out.write(chunk::END, &[])?;
        self.out.file.sync_all().map_err(|error| unwritable(&self.out.path, error))
    }

    fn embed(&mut self, state: &State) -> Result<(), Problem> {
        self.reached = (state.revision(), state.tick());
        self.fields = Fields::of(&state.blueprint().schema);
        self.last_hashes = vec![0; self.fields.count()];
        self.out.write(chunk::WORLD, &state.to_save())
    }

    /// A count, then the place and the bytes of each word that changed.
    fn put_input(&mut self, input: &Input) {
        self.body.extend([0; 2]);
        let mut count = 0_u16;
        let words = self.input.of(input).as_chunks::<4>().0;
        for (place, (word, last)) in words.iter().zip(self.last_input.as_chunks_mut().0).enumerate()
        {
            if std::mem::replace(last, *word) != *word {
                self.body.extend((place as u16).to_le_bytes());
                self.body.extend(word);
                count += 1;
            }
        }
        self.body[..2].copy_from_slice(&count.to_le_bytes());
    }

    /// A bit for each hash, then the hashes whose bit says that they changed.
    fn put_hashes(&mut self, state: &State) {
        self.fields.hash(state, &mut self.hashes);
        let bits = self.body.len();
        self.body.resize(bits + self.hashes.len().div_ceil(8), 0);
        for (place, (hash, last)) in self.hashes.iter().zip(&mut self.last_hashes).enumerate() {
            if std::mem::replace(last, *hash) != *hash {
                self.body[bits + place / 8] |= 1 << (place % 8);
                self.body.put_u32(*hash);
            }
        }
    }
}

impl Output {
    fn write(&mut self, kind: u8, body: &[u8]) -> Result<(), Problem> {
        self.chain.write(kind, body, &mut self.pending);
        self.written += self.pending.len();
        let outcome = if self.written > MAX_BYTES {
            Err(unwritable(&self.path, format!("a replay's limit is {} MiB", MAX_BYTES >> 20)))
        } else {
            self.file.write_all(&self.pending).map_err(|error| unwritable(&self.path, error))
        };
        self.pending.clear();
        outcome
    }
}

fn unwritable(path: &Path, cause: impl std::fmt::Display) -> Problem {
    Problem::new(path, format!("cannot be written: {cause}"))
}
