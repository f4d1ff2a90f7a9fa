//! Passes on what happens in the session.

use anyhow::anyhow;
use hotshot_play::News;
use hotshot_world::Event as Happened;

use super::Game;
use crate::tools::control::Event;

impl Game {
    pub fn tell_news(&mut self) {
        while let Some(news) = self.session.next_news() {
            match news {
                News::Happened(event) => self.tell(event),
                News::Sound(audible) => self.display.audio.hear(audible),
                News::Settings => self.apply_settings(),
                News::Quit => self.end(Ok(())),
                News::Remark(text) => log::info!("{text}"),
                News::Warning(text) => self.console.status.warn(text),
                News::RecordingFailed(error) => {
                    let file = self.options.record.clone().unwrap_or_default();
                    let file = file.display();
                    self.complain(format!("the recording has stopped: {file}: {error}"));
                }
            }
        }
    }

    fn tell(&mut self, event: Happened) {
        let console = &mut self.console;
        match event {
            Happened::Fault { fault, tick } => self.faulted(fault, tick),
            Happened::NonFinite { found, prefab, tick } => {
                self.went_non_finite(&found, prefab, tick)
            }
            Happened::SceneStarted => self.has_read_data = true,
            Happened::SceneRefused(refusal) => {
                console.status.warn(format!("cannot change the scene: {refusal}"))
            }
            Happened::Moved => self.tools.trails.clear(),
            Happened::Changed => {
                self.tools.trails.outdate();
                self.tools.graphs.outdate(&self.session.simulation);
            }
            Happened::LeftPast(changes) => console.world_changed(changes),
            Happened::Looped { from, to, hash } => {
                self.tools.graphs.lap_ended(&self.session.simulation);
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
                    entity: divergence.entity.map(|entity| entity.to_string()),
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
            // The session has dealt with the rest.
            _ => {}
        }
    }

    /// A warning for someone who is watching, and the end of a run that nobody is.
    fn complain(&mut self, message: String) {
        match self.options.ticks {
            None if self.ending.is_none() => self.console.status.warn(message),
            _ => self.end(Err(anyhow!(message))),
        }
    }
}
