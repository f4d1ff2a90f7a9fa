//! Reads a replay, and holds a world against it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hotshot_api::{Entity, Input};

use super::chunk::{self, Chain};
use super::hashes::Fields;
use super::input_schema;
use crate::formats::save::blueprint::read_schema;
use crate::formats::wire::{Format, Source};
use crate::input_bytes::InputBytes;
use crate::migrate::{Apart, Plan, PoolPlan};
use crate::schema::Type;
use crate::state::hash::Floats;
use crate::{Problem, State};

/// A recorded game, which was checked from end to end when it was opened.
///
/// ```no_run
/// # use hotshot_world::{Cue, Replay, State};
/// # fn play(state: &mut State, tick: fn(&mut State, &hotshot_api::Input), migrated: fn(State) -> State)
/// # -> Result<(), Box<dyn std::error::Error>> {
/// let mut replay = Replay::open("bug.replay".as_ref())?;
/// while let Some(cue) = replay.next_cue()? {
///     match cue {
///         Cue::World(world) => *state = migrated(world),
///         Cue::Tick(input) => {
///             tick(state, &input);
///             replay.check(state)?;
///         }
///     }
/// }
/// # Ok(()) }
/// ```
pub struct Replay {
    path: PathBuf,
    file: Vec<u8>,
    decoder: Decoder,
    ticks: u64,
    cut: bool,
    /// The fields of the world being checked, and which recorded hash goes with which of them.
    compared: Option<(Fields, Vec<(usize, usize)>)>,
    hashes: Vec<u32>,
}

/// What playback does next. The first cue is always a world.
#[expect(clippy::large_enum_variant, reason = "a box would allocate in every tick")]
pub enum Cue {
    /// Go on from this world. It has the blueprint that it was recorded with.
    World(State),
    /// Run one tick with this input, then [`check`](Replay::check) the outcome.
    Tick(Input),
}

/// The point at which playback went another way than the recording.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Divergence {
    /// The world's tick count, just after the tick that differed.
    pub tick: u64,
    /// What differs then, such as `Physics.velocity`, in the order of the schema.
    pub fields: Vec<String>,
    /// Whose the first of those is, where that can be told.
    pub entity: Option<Entity>,
}

impl fmt::Display for Divergence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = self.fields.clone();
        if let Some((first, entity)) = fields.first_mut().zip(self.entity) {
            *first += &format!(" of {entity}");
        }
        write!(out, "the replay diverges at tick {}, in {}", self.tick, fields.join(", "))
    }
}

impl std::error::Error for Divergence {}

impl Replay {
    /// The same as [`open`](Self::open), from bytes. The path is only for messages.
    pub fn from_bytes(path: &Path, file: Vec<u8>) -> Result<Self, Problem> {
        let problem = |cause: String| Problem::new(path, cause);
        let mut trial = Decoder::new(&file).map_err(problem)?;
        let mut ticks = 0;
        while let Some(cue) = trial.next(&file).map_err(problem)? {
            ticks += u64::from(matches!(cue, Cue::Tick(_)));
        }
        if trial.fields.is_none() {
            return Err(problem(Format::Replay.cut(file.len())));
        }
        let (decoder, cut) = (Decoder::new(&file).map_err(problem)?, !trial.ended);
        Ok(Self {
            path: path.to_owned(),
            file,
            decoder,
            ticks,
            cut,
            compared: None,
            hashes: Vec::new(),
        })
    }

    /// How many ticks it holds.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// A warning for the user, if the recording was never finished or its end is missing.
    pub fn cut(&self) -> Option<Problem> {
        let message = format!("this replay is cut short; it plays its first {} ticks", self.ticks);
        self.cut.then(|| Problem::new(&self.path, message))
    }

    /// The next thing to do, or `None` at the end. It fails only for lack of memory.
    pub fn next_cue(&mut self) -> Result<Option<Cue>, Problem> {
        let cue = self.decoder.next(&self.file).map_err(|cause| Problem::new(&self.path, cause))?;
        if let Some(Cue::World(_)) = cue {
            self.compared = None;
        }
        Ok(cue)
    }

    /// Compares the world that the last [`Cue::Tick`] led to with the recorded one. A field that
    /// has been added, removed, renamed or retyped since the recording is left out.
    pub fn check(&mut self, state: &State) -> Result<(), Divergence> {
        let Some(recorded) = &self.decoder.fields else { return Ok(()) };
        let schema = &state.blueprint().schema;
        self.compared.take_if(|(fields, _)| !Arc::ptr_eq(&fields.schema, schema));
        let (fields, pairs) = self.compared.get_or_insert_with(|| {
            let mut fields = Fields::of(schema);
            if self.file.starts_with(&Format::Replay.start(1)) {
                fields.floats = Floats::ByBits;
            }
            let pairs = fields.shared_with(recorded);
            (fields, pairs)
        });
        fields.hash(state, &mut self.hashes);
        let differing =
            pairs.iter().filter(|(now, then)| self.hashes[*now] != self.decoder.hashes[*then]);
        let fields: Vec<String> = differing.map(|(now, _)| fields.name(*now).to_owned()).collect();
        if fields.is_empty() {
            Ok(())
        } else {
            Err(Divergence { tick: state.tick(), fields, entity: None })
        }
    }

