//! Passes on what happens in the simulation.

use anyhow::anyhow;
use hotshot_api::{Input, Request};
use hotshot_world::{Event as Happened, State};

use super::App;
use crate::tools::control::Event;

impl App {
    pub(super) fn tell_events(&mut self) {
        while let Some(event) = self.simulation.next_event() {
            self.tell(event);
        }
        self.tell_misses();
        self.player
            .take_messages()
            .into_iter()
            .for_each(|message| self.console.status.warn(message));
    }

    fn tell(&mut self, event: Happened) {
        let console = &mut self.console;
        match event {
            Happened::Request(request) => self.serve(request),
            Happened::Fault { fault, tick } => self.faulted(fault, tick),
            Happened::NonFinite { found, prefab, tick } => {
                let (field, value) = (&found.field, found.value.to_string());
                let owner = prefab
                    .zip(found.entity)
                    .map(|(prefab, entity)| format!(" of {prefab} {entity}"));
                let message =
                    format!("{field}{} became {value} on tick {tick}", owner.unwrap_or_default());
                let entity = found.entity.map(|entity| entity.to_string());
                console.event(&Event::NonFinite { entity, field, value, tick, message: &message });
                console.status.warn(message);
            }
            Happened::SceneStarted => self.report_data(&[], &[]),
            Happened::SceneRefused(refusal) => {
                console.status.warn(format!("cannot change the scene: {refusal}"))
            }
            Happened::Moved => self.tools.trails.clear(),
            Happened::Changed => self.tools.trails.outdate(),
            Happened::LeftPast(changes) => console.world_changed(changes),
            Happened::Looped { from, to, hash } => {
                console.event(&Event::Looped { from, to, hash: format!("{hash:016x}") })
            }
            Happened::Drifted { tick, field } => {
                let message = format!(
                    "gameplay is not deterministic: on tick {tick} the same world and input gave another \
                     {field}, so loops and replays drift; use `world.rng()` and `world.tick()`, not a \
                     clock, a static or another generator"
                );
                console.event(&Event::NotDeterministic { tick, field: &field, message: &message });
                console.status.warn(message);
            }
            Happened::ReplayDiverged(divergence) => {
                console.event(&Event::ReplayDiverged {
                    tick: divergence.tick,
                    fields: &divergence.fields,
                });
                self.complain(divergence.to_string());
            }
            Happened::ReplayEnded { tick, diverged } => {
                console.event(&Event::ReplayEnded { tick, diverged });
                console.status.say(format!("the replay has ended on tick {tick}"));
            }
            Happened::ReplayStopped => {
                console.status.say("the replay has stopped; the controls are yours".to_owned())
            }
            Happened::RecordingFailed(problem) => {
                self.complain(format!("the recording has stopped: {problem}"))
            }
        }
    }

    fn serve(&mut self, request: Request) {
        match request {
            Request::Sound { sound, volume, pitch, pan } => {
                self.display.audio.play(sound, volume, pitch, pan)
            }
            Request::Music(music) => self.display.audio.music(music),
            Request::Quit => self.end(Ok(())),
            Request::Score(score) => self.player.profile.add_score(score),
            Request::Set(setting, value) => {
                self.player.profile.set(setting, value);
                self.apply_settings();
            }
            Request::Rebind(action) => self.player.controls.rebind(Input::ANYONE, action),
            Request::RebindPlayer(player, action) => self.player.controls.rebind(player, action),
            Request::ResetBindings => self.player.controls.reset_bindings(),
            Request::Save(slot) | Request::Load(slot) => {
                if let Err(error) =
                    self.use_slot(slot.as_str(), matches!(request, Request::Save(_)))
                {
                    self.console.status.warn(error);
                }
            }
            _ => {}
        }
    }

    fn use_slot(&mut self, slot: &str, is_save: bool) -> Result<(), String> {
        let [to_write, to_read] = self.saves.slot(slot)?;
        if is_save {
            return self
                .simulation
                .present()
                .save(&to_write)
                .map_err(|problem| problem.to_string());
        }
        if !to_read.exists() {
            return Err(format!("nothing is saved in the slot `{slot}`"));
        }
        let save = State::load(&to_read).map_err(|problem| problem.to_string())?;
        let loaded = self.simulation.load(&save, slot);
        let changes =
            loaded.map_err(|refusal| format!("cannot load the slot `{slot}`: {refusal}"))?;
        changes.iter().for_each(|change| log::info!("{change}"));
        Ok(())
    }

    /// A warning for someone who is watching, and the end of a run that nobody is.
    fn complain(&mut self, message: String) {
        match self.options.ticks {
            Some(_) => self.end(Err(anyhow!(message))),
            None => self.console.status.warn(message),
        }
    }
}
