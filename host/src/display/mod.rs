//! What the player sees and hears: the window, GL and sound.

mod attention;
pub(crate) mod overlay;
pub mod screen;
mod speaker;
pub(crate) mod status;
pub mod window;

use std::path::Path;

use hotshot_render::{Art, View};
use hotshot_sound::Audio;
use hotshot_world::{Disk, Frame, Problem};

use screen::{Offscreen, Screen};

/// Where frames go.
pub(crate) enum Stage {
    Window(window::Handle),
    Headless(Box<Offscreen>),
}

pub(crate) struct Display {
    pub art: Art,
    pub audio: Audio,
    _speaker: Option<speaker::Speaker>,
    pub stage: Stage,
    pub attention: attention::Attention,
    /// What gameplay last drew without a fault.
    pub frame: Frame,
    /// The view that the window is waiting for.
    pub wanted_view: Option<Box<View>>,
    /// Whether a stopped game has something new to show.
    pub needs_frame: bool,
    /// Whether the window is out of sight. Time waits then, so that nobody dies unseen.
    pub is_hidden: bool,
}

impl Display {
    /// Also returns what is wrong with the sounds.
    pub fn new(root: &Path, art: Art, stage: Stage) -> (Self, Vec<Problem>) {
        let (audio, problems) = Audio::load(&Disk::new(root));
        let _speaker = stage.window().map(|_| speaker::Speaker::open(audio.mixer()));
        let frame = Frame::default();
        (
            Self {
                art,
                audio,
                _speaker,
                stage,
                attention: <_>::default(),
                frame,
                wanted_view: None,
                needs_frame: true,
                is_hidden: false,
            },
            problems,
        )
    }

    /// Reads a file again, if it is a picture, font, shader or sound.
    pub fn reload(&mut self, root: &Path, file: &Path) -> Option<Result<(), Problem>> {
        if Art::owns(file) {
            return Some(
                self.art
                    .reload(&Disk::new(root), file)
                    .and_then(|()| self.stage.screen().set_art(&self.art)),
            );
        }
        Audio::owns(file).then(|| self.audio.reload(&Disk::new(root), file))
    }
}

impl Stage {
    pub fn window(&self) -> Option<&window::Handle> {
        match self {
            Self::Window(window) => Some(window),
            Self::Headless(_) => None,
        }
    }

    pub fn screen(&mut self) -> &mut dyn Screen {
        match self {
            Self::Window(window) => window,
            Self::Headless(offscreen) => offscreen.as_mut(),
        }
    }
}
