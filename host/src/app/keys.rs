//! What the window and the pads report: it goes to the inspector, the host or the game.

use winit::keyboard::KeyCode;

use super::App;
use crate::display::window::Event;
use crate::player::input::HostKey;
use crate::player::input::pads::PadEvent;
use crate::tools::control::Command;

impl App {
    pub(super) fn window_event(&mut self, event: Event) {
        let inspector = self.tools.inspector();
        let (is_typing, is_inspecting) =
            (inspector.as_ref().is_some_and(|it| it.has_keyboard()), inspector.is_some());
        match event {
            Event::Panels(input) => inspector.into_iter().for_each(|it| it.feed(&input)),
            // Releases always get through, or a key could stay down. So do function keys, such as
            // the one that closes the inspector.
            Event::Key { code, down: true, .. }
                if is_typing && !(KeyCode::F1..=KeyCode::F12).contains(&code) => {}
            Event::Button { down: true, .. } | Event::Pointer { .. } if is_inspecting => {}
            Event::Key { code, down, is_chord } => {
                // The game gets every key, because Ctrl may be its crouch. To the host, Ctrl+R is not R.
                let key = self.player.controls.change(code.into(), down.into());
                self.act_on(key.filter(|_| !is_chord));
            }
            Event::Button { button, down } => {
                let key = self.player.controls.change(button.into(), down.into());
                self.act_on(key);
            }
            Event::Layout(layout) => {
                self.player.controls.set_layout(layout);
                self.display.needs_frame = true;
            }
            Event::Pointer { place, moved } => self.player.controls.point(place, moved),
            Event::Focus(focused) => self.player.controls.focus(focused),
            Event::Hidden(hidden) => self.display.is_hidden = hidden,
            Event::Quality(quality) => self.player.affordable_quality = quality,
            Event::WantFrame(view) => self.display.wanted_view = Some(view),
            Event::Close => self.end(Ok(())),
        }
    }

    pub(super) fn pad_event(&mut self, pad: usize, event: PadEvent) {
        let key = self.player.controls.pad(pad, event);
        self.act_on(key);
    }

    fn act_on(&mut self, key: Option<HostKey>) {
        if let Some(key) = key
            && let Err(error) = self.host_key(key)
        {
            self.console.status.warn(error);
        }
        self.tell_events();
    }

    fn host_key(&mut self, key: HostKey) -> Result<(), String> {
        let command = match key {
            HostKey::Pause if self.is_playing() => Command::Pause,
            HostKey::Pause => Command::Resume,
            // A player who misses the key beside it must not lose their run.
            HostKey::Restart | HostKey::Reload if self.options.is_shipped => return Ok(()),
            HostKey::Restart => Command::Restart,
            HostKey::Undo => Command::Undo,
            HostKey::Reload => Command::Reload,
            HostKey::Revert => Command::Revert,
            HostKey::Mend => Command::Mend,
            HostKey::StepBack | HostKey::StepForward => {
                if self.simulation.nudge(key == HostKey::StepForward)? {
                    return Ok(());
                }
                Command::Step(1)
            }
            HostKey::QuickSave => {
                let file = self.saves.quick_save()?;
                let tick = self.obey(Command::Save(file.clone()))?["tick"].take();
                self.console.status.say(format!("saved tick {tick} as {}", file.display()));
                return Ok(());
            }
            HostKey::QuickLoad => {
                let file = Some(self.saves.quick_save()?).filter(|file| file.exists());
                Command::Load(file.ok_or("this project has no quick-save yet")?)
            }
            HostKey::Fullscreen => {
                self.player
                    .profile
                    .set("fullscreen".into(), (!self.player.switch("fullscreen")).into());
                self.apply_settings();
                return Ok(());
            }
            HostKey::Inspector => {
                if let Some(window) = self.display.stage.window().filter(|_| self.options.watch) {
                    window.open_panels(self.tools.toggle_inspector());
                }
                return Ok(());
            }
        };
        self.obey(command)?;
        if let (HostKey::Restart | HostKey::QuickLoad, Some(undo)) =
            (key, self.key_for(HostKey::Undo))
            && self.simulation.can_undo()
        {
            self.console.status.say(format!("{undo} goes back to the game before"));
        }
        Ok(())
    }

    /// The name of a host key, if there is one to press.
    pub(super) fn key_for(&self, key: HostKey) -> Option<&str> {
        self.display.stage.window().and(self.player.controls.host_label(key))
    }

    /// Acts on the options that are the host's business.
    pub(super) fn apply_settings(&mut self) {
        let [master, music, sounds] = ["volume", "music_volume", "sound_volume"]
            .map(|name| self.player.profile.setting(name).unwrap_or(1.0));
        self.display.audio.set_volumes(master, music, sounds);
        if let Some(window) = self.display.stage.window() {
            window.set_fullscreen(self.player.switch("fullscreen"));
        }
    }
}
