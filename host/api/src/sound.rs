//! Sounds that gameplay keeps hold of.

use glam::Vec2;

use crate::{SoundId, Voice};

impl Voice {
    /// A loop of this sound, as it was recorded.
    pub fn new(sound: impl Into<SoundId>) -> Self {
        Self { sound: sound.into(), ..Self::default() }
    }

    /// A loop that follows the player's music volume, and fades in and out over half a second.
    pub fn music(sound: impl Into<SoundId>) -> Self {
        Self { is_music: 1, fade: 0.5, ..Self::new(sound) }
    }

    /// The same at this volume, from 0 to 4.
    #[must_use]
    pub const fn volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// The same at this pitch, from 1/8 to 8.
    #[must_use]
    pub const fn pitch(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    /// The same from this side, from -1 (left) to 1.
    #[must_use]
    pub const fn pan(self, pan: f32) -> Self {
        Self { pan, ..self }
    }

    /// The same from a place at this offset from the listener: turned down with distance until it
    /// is silent at `reach`, and panned to that side.
    #[must_use]
    pub fn at(self, offset: Vec2, reach: f32) -> Self {
        let nearness = (1.0 - offset.length() / reach).max(0.0);
        let pan = (2.0 * offset.x / reach).clamp(-0.8, 0.8);
        Self { volume: self.volume * nearness * nearness, pan, ..self }
    }

    /// The same, taking so many seconds to fade in and out.
    #[must_use]
    pub const fn fade(self, seconds: f32) -> Self {
        Self { fade: seconds, ..self }
    }

    /// The same, played to its end and not again: a line of speech, which can be cut off.
    #[must_use]
    pub const fn once(self) -> Self {
        Self { is_once: 1, ..self }
    }

    /// Another voice of the same sound, which plays beside the first.
    #[must_use]
    pub const fn number(self, number: u32) -> Self {
        Self { number, ..self }
    }

    /// Whether both ask for the same playing of a sound.
    pub fn is_same(&self, other: &Self) -> bool {
        let identity = |it: &Self| (it.sound, it.number, it.is_music, it.is_once);
        identity(self) == identity(other)
    }
}

impl<T: Into<SoundId>> From<T> for Voice {
    fn from(sound: T) -> Self {
        Self::new(sound)
    }
}
