//! A replay that is being played.

use hotshot_api::Input;
use hotshot_world::{Cue, Divergence, Problem, Replay, State};
use serde_json::{Value, json};

pub struct Playback {
    replay: Replay,
    /// The input of a tick that has not ended well yet. After a fault it is given again.
    pending: Option<Input>,
    played: u64,
    divergence: Option<Divergence>,
}

impl Playback {
    pub fn new(replay: Replay) -> Self {
        Self { replay, pending: None, played: 0, divergence: None }
    }

    /// A warning, if the file's end is missing.
    pub fn cut(&self) -> Option<Problem> {
        self.replay.cut()
    }

    /// What to do next, or `None` at the end.
    pub fn next_cue(&mut self) -> Result<Option<Cue>, Problem> {
        if let Some(input) = self.pending {
            return Ok(Some(Cue::Tick(input)));
        }
        let cue = self.replay.next_cue()?;
        if let Some(Cue::Tick(input)) = cue {
            self.pending = Some(input);
        }
        Ok(cue)
    }

    /// Takes the outcome of a tick. Only the first divergence is returned: the rest follow from it.
    pub fn ticked(&mut self, state: &State) -> Option<Divergence> {
        (self.pending, self.played) = (None, self.played + 1);
        if self.divergence.is_some() {
            return None;
        }
        self.divergence = self.replay.check(state).err();
        self.divergence.clone()
    }

    pub fn has_ticks_left(&self) -> bool {
        self.played < self.replay.ticks()
    }

    pub fn has_diverged(&self) -> bool {
        self.divergence.is_some()
    }

    /// What `stats` says.
    pub fn to_json(&self) -> Value {
        let diverged_at = self.divergence.as_ref().map(|divergence| divergence.tick);
        json!({ "played": self.played, "ticks": self.replay.ticks(), "diverged_at": diverged_at })
    }
}

#[cfg(test)]
mod tests {
    use hotshot_world::Recorder;

    use super::*;
    use crate::saves::Opening;
    use crate::testing::world;

    #[test]
    fn a_faulted_tick_is_cued_again_and_a_divergence_is_told_once() {
        let folder = tempfile::tempdir().unwrap();
        let (file, mut state) = (folder.path().join("a.replay"), world(4));
        let mut recorder = Recorder::create(&file, &state).unwrap();
        for tick in 1..=3 {
            state.set_tick(tick);
            let input = Input { quality: tick as f32, ..Input::default() };
            recorder.after_tick(&state, &input).unwrap();
        }
        recorder.finish(&state).unwrap();

        let Ok(Opening::Replay(_, mut state, mut playback)) = Opening::replay(&file) else {
            panic!("the replay does not open")
        };
        let mut told = Vec::new();
        for tick in 1..=3 {
            for _attempt in 0..2 {
                let Ok(Some(Cue::Tick(input))) = playback.next_cue() else { panic!("no tick") };
                assert_eq!(input.quality, tick as f32);
            }
            state.set_tick(tick);
            if tick == 2 {
                state.spawn("rock", None).unwrap();
            }
            told.push(playback.ticked(&state).map(|divergence| divergence.tick));
        }
        assert_eq!(told, [None, Some(2), None]);
        assert!(!playback.has_ticks_left());
    }
}
