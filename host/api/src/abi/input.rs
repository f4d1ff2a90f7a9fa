//! Everything that enters a tick from outside.

use glam::Vec2;

use crate::{Data, Text};

/// An action's name in `assets/keys.toml`.
pub type ActionId = Text<16>;

/// A setting's name in `assets/settings.toml`.
pub type SettingId = Text<16>;

/// What the player is doing, and what they have stored. A tick sees nothing else of the outside,
/// so the same inputs always give the same game. An unknown name reads as nothing held, and the host
/// warns of it.
///
/// ```
/// let mut input = hotshot_api::Input::default();
/// input.action_mut("left").unwrap().value = 1.0;
/// assert!(input.held("left") && !input.pressed("left"));
/// assert_eq!(input.axis("left", "right"), -1.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(C)]
pub struct Input {
    /// The actions of `[game]`, which anyone works; unused places come last, and have no name.
    pub actions: [Action; 32],
    /// Where the mouse points in the view, as the HUD sees it.
    pub pointer: Vec2,
    /// Whether it moved since the last tick.
    pub pointer_moved: bool,
    /// Whether the window has the keyboard.
    #[default(true)]
    pub focused: bool,
    /// Whether [`Request::Quit`](crate::Request) can close the game. In a browser it cannot.
    #[default(true)]
    pub can_quit: bool,
    /// Whether the host is waiting for the key that [`Request::Rebind`](crate::Request) asked for.
    pub rebinding: bool,
    /// The share of effects that this machine can afford, up to 1. It follows the frame rate, so
    /// only effects may depend on it.
    #[default(1.0)]
    pub quality: f32,
    /// The player's options; unused places come last, and have no name.
    pub settings: Local<[Setting; 16]>,
    /// The best runs, best first; unused places have no points.
    pub scores: [Score; 10],
    /// Where the mouse points in the world: `pointer`, through the camera of the frame on screen.
    pub world_pointer: Vec2,
    /// Players 1 to 4. [`Input::player`] reads them.
    pub seats: [Seat; Input::PLAYERS as usize],
    /// What [`typed`](Self::typed) gives.
    #[doc(hidden)]
    pub text: Text<{ Input::TEXT_BYTES }>,
    /// What [`edit`](Self::edit()) gives, if `has_edit`. An `Option`'s layout differs between compilers.
    #[doc(hidden)]
    pub edit: Edit,
    #[doc(hidden)]
    pub has_edit: bool,
    /// What [`composing`](Self::composing()) gives.
    #[doc(hidden)]
    pub composing: Text<64>,
    /// Whether text is wanted and a key is down, so that the actions are no pad's doing.
    #[doc(hidden)]
    pub is_keyed: bool,
    /// What [`wheel`](Self::wheel()) gives.
    #[doc(hidden)]
    pub wheel: f32,
    /// The [`Local`] parts that no tick has read, and that a recording leaves out: a bit for each
    /// place in `settings`, and then one for all key names.
    #[doc(hidden)]
    pub unread: u32,
}

/// A key that edits text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Data)]
#[repr(u8)]
#[allow(missing_docs, reason = "their names say it")]
pub enum Edit {
    Backspace,
    Delete,
    Left,
    Right,
    Home,
    End,
    Enter,
    /// Escape, Tab, Up or Down.
    Leave,
}

/// A part of the [`Input`] that differs from one machine to the next, and is mostly just shown.
/// Use it as the value inside. History, loops and replays leave it out until a tick reads it, so
/// they lead to the same world with any options and bindings.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Local<T>(pub(crate) T);

/// A place for a player. It is an enum so that history and replays pass over an unused one.
#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(u8)]
#[expect(clippy::large_enum_variant, reason = "the boundary holds no pointers")]
pub enum Seat {
    /// `assets/keys.toml` declares no such player.
    Unused,
    /// It does.
    Used {
        /// Whether they have something to play with.
        present: bool,
        /// Whether they have a pad.
        has_pad: bool,
        /// Their own actions; unused places come last, and have no name.
        actions: [Action; 32],
    },
}

/// Something that the player can do, whichever key, button or stick it is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(C)]
pub struct Action {
    /// Its name.
    pub name: ActionId,
    /// 0 or 1 for a key, and anything between for a stick.
    pub value: f32,
    /// Whether it went down since the last tick, however briefly.
    pub pressed: bool,
    /// Its keys, as the player would read them: "W / Up".
    pub keys: Local<Text<24>>,
}

/// An option. A switch is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(C)]
pub struct Setting {
    /// Its name.
    pub name: SettingId,
    /// Its value.
    pub value: f32,
}

/// A finished run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Data)]
#[repr(C)]
pub struct Score {
    /// What it scored.
    pub points: u64,
    /// How far it got.
    pub wave: u32,
    /// How long it took.
    pub ticks: u32,
}
