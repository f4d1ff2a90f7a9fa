//! What the music and the jingles are played on.

use crate::synth::{Filter, Noise, Oscillator, Signal, decay, drive, glide, render, rise, wobble};

/// A sine that drops in pitch: a kick drum, a tom, or the weight in an impact.
pub fn thump(from: f32, to: f32, seconds: f32) -> Signal {
    let mut body = Oscillator::default();
    render(seconds, |t| {
        drive(2.0 * body.sine(glide(from, to, t, seconds / 10.0)) * decay(t, seconds / 4.0))
    })
}

pub fn snare() -> Signal {
    let (mut noise, mut wires, mut skin) =
        (Noise::new(1), Filter::default(), Oscillator::default());
    render(0.25, |t| {
        2.2 * wires.band(noise.white(), 2600.0, 0.5) * decay(t, 0.065)
            + 0.7 * skin.sine(glide(290.0, 180.0, t, 0.015)) * decay(t, 0.04)
    })
}

/// A closed hi-hat when short, and a crash when long.
pub fn cymbal(seconds: f32, seed: u64) -> Signal {
    let (mut noise, mut filter) = (Noise::new(seed), Filter::default());
    render(seconds, |t| 2.0 * filter.band(noise.white(), 8000.0, 1.3) * decay(t, seconds / 4.0))
}

pub fn bass(hertz: f32, seconds: f32, brightness: f32) -> Signal {
    let [mut saw, mut sub] = [Oscillator::at(0.5), Oscillator::default()];
    let mut filter = Filter::default();
    render(seconds, |t| {
        let growl = filter.low(saw.saw(hertz), glide(brightness, 260.0, t, 0.06), 1.6);
        drive(1.5 * growl + 0.6 * sub.sine(hertz)) * decay(t, 0.4)
    })
}

pub fn pluck(hertz: f32, seconds: f32, brightness: f32) -> Signal {
    let (mut pulse, mut filter) = (Oscillator::default(), Filter::default());
    render(seconds, |t| {
        filter.low(pulse.pulse(hertz, 0.3), glide(brightness, hertz * 1.2, t, 0.05), 1.4)
            * decay(t, seconds / 2.5)
    })
}

/// Three detuned saws that swell in and out.
pub fn pad(hertz: f32, seconds: f32) -> Signal {
    let (mut saws, mut filter) = ([0.0, 0.37, 0.71].map(Oscillator::at), Filter::default());
    render(seconds, |t| {
        let detuned = saws.iter_mut().zip([0.994, 1.0, 1.007]);
        let chorus: f32 = detuned.map(|(saw, detune)| saw.saw(hertz * detune)).sum();
        filter.low(chorus / 2.0, 900.0 + 900.0 * rise(t, seconds), 0.8)
            * rise(t, 0.25)
            * rise(seconds - t, 0.35)
    })
}

/// A saw and a square, with a vibrato that comes in on long notes.
pub fn lead(hertz: f32, seconds: f32) -> Signal {
    let [mut saw, mut square] = [Oscillator::default(); 2];
    let mut filter = Filter::default();
    render(seconds, |t| {
        let hertz = hertz * (1.0 + 0.007 * wobble(t, 5.5) * rise(t - 0.15, 0.3));
        let raw = saw.saw(hertz * 1.003) + 0.5 * square.pulse(hertz * 0.997, 0.5);
        filter.low(raw, glide(4500.0, 2200.0, t, 0.15), 0.9)
            * rise(t, 0.008)
            * glide(1.0, 0.7, t, 0.15)
    })
}

/// A glassy chime: one sine bends another.
pub fn bell(hertz: f32, seconds: f32) -> Signal {
    let [mut carrier, mut modulator] = [Oscillator::default(); 2];
    render(seconds, |t| {
        let bend = 2.5 * modulator.sine(2.0 * hertz) * decay(t, seconds / 5.0);
        carrier.sine(hertz * (1.0 + bend)) * decay(t, seconds / 4.0)
    })
}
