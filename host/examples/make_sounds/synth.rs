//! Oscillators, filters and envelopes. Times are in seconds and frequencies in hertz.

use std::f32::consts::{PI, TAU};

use hotshot_api::Rng;
use hotshot_api::math::{exp, pow, sin};

/// Several times the files' rate, so that saws and distortion do not alias.
pub const RATE: f32 = 96_000.0;

pub type Signal = Vec<f32>;

pub fn samples(seconds: f32) -> usize {
    (seconds * RATE).round() as usize
}

/// Calls `wave` with each instant, and rounds off both ends so that they do not click.
pub fn render(seconds: f32, mut wave: impl FnMut(f32) -> f32) -> Signal {
    let release = (seconds * 0.2).min(0.04);
    let instants = (0..samples(seconds)).map(|index| index as f32 / RATE);
    instants.map(|t| wave(t) * rise(t, 0.001) * rise(seconds - t, release)).collect()
}

/// From 0 to 1 in `time`, smoothly.
pub fn rise(t: f32, time: f32) -> f32 {
    let x = (t / time).clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

/// From 1 toward 0, two thirds of the way in each `time`.
pub fn decay(t: f32, time: f32) -> f32 {
    exp(-t / time)
}

/// From one value toward another, as [`decay`] goes.
pub fn glide(from: f32, to: f32, t: f32, time: f32) -> f32 {
    to + (from - to) * decay(t, time)
}

/// A slow sine, for vibrato and tremolo.
pub fn wobble(t: f32, hertz: f32) -> f32 {
    sin(TAU * hertz * t)
}

/// Soft distortion, which never passes 1.
pub fn drive(sample: f32) -> f32 {
    sample / (1.0 + sample * sample).sqrt()
}

/// The frequency of a note such as `A4`, `G#3` or `Bb2`.
pub fn note(name: &str) -> f32 {
    let semitone = "C.D.EF.G.A.B".find(&name[..1]).expect("a note starts with A to G") as i32;
    let (accidental, octave) = name[1..].split_at(name.len() - 2);
    let shift = i32::from(accidental == "#") - i32::from(accidental == "b");
    let octave: i32 = octave.parse().expect("a note ends with its octave");
    440.0 * pow(2.0, (semitone + shift - 9 + 12 * (octave - 4)) as f32 / 12.0)
}

/// Each call gives the next sample.
#[derive(Clone, Copy, Default)]
pub struct Oscillator {
    phase: f32,
}

impl Oscillator {
    pub fn at(phase: f32) -> Self {
        Self { phase }
    }

    pub fn sine(&mut self, hertz: f32) -> f32 {
        sin(TAU * self.advance(hertz))
    }

    pub fn saw(&mut self, hertz: f32) -> f32 {
        smooth_saw(self.advance(hertz), hertz)
    }

    /// A square wave when `width` is a half, and thinner below that.
    pub fn pulse(&mut self, hertz: f32, width: f32) -> f32 {
        let phase = self.advance(hertz);
        smooth_saw(phase, hertz) - smooth_saw((phase + width).fract(), hertz)
    }

    fn advance(&mut self, hertz: f32) -> f32 {
        self.phase = (self.phase + hertz / RATE).rem_euclid(1.0);
        self.phase
    }
}

/// A saw whose jump is spread over two samples (PolyBLEP).
fn smooth_saw(phase: f32, hertz: f32) -> f32 {
    let step = hertz / RATE;
    let (after, before) = ((1.0 - phase / step).max(0.0), (1.0 - (1.0 - phase) / step).max(0.0));
    2.0 * phase - 1.0 + after * after - before * before
}

pub struct Noise(Rng);

impl Noise {
    pub fn new(seed: u64) -> Self {
        Self(Rng::new(seed))
    }

    pub fn white(&mut self) -> f32 {
        self.0.range(-1.0..1.0)
    }
}

/// A state-variable filter. A `q` of 0.7 is flat, and more rings.
#[derive(Clone, Copy, Default)]
pub struct Filter {
    band: f32,
    low: f32,
}

impl Filter {
    pub fn low(&mut self, sample: f32, hertz: f32, q: f32) -> f32 {
        self.step(sample, hertz, q).0
    }

    pub fn band(&mut self, sample: f32, hertz: f32, q: f32) -> f32 {
        self.step(sample, hertz, q).1 / q
    }

    pub fn high(&mut self, sample: f32, hertz: f32) -> f32 {
        let (low, band) = self.step(sample, hertz, 0.7);
        sample - low - band / 0.7
    }

    fn step(&mut self, sample: f32, hertz: f32, q: f32) -> (f32, f32) {
        // Far below the rate, an angle is close enough to its tangent.
        let g = PI * hertz / RATE;
        let band = (self.band + g * (sample - self.low)) / (1.0 + g * (g + 1.0 / q));
        let low = self.low + g * band;
        (self.band, self.low) = (2.0 * band - self.band, 2.0 * low - self.low);
        (low, band)
    }
}
