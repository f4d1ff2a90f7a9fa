//! The tags of a sprite that was drawn in Aseprite.

use glam::Vec2;

use super::Records;
use crate::abi::Ask;
use crate::abi::levels::{StepRecord, TagRecord};
use crate::{Picture, World};

/// Frames with their durations. It keeps no time of its own, so it rewinds with the world.
///
/// ```
/// # use hotshot_api::{Canvas, World, glam::Vec2};
/// fn draw_hero(world: &World, canvas: &mut Canvas, position: Vec2, seconds: f32) {
///     let walk = world.animation("hero", "walk");
///     canvas.sprite(walk.at(seconds), position, walk.size());
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Animation<'w> {
    records: Records<'w>,
    tag: TagRecord,
}

impl<'w> World<'w> {
    /// A tag of `assets/sprites/SPRITE.aseprite`, or of the `SPRITE.json` that Aseprite has exported.
    /// The tag `""` is all the frames. A name that is not there gets a warning.
    ///
    /// # Panics
    ///
    /// If the file has never read well.
    #[track_caller]
    pub fn animation(&self, sprite: &str, tag: &str) -> Animation<'w> {
        let answer = self.host().ask(Ask::Animation, sprite.as_bytes());
        let records = Records(answer.unwrap_or_default());
        let tags = || records.all::<TagRecord>(records.root());
        let found = tags().find(|it| records.bytes(it.name) == tag.as_bytes());
        if found.is_none() {
            let (kind, name) = if answer.is_some() { ("tag", tag) } else { ("animation", sprite) };
            self.host().miss(kind, name, &mut tags().map(|it| records.text(it.name)));
        }
        Animation { records, tag: found.or_else(|| tags().next()).unwrap_or_default() }
    }
}

impl Animation<'_> {
    /// The size of a frame, for drawing it at one unit to a pixel.
    pub fn size(self) -> Vec2 {
        self.tag.size
    }

    /// How long one round takes.
    pub fn seconds(self) -> f32 {
        self.round() as f32 / 1000.0
    }

    /// The frame that shows after `seconds`. It goes round for ever, or as often as its tag says.
    pub fn at(self, seconds: f32) -> Picture {
        self.until(seconds, self.tag.end.checked_sub(1).map_or(u64::MAX, u64::from))
    }

    /// The same, but it stays on its last frame after one round.
    pub fn once(self, seconds: f32) -> Picture {
        self.until(seconds, u64::from(self.round()) - 1)
    }

    fn until(self, seconds: f32, last: u64) -> Picture {
        // Rounded, because the `f32` for 0.7 is a little less than that.
        let now = ((f64::from(seconds) * 1000.0 + 0.5) as u64).min(last) % u64::from(self.round());
        let step = self.records.search(self.tag.steps, |it: StepRecord| it.until <= now as u32);
        step.unwrap_or_default().picture
    }

    /// In milliseconds, and never 0.
    fn round(self) -> u32 {
        let (steps, last) = (self.tag.steps.offset, self.tag.steps.len.checked_sub(1));
        last.map_or(0, |last| self.records.item::<StepRecord>(steps, last).until).max(1)
    }
}
