//! Writes a replay while the game is played.

use std::io::{self, Write};

use hotshot_api::Input;

use super::chunk::{self, Chain};
use super::hashes::Fields;
use super::input_schema;
use crate::State;
use crate::formats::save::blueprint::{Marks, write_schema};
use crate::formats::wire::{Format, MAX_BYTES, Sink};
use crate::input_bytes::InputBytes;

// A change to the input gives its place as a `u16` count of words.
const _: () = assert!(InputBytes::LEN / 4 <= u16::MAX as usize);

/// A replay that is being made, in memory until it is [drained](Self::drain_into).
#[derive(Clone)]
pub struct ReplayWriter {
    chain: Chain,
    /// What has not been drained, and how many bytes have.
    pending: Vec<u8>,
    drained: usize,
    /// The revision and the tick of the world that playback has at this point.
    reached: (u64, u64),
    fields: Fields,
    hashes: Vec<u32>,
    last_hashes: Vec<u32>,
    input: InputBytes,
    last_input: Vec<u8>,
    body: Vec<u8>,
}

impl ReplayWriter {
    /// Starts a replay at `state`.
    pub fn new(state: &State) -> Self {
        let mut recorder = Self {
            chain: Chain::default(),
            pending: Format::Replay.start(Format::Replay.newest()),
            drained: 0,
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
        recorder.chain.write(chunk::INPUT, &recorder.body, &mut recorder.pending);
        recorder.embed(state);
        recorder
    }

    /// Call this with the world that a tick is about to run on. If anything but a recorded tick has
    /// changed or replaced it (a spawn, a seek, a migration), a save of it goes into the replay.
    pub fn before_tick(&mut self, state: &State) {
        if state.revision() != self.reached.0 {
            self.embed(state);
        }
    }

    /// Call this with the world that a tick has left and the input that it had, before anything
    /// else changes that world. For a tick that faulted, do not call it.
    pub fn after_tick(&mut self, state: &State, input: &Input) {
        let same_schema = std::sync::Arc::ptr_eq(&self.fields.schema, &state.blueprint().schema);
        if state.tick() != self.reached.1 + 1 || !same_schema {
            // This world does not follow from the last one, so playback has to jump to it.
            return self.embed(state);
        }
        self.reached = (state.revision(), state.tick());
        self.put_tick(state, input);
    }

    /// Adds the tick that has faulted on `state`, so that playback meets the fault. Only
    /// [`finish`](Self::finish) may follow.
    pub fn fatal_tick(&mut self, state: &State, input: &Input) {
        self.before_tick(state);
        self.put_tick(state, &Input { unread: 0, ..*input });
    }

    fn put_tick(&mut self, state: &State, input: &Input) {
        self.body.clear();
        self.put_input(input);
        self.put_hashes(state);
        self.chain.write(chunk::TICK, &self.body, &mut self.pending);
    }

    /// Ends the replay at `state`. Without this, playback says that the replay was cut.
    pub fn finish(&mut self, state: &State) {
        self.before_tick(state);
        self.chain.write(chunk::END, &[], &mut self.pending);
    }

    /// Hands over what is new. After an error, drop the writer: the replay plays up to there.
    pub fn drain_into(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.drained += self.pending.len();
        if self.drained > MAX_BYTES {
            return Err(io::Error::other(format!("a replay's limit is {} MiB", MAX_BYTES >> 20)));
        }
        out.write_all(&self.pending).map(|()| self.pending.clear())
    }

    fn embed(&mut self, state: &State) {
        self.reached = (state.revision(), state.tick());
        self.fields = Fields::of(&state.blueprint().schema);
        self.last_hashes = vec![0; self.fields.count()];
        self.chain.write(chunk::WORLD, &state.to_save(), &mut self.pending);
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
