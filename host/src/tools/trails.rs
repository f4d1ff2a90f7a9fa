//! Where everything will go in the next two seconds, found by running them on a copy of the world.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use glam::{Vec2, Vec4, vec4};
use hotshot_api::{Canvas, Entity, FIELD, Input, TICK_RATE};
use hotshot_world::{Code, Fault, FaultKind, Simulation, State};
use serde_json::{Value, json};

use super::control::Fields;
use super::hitboxes::bodies;

/// A path has a point for every few ticks.
const POINT_TICKS: usize = 3;
const MAX_PATHS: usize = 1024;
/// A step longer than this share of the screen is a wrap round it or a warp, and is not joined up.
const MAX_STEP: f32 = 1.0 / 3.0;

const NEWEST: Vec4 = vec4(0.35, 0.95, 1.0, 0.9);
const FORMER: Vec4 = vec4(1.0, 0.55, 0.25, 0.7);

/// The paths from one moment, under the newest code and data and under those before.
#[derive(Default)]
pub struct Trails {
    newest: Option<Paths>,
    former: Option<Paths>,
    /// The run that `newest` comes from, until it is over.
    rehearsal: Option<(State, Vec<Input>)>,
    /// A hang is not tried again until something changes: each try would stop the game for a while.
    hang: Option<Fault>,
}

#[derive(Default)]
struct Paths {
    points: BTreeMap<Entity, Vec<Vec2>>,
    /// How many ticks they cover.
    ticks: usize,
    /// What cut them short.
    fault: Option<Fault>,
}

impl Trails {
    /// How far they look ahead.
    pub const TICKS: usize = 2 * TICK_RATE as usize;
    /// The most that [`draw`](Self::draw) needs.
    pub const MAX_QUADS: usize = 2 * MAX_PATHS * (Self::TICKS / POINT_TICKS + 1);

    /// Forgets the paths, because another moment is being looked at.
    pub fn clear(&mut self) {
        *self = Self { hang: self.hang.take(), ..Self::default() };
    }

    /// Makes the newest paths the former ones, because the code, the data or the world has changed.
    pub fn outdate(&mut self) {
        let is_whole = self.rehearsal.take().is_none();
        self.former = self.newest.take().filter(|_| is_whole).or(self.former.take());
        self.hang = None;
    }

    /// Forgets the newest paths, so that the next [`outdate`](Self::outdate) keeps the former ones.
    pub fn drop_newest(&mut self) {
        (self.newest, self.rehearsal) = (None, None);
    }

    /// Works on the paths from the past that is being looked at, for at most this long.
    pub fn trace(
        &mut self,
        simulation: &mut Simulation<impl Code>,
        budget: Option<Duration>,
    ) -> Result<(), String> {
        let past =
            simulation.games.past().ok_or("trails start in the past; seek to a tick first")?;
        if self.newest.is_none() {
            let state = past.today.as_ref()?.state.try_clone()?;
            let inputs = simulation.inputs_ahead(Self::TICKS);
            self.begin(
                state,
                if inputs.is_empty() { vec![*simulation.engine.input()] } else { inputs },
            );
        }
        let deadline = budget.map(|budget| Instant::now() + budget);
        self.advance(deadline, |state, input| simulation.engine.rehearse(state, input));
        Ok(())
    }

    /// What cut the newest paths short.
    pub fn fault(&self) -> Option<&Fault> {
        self.newest.as_ref()?.fault.as_ref()
    }

    pub fn to_json(&self) -> Fields {
        let both = [("newest", &self.newest), ("former", &self.former)].into_iter();
        both.map(|(name, paths)| (name.to_owned(), paths.as_ref().map(Paths::to_json).into()))
            .collect()
    }

    /// Starts the newest paths. Where `inputs` end, the last one is held.
    fn begin(&mut self, state: State, mut inputs: Vec<Input>) {
        let mut held = inputs.last().copied().unwrap_or_default();
        held.actions.iter_mut().for_each(|action| action.pressed = false);
        inputs.resize(Self::TICKS, held);
        let mut paths = Paths { fault: self.hang.clone(), ..Paths::default() };
        paths.extend(&state);
        self.rehearsal = paths.fault.is_none().then_some((state, inputs));
        self.newest = Some(paths);
    }

    /// Whether [`trace`](Self::trace) has more to do.
    pub fn is_growing(&self) -> bool {
        self.rehearsal.is_some()
    }

