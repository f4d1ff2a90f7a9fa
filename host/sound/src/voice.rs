//! One clip as it plays.

use hotshot_api::Voice as Asked;

use super::{Frame, RATE, Source};

/// The share of its way that a changed volume, pitch or pan goes in a frame: most of it in a tick.
const GLIDE: f32 = 1.0 / 400.0;

/// A level that slides to its target, because a jump would click.
#[derive(Clone, Copy)]
pub(super) struct Ramp {
    pub level: f32,
    pub target: f32,
    step: f32,
}

impl Ramp {
    /// A level that takes `seconds` to go from 0 to 1.
    pub fn new(level: f32, target: f32, seconds: f32) -> Self {
        Self { level, target, step: 1.0 / (seconds * RATE as f32) }
    }

    /// Moves on by a frame.
    pub fn advance(&mut self) -> f32 {
        self.level += (self.target - self.level).clamp(-self.step, self.step);
        self.level
    }

    pub fn is_off(&self) -> bool {
        self.level == 0.0 && self.target == 0.0
    }
}

pub(super) struct Voice {
    pub source: Source,
    /// In the clip's frames. A loop counts on.
    position: f64,
    /// The last four frames that were taken from the source, and how many have been.
    near: [Frame; 4],
    taken: u64,
    /// The left gain, the right gain and the pitch, and what they glide to.
    levels: [f32; 3],
    pub goal: [f32; 3],
    fade: Ramp,
    /// What gameplay last asked of it, if it keeps hold of it, and whether that was in this tick.
    pub asked: Option<(Asked, bool)>,
}

impl Voice {
    pub fn once(source: Source, levels: [f32; 3]) -> Self {
        Self {
            position: 0.0,
            near: [[0.0; 2]; 4],
            taken: 0,
            source,
            levels,
            goal: levels,
            asked: None,
            fade: Ramp::new(1.0, 1.0, 1.0),
        }
    }

    pub fn fading_in(source: Source, levels: [f32; 3], fade_seconds: f32) -> Self {
        let fade = Ramp::new(0.0, 1.0, fade_seconds);
        Self { fade, ..Self::once(source, levels) }
    }

    /// Ends it gently, or at once if none of it has been heard.
    pub fn fade_out(&mut self, seconds: f32) {
        let heard = self.position > 0.0;
        self.fade = Ramp::new(if heard { self.fade.level } else { 0.0 }, 0.0, seconds);
    }

    /// Brings it back from wherever it has faded to.
    pub fn fade_in(&mut self, seconds: f32) {
        self.fade = Ramp::new(self.fade.level, 1.0, seconds);
    }

    pub fn is_fading_out(&self) -> bool {
        self.fade.target == 0.0
    }

    pub fn is_over(&self) -> bool {
        // One that is still asked for stays, or the next tick would start it again.
        let is_held = self.asked.is_some() && !self.is_fading_out();
        self.fade.is_off() || self.has_ended() && !is_held
    }

    fn has_ended(&self) -> bool {
        !self.source.is_looped && self.position >= self.source.clip.frames as f64
    }

    /// How much would be lost by stopping it now: its volume times the time that it has left.
    pub fn worth(&self) -> f32 {
        let left = (self.source.clip.frames as f64 - self.position) / self.step();
        self.levels[0].max(self.levels[1]) * self.fade.level * left as f32
    }

    /// The clip's frames for each of ours.
    fn step(&self) -> f64 {
        f64::from(self.levels[2]) / f64::from(RATE) * f64::from(self.source.rate)
    }

    /// Adds its next frames to `out`.
    pub fn mix_into(&mut self, out: &mut [Frame]) {
        if self.has_ended() {
            return;
        }
        let glides = self.levels != self.goal;
        for frame in out {
            if glides {
                for (level, goal) in self.levels.iter_mut().zip(self.goal) {
                    let gap = goal - *level;
                    *level = if gap.abs() < 1e-3 { goal } else { *level + gap * GLIDE };
                }
            }
            let index = self.position as u64;
            // One frame before this one, and two after.
            while self.taken < index + 3 {
                let next = self.source.next_frame();
                let [_, a, b, c] = self.near;
                (self.near, self.taken) = ([a, b, c, next], self.taken + 1);
            }
            let (between, fade) = ((self.position - index as f64) as f32, self.fade.advance());
            for (side, sample) in frame.iter_mut().enumerate() {
                let near = self.near.map(|frame| frame[side]);
                *sample += cubic(near, between) * self.levels[side] * fade;
            }
            self.position += self.step();
        }
    }
}

/// The Catmull-Rom curve through four samples, at `t` between the middle two.
fn cubic([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}
