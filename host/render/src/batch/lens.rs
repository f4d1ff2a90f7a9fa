//! From the world to the screen's pixels, in a way that leaves no seam between tiles.

use std::f32::consts::TAU;

use glam::{Vec2, Vec2Swizzles};
use hotshot_api::{Camera, Quad};

use super::Record;
use crate::art::Region;

/// Angles are in 65,536ths of a turn, as the shader gets them.
const QUARTER: u16 = 1 << 14;
/// Under a turned camera, tiles overlap by this many pixels: more than a driver's rounding.
const OVERLAP: f32 = 1.0 / 32.0;

/// A camera, made ready for one screen.
#[derive(Clone, Copy)]
pub struct Lens {
    /// This point of the world lands on `pixel`.
    eye: Vec2,
    pixel: Vec2,
    /// Pixels to a unit of the world.
    pub zoom: Vec2,
    /// How far the world is turned on screen; then the same as a cosine and a sine.
    pub turn: u16,
    pub rotation: Vec2,
    screen: Vec2,
}

/// A quad on screen, in pixels.
#[derive(Clone, Copy)]
pub struct Placed {
    pub center: Vec2,
    pub size: Vec2,
    pub turn: u16,
    /// Whether it may be a tile, whose edge must not be softened.
    pub is_hard: bool,
}

impl Placed {
    /// With a quad's colours, in units of `scale` pixels.
    #[inline]
    pub fn record(self, quad: &Quad, region: Region, scale: Vec2) -> Record {
        let (position, size) = ((self.center / scale).into(), (self.size / scale).into());
        Record {
            position,
            size,
            angle: self.turn,
            ..Record::new(quad, [region.origin, region.size])
        }
    }
}

impl Lens {
    /// For a view of this size that fills so many pixels, on a screen that has more `around` them.
    pub fn new(camera: Option<Camera>, view: Vec2, pixels: Vec2, around: [Vec2; 2]) -> Self {
        let (eye, pixel, zoom) = (Vec2::ZERO, around[0], pixels / view);
        let screen = around[0] + pixels + around[1];
        let plain = Self { eye, pixel, zoom, turn: 0, rotation: Vec2::X, screen };
        let Some(camera) = camera else { return plain };
        // Centres must turn by the very angle that the shader turns corners by.
        let turn = nearest_turn(-camera.angle);
        let rotation = Vec2::from_angle(f32::from(turn) * (TAU / 65536.0));
        let (eye, pixel, zoom) = (camera.position, pixel + pixels / 2.0, zoom * camera.zoom);
        Self { eye, pixel, zoom, turn, rotation, screen }
    }

    #[inline]
    pub fn to_pixels(self, point: Vec2) -> Vec2 {
        self.rotation.rotate(point - self.eye) * self.zoom + self.pixel
    }

    /// Whether anything within `reach` pixels of this one is on screen.
    #[inline]
    pub fn sees(&self, pixel: Vec2, reach: f32) -> bool {
        (pixel - self.screen / 2.0).abs().cmplt(self.screen / 2.0 + reach).all()
    }

    /// Where a quad lands, unless all within `reach` pixels of it is out of sight.
    pub fn place_freely(&self, quad: &Quad, reach: f32) -> Option<Placed> {
        let (center, size) = (self.to_pixels(quad.position), quad.size * self.zoom);
        let (reach, turn) =
            (size.abs().element_sum() / 2.0 + reach + 1.0, nearest_turn(quad.angle));
        let placed = Placed { center, size, turn: turn.wrapping_add(self.turn), is_hard: false };
        (reach.is_finite() && self.sees(center, reach)).then_some(placed)
    }

    /// Where a quad lands, unless that is out of sight. The edges of an upright one move to a grid
    /// of `steps` to a pixel, so an edge that two share is one line. An odd number keeps that line
    /// off the pixels' centres, where rounding would decide whose they are.
    #[inline]
    pub fn place(&self, quad: &Quad, steps: f32) -> Option<Placed> {
        let (center, size) = (self.to_pixels(quad.position), quad.size * self.zoom);
        if !self.sees(center, size.abs().element_sum() / 2.0 + 1.0) {
            return None;
        }
        let own_turn = nearest_turn(quad.angle);
        let turn = own_turn.wrapping_add(self.turn);
        let free = Placed { center, size, turn, is_hard: false };
        // What is thinner than a pixel would come and go.
        if !own_turn.is_multiple_of(QUARTER) || size.abs().min_element() < 0.99 {
            return Some(free);
        }
        if !turn.is_multiple_of(QUARTER) {
            let is_hard = size.abs().min_element() >= 2.0;
            return Some(Placed { size: size + size.signum() * OVERLAP, is_hard, ..free });
        }
        let turned = |size: Vec2, turn: u16| if turn & QUARTER == 0 { size } else { size.yx() };
        let half = turned(quad.size, own_turn) / 2.0;
        let [from, to] = [quad.position - half, quad.position + half]
            .map(|corner| snap(self.to_pixels(corner), steps));
        Some(Placed {
            center: from.midpoint(to),
            size: turned(to - from, turn).copysign(size),
            turn,
            is_hard: true,
        })
    }
}

/// The nearest place on a grid of `steps` to a pixel.
#[inline]
pub fn snap(pixel: Vec2, steps: f32) -> Vec2 {
    // The nudge settles exact halves. Adding 1.5 * 2^23 rounds, without a call to libm.
    (pixel * steps + 1.0 / 64.0 + 12_582_912.0 - 12_582_912.0) / steps
}

#[inline]
fn nearest_turn(angle: f32) -> u16 {
    // Cutting the integer short drops the whole turns.
    (angle * (65536.0 / TAU) + 0.5_f32.copysign(angle)) as i64 as u16
}
