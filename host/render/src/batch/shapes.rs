//! Turns a quad that is no plain picture into paths, ramps or nine quads.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec2Swizzles, Vec4, vec2};
use hotshot_api::abi::Figure;
use hotshot_api::{Quad, math};

use super::mesh::{Brush, segments};
use super::{Batch, Pen};
use crate::art::{Region, premultiplied};
use crate::text::{Ink, Key};

impl Batch {
    pub(super) fn add_shape(&mut self, quad: &Quad, pen: &Pen) -> Option<()> {
        let plain = Figure { kind: Figure::ROUNDED, ..Figure::default() };
        let figure = pen.list.figure(quad.picture).copied().unwrap_or(plain);
        let width = quad.outline_width().map(|width| width * pen.lens.zoom.y);
        let placed = pen.lens.place_freely(quad, width.unwrap_or(0.0))?;
        let region = match figure.kind {
            Figure::NINE_SLICE => return self.add_nine_slice(quad, figure, pen),
            Figure::GRADIENT | Figure::RADIAL => {
                let [from, to] = figure.colors.map(premultiplied);
                self.stamps
                    .get(Key::Gradient(figure.colors), || Some(Ink::ramp(|at| from.lerp(to, at))))?
                    .region
            }
            Figure::LIGHT => {
                let fade = |at: f32| Vec4::splat((1.0 - at * at) * (1.0 - at * at));
                self.stamps.get(Key::Light, || Some(Ink::ramp(fade)))?.region
            }
            _ => Region { size: [0; 2], ..pen.art.atlas.white() },
        };
        if figure.kind == Figure::GRADIENT && width.is_none() {
            // A ramp lies on its side.
            let turned = Quad { angle: quad.angle + FRAC_PI_2, size: quad.size.yx(), ..*quad };
            return self.add_placed(&turned, pen, region);
        }
        let mut brush = Brush::new(&placed.record(quad, region, pen.scale), pen.scale);
        brush.is_radial = matches!(figure.kind, Figure::RADIAL | Figure::LIGHT | Figure::GRADIENT);
        let is_disc =
            quad.picture == Quad::DISC || matches!(figure.kind, Figure::RADIAL | Figure::LIGHT);
        // A ring with no hole would overlap itself.
        let has_no_hole = |width: &f32| is_disc && *width >= brush.size.abs().max_element();
        let (width, size) = match width.filter(has_no_hole) {
            Some(width) => (None, brush.size.abs() + width),
            None => (width, brush.size),
        };
        brush.size = size;

        let path = &mut self.path;
        path.clear();
        let [from, to] = figure.numbers;
        let sweep = (to - from).clamp(-TAU, TAU);
        match figure.kind {
            _ if is_disc => path.extend(arc(size / 2.0, 0.0, TAU)),
            Figure::PIE | Figure::ARC if sweep == 0.0 => {}
            Figure::PIE | Figure::ARC => {
                path.extend(arc(size / 2.0, from, sweep));
                path.extend(
                    (figure.kind == Figure::PIE && sweep.abs() < TAU).then_some(Vec2::ZERO),
                );
            }
            Figure::POLYGON | Figure::POLYLINE => {
                path.extend(
                    pen.list
                        .detail::<[f32; 2]>(figure.source)
                        .iter()
                        .map(|it| Vec2::from(*it) * size),
                );
            }
            _ => {
                let half = size.abs() / 2.0;
                let radius = Vec2::splat((from * pen.lens.zoom.y).max(0.0).min(half.min_element()));
                for (turns, side) in
                    [vec2(-1.0, 1.0), -Vec2::ONE, vec2(1.0, -1.0), Vec2::ONE].iter().enumerate()
                {
                    let corner = arc(radius, turns as f32 * FRAC_PI_2, FRAC_PI_2);
                    path.extend(corner.map(|point| point + (half - radius) * *side));
                }
            }
        }
        let is_same = |one: Vec2, other: Vec2| one.distance_squared(other) < 1e-3;
        path.retain(|point| point.is_finite());
        path.dedup_by(|one, other| is_same(*one, *other));
        let comes_round = path.len() > 2 && is_same(path[0], path[path.len() - 1]);
        path.truncate(path.len() - usize::from(comes_round));
        let is_closed = comes_round || !matches!(figure.kind, Figure::ARC | Figure::POLYLINE);
        self.out.add_mesh(pen.look_of(quad, region), |mesh| match width {
            Some(width) if path.len() >= 2 => {
                mesh.stroke(&brush, path, width, is_closed && path.len() > 2)
            }
            None if path.len() >= 3 => {
                mesh.fill(&brush, path, is_disc || figure.kind == Figure::ROUNDED)
            }
            _ => {}
        });
        Some(())
    }

    fn add_nine_slice(&mut self, quad: &Quad, figure: Figure, pen: &Pen) -> Option<()> {
        let (whole, size) = (self.pictures.get(figure.source).region, quad.size.abs());
        let border =
            whole.size.map(|side| (figure.numbers[0] as u16).min(side.saturating_sub(1) / 2));
        let shown = quad.outline_width().map_or(Vec2::from(border.map(f32::from)), Vec2::splat);
        // A panel too small for its corners shrinks them alike.
        let shown = shown * (size / 2.0 / shown).min_element().min(1.0);
        let texels = [0, 1].map(|it| [0, border[it], whole.size[it] - border[it], whole.size[it]]);
        let edges = [-size / 2.0, shown - size / 2.0, size / 2.0 - shown, size / 2.0];
        for cell in (0..9).map(|cell| [cell % 3, cell / 3]) {
            let [from, to] = [0, 1].map(|end| vec2(edges[cell[0] + end].x, edges[cell[1] + end].y));
            let [first, last] = [0, 1].map(|end| [0, 1].map(|it| texels[it][cell[it] + end]));
            let (origin, size) = (
                [0, 1].map(|it| whole.origin[it] + first[it]),
                [0, 1].map(|it| last[it] - first[it]),
            );
            if size.contains(&0) {
                continue;
            }
            let region =
                self.pictures.part(figure.source, Region { origin, size, ..whole }, pen.art);
            // Rows count from the top.
            let offset = from.midpoint(to) * vec2(1.0, -1.0) * quad.size.signum();
            let position = quad.position + math::rotate(offset, quad.angle);
            self.add_placed(
                &Quad { position, size: (to - from).copysign(quad.size), ..*quad },
                pen,
                region,
            );
        }
        Some(())
    }
}

/// Points along an ellipse, with both ends.
fn arc(radii: Vec2, from: f32, sweep: f32) -> impl Iterator<Item = Vec2> {
    let steps = segments(radii.abs().max_element(), sweep);
    (0..=steps).map(move |step| math::direction(from + sweep * step as f32 / steps as f32) * radii)
}
