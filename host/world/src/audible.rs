//! What a session passes on to whatever plays its sounds.

use hotshot_api::Request;

/// One thing for the mixer to know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Audible {
    /// Gameplay asks for a sound, music or a voice.
    Request(Request),
    /// A tick has ended. The voices that it did not ask for stop.
    Ticked,
}
