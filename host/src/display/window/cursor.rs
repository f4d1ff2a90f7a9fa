//! Tells a pointer that has moved from one that the window has moved under.
//!
//! Systems report both alike, and a pointer at rest must not pick a menu's item.

use glam::Vec2;

#[derive(Default)]
pub(super) struct Cursor {
    /// In pixels from the window's top left.
    pub place: Option<Vec2>,
    /// Where it was on the desktop, if it has been over the window ever since.
    seen: Option<Vec2>,
}

impl Cursor {
    /// Takes a report, and says whether the pointer has moved. `corner` is the window's on the desktop.
    pub fn report(&mut self, place: Vec2, corner: Vec2) -> bool {
        let has_new_place = self.place.replace(place) != Some(place);
        let before = self.seen.replace(corner + place);
        has_new_place && before.is_some_and(|before| before.distance(corner + place) > 0.01)
    }

    /// Has the next report only say where it is.
    pub fn lose(&mut self) {
        self.seen = None;
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn only_a_move_across_the_desktop_counts() {
        let mut cursor = Cursor::default();
        let mut report = |x, corner| cursor.report(vec2(x, 0.0), vec2(corner, 0.0));
        assert!(!report(50.0, 0.0), "the window opens");
        assert!(!report(50.0, 0.0), "it gets the focus");
        assert!(!report(30.0, 20.0), "it moves, or grows to the left");
        assert!(report(31.0, 20.0));
        cursor.lose();
        assert!(!cursor.report(vec2(90.0, 0.0), Vec2::ZERO), "it comes back to the front");
        assert!(cursor.report(vec2(91.0, 0.0), Vec2::ZERO));
    }
}
