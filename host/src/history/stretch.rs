//! A part of the past that is played again and again.

use hotshot_api::Input;
use hotshot_world::State;

use super::Timeline;

/// It has its own copy of what it needs, because each lap writes over the history of the last.
pub struct Stretch {
    /// The world that each lap sets out from.
    pub start: State,
    inputs: Vec<Input>,
}

impl Stretch {
    pub fn cut(timeline: &mut Timeline, from: u64, to: u64) -> Result<Self, String> {
        if from >= to {
            return Err(format!("a loop must end after it starts, and {to} is not after {from}"));
        }
        timeline.state_at(to)?;
        Ok(Self { start: timeline.state_at(from)?, inputs: timeline.inputs(from + 1..=to) })
    }

    pub fn from(&self) -> u64 {
        self.start.tick()
    }

    pub fn to(&self) -> u64 {
        self.from() + self.inputs.len() as u64
    }

    /// The inputs that lead on from a tick to the end. Outside the stretch there are none.
    pub fn inputs_after(&self, tick: u64) -> &[Input] {
        let done = tick.checked_sub(self.from());
        done.and_then(|done| self.inputs.get(done as usize..)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::Recording;
    use crate::testing::world;

    #[test]
    fn it_holds_the_inputs_between_its_ends() {
        let (mut timeline, mut state) = (Timeline::new(Recording::On), world(4));
        for tick in 1..=9 {
            state.set_tick(tick);
            timeline.record(&state, &Input { quality: tick as f32, ..Input::default() }, true);
        }
        let stretch = Stretch::cut(&mut timeline, 3, 6).unwrap();
        let after = |tick| stretch.inputs_after(tick).iter().map(|input| input.quality as u32);
        let found = [2, 3, 5, 6, 7].map(|tick| after(tick).collect::<Vec<_>>());
        assert_eq!(found, [vec![], vec![4, 5, 6], vec![6], vec![], vec![]]);

        let mut error = |from, to| Stretch::cut(&mut timeline, from, to).err().unwrap();
        assert!(error(3, 3).contains("must end after"));
        assert!(error(3, 10).contains("has ticks 1 to 9"));
    }
}
