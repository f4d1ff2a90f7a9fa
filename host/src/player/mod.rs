//! The player: their controls, and the options, scores and saves that are kept for them.

mod autosave;
mod folders;
pub mod input;
mod opening;
mod options;
mod profile;
mod progress;
mod saves;
pub(crate) mod stored;
#[cfg(test)]
mod tests;

use std::path::Path;

use glam::Vec2;
use hotshot_api::{Camera, Input};
use hotshot_world::{GameFile, Problem};

pub use folders::Folders;
use input::Controls;
pub(crate) use opening::Opening;
pub use profile::Profile;
pub(crate) use saves::Saves;

/// The share of effects at the `quality` settings 1, 2 and 3. At 0 the window decides.
const QUALITIES: [f32; 3] = [0.25, 0.6, 1.0];

/// All that goes into a tick's input.
pub(crate) struct Player {
    pub controls: Controls,
    pub profile: Profile,
    /// The share of effects that the window can afford.
    pub affordable_quality: f32,
    /// The camera of the frame on screen, if it has one, and the size of its view.
    pub sight: Option<(Camera, Vec2)>,
    input: Input,
}

impl Player {
    /// With no window there is no player: such a run starts from their files, and writes its own.
    pub fn load(root: &Path, game: &GameFile, has_window: bool) -> Result<Self, Problem> {
        let mut controls = Controls::load(root)?;
        let profile =
            Profile::open(root, Folders::of_game(game, has_window), Folders::of_game(game, true));
        controls.set_overrides(profile.overrides().clone());
        Ok(Self {
            controls,
            profile,
            affordable_quality: 1.0,
            sight: None,
            input: Input::default(),
        })
    }

    /// The input as it is now.
    pub fn gather(&mut self) -> &Input {
        self.profile.fill(&mut self.input);
        self.controls.fill(&mut self.input);
        let pointer = self.input.pointer;
        self.input.world_pointer =
            self.sight.map_or(pointer, |(camera, view)| camera.to_world(view, pointer));
        let chosen = (self.profile.setting("quality").unwrap_or(0.0) as usize).checked_sub(1);
        self.input.quality = chosen
            .and_then(|level| QUALITIES.get(level).copied())
            .unwrap_or(self.affordable_quality);
        &self.input
    }

    pub fn switch(&self, setting: &str) -> bool {
        self.profile.setting(setting).is_some_and(|value| value != 0.0)
    }

    /// Reads a file again, if it is the project's keys or settings.
    pub fn reload(&mut self, root: &Path, file: &Path) -> Option<Result<(), Problem>> {
        if file == Path::new(Controls::FILE) {
            return Some(self.controls.reload(root));
        }
        (file == Path::new(Profile::DEFAULTS_FILE)).then(|| self.profile.reload_defaults(root))
    }

    /// Stores new bindings, and returns what could not be bound or stored.
    pub fn take_messages(&mut self) -> Vec<String> {
        if let Some(overrides) = self.controls.take_changed_overrides() {
            self.profile.set_overrides(overrides);
        }
        self.profile.take_messages().into_iter().chain(self.controls.take_message()).collect()
    }
}
