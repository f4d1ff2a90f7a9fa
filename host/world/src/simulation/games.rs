//! The worlds that a simulation holds: the present, its past, and the games that it has replaced.
//! It runs no code.

use crate::{Author, Frame, MarkKind, Migrated, Recording, State, Timeline};

/// Someone who has hit the wrong key has often hit it twice.
const MAX_ABANDONED: usize = 3;

/// The game that is being played, and those that a restart or a load has replaced.
pub struct Games {
    pub(super) now: Game,
    /// What is being looked at, unless that is the present. Looking changes nothing.
    pub(super) past: Option<Past>,
    /// Oldest first.
    abandoned: Vec<Game>,
}

/// A world, and how it came to be.
pub struct Game {
    pub state: State,
    pub timeline: Timeline,
    trust: Trust,
}

/// How much of a game stands if the preview that is running fails its build.
enum Trust {
    Whole,
    /// What led to this world, from which the preview went on.
    Until(State),
    /// It began under the preview.
    Nothing,
}

/// A world out of the history.
pub struct Past {
    /// As it was, in the types of its time.
    pub state: State,
    /// The same under today's code and data, which is all that they can draw or run.
    pub today: Result<Migrated, String>,
    /// Whether it has been changed by hand since.
    pub(super) is_edited: bool,
    /// What its tick draws for debugging, once that has been asked for.
    pub(super) debug: Option<Frame>,
}

impl Games {
    pub(super) fn new(state: State, recording: Recording) -> Self {
        let now = Game { state, timeline: Timeline::new(recording), trust: Trust::Whole };
        Self { now, past: None, abandoned: Vec::new() }
    }

    /// The world that the next tick would run on, if nobody were looking at the past.
    pub fn present(&self) -> &State {
        &self.now.state
    }

    /// The world that is being looked at.
    pub fn shown(&self) -> &State {
        self.past.as_ref().map_or(&self.now.state, |past| &past.state)
    }

    /// What is being looked at, unless that is the present.
    pub fn past(&self) -> Option<&Past> {
        self.past.as_ref()
    }

    /// What has been played.
    pub fn timeline(&self) -> &Timeline {
        &self.now.timeline
    }

    /// Whether there is a game to go back to.
    pub fn can_undo(&self) -> bool {
        self.last_abandoned().is_some()
    }

    pub(super) fn last_abandoned(&self) -> Option<&State> {
        self.abandoned.last().map(|game| &game.state)
    }

    /// Goes on with another game. A world out of this one's history takes that history along.
    pub(super) fn replace(&mut self, state: State, what: &str, by: Author, how: Replacing) {
        let trust = if how == Replacing::OnTrial { Trust::Nothing } else { Trust::Whole };
        let mut next = Game { state, timeline: self.now.timeline.another(), trust };
        if how == Replacing::Within {
            std::mem::swap(&mut next.timeline, &mut self.now.timeline);
        }
        next.timeline.amend(&next.state, by);
        next.timeline.mark(next.state.tick(), MarkKind::Scene, what);
        self.abandoned.push(std::mem::replace(&mut self.now, next));
        self.past = None;
        if how != Replacing::OnTrial {
            self.trust_all();
        }
    }

    /// Goes back to the last abandoned game, and keeps the present one behind any others.
    pub(super) fn undo(&mut self) {
        if let Some(game) = self.abandoned.pop() {
            self.abandoned.insert(0, std::mem::replace(&mut self.now, game));
            self.past = None;
        }
    }

    /// Notes that a preview is about to go on from this world, or else from the present.
    pub(super) fn guard(&mut self, from: Option<&State>) -> Result<(), String> {
        let from = from.unwrap_or(&self.now.state);
        match &self.now.trust {
            Trust::Until(kept) if kept.tick() <= from.tick() => {}
            Trust::Nothing => {}
            _ => self.now.trust = Trust::Until(from.try_clone()?),
        }
        Ok(())
    }

    /// Takes back all that a preview has done. False if that was nothing. The present may then be in
    /// the types of another time.
    pub(super) fn take_back(&mut self) -> bool {
        let count = self.abandoned.len();
        let is_whole = |game: &Game| matches!(game.trust, Trust::Whole);
        let was_touched = !is_whole(&self.now) || !self.abandoned.iter().all(is_whole);
        while matches!(self.now.trust, Trust::Nothing) {
            self.undo();
        }
        self.abandoned.retain(|game| !matches!(game.trust, Trust::Nothing));
        for game in self.abandoned.iter_mut().chain([&mut self.now]) {
            if let Trust::Until(state) = std::mem::replace(&mut game.trust, Trust::Whole) {
                game.timeline.amend(&state, Author::Host);
                game.state = state;
            }
        }
        let tick = self.now.state.tick();
        let is_gone = |past: &mut Past| past.state.tick() >= tick || self.abandoned.len() < count;
        self.past.take_if(|past| was_touched && is_gone(past));
        self.trust_all();
        was_touched
    }

    /// Lets all stand. Only now can games be dropped, since a preview may have needed any of them.
    pub(super) fn trust_all(&mut self) {
        self.abandoned.iter_mut().chain([&mut self.now]).for_each(|it| it.trust = Trust::Whole);
        self.abandoned.retain(|game| game.state.tick() > 0);
        while self.abandoned.len() > MAX_ABANDONED {
            let earlier = 0..self.abandoned.len() - 1;
            let shortest = earlier.min_by_key(|place| self.abandoned[*place].state.tick());
            shortest.map(|place| self.abandoned.remove(place));
        }
    }
}

/// How a game takes the place of another.
#[derive(Clone, Copy, PartialEq)]
pub enum Replacing {
    /// With no history.
    Afresh,
    /// With the other's history, of which it is a part.
    Within,
    /// Under a preview.
    OnTrial,
}
