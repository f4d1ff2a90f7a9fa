//! The player: their keys, their pointer and their options.

use winit::keyboard::KeyCode;

use super::{Game, Stage};
use crate::display::window::Event;
use crate::player::input::{Control, HostKey};

/// The share of effects at the `quality` settings 1, 2 and 3. At 0 the window decides.
const QUALITIES: [f32; 3] = [0.25, 0.6, 1.0];

impl Game {
    pub(super) fn window_event(&mut self, event: Event) {
        let inspector = self.inspector();
        let (is_typing, is_inspecting) =
            (inspector.as_ref().is_some_and(|it| it.has_keyboard()), inspector.is_some());
        match event {
            Event::Panels(input) => inspector.into_iter().for_each(|it| it.feed(&input)),
            // Releases always get through, or a key could stay down. So do function keys, such as
            // the one that closes the inspector.
            Event::Key { code, down: true }
                if is_typing && !(KeyCode::F1..=KeyCode::F12).contains(&code) => {}
            Event::Button { down: true, .. } | Event::Pointer(_) if is_inspecting => {}
            Event::Key { code, down } => self.control_moved(code.into(), down.into()),
            Event::Button { button, down } => self.control_moved(button.into(), down.into()),
            Event::Pointer(place) => self.controls.point(place),
            Event::Focus(focused) => self.controls.focus(focused),
            Event::Hidden(hidden) => self.is_hidden = hidden,
            Event::Quality(quality) => self.affordable_quality = quality,
            Event::WantFrame(view) => self.wanted_view = Some(view),
            Event::Close => self.end(Ok(())),
        }
    }

    pub(super) fn control_moved(&mut self, control: Control, value: f32) {
        if let Some(key) = self.controls.change(control, value)
            && let Err(error) = self.host_key(key)
        {
            self.status.warn(error);
        }
        self.keep_player_changes();
    }

    fn host_key(&mut self, key: HostKey) -> Result<(), String> {
        match key {
            HostKey::Pause if self.is_playing() => self.paused = true,
            HostKey::Pause => self.resume()?,
            HostKey::Restart => self.restart()?,
            HostKey::Revert => self.revert()?,
            HostKey::StepBack => self.nudge(false)?,
            HostKey::StepForward => self.nudge(true)?,
            HostKey::QuickSave => self.quick_save()?,
            HostKey::QuickLoad => self.quick_load()?,
            HostKey::Fullscreen => {
                self.profile.set("fullscreen".into(), (!self.switch("fullscreen")).into());
                self.apply_settings();
            }
            HostKey::Inspector => self.toggle_inspector(),
        }
        Ok(())
    }

    pub(super) fn resume(&mut self) -> Result<(), String> {
        self.leave_past()?;
        self.paused = false;
        self.status.clear_fault();
        Ok(())
    }

    /// Brings `self.input` up to date.
    pub(super) fn gather_input(&mut self) {
        self.profile.fill(&mut self.input);
        self.controls.fill(&mut self.input);
        let chosen = (self.profile.setting("quality").unwrap_or(0.0) as usize).checked_sub(1);
        self.input.quality = chosen
            .and_then(|level| QUALITIES.get(level).copied())
            .unwrap_or(self.affordable_quality);
    }

    /// Acts on the options that are the host's business.
    pub(super) fn apply_settings(&mut self) {
        let [master, music, sounds] = ["volume", "music_volume", "sound_volume"]
            .map(|name| self.profile.setting(name).unwrap_or(1.0));
        self.audio.set_volumes(master, music, sounds);
        if let Stage::Window(window) = &self.stage {
            window.set_fullscreen(self.switch("fullscreen"));
        }
    }

    /// Stores new bindings, and shows what could not be bound or stored.
    pub(super) fn keep_player_changes(&mut self) {
        if let Some(overrides) = self.controls.take_changed_overrides() {
            self.profile.set_overrides(overrides);
        }
        for message in self.profile.take_messages().into_iter().chain(self.controls.take_message())
        {
            self.status.warn(message);
        }
    }

    fn switch(&self, setting: &str) -> bool {
        self.profile.setting(setting).is_some_and(|value| value != 0.0)
    }
}
