//! What the window and the pads report: it goes to the inspector, the host or the game.

use hotshot_play::input::{HostKey, MouseButton};

use super::App;
use crate::display::window::Event;
use crate::tools::control::Command;

const QUICK_SAVE: &str = "quick.save";

impl App {
    pub(super) fn window_event(&mut self, event: Event) {
        let inspector = self.game.tools.inspector();
        let (is_typing, is_inspecting) =
            (inspector.as_ref().is_some_and(|it| it.has_keyboard()), inspector.is_some());
        let is_pointing = inspector.as_ref().is_some_and(|it| it.has_pointer());
        match event {
            Event::Panels(input) => inspector.into_iter().for_each(|it| it.feed(&input)),
            // Releases always get through, or a key could stay down. So do function keys, such as
            // the one that closes the inspector.
            Event::Key { code, down: true, .. } if is_typing && !code.is_function_key() => {}
            Event::Text(_) | Event::Composing(_) if is_typing => {}
            Event::Button { down: true, .. } | Event::Pointer { .. } if is_pointing => {}
            // These look around.
            Event::Button { button: MouseButton::Middle, down: true } | Event::Wheel(_)
                if is_inspecting => {}
            Event::Key { code, down, is_chord, text } => {
                // The game gets every key, because Ctrl may be its crouch. To the host, Ctrl+R is not R.
                let key = self.game.session.player.controls.change(code.into(), down.into());
                if key.is_none() {
                    self.window_event(Event::Text(text));
                }
                self.act_on(key.filter(|_| !is_chord));
            }
            Event::Text(text) if self.game.session.player.controls.wants_text() => {
                self.game.session.player.controls.type_text(&text);
            }
            Event::Text(_) => {}
            Event::Composing(text) => self.game.session.player.controls.compose(&text),
            Event::Wheel(notches) => self.game.session.player.controls.turn_wheel(notches),
            Event::Fullscreen(is_on) => self.game.session.set("fullscreen", is_on.into()),
            Event::Button { button, down } => {
                let key = self.game.session.player.controls.change(button.into(), down.into());
                self.act_on(key);
            }
            Event::Layout(layout) => {
                self.game.session.player.controls.set_layout(layout);
                self.game.display.needs_frame = true;
            }
            Event::Pointer { place, moved } => {
                let place = self.game.tools.in_games_view(self.game.display.frame.list.view, place);
                self.game.session.player.controls.point(place, moved)
            }
            Event::Focus(focused) => self.game.session.player.controls.focus(focused),
            Event::Hidden(hidden) => self.game.display.is_hidden = hidden,
            Event::Quality(quality) => self.game.session.player.affordable_quality = quality,
            Event::WantFrame(view) => self.game.display.wanted_view = Some(view),
            Event::Close => self.game.end(Ok(())),
        }
    }

    pub(super) fn act_on(&mut self, key: Option<HostKey>) {
        if let Some(key) = key
            && let Err(error) = self.host_key(key)
        {
            self.game.console.status.warn(error);
        }
        self.tell_news();
    }

    fn host_key(&mut self, key: HostKey) -> Result<(), String> {
        let command = match key {
            HostKey::Pause if self.game.is_playing() => Command::Pause,
            HostKey::Pause => Command::Resume,
            HostKey::Restart => Command::Restart,
            HostKey::Undo => Command::Undo,
            HostKey::Reload => Command::Reload,
            HostKey::Revert => Command::Revert,
            HostKey::Mend => Command::Mend,
            HostKey::StepBack | HostKey::StepForward => {
                if self.game.session.simulation.nudge(key == HostKey::StepForward)? {
                    return Ok(());
                }
                Command::Step(1)
            }
            HostKey::QuickSave => {
                let folder = self.game.saves_folder()?;
                // If this fails, so does saving, with the reason.
                std::fs::create_dir_all(&folder).ok();
                let file = folder.join(QUICK_SAVE);
                let tick = self.obey(Command::Save(file.clone()))?["tick"].take();
                self.game.console.status.say(format!("saved tick {tick} as {}", file.display()));
                return Ok(());
            }
            HostKey::QuickLoad => {
                let file =
                    Some(self.game.saves_folder()?.join(QUICK_SAVE)).filter(|file| file.exists());
                Command::Load(file.ok_or("this project has no quick-save yet")?)
            }
            HostKey::Fullscreen => {
                let is_on = self.game.session.player.profile.switch("fullscreen");
                self.game.session.set("fullscreen", (!is_on).into());
                return Ok(());
            }
            HostKey::Inspector => {
                if let Some(window) =
                    self.game.display.stage.window().filter(|_| self.game.options.watch)
                {
                    window.open_panels(self.game.tools.toggle_inspector());
                }
                self.game.expect_questions();
                return Ok(());
            }
        };
        self.obey(command)?;
        if let (HostKey::Restart | HostKey::QuickLoad, Some(undo)) =
            (key, self.game.key_for(HostKey::Undo))
            && self.game.session.simulation.games.can_undo()
        {
            self.game.console.status.say(format!("{undo} goes back to the game before"));
        }
        Ok(())
    }
}