    /// Runs ticks until the paths are whole or the deadline has passed. `tick` says whether the
    /// scene goes on.
    fn advance(
        &mut self,
        deadline: Option<Instant>,
        mut tick: impl FnMut(&mut State, &Input) -> Result<bool, Fault>,
    ) {
        let (Some(paths), Some((state, inputs))) = (&mut self.newest, &mut self.rehearsal) else {
            return;
        };
        for input in &inputs[paths.ticks..] {
            match tick(state, input) {
                Ok(true) => paths.ticks += 1,
                Ok(false) => break,
                Err(fault) => {
                    self.hang = (fault.kind == FaultKind::Hang).then(|| fault.clone());
                    paths.fault = Some(fault);
                    break;
                }
            }
            if paths.ticks.is_multiple_of(POINT_TICKS) {
                paths.extend(state);
            }
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return;
            }
        }
        self.rehearsal = None;
    }

    /// Draws them in the world, of which the screen shows an area of this size.
    pub fn draw(&self, canvas: &mut Canvas, seen: Vec2) {
        for (paths, color) in [(&self.former, FORMER), (&self.newest, NEWEST)] {
            for path in paths.iter().flat_map(|paths| paths.points.values()) {
                draw_path(canvas, path, color, seen.min_element());
            }
        }
    }
}

/// A line that fades toward its end, where there is a dot.
fn draw_path(canvas: &mut Canvas, path: &[Vec2], color: Vec4, screen: f32) {
    let unit = screen / FIELD.y;
    let [first, .., last] = path else { return };
    for (step, [from, to]) in path.array_windows().enumerate() {
        if from != to && from.distance(*to) < MAX_STEP * screen {
            let fade = 1.0 - 0.6 * step as f32 / path.len() as f32;
            canvas.line(*from, *to, 1.5 * unit).tint(color.with_w(color.w * fade));
        }
    }
    if first != last {
        canvas.rect(*last, Vec2::splat(4.0 * unit)).tint(color);
    }
}

impl Paths {
    fn extend(&mut self, state: &State) {
        for body in bodies(state).filter(|body| body.position.is_finite()) {
            if self.points.len() < MAX_PATHS || self.points.contains_key(&body.entity) {
                self.points.entry(body.entity).or_default().push(body.position);
            }
        }
    }

    fn to_json(&self) -> Value {
        let path = |(entity, points): (&Entity, &Vec<Vec2>)| {
            (entity.to_string(), points.iter().map(|point| json!(point.to_array())).collect())
        };
        let paths: serde_json::Map<_, _> = self.points.iter().map(path).collect();
        json!({ "ticks": self.ticks, "fault": self.fault, "paths": paths })
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::testing::world;

    /// Traces one rock that moves right at `speed`, until the code hangs on tick `hang_at`.
    fn trace(trails: &mut Trails, speed: f32, hang_at: u64) {
        let mut state = world(4);
        let rock = state.spawn("rock", Some(Vec2::ZERO)).unwrap();
        trails.begin(state, Vec::new());
        while trails.is_growing() {
            trails.advance(Some(Instant::now()), |state, _| {
                state.set_tick(state.tick() + 1);
                if state.tick() == hang_at {
                    return Err(Fault::new(FaultKind::Hang, ""));
                }
                let x = json!(state.tick() as f32 * speed);
                state.set("Body", Some(rock), "position.0", &x).unwrap();
                Ok(true)
            });
        }
    }

    fn end(paths: Option<&Paths>) -> Option<Vec2> {
        paths?.points.values().next()?.last().copied()
    }

    #[test]
    fn a_change_keeps_the_former_paths_and_a_seek_does_not() {
        let mut trails = Trails::default();
        trace(&mut trails, 1.0, 0);
        trails.outdate();
        trails.outdate();
        trace(&mut trails, 2.0, 0);
        assert_eq!(end(trails.former.as_ref()), Some(vec2(120.0, 0.0)));
        assert_eq!(end(trails.newest.as_ref()), Some(vec2(240.0, 0.0)));
        trails.clear();
        assert!(trails.former.is_none() && trails.newest.is_none());
    }

    #[test]
    fn a_hang_cuts_them_short_and_is_not_tried_again_until_a_change() {
        let mut trails = Trails::default();
        trace(&mut trails, 1.0, 10);
        assert_eq!(end(trails.newest.as_ref()), Some(vec2(9.0, 0.0)));
        trails.clear();
        trace(&mut trails, 1.0, 0);
        assert_eq!(end(trails.newest.as_ref()), Some(Vec2::ZERO));
        trails.outdate();
        trace(&mut trails, 1.0, 0);
        assert_eq!(end(trails.newest.as_ref()), Some(vec2(120.0, 0.0)));
    }
}
