//! Where the view lies in a window of any shape.

use glam::{UVec2, Vec2};
use hotshot_api::FIELD;

/// A new window is a whole multiple of its view, up to this size.
const USUAL_WINDOW: Vec2 = Vec2::new(1280.0, 720.0);
/// A larger view than this opens shrunk.
const LARGEST_WINDOW: Vec2 = Vec2::new(1600.0, 900.0);

/// The size of a new window for this view, and of a screenshot without one.
pub fn window_size(view: Vec2) -> UVec2 {
    let multiple = (USUAL_WINDOW / view).min_element().floor().max(1.0);
    let scale = multiple.min((LARGEST_WINDOW / view).min_element());
    (view * scale).round().as_uvec2().max(UVec2::ONE)
}

/// The smallest size of this view's shape that holds 800 x 600. What the host draws is laid out in
/// that, so that it looks the same in every game.
pub fn text_units(view: Vec2) -> Vec2 {
    view * (FIELD / view).max_element()
}

/// The largest box of the view's shape, centred in a window, in whole physical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Letterbox {
    /// The whole window.
    pub window: UVec2,
    /// The box's bottom left corner, from the window's.
    pub origin: UVec2,
    /// The box's width and height; never zero.
    pub size: UVec2,
    /// The same in the game's units.
    pub view: Vec2,
    /// The pixels beyond its bottom left and its top right that are drawn on too, in place of bars.
    pub around: [UVec2; 2],
}

impl Letterbox {
    /// A view's place in a window, unless the window has no area. Pixel art takes a whole number of
    /// pixels for a unit, if it can have one.
    pub fn new(window: UVec2, view: Vec2, is_pixel_art: bool) -> Option<Self> {
        if window.min_element() == 0 {
            return None;
        }
        let scale = (window.as_vec2() / view).min_element();
        let scale = if is_pixel_art && scale >= 1.0 { scale.floor() } else { scale };
        let size = (view * scale).round().as_uvec2().clamp(UVec2::ONE, window);
        Some(Self { window, origin: (window - size) / 2, size, view, around: [UVec2::ZERO; 2] })
    }

    /// The same with no bars.
    pub fn filling(self) -> Self {
        Self { around: [self.origin, self.window - self.origin - self.size], ..self }
    }

    /// How far what is drawn on reaches beyond each side of the view, in the game's units.
    pub fn margin(&self) -> Vec2 {
        self.around[1].as_vec2() / self.scale()
    }

    /// The box that is drawn on, at the same scale.
    pub(crate) fn whole(self) -> Self {
        let more = self.around[0] + self.around[1];
        let (origin, view) =
            (self.origin - self.around[0], self.view + more.as_vec2() / self.scale());
        Self { origin, size: self.size + more, view, around: [UVec2::ZERO; 2], ..self }
    }

    /// Pixels to a unit of the view.
    pub fn scale(&self) -> Vec2 {
        self.size.as_vec2() / self.view
    }

    /// The point of the view under a pointer, given in pixels from the window's top left.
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
        let letterbox = Letterbox::new(uvec2(width, height), FIELD, false).unwrap();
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
    fn pixel_art_takes_a_whole_multiple_where_one_fits() {
        let size = |window| Letterbox::new(window, vec2(320.0, 180.0), true).unwrap().size;
        assert_eq!(size(uvec2(1366, 768)), uvec2(1280, 720));
        assert_eq!(size(uvec2(639, 600)), uvec2(320, 180));
        assert_eq!(size(uvec2(160, 600)), uvec2(160, 90));
    }

    #[test]
    fn a_new_window_is_a_multiple_of_its_view_that_fits_a_laptop() {
        for (view, window) in [
            (FIELD, [800, 600]),
            (vec2(320.0, 180.0), [1280, 720]),
            (vec2(160.0, 144.0), [800, 720]),
            (vec2(3840.0, 2160.0), [1600, 900]),
            (vec2(16384.0, 1.0), [1600, 1]),
        ] {
            assert_eq!(window_size(view).to_array(), window);
        }
    }

    #[test]
    fn a_window_with_no_area_has_no_field() {
        assert_eq!(Letterbox::new(uvec2(0, 600), FIELD, false), None);
        assert_eq!(Letterbox::new(uvec2(800, 0), FIELD, false), None);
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
            let found = Letterbox::new(window, FIELD, false).unwrap().to_field(pointer);
            assert!(found.abs_diff_eq(expected, 1e-3), "{window}: {found}");
        }
    }
}