    /// After a [`check`](Self::check) that has failed, the entity that differs, if that can be told.
    pub(crate) fn culprit(&self, before: &State, state: &State) -> Option<Entity> {
        let (fields, pairs) = self.compared.as_ref()?;
        let excess =
            |now: usize, then: usize| self.hashes[now].wrapping_sub(self.decoder.hashes[then]);
        // The first hash is that of the set of entities.
        let &(now, then) =
            pairs.iter().find(|(now, then)| excess(*now, *then) != 0 && excess(0, 0) == 0)?;
        fields.culprit(now, excess(now, then), before, state)
    }
}

/// A place in a replay, and what the chunks before it add up to.
struct Decoder {
    at: usize,
    chain: Chain,
    ended: bool,
    recorded_type: Type,
    recorded_input: Vec<u8>,
    /// From the recorded `Input` to this build's.
    plan: PoolPlan,
    converter: InputBytes,
    input: Option<Input>,
    fields: Option<Fields>,
    hashes: Vec<u32>,
}

impl Decoder {
    fn new(file: &[u8]) -> Result<Self, String> {
        let damaged = |cause: String| Format::Replay.damaged(&cause);
        let body = Format::Replay.after_start(file).map_err(|cause| cause.to_string())?;
        let (mut source, mut chain) = (Source(body), Chain::default());
        let recorded = match chain.read(&mut source).map_err(damaged)? {
            Some((chunk::INPUT, body)) => read_schema(&mut Source(body)).map_err(damaged)?.0,
            Some(_) => return Err(damaged("it does not start with its input's type".to_owned())),
            None => return Err(Format::Replay.cut(file.len())),
        };
        let converter = InputBytes::new();
        let plan = Plan::new(&recorded, &input_schema(converter.ty.clone()), Apart::OneSave)
            .pools
            .remove(0);
        let plan = plan.ok_or_else(|| damaged("its input has no type".to_owned()))?;
        let recorded_type = recorded.pools[plan.source].ty.clone();
        Ok(Self {
            at: file.len() - source.0.len(),
            chain,
            ended: false,
            recorded_input: vec![0; recorded_type.size.next_multiple_of(4)],
            recorded_type,
            plan,
            converter,
            input: None,
            fields: None,
            hashes: Vec::new(),
        })
    }

    fn next(&mut self, file: &[u8]) -> Result<Option<Cue>, String> {
        let at = self.at;
        self.read_chunk(file)
            .map_err(|cause| Format::Replay.damaged(&format!("at byte {at}, {cause}")))
    }

    fn read_chunk(&mut self, file: &[u8]) -> Result<Option<Cue>, String> {
        let mut source = Source(&file[self.at..]);
        let Some((kind, body)) = self.chain.read(&mut source)? else { return Ok(None) };
        self.at = file.len() - source.0.len();
        match kind {
            chunk::WORLD => {
                let state = State::from_save(body).map_err(|cause| cause.to_string())?;
                let fields = Fields::of(&state.blueprint().schema);
                (self.hashes, self.fields) = (vec![0; fields.count()], Some(fields));
                Ok(Some(Cue::World(state)))
            }
            chunk::TICK if self.fields.is_some() => {
                let mut body = Source(body);
                let input = self.read_input(&mut body)?;
                self.read_hashes(&mut body)?;
                body.finish().map(|()| Some(Cue::Tick(input)))
            }
            chunk::END if self.fields.is_some() => {
                self.ended = true;
                source.finish().map(|()| None)
            }
            _ => Err("a chunk is unknown or out of place".to_owned()),
        }
    }

    fn read_input(&mut self, body: &mut Source) -> Result<Input, String> {
        let count = body.u16()?;
        for _ in 0..count {
            let place = usize::from(body.u16()?) * 4;
            let word = self.recorded_input.get_mut(place..place + 4);
            word.ok_or("a change lies outside the input")?.copy_from_slice(body.take(4)?);
        }
        if count > 0 || self.input.is_none() {
            let valid = self.recorded_type.is_valid(&self.recorded_input);
            let today = valid.then(|| self.plan.convert_data(&self.recorded_input));
            self.input = today.and_then(|bytes| self.converter.read(&bytes));
        }
        self.input.ok_or_else(|| "an input holds a tag, bool or text that cannot be".to_owned())
    }

    fn read_hashes(&mut self, body: &mut Source) -> Result<(), String> {
        let bits = body.take(self.hashes.len().div_ceil(8))?;
        for (place, hash) in self.hashes.iter_mut().enumerate() {
            if bits[place / 8] >> (place % 8) & 1 == 1 {
                *hash = body.u32()?;
            }
        }
        Ok(())
    }
}
