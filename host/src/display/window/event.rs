//! What the window tells the game.

use glam::Vec2;
use hotshot_play::input::{KeyCode, Layout, MouseButton};
use hotshot_render::View;

/// Something that happened in the window.
#[derive(Debug)]
pub enum Event {
    /// A key moved or repeats, in a chord if Ctrl, Alt or Super is held. Keys already down when
    /// focus came are left out. What it types comes with it, so that one tick gets both.
    Key { code: KeyCode, down: bool, is_chord: bool, text: String },
    /// Text from an input method, or from a key that cannot be bound.
    Text(String),
    /// What an input method has so far.
    Composing(String),
    /// Notches of the wheel.
    Wheel(f32),
    /// The window has entered or left full screen, perhaps by the system's own button.
    Fullscreen(bool),
    /// What is printed on the keys has become known, or has changed.
    Layout(Layout),
    /// A mouse button moved.
    Button { button: MouseButton, down: bool },
    /// Where the pointer is, in the view's units with y up. Over the bars it lies outside the view.
    /// It has not `moved` if only the window or the view has changed under it.
    Pointer { place: Vec2, moved: bool },
    /// The same events as egui wants them, while the inspector is open.
    Panels(Box<egui::RawInput>),
    /// The window gained or lost the keyboard.
    Focus(bool),
    /// The window was covered or minimised, or came back. Wayland does not say.
    Hidden(bool),
    /// The effect quality that this machine can afford changed. It starts at 1 and ends at 0.1.
    Quality(f32),
    /// A used view, to fill and pass to [`Handle::show`](super::Handle::show). The window asks
    /// for no other until then, so a game with nothing new to show just keeps it.
    WantFrame(Box<View>),
    /// The user wants to close the window. It closes when the game returns.
    Close,
}
