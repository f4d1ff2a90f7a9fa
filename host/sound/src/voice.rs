//! One clip as it plays.

use super::{Frame, RATE, Source};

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
    /// The clip's seconds for each of our frames.
    pace: f64,
    gains: Frame,
    fade: Ramp,
}

impl Voice {
    pub fn once(source: Source, pitch: f32, gains: Frame) -> Self {
        Self {
            position: 0.0,
            near: [[0.0; 2]; 4],
            taken: 0,
            pace: f64::from(pitch) / f64::from(RATE),
            source,
            gains,
            fade: Ramp::new(1.0, 1.0, 1.0),
        }
    }

    pub fn fading_in(source: Source, fade_seconds: f32) -> Self {
        let fade = Ramp::new(0.0, 1.0, fade_seconds);
        Self { fade, ..Self::once(source, 1.0, [1.0; 2]) }
    }

    /// Ends it gently, or at once if none of it has been heard.
    pub fn fade_out(&mut self, seconds: f32) {
        let heard = self.position > 0.0;
        self.fade = Ramp::new(if heard { self.fade.level } else { 0.0 }, 0.0, seconds);
    }

    pub fn is_fading_out(&self) -> bool {
        self.fade.target == 0.0
    }

    pub fn is_over(&self) -> bool {
        self.fade.is_off()
            || !self.source.is_looped && self.position >= self.source.clip.frames as f64
    }

    /// How much would be lost by stopping it now: its volume times the time that it has left.
    pub fn worth(&self) -> f32 {
        let left = (self.source.clip.frames as f64 - self.position) / self.step();
        self.gains[0].max(self.gains[1]) * self.fade.level * left as f32
    }

    /// The clip's frames for each of ours.
    fn step(&self) -> f64 {
        self.pace * f64::from(self.source.rate)
    }

    /// Adds its next frames to `out`.
    pub fn mix_into(&mut self, out: &mut [Frame]) {
        for frame in out {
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
                *sample += cubic(near, between) * self.gains[side] * fade;
            }
            self.position += self.step();
        }
    }
}

/// The Catmull-Rom curve through four samples, at `t` between the middle two.
fn cubic([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}
