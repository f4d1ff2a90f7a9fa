//! The player: their controls and their options.

use std::path::Path;

use hotshot_api::glam::Vec2;
use hotshot_api::{Camera, Input};
use hotshot_world::{Files, Problem};

use crate::Profile;
use crate::input::Controls;

/// The share of effects at the `quality` settings 1, 2 and 3. At 0 the window decides.
const QUALITIES: [f32; 3] = [0.25, 0.6, 1.0];

/// All that goes into a tick's input.
pub struct Player {
    /// What they press.
    pub controls: Controls,
    /// What they have chosen.
    pub profile: Profile,
    /// The share of effects that the window can afford.
    pub affordable_quality: f32,
    /// The camera of the frame on screen, if it has one, and the size of its view.
    pub sight: Option<(Camera, Vec2)>,
    /// Whether the game has a window of its own to close.
    pub can_quit: bool,
    input: Input,
}

impl Player {
    pub(crate) fn load(files: &dyn Files, profile: Profile) -> Result<Self, Problem> {
        let mut controls = Controls::load(files)?;
        controls.set_overrides(profile.options.bindings.clone());
        Ok(Self {
            controls,
            profile,
            affordable_quality: 1.0,
            sight: None,
            can_quit: true,
            input: Input::default(),
        })
    }

    /// The input as it is now.
    pub fn gather(&mut self) -> &Input {
        self.profile.fill(&mut self.input);
        self.controls.fill(&mut self.input);
        self.input.can_quit = self.can_quit;
        let pointer = self.input.pointer;
        self.input.world_pointer =
            self.sight.map_or(pointer, |(camera, view)| camera.to_world(view, pointer));
        let chosen = (self.profile.setting("quality").unwrap_or(0.0) as usize).checked_sub(1);
        self.input.quality = chosen
            .and_then(|level| QUALITIES.get(level).copied())
            .unwrap_or(self.affordable_quality);
        &self.input
    }

    /// Reads a file again, if it is the project's keys or settings.
    pub fn reload(&mut self, files: &dyn Files, file: &Path) -> Option<Result<(), Problem>> {
        if file == Path::new(Controls::FILE) {
            return Some(self.controls.reload(files));
        }
        (file == Path::new(Profile::DEFAULTS_FILE)).then(|| self.profile.reload_defaults(files))
    }

    /// Takes back what has been set, entered and rebound since the profile was this.
    pub(crate) fn go_back_to(&mut self, profile: Profile) {
        self.profile.go_back_to(profile);
        self.controls.set_overrides(self.profile.options.bindings.clone());
    }
}
