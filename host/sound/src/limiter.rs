//! Keeps the loudest moment of a fight from clipping.

use super::{Frame, RATE};

/// Anything quieter passes unchanged.
const THRESHOLD: f32 = 0.8;
/// The share of the way that the envelope moves in a frame: up in 1 ms, and down in 200 ms.
const ATTACK: f32 = 1.0 / (0.001 * RATE as f32);
const RELEASE: f32 = 1.0 / (0.2 * RATE as f32);

/// Turns the volume down while the signal is too loud, and rounds off what comes too fast for that.
pub(super) struct Limiter {
    envelope: f32,
}

impl Limiter {
    pub fn new() -> Self {
        Self { envelope: THRESHOLD }
    }

    pub fn limit(&mut self, frame: Frame) -> Frame {
        let peak = frame[0].abs().max(frame[1].abs()).max(THRESHOLD);
        let speed = if peak > self.envelope { ATTACK } else { RELEASE };
        self.envelope += (peak - self.envelope) * speed;
        let gain = THRESHOLD / self.envelope;
        frame.map(|sample| round_off(sample * gain))
    }
}

/// Bends everything past the threshold into the room that is left below 1.
fn round_off(sample: f32) -> f32 {
    const ROOM: f32 = 1.0 - THRESHOLD;
    let excess = sample.abs() - THRESHOLD;
    if excess <= 0.0 {
        sample
    } else {
        (THRESHOLD + ROOM * excess / (ROOM + excess)).copysign(sample)
    }
}
