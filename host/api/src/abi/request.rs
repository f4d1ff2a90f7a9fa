//! What gameplay can ask of the host.

use crate::{ActionId, Data, SceneId, Score, SettingId, SoundId, Text};

/// Something for the host to do once the tick has ended well. Any answer comes back as
/// [`Input`](crate::Input).
// The host checks only the tag before it reads one, so the fields must be numbers and text.
#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(u8)]
#[non_exhaustive]
pub enum Request {
    /// Close the game.
    Quit,
    /// Replace the world with this scene, freshly started.
    Scene(SceneId),
    /// Play a sound once. Of several in one tick with the same id, the first is played.
    Sound {
        /// Which one.
        sound: SoundId,
        /// 1 is as recorded.
        volume: f32,
        /// 1 is as recorded, 2 an octave higher.
        pitch: f32,
        /// From -1 (left) to 1 (right).
        pan: f32,
    },
    /// Loop this music, unless it is playing already. An empty id stops it.
    Music(SoundId),
    /// Enter a run in the table of scores.
    Score(Score),
    /// Change an option, and keep it.
    Set(SettingId, f32),
    /// Bind the next key or button that the player presses to this action.
    Rebind(ActionId),
    /// Go back to the bindings in `assets/keys.toml`.
    ResetBindings,
    /// Save the world in the slot of this name: letters, digits, spaces, `-` and `_`.
    Save(Text<24>),
    /// Go on from the world in that slot. If it is empty, the game goes on as it is.
    Load(Text<24>),
    /// As [`Rebind`](Self::Rebind), for an action of the [player](crate::Input::player) with this number.
    RebindPlayer(u8, ActionId),
    /// What [`World::keep_playing`](crate::World::keep_playing) asks for.
    Voice(Voice),
}

/// A sound that plays for as long as each tick [asks for it](crate::World::keep_playing).
#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(C)]
pub struct Voice {
    /// Which sound.
    pub sound: SoundId,
    /// Tells it from other voices of that sound.
    pub number: u32,
    /// 1 is as recorded.
    #[default(1.0)]
    pub volume: f32,
    /// 1 is as recorded, 2 an octave higher.
    #[default(1.0)]
    pub pitch: f32,
    /// From -1 (left) to 1 (right).
    pub pan: f32,
    /// The seconds that it takes to fade in and out.
    pub fade: f32,
    /// 1 if it follows the player's volume for music, and 0 for sounds.
    pub is_music: u8,
    /// 1 if it does not loop.
    pub is_once: u8,
}
