//! Finds what touches what, without testing every pair.
//!
//! A grid lists each body in every cell that it comes near, so a bullet need look in only one. Tests
//! are swept over the whole tick, so nothing is fast enough to pass through anything.

use glam::Vec2;
use hotshot_api::{Data, Entity, FIELD, TICK, World};

use crate::physics::Physics;

const CELL: f32 = 50.0;
/// The cells cover the field and this much beyond it on each side.
const APRON: Vec2 = Vec2::new(300.0, 100.0);
const COLUMNS: usize = ((FIELD.x + 2.0 * APRON.x) / CELL) as usize;
const ROWS: usize = ((FIELD.y + 2.0 * APRON.y) / CELL) as usize;

/// How near counts as near. A probe that reaches farther than this looks in several cells.
const SLACK: f32 = 12.0;
/// A body that reaches farther than this would fill too many cells, so it goes in [`OVERSIZE`].
const MAX_REACH: f32 = 100.0;
/// A cell after all the others, which every search includes.
const OVERSIZE: usize = COLUMNS * ROWS;

/// So few bodies are quicker to test than to sort.
const FEW: usize = 4;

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
        let (closing, speed_squared) = (-start.dot(step), step.length_squared());
        // One test that mostly fails, at their nearest, costs less than several that are hard to guess.
        let nearest = (closing / (speed_squared + 1e-12)).clamp(0.0, 1.0);
        let touches = (start + step * nearest).length_squared() <= radius * radius;
        touches.then(|| {
            // Solves |start + step * time| = radius.
            let gap = start.length_squared() - radius * radius;
            let root = (closing * closing - speed_squared * gap).max(0.0).sqrt();
            (gap.max(0.0) / (closing + root).max(1e-12)).min(nearest)
        })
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

    /// The cells under that box, once it is grown by `margin`.
    fn area(&self, margin: f32) -> Area {
        let reach = (self.reach() + margin).max(Vec2::ZERO);
        let (left, bottom) = cell_at(self.middle() - reach);
        let (right, top) = cell_at(self.middle() + reach);
        Area { left, right, bottom, top }
    }

    /// The extra half pixel covers rounding.
    fn listed_area(&self) -> Area {
        self.area(SLACK + 0.5)
    }

    fn each_cell(&self, visit: &mut dyn FnMut(usize)) {
        if self.reach().max_element() > MAX_REACH {
            return visit(OVERSIZE);
        }
        let area = self.listed_area();
        for row in area.bottom..area.top + 1 {
            for column in area.left..area.right + 1 {
                visit(row * COLUMNS + column);
            }
        }
    }
}

/// A rectangle of cells, its edges included.
struct Area {
    left: usize,
    right: usize,
    bottom: usize,
    top: usize,
}

/// A place beyond them belongs to the nearest cell.
#[inline]
fn cell_at(position: Vec2) -> (usize, usize) {
    let cell = (position + APRON) * (1.0 / CELL);
    ((cell.x as u32 as usize).min(COLUMNS - 1), (cell.y as u32 as usize).min(ROWS - 1))
}

/// Bodies sorted by place. It lives in the scratch arena, so it lasts for one tick.
pub struct Grid<'w> {
    bodies: &'w [Body],
    /// Each cell's bodies, by number, one cell after another.
    entries: &'w [u32],
    /// Cell `n` holds `entries[starts[n]..starts[n + 1]]`.
    starts: &'w [u32],
}

impl<'w> Grid<'w> {
    pub fn new(world: &World<'w>, bodies: &'w [Body]) -> Self {
        if bodies.len() <= FEW {
            return Self { bodies, entries: &[], starts: &[] };
        }
        // A counting sort: each count becomes its cell's end, which filling moves back to its start.
        let starts = world.scratch::<u32>(OVERSIZE + 2);
        for body in bodies {
            body.each_cell(&mut |cell| starts[cell] += 1);
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        let entries = world.scratch::<u32>(total as usize);
        for (number, body) in bodies.iter().enumerate() {
            body.each_cell(&mut |cell| {
                starts[cell] -= 1;
                entries[starts[cell] as usize] = number as u32;
            });
        }
        Self { bodies, entries, starts }
    }

    /// Calls `visit` once with each body that `probe` touched in this tick, and the time of it.
    pub fn each_touch(&self, probe: &Body, visit: &mut dyn FnMut(&Body, f32)) {
        if self.bodies.len() <= FEW {
            for body in self.bodies {
                if let Some(time) = probe.touch(body) {
                    visit(body, time);
                }
            }
            return;
        }
        let area = probe.area(-SLACK);
        for row in area.bottom..area.top + 1 {
            for column in area.left..area.right + 1 {
                for &number in self.cell(row * COLUMNS + column) {
                    let body = &self.bodies[number as usize];
                    let Some(time) = probe.touch(body) else { continue };
                    // They may share many cells. Only the first counts.
                    let listed = body.listed_area();
                    if (column, row) == (area.left.max(listed.left), area.bottom.max(listed.bottom))
                    {
                        visit(body, time);
                    }
                }
            }
        }
        for &number in self.cell(OVERSIZE) {
            let body = &self.bodies[number as usize];
            if let Some(time) = probe.touch(body) {
                visit(body, time);
            }
        }
    }

    /// The first entity but `ignored` that `probe` touched in this tick, and the time of it.
    #[inline]
    pub fn first_touch(&self, probe: &Body, ignored: Entity) -> Option<(Entity, f32)> {
        let mut first = (ignored, f32::INFINITY);
        let mut consider = |body: &Body, time: f32| {
            if time < first.1 && body.entity != ignored {
                first = (body.entity, time);
            }
        };
        if self.bodies.len() > FEW && probe.reach().max_element() <= SLACK {
            // Nearly every bullet takes this short way.
            let (column, row) = cell_at(probe.middle());
            for cell in [row * COLUMNS + column, OVERSIZE] {
                for &number in self.cell(cell) {
                    let body = &self.bodies[number as usize];
                    if let Some(time) = probe.touch(body) {
                        consider(body, time);
                    }
                }
            }
        } else {
            self.each_touch(probe, &mut consider);
        }
        (first.0 != ignored).then_some(first)
    }

    #[inline]
    fn cell(&self, cell: usize) -> &[u32] {
        &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize]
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
        let radius = prop_oneof![2 => 0.0..4_f32, 3 => 0.0..25_f32, 1 => 0.0..200_f32];
        (-400.0..1200_f32, -150.0..750_f32, 0.0..6.3_f32, speed, radius).prop_map(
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
            mut bodies in prop_oneof![1 => prop::collection::vec(body(), 0..8), 4 => prop::collection::vec(body(), 8..200)],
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
