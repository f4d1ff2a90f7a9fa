//! Where the field lies in a window of any shape.

use glam::{UVec2, Vec2};
use hotshot_api::FIELD;

/// The largest box of the field's shape, centred in a window, in whole physical pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Letterbox {
    /// The whole window.
    pub window: UVec2,
    /// The field's bottom left corner, from the window's.
    pub origin: UVec2,
    /// The field's width and height; never zero.
    pub size: UVec2,
}

impl Letterbox {
    /// The field's place in a window, unless the window has no area.
    pub fn new(window: UVec2) -> Option<Self> {
        if window.min_element() == 0 {
            return None;
        }
        let scale = (window.as_vec2() / FIELD).min_element();
        let size = (FIELD * scale).round().as_uvec2().clamp(UVec2::ONE, window);
        Some(Self { window, origin: (window - size) / 2, size })
    }

    /// Pixels to a field unit.
    pub fn scale(&self) -> Vec2 {
        self.size.as_vec2() / FIELD
    }

    /// The point of the field under a pointer, given in pixels from the window's top left.
    pub fn to_field(&self, pointer: Vec2) -> Vec2 {
        let from_bottom = Vec2::new(pointer.x, self.window.y as f32 - pointer.y);
        (from_bottom - self.origin.as_vec2()) / self.scale()
    }
}

#[cfg(test)]
mod tests {
    use glam::{uvec2, vec2};

    use super::*;

    fn place(width: u32, height: u32) -> [[u32; 2]; 2] {
        let letterbox = Letterbox::new(uvec2(width, height)).unwrap();
        [letterbox.origin.into(), letterbox.size.into()]
    }

    #[test]
    fn a_window_of_the_fields_shape_is_filled_at_any_scale() {
        for [width, height] in [[800, 600], [801, 601], [1200, 900], [1600, 1200]] {
            assert_eq!(place(width, height), [[0, 0], [width, height]]);
        }
    }

    #[test]
    fn other_shapes_get_bars() {
        assert_eq!(place(1920, 1080), [[240, 0], [1440, 1080]]);
        assert_eq!(place(400, 901), [[0, 300], [400, 300]]);
        assert_eq!(place(1, 500), [[0, 249], [1, 1]]);
    }

    #[test]
    fn a_window_with_no_area_has_no_field() {
        assert_eq!(Letterbox::new(uvec2(0, 600)), None);
        assert_eq!(Letterbox::new(uvec2(800, 0)), None);
    }

    #[test]
    fn the_pointer_lands_where_it_points() {
        for (window, pointer, expected) in [
            (uvec2(801, 601), vec2(801.0, 0.0), FIELD),
            (uvec2(1200, 900), vec2(300.0, 150.0), vec2(200.0, 500.0)),
            (uvec2(2000, 1200), vec2(200.0, 1200.0), Vec2::ZERO),
            (uvec2(2000, 1200), vec2(0.0, 600.0), vec2(-100.0, 300.0)),
            (uvec2(400, 901), vec2(0.0, 601.0), Vec2::ZERO),
        ] {
            let found = Letterbox::new(window).unwrap().to_field(pointer);
            assert!(found.abs_diff_eq(expected, 1e-3), "{window}: {found}");
        }
    }
}
