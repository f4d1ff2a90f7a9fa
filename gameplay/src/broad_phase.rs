//! Finds what touches what, without testing every pair.
//!
//! Bodies are sorted by the cell of their centre, so each row of cells is one slice to search. Tests
//! are swept over the whole tick, so nothing is fast enough to pass through anything.

use glam::Vec2;
use hotshot_api::{Data, Entity, FIELD, TICK, World};

use crate::physics::Physics;

const CELL: f32 = 20.0;
const COLUMNS: usize = (FIELD.x / CELL) as usize;
const ROWS: usize = (FIELD.y / CELL) as usize;

/// A body that reaches farther than this would widen every search, so it goes in [`OVERSIZE`].
const MAX_REACH: f32 = 1.5 * CELL;
/// A cell after all the others, which every search includes.
const OVERSIZE: usize = COLUMNS * ROWS;

/// A circle, and the way that it came in this tick.
#[derive(Clone, Copy, Data)]
pub struct Body {
    pub entity: Entity,
    /// Where it is now.
    pub position: Vec2,
    pub step: Vec2,
    pub radius: f32,
}

impl Body {
    pub fn of(entity: Entity, physics: &Physics) -> Self {
        let step = physics.velocity * TICK;
        Self { entity, position: physics.position, step, radius: physics.radius }
    }

    /// When in the tick the two first touched, from 0 to 1.
    #[inline]
    pub fn touch(&self, other: &Self) -> Option<f32> {
        let step = self.step - other.step;
        let start = self.position - other.position - step;
        let radius = self.radius + other.radius;
        // Solves |start + step * time| = radius.
        let gap = start.length_squared() - radius * radius;
        if gap <= 0.0 {
            return Some(0.0);
        }
        let closing = -start.dot(step);
        let discriminant = closing * closing - step.length_squared() * gap;
        if closing <= 0.0 || discriminant < 0.0 {
            return None;
        }
        let time = gap / (closing + discriminant.sqrt());
        (time <= 1.0).then_some(time)
    }

    /// The centre of the box that it swept.
    #[inline]
    fn middle(&self) -> Vec2 {
        self.position - self.step * 0.5
    }

    /// Half the size of that box.
    #[inline]
    fn reach(&self) -> Vec2 {
        self.step.abs() * 0.5 + self.radius
    }

    fn cell(&self) -> usize {
        let (column, row) = cell_at(self.middle());
        if self.reach().max_element() > MAX_REACH { OVERSIZE } else { row * COLUMNS + column }
    }
}

/// A place off the field belongs to the nearest cell.
#[inline]
fn cell_at(position: Vec2) -> (usize, usize) {
    let cell = position * (1.0 / CELL);
    ((cell.x as u32 as usize).min(COLUMNS - 1), (cell.y as u32 as usize).min(ROWS - 1))
}

/// Bodies sorted by place. It lives in the scratch arena, so it lasts for one tick.
pub struct Grid<'w> {
    bodies: &'w [Body],
    /// Cell `n` holds `bodies[starts[n]..starts[n + 1]]`.
    starts: &'w [u32],
    /// The farthest reach of a body that is not oversize.
    reach: Vec2,
}

impl<'w> Grid<'w> {
    pub fn new(world: &World<'w>, unsorted: &[Body]) -> Self {
        let starts = world.scratch::<u32>(OVERSIZE + 2);
        let mut reach = Vec2::ZERO;
        for body in unsorted {
            let cell = body.cell();
            starts[cell] += 1;
            if cell != OVERSIZE {
                reach = reach.max(body.reach());
            }
        }
        // A counting sort: each count becomes its cell's end, which filling moves back to its start.
        for cell in 1..starts.len() {
            starts[cell] += starts[cell - 1];
        }
        let bodies = world.scratch::<Body>(unsorted.len());
        for body in unsorted {
            let start = &mut starts[body.cell()];
            *start -= 1;
            bodies[*start as usize] = *body;
        }
        Self { bodies, starts, reach }
    }

