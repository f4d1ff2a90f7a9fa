//! Questions about the past: when a field changed or passed a test, and which call did that.

use hotshot_api::Input;
use hotshot_api::abi::Call;
use serde_json::Value;

use super::{Code, Incident, Simulation};
use crate::block::Surroundings;
use crate::catalog::Rules;
use crate::history::{Reader, Sample, Tape};
use crate::schema::PoolType;
use crate::{Author, Condition, Gauge, State, Subject};

/// The moment of a world that is on no tape.
const UNRECORDED: u64 = u64::MAX;

/// A copy of the history, so that another thread can search it while the game goes on.
pub struct Archive {
    tape: Tape,
    shown: Option<Shown>,
    shown_tick: u64,
    rules: Rules,
    input: Input,
    surroundings: Surroundings,
}

/// The world that is being looked at, where the history does not have it.
type Shown = (State, Author);

/// How far back a search starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Until {
    /// With the world that is being looked at.
    Shown,
    /// With the world of this tick.
    Tick(u64),
    /// With the world before the [`Change`] of this moment.
    Before(u64),
}

/// How a field got its value.
pub struct Change {
    /// The first tick that shows it.
    pub tick: u64,
    /// Its place in time, for [`Until::Before`].
    pub moment: u64,
    /// `None` if the field has been so since the history began, at that tick.
    pub author: Option<Author>,
    /// `None` if it was not there.
    pub before: Option<Value>,
    /// The same.
    pub after: Option<Value>,
    /// The call of gameplay's that may have made it.
    pub suspect: Option<Suspect>,
}

/// A call to make again, with what it should come to.
pub struct Suspect {
    /// All that it was given.
    pub incident: Incident,
    /// Reads the field in its world.
    pub gauge: Gauge,
    /// The world that was recorded after it.
    pub outcome: State,
}

impl<C: Code> Simulation<C> {
    /// Fails if there is no history.
    pub fn archive(&self) -> Result<Archive, String> {
        let (timeline, state) = (self.games.timeline(), self.games.shown());
        timeline.why_off().map_or(Ok(()), Err)?;
        let author = match self.games.past() {
            Some(past) => past.is_edited.then_some(Author::Edit),
            None => timeline.lacks(state).then_some(Author::Reload(self.engine.number())),
        };
        let shown = author.map(|author| state.try_clone().map(|state| (state, author)));
        Ok(Archive {
            tape: timeline.tape().clone(),
            shown: shown.transpose()?,
            shown_tick: state.tick(),
            rules: self.engine.rules.clone(),
            input: self.engine.input,
            surroundings: self.engine.block.surroundings(),
        })
    }
}

impl Archive {
    /// The last change to a field.
    pub fn why(&self, subject: &Subject, until: Until) -> Result<Change, String> {
        let (mut end, shown) = self.end_of(until)?;
        let (mut reader, tape) = (Reader::new(subject.clone()), &self.tape);
        // With its place on the tape.
        let mut later = shown.map(|(state, author)| (Sample::of(subject, state, *author), None));
        let mut earlier = None;
        // Frames unpack only forward, so each stretch from a key frame is read, and then searched.
        while end > 0 && earlier.is_none() {
            let places = tape.key_before(end - 1)..end;
            let samples = places.clone().map(|place| Ok((reader.read(tape, place)?, place)));
            for (sample, place) in samples.collect::<Result<Vec<_>, String>>()?.into_iter().rev() {
                if later.as_ref().is_some_and(|(later, _)| has_changed(subject, &sample, later)) {
                    earlier = Some((sample, place));
                    break;
                }
                later = Some((sample, Some(place)));
            }
            end = places.start;
        }
        let (later, place) = later.ok_or("the history has nothing earlier")?;
        if earlier.is_none() && later.value().is_none() {
            return Err(format!("there has been no {subject} since tick {}", later.tick));
        }
        let is_origin = matches!(later.author, Author::Start(_) | Author::Load);
        let author = Some(later.author).filter(|_| earlier.is_some() || is_origin);
        let mut world_at =
            |place| reader.read(tape, place).and_then(|_| Ok((reader.state()?, reader.input())));
        let before = earlier.as_ref().map(|(_, place)| world_at(*place)).transpose()?;
        let after = match (place, shown) {
            (None, Some((state, _))) => (state.try_clone()?, self.input),
            _ => world_at(place.unwrap_or_default())?,
        };
        Ok(Change {
            tick: later.tick,
            moment: place.map_or(UNRECORDED, |place| tape.frames[place].moment),
            author,
            before: earlier.and_then(|(sample, _)| sample.value()),
            after: later.value(),
            suspect: author.and_then(|author| self.suspect(subject, author, before, after)),
        })
    }

