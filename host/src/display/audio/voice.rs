//! One clip as it plays.

use std::sync::Arc;

use super::{Clip, Frame, RATE};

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
    pub clip: Arc<Clip>,
    /// In the clip's frames.
    position: f64,
    /// The clip's frames for each of ours.
    step: f64,
    gains: Frame,
    looped: bool,
    fade: Ramp,
}

impl Voice {
    pub fn once(clip: &Arc<Clip>, pitch: f32, gains: Frame) -> Self {
        Self {
            clip: clip.clone(),
            position: 0.0,
            step: f64::from(pitch) * f64::from(clip.rate()) / f64::from(RATE),
            gains,
            looped: false,
            fade: Ramp::new(1.0, 1.0, 1.0),
        }
    }

    pub fn looped(clip: &Arc<Clip>, fade_seconds: f32) -> Self {
        let fade = Ramp::new(0.0, 1.0, fade_seconds);
        Self { looped: true, fade, ..Self::once(clip, 1.0, [1.0; 2]) }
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
        self.fade.is_off() || self.position >= self.clip.frames() as f64
    }

    /// How much would be lost by stopping it now: its volume times the time that it has left.
    pub fn worth(&self) -> f32 {
        let left = (self.clip.frames() as f64 - self.position) / self.step;
        self.gains[0].max(self.gains[1]) * self.fade.level * left as f32
    }

    /// Adds its next frames to `out`.
    pub fn mix_into(&mut self, out: &mut [Frame]) {
        let frames = self.clip.frames();
        for frame in out {
            let index = self.position as usize;
            let between = (self.position - index as f64) as f32;
            // One frame before and two after. Past either end, a loop wraps and the rest is silent.
            let before =
                index.checked_sub(1).unwrap_or(if self.looped { frames - 1 } else { frames });
            let near = [before, index, index + 1, index + 2].map(|at| {
                self.clip.frame(if self.looped && at >= frames { at % frames } else { at })
            });
            let fade = self.fade.advance();
            for (side, sample) in frame.iter_mut().enumerate() {
                *sample += cubic(near.map(|frame| frame[side]), between) * self.gains[side] * fade;
            }
            self.position += self.step;
            if self.looped && self.position >= frames as f64 {
                self.position %= frames as f64;
            }
        }
    }
}

/// The Catmull-Rom curve through four samples, at `t` between the middle two.
fn cubic([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}