    /// Calls `visit` once with each body that `probe` touched in this tick, and the time of it.
    pub fn each_touch(&self, probe: &Body, visit: &mut dyn FnMut(&Body, f32)) {
        // The extra pixel covers rounding.
        let reach = probe.reach() + self.reach + 1.0;
        let (left, bottom) = cell_at(probe.middle() - reach);
        let (right, top) = cell_at(probe.middle() + reach);
        for row in bottom..top + 1 {
            self.search(row * COLUMNS + left, row * COLUMNS + right, probe, visit);
        }
        self.search(OVERSIZE, OVERSIZE, probe, visit);
    }

    /// The first entity but `ignored` that `probe` touched in this tick, and the time of it.
    pub fn first_touch(&self, probe: &Body, ignored: Entity) -> Option<(Entity, f32)> {
        let mut first: Option<(Entity, f32)> = None;
        self.each_touch(probe, &mut |body, time| {
            if body.entity != ignored && first.is_none_or(|(_, earliest)| time < earliest) {
                first = Some((body.entity, time));
            }
        });
        first
    }

    #[inline]
    fn search(&self, first: usize, last: usize, probe: &Body, visit: &mut dyn FnMut(&Body, f32)) {
        let range = self.starts[first] as usize..self.starts[last + 1] as usize;
        // A negative radius, set by hand, turns the range inside out.
        for body in self.bodies.get(range).unwrap_or_default() {
            if let Some(time) = probe.touch(body) {
                visit(body, time);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use hotshot_world::Sandbox;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// On the field or off it, slow or very fast, tiny or huge.
    fn body() -> impl Strategy<Value = Body> {
        let speed = prop_oneof![4 => 0.0..15_f32, 1 => 0.0..600_f32];
        let radius = prop_oneof![4 => 0.0..25_f32, 1 => 0.0..200_f32];
        (-150.0..950_f32, -150.0..750_f32, 0.0..6.3_f32, speed, radius).prop_map(
            |(x, y, angle, speed, radius)| {
                let step = hotshot_api::math::direction(angle) * speed;
                Body { entity: Entity::default(), position: vec2(x, y), step, radius }
            },
        )
    }

    impl std::fmt::Debug for Body {
        fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            write!(out, "{} by {}, radius {}", self.position, self.step, self.radius)
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_grid_finds_what_brute_force_finds(
            mut bodies in prop::collection::vec(body(), 0..200),
            probes in prop::collection::vec(body(), 20),
        ) {
            for (body, index) in bodies.iter_mut().zip(0..) {
                body.entity = Entity::new(index, 1);
            }
            let mut game = Sandbox::scene("classic");
            let grid = Grid::new(&game.world(), &bodies);
            for probe in &probes {
                let expected: Vec<_> =
                    bodies.iter().filter_map(|body| Some((body.entity, probe.touch(body)?))).collect();
                let mut found = Vec::new();
                grid.each_touch(probe, &mut |body, time| found.push((body.entity, time)));
                found.sort_by_key(|(entity, _)| *entity);
                prop_assert_eq!(&found, &expected);
                let earliest = expected.iter().map(|(_, time)| *time).reduce(f32::min);
                let first = grid.first_touch(probe, Entity::default());
                prop_assert_eq!(first.map(|(_, time)| time), earliest);
            }
        }

        #[test]
        fn a_sweep_agrees_with_many_small_steps(one in body(), mut other in body()) {
            other.position = one.position + (other.position - FIELD / 2.0) / 5.0;
            let gap = |time: f32| {
                let at = |body: &Body| body.position - body.step * (1.0 - time);
                at(&one).distance(at(&other)) - one.radius - other.radius
            };
            let touch = one.touch(&other);
            prop_assert!(touch.is_none_or(|time| gap(time) < 0.1));
            let times = (0..=1000).map(|step| step as f32 / 1000.0);
            for time in times.take_while(|time| touch.is_none_or(|touch| *time < touch)) {
                prop_assert!(gap(time) > -0.1);
            }
        }
    }
}