    /// The first tick, or else the last, at which a condition held, and the field's value then.
    pub fn when(
        &self,
        subject: &Subject,
        condition: &Condition,
        is_first: bool,
    ) -> Result<Option<(u64, Option<Value>)>, String> {
        let mut reader = Reader::new(subject.clone());
        let recorded = (0..self.tape.frames.len()).map(|place| reader.read(&self.tape, place));
        // A trial in the past is no part of the history.
        let present = self.shown.iter().filter(|(_, author)| *author != Author::Edit);
        let present = present.map(|(state, author)| Ok(Sample::of(subject, state, *author)));
        let (mut found, mut was_there, mut last) = (None, false, None);
        for sample in recorded.chain(present) {
            let (tick, now) = sample.map(|sample| (sample.tick, sample.value()))?;
            was_there |= now.is_some();
            if condition.holds(last.as_ref().unwrap_or(&now).as_ref(), now.as_ref()) {
                found = Some((tick, now.clone()));
                if is_first {
                    break;
                }
            }
            last = Some(now);
        }
        was_there.then_some(found).ok_or_else(|| format!("the history has no {subject}"))
    }

    /// How many frames count, and the world that follows them.
    fn end_of(&self, until: Until) -> Result<(usize, Option<&Shown>), String> {
        let tick = match until {
            Until::Before(UNRECORDED) | Until::Shown => self.shown_tick,
            Until::Before(moment) => {
                let (Ok(place) | Err(place)) = self.tape.place_of(moment);
                return Ok((place, None));
            }
            Until::Tick(tick) => tick,
        };
        let is_shown = tick == self.shown_tick && until != Until::Before(UNRECORDED);
        let last = self.tape.find(tick).ok_or_else(|| self.tape.lacks(tick))?;
        Ok((last + 1, self.shown.as_ref().filter(|_| is_shown)))
    }

    fn suspect(
        &self,
        subject: &Subject,
        author: Author,
        before: Option<(State, Input)>,
        (outcome, input): (State, Input),
    ) -> Option<Suspect> {
        let (call, code, state, input) = match (author, before) {
            (Author::Tick(code), Some((state, _))) => (Call::Update, code, state, input),
            (Author::Reload(code), Some((state, input))) => {
                // The world between a migration and the hook was not kept, and is made again.
                let is_migrated = state.blueprint() != outcome.blueprint();
                let lineage = self.rules.catalog.lineage();
                let migrated =
                    is_migrated.then(|| lineage.migrate(&state, outcome.blueprint().clone()));
                (
                    Call::Reloaded,
                    code,
                    migrated.transpose().ok()?.map_or(state, |it| it.state),
                    input,
                )
            }
            (Author::Start(code), before) => {
                // What persists may be the work of the tick that asked for the scene, or of another game.
                let is_subject =
                    |(_, pool): (usize, &PoolType)| subject.pool.as_ref() == Some(&pool.name);
                (!outcome.persistent_pools().any(is_subject)).then_some(())?;
                let blueprint = outcome.blueprint();
                let scene =
                    self.rules.with_scene(&blueprint.schema, &blueprint.scene, outcome.seed());
                let (_, mut state) = scene.ok()?;
                state.copy_persistent(before.as_ref().map_or(&outcome, |(asker, _)| asker));
                state.set_tick(outcome.tick());
                (Call::Start, code, state, if before.is_some() { input } else { self.input })
            }
            _ => return None,
        };
        let (gauge, surroundings) = (subject.gauge(&state).ok()?, self.surroundings.clone());
        let incident = Incident { call, code, state, input, blend: 1.0, surroundings };
        Some(Suspect { incident, gauge, outcome })
    }
}

/// In a new scene, the same handle is another entity.
fn has_changed(subject: &Subject, earlier: &Sample, later: &Sample) -> bool {
    let is_another = subject.entity.is_some() && matches!(later.author, Author::Start(_));
    is_another && later.value().is_some() || later.differs_from(earlier)
}
