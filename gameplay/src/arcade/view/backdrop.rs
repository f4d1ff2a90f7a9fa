//! Stars that slide as the camera moves, and a grid that explosions and wells bend.

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use hotshot_api::{Canvas, Rng, World, math};

use crate::arcade::enemies::well::Well;
use crate::arcade::feedback::Ripple;
use crate::arcade::walls::ARENA;
use crate::physics::Physics;

const SPACING: f32 = 40.0;
const COLUMNS: usize = ((ARENA.max.x - ARENA.min.x) / SPACING) as usize + 1;
const ROWS: usize = ((ARENA.max.y - ARENA.min.y) / SPACING) as usize + 1;

const GRID: Vec3 = vec3(0.04, 0.06, 0.16);
const WALL: Vec4 = Vec4::new(0.25, 0.45, 0.9, 1.0);

pub fn sky(canvas: &mut Canvas, camera: Vec2, seconds: f32) {
    let view = canvas.view();
    canvas.sprite("backdrop", view / 2.0, view);
    // The same seed at every frame gives the same sky.
    let mut rng = Rng::new(7);
    for _ in 0..80 {
        let (home, nearness) = (vec2(rng.unit(), rng.unit()) * view, rng.unit() * rng.unit());
        let drift = (camera * 0.45 + vec2(4.0, 12.0) * seconds) * (0.15 + nearness);
        let twinkle = 0.55 + 0.2 * math::sin(seconds * 2.0 + home.x);
        let size = Vec2::splat(4.0 + 7.0 * nearness);
        let star = canvas.sprite("star", (home - drift).rem_euclid(view), size);
        star.tint(Vec4::new(0.7, 0.8, 1.0, twinkle)).glow();
    }
}

/// A crossing of the grid.
#[derive(Clone, Copy)]
struct Knot {
    position: Vec2,
    color: Vec3,
}

pub fn grid(world: &World, canvas: &mut Canvas, blend: f32) {
    let mut knots = [Knot { position: Vec2::ZERO, color: GRID }; COLUMNS * ROWS];
    for (number, knot) in knots.iter_mut().enumerate() {
        let crossing = vec2((number % COLUMNS) as f32, (number / COLUMNS) as f32);
        knot.position = ARENA.min + crossing * SPACING;
    }
    for ripple in world.effects::<Ripple>() {
        let life = (ripple.life + ripple.decay() * (1.0 - blend)).min(1.0);
        let (radius, width) = (ripple.reach * (1.0 - life * life), 40.0 + ripple.reach * 0.06);
        for knot in &mut knots {
            let offset = knot.position - ripple.position;
            let crest = 1.0 - (offset.length() - radius).abs() / width;
            if crest > 0.0 {
                let height = crest * crest * (3.0 - 2.0 * crest) * life;
                knot.position += offset.normalize_or_zero() * height * width * 0.3;
                knot.color += ripple.color * height * 0.4;
            }
        }
    }
    for (well, physics) in world.each::<(Well, Physics)>() {
        let center = physics.position_at(blend);
        for knot in &mut knots {
            let depth = (well.pull_at(center - knot.position).length() / 420.0).min(1.0);
            knot.position = knot.position.lerp(center, depth * depth * 0.8);
            knot.color += vec3(0.4, 0.05, 0.35) * depth * depth;
        }
    }
    for row in 0..ROWS {
        thread(canvas, &knots[row * COLUMNS..], 1, COLUMNS);
    }
    for column in 0..COLUMNS {
        thread(canvas, &knots[column..], COLUMNS, ROWS);
    }
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO].map(|it| ARENA.at(it));
    for wall in corners.windows(2) {
        canvas.line(wall[0], wall[1], 3.0).tint(WALL).glow();
    }
}

/// One line of the grid, through `count` knots. A stretch that nothing bends is a single quad.
fn thread(canvas: &mut Canvas, knots: &[Knot], stride: usize, count: usize) {
    let calm = |number: usize| knots[number * stride].color == GRID;
    let mut from = knots[0];
    for number in 1..count {
        if number + 1 < count && calm(number - 1) && calm(number) && calm(number + 1) {
            continue;
        }
        let to = knots[number * stride];
        let color = from.color.midpoint(to.color).min(Vec3::splat(0.45));
        canvas.line(from.position, to.position, 1.6).tint(color.extend(1.0)).glow();
        from = to;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn a_calm_grid_is_one_quad_a_line_and_a_well_bends_it() {
        let (mut game, _) = arena();
        let calm = game.draw(|world, canvas| grid(world, canvas, 1.0));
        assert_eq!(calm.quads.len(), COLUMNS + ROWS + 4);
        game.place("well", ARENA.middle());
        let bent = game.draw(|world, canvas| grid(world, canvas, 1.0));
        assert!(bent.quads.iter().any(|quad| (0.05..1.5).contains(&quad.angle)));
    }
}
