//! Which part of the world the view shows.

use glam::Vec2;

use crate::{Camera, math};

impl Camera {
    /// An upright camera with no zoom.
    pub const fn at(position: Vec2) -> Self {
        Self { position, zoom: 1.0, angle: 0.0 }
    }

    /// The same camera with this zoom.
    #[must_use]
    pub const fn zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    /// The same camera at this angle.
    #[must_use]
    pub const fn angle(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// The nearest camera that sees nothing outside a box, such as a level. It centres a box that
    /// is too small for that.
    #[must_use]
    pub fn within(self, view: Vec2, min: Vec2, max: Vec2) -> Self {
        let reach = self.reach(view).min((max - min) / 2.0);
        Self { position: self.position.max(min + reach).min(max - reach), ..self }
    }

    /// A camera between this one (0) and `next` (1), for [`Canvas::blend`](crate::Canvas::blend).
    #[must_use]
    pub fn lerp(self, next: Self, share: f32) -> Self {
        Self {
            position: self.position + (next.position - self.position) * share,
            zoom: self.zoom + (next.zoom - self.zoom) * share,
            angle: self.angle + math::turn_between(self.angle, next.angle) * share,
        }
    }

    /// Where a point of the world appears, in a view of this size.
    pub fn to_view(self, view: Vec2, point: Vec2) -> Vec2 {
        math::rotate(point - self.position, -self.angle) * self.zoom + view / 2.0
    }

    /// What lies under a point of the view: the inverse of [`to_view`](Self::to_view).
    pub fn to_world(self, view: Vec2, point: Vec2) -> Vec2 {
        math::rotate((point - view / 2.0) / self.zoom, self.angle) + self.position
    }

    /// The bottom left and top right corners of a box round all that it sees.
    pub fn visible(self, view: Vec2) -> (Vec2, Vec2) {
        (self.position - self.reach(view), self.position + self.reach(view))
    }

    pub(super) fn reach(self, view: Vec2) -> Vec2 {
        let to_corner = |corner| math::rotate(corner / (2.0 * self.zoom), self.angle).abs();
        to_corner(view).max(to_corner(view.with_y(-view.y)))
    }
}
