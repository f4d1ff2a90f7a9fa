//! Finds the circle under a point, for very many points.
//!
//! [`broad_phase`](crate::broad_phase) sweeps each probe against every body near it, which is too
//! slow 100,000 times a tick. Here nothing is swept, and the cells are so small that a point most
//! often finds its own empty.

use glam::{UVec2, Vec2};
use hotshot_api::{Data, FIELD, World};

const CELL: f32 = 5.0;
const COLUMNS: u32 = (FIELD.x / CELL) as u32 + 1;
const ROWS: u32 = (FIELD.y / CELL) as u32 + 1;

/// The column and row of a point on the field.
#[inline]
fn cell_at(point: Vec2) -> UVec2 {
    // Adding 2^23 leaves the nearest whole number in a float's low bits, far faster than `as` would.
    let rounded = point * (1.0 / CELL) + 8_388_608.0;
    UVec2::new(rounded.x.to_bits() & 0xffff, rounded.y.to_bits() & 0xffff)
}

#[derive(Clone, Copy, Data)]
pub struct Circle {
    pub center: Vec2,
    pub radius: f32,
}

impl Circle {
    /// Its first cell, and the one just past its last.
    fn cells(&self) -> (UVec2, UVec2) {
        let cell = |corner: Vec2| cell_at(corner.max(Vec2::ZERO).min(FIELD));
        let end = cell(self.center + self.radius) + 1;
        (cell(self.center - self.radius).min(end), end)
    }
}

/// One circle in one cell's list. Link 0 ends every list.
#[derive(Clone, Copy, Data)]
struct Link {
    circle: u32,
    next: u32,
}

/// It lives in the scratch arena, so it lasts for one tick.
pub struct HitMap<'w> {
    circles: &'w [Circle],
    /// The first link of each cell.
    heads: &'w [u32],
    links: &'w [Link],
}

impl<'w> HitMap<'w> {
    pub fn new(world: &World<'w>, circles: &'w [Circle]) -> Self {
        let mut count = 1;
        for circle in circles {
            let (first, end) = circle.cells();
            count += (end - first).element_product();
        }
        let heads = world.scratch::<u32>((COLUMNS * ROWS) as usize);
        let links = world.scratch::<Link>(count as usize);
        for (number, circle) in circles.iter().enumerate() {
            let (first, end) = circle.cells();
            for row in first.y..end.y {
                for column in first.x..end.x {
                    let head = &mut heads[(row * COLUMNS + column) as usize];
                    count -= 1;
                    links[count as usize] = Link { circle: number as u32, next: *head };
                    *head = count;
                }
            }
        }
        Self { circles, heads, links }
    }

    /// The number of the last circle that holds `point`, which must be on the field.
    #[inline]
    pub fn find(&self, point: Vec2) -> Option<usize> {
        let cell = cell_at(point);
        let mut link = *self.heads.get((cell.y * COLUMNS + cell.x) as usize)?;
        while link != 0 {
            let Link { circle, next } = self.links[link as usize];
            let Circle { center, radius } = self.circles[circle as usize];
            if center.distance_squared(point) < radius * radius {
                return Some(circle as usize);
            }
            link = next;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use hotshot_api::Rng;
    use hotshot_world::Sandbox;

    use super::*;

    #[test]
    fn the_map_finds_what_brute_force_finds() {
        let mut rng = Rng::new(1);
        let circles = [(); 400].map(|()| Circle {
            center: vec2(rng.range(-60.0..860.0), rng.range(-60.0..660.0)),
            radius: 40.0 * rng.unit() * rng.unit(),
        });
        let mut game = Sandbox::scene("swarm");
        let map = HitMap::new(&game.world(), &circles);
        let mut found = 0;
        for _ in 0..20_000 {
            let point = vec2(rng.unit(), rng.unit()) * FIELD;
            let holds = |it: &Circle| it.center.distance_squared(point) < it.radius * it.radius;
            assert_eq!(map.find(point), circles.iter().rposition(holds), "at {point}");
            found += u32::from(map.find(point).is_some());
        }
        assert!(found > 2000);
    }
}
