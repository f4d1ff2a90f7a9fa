//! The sound effects. Those with a pitch are in the music's key, A minor.

use hotshot_api::math::pow;

use crate::Recipe;
use crate::instruments::{bell, cymbal, lead, pad, pluck, thump};
use crate::synth::{
    Filter, Noise, Oscillator, Signal, decay, drive, glide, note, render, rise, wobble,
};
use crate::track::Track;

/// The more often a sound is heard, the quieter it is.
pub const RECIPES: &[Recipe] = &[
    ("laser", -21.0, laser),
    ("enemy_shot", -21.0, enemy_shot),
    ("hit", -22.0, hit),
    ("hurt", -13.0, hurt),
    ("bump", -19.0, bump),
    ("explode_small", -18.0, || explosion(0.35, 4200.0, 1)),
    ("explode", -15.0, || explosion(0.7, 3200.0, 2)),
    ("explode_big", -11.0, explode_big),
    ("spawn", -22.0, spawn),
    ("pickup", -22.0, || run(0.2, bell, "E6 A6", 0.04, 0.15)),
    ("repair", -18.0, || run(0.55, bell, "A4 C5 E5 A5", 0.06, 0.3).reverb(0.5, 0.2)),
    ("upgrade", -15.0, upgrade),
    ("bomb", -11.0, bomb),
    ("shield", -18.0, shield),
    ("charge", -20.0, charge),
    ("zap", -21.0, zap),
    ("warning", -16.0, warning),
    ("wave", -17.0, || run(0.7, lead, "A3+A4 E4+E5", 0.14, 0.26).echo(0.16, 0.35)),
    ("extra_life", -15.0, extra_life),
    ("multiplier", -20.0, || run(0.35, chip, "A5 D6 E6", 0.045, 0.14).echo(0.09, 0.25)),
    ("thrust", -27.0, thrust),
    ("menu_move", -24.0, || bell(note("E5"), 0.07).into()),
    ("menu_select", -20.0, || run(0.28, chip, "A4 E5 A5", 0.04, 0.16)),
    ("menu_back", -22.0, || run(0.2, chip, "E5 A4", 0.06, 0.13)),
    ("win", -14.0, win),
    ("lose", -15.0, lose),
];

/// Plays `notes` one `step` apart, each `length` long. `+` joins the notes of a chord.
fn run(seconds: f32, voice: fn(f32, f32) -> Signal, notes: &str, step: f32, length: f32) -> Track {
    let mut track = Track::once(seconds);
    for (index, chord) in notes.split(' ').enumerate() {
        for name in chord.split('+') {
            track.add(index as f32 * step, 1.0, &voice(note(name), length));
        }
    }
    track
}

fn chip(hertz: f32, seconds: f32) -> Signal {
    pluck(hertz, seconds, 5000.0)
}

/// Noise whose top closes down as it fades.
fn blast(seconds: f32, brightness: f32, seed: u64) -> Signal {
    let mut noise = Noise::new(seed);
    let [mut tone, mut crackle] = [Filter::default(); 2];
    render(seconds, |t| {
        let cutoff = glide(brightness, 180.0, t, seconds / 5.0);
        // A narrower band holds less of the noise, so it is turned up to match.
        let roar = tone.low(noise.white(), cutoff, 0.9) * (30_000.0 / cutoff).sqrt();
        let uneven = 1.0 + 14.0 * crackle.low(noise.white(), 45.0, 0.7);
        drive(1.2 * roar * uneven * decay(t, seconds / 4.5))
    })
}

fn laser() -> Track {
    let [mut edge, mut core] = [Oscillator::default(); 2];
    let mut filter = Filter::default();
    Track::from(render(0.15, |t| {
        let hertz = glide(2100.0, 330.0, t, 0.035);
        let raw = 0.5 * edge.saw(hertz * 1.01) + core.sine(hertz);
        filter.low(raw, hertz * 3.0, 1.0) * decay(t, 0.045)
    }))
}

/// Low and hollow, so that it is never taken for the player's.
fn enemy_shot() -> Track {
    let (mut square, mut filter) = (Oscillator::default(), Filter::default());
    Track::from(render(0.19, |t| {
        let hertz = glide(560.0, 165.0, t, 0.06) * (1.0 + 0.08 * wobble(t, 48.0));
        filter.low(square.pulse(hertz, 0.5), hertz * 4.0, 2.0) * decay(t, 0.06)
    }))
}

fn hit() -> Track {
    Track::from(blast(0.08, 7000.0, 3)).with(0.0, 0.7, thump(1100.0, 380.0, 0.06))
}

fn hurt() -> Track {
    let [mut low, mut clashing] = [Oscillator::default(); 2];
    let mut filter = Filter::default();
    let groan = render(0.42, |t| {
        let hertz = glide(420.0, 80.0, t, 0.13);
        let raw = drive(2.5 * (low.saw(hertz) + clashing.saw(hertz * 1.414)));
        filter.low(raw, hertz * 9.0, 1.2) * decay(t, 0.15)
    });
    Track::from(groan).with(0.0, 0.7, blast(0.2, 5000.0, 4)).with(0.0, 0.6, thump(200.0, 55.0, 0.3))
}

fn bump() -> Track {
    Track::from(thump(280.0, 85.0, 0.2)).with(0.0, 0.5, blast(0.08, 1800.0, 5)).with(
        0.0,
        0.3,
        bell(311.0, 0.16),
    )
}

fn explosion(seconds: f32, brightness: f32, seed: u64) -> Track {
    Track::from(blast(seconds, brightness, seed))
        .with(0.0, 0.7, thump(190.0, 45.0, seconds * 0.6))
        .reverb(seconds, 0.15)
}

fn explode_big() -> Track {
    explosion(1.4, 3000.0, 6)
        .with(0.13, 0.55, blast(0.5, 4500.0, 7))
        .with(0.31, 0.5, explosion(0.7, 2600.0, 8))
        .with(0.55, 0.3, blast(0.8, 1800.0, 9))
}

/// A deep drop under a wave that sweeps outward.
fn bomb() -> Track {
    let (mut noise, mut sweep) = (Noise::new(10), Filter::default());
    let wave = render(1.0, |t| {
        sweep.band(noise.white(), 250.0 * pow(24.0, t), 4.0) * rise(t, 0.15) * rise(1.0 - t, 0.9)
    });
    Track::from(thump(260.0, 38.0, 1.3))
        .with(0.0, 0.9, blast(1.2, 2200.0, 11))
        .with(0.03, 4.0, wave)
        .reverb(1.1, 0.25)
}

fn spawn() -> Track {
    let [mut low, mut fifth] = [Oscillator::default(); 2];
    let shimmer = render(0.3, |t| {
        let hertz = 220.0 * pow(4.0, t / 0.3);
        (low.sine(hertz) + 0.4 * fifth.sine(hertz * 1.5))
            * (0.7 + 0.3 * wobble(t, 32.0))
            * rise(t, 0.12)
            * rise(0.3 - t, 0.15)
    });
    Track::once(0.42).with(0.0, 1.0, shimmer).reverb(0.4, 0.25)
}

fn shield() -> Track {
    let (mut saw, mut filter) = (Oscillator::default(), Filter::default());
    let hum = render(0.42, |t| {
        filter.band(saw.saw(note("A3")), glide(3800.0, 500.0, t, 0.1), 3.0) * decay(t, 0.14)
    });
    run(0.42, bell, "A5+E6", 0.0, 0.3).with(0.0, 7.0, hum).echo(0.011, 0.5)
}

/// It rises and flutters faster, to say that something is about to fire.
fn charge() -> Track {
    let [mut saw, mut flutter] = [Oscillator::default(); 2];
    let mut filter = Filter::default();
    Track::from(render(0.7, |t| {
        let hertz = 110.0 * pow(8.0, t / 0.7);
        filter.low(saw.saw(hertz), hertz * 4.0, 3.0)
            * (0.7 + 0.3 * flutter.sine(10.0 + 50.0 * t))
            * (0.25 + t)
    }))
}

fn zap() -> Track {
    let (mut noise, mut saw) = (Noise::new(12), Oscillator::default());
    let [mut jitter, mut filter] = [Filter::default(); 2];
    Track::from(render(0.2, |t| {
        let hertz = 420.0 * pow(2.0, 22.0 * jitter.low(noise.white(), 160.0, 0.7));
        let arc = drive(3.0 * saw.saw(hertz) + noise.white());
        filter.band(arc, glide(4200.0, 1400.0, t, 0.08), 1.0) * decay(t, 0.07)
    }))
}

fn warning() -> Track {
    let [mut high, mut low] = [Oscillator::default(); 2];
    let mut filter = Filter::default();
    let horn = render(0.3, |t| {
        let hertz = glide(note("E4"), note("A4"), t, 0.05);
        let raw = high.saw(hertz) + 0.7 * low.pulse(hertz * 0.707, 0.5);
        filter.low(raw, 1900.0, 1.8) * rise(t, 0.02)
    });
    let calls = [0.0, 0.4, 0.8].into_iter();
    calls.fold(Track::once(1.4), |track, at| track.with(at, 1.0, &horn)).reverb(0.7, 0.2)
}

/// A puff with soft ends, so that a row of them is one rumble.
fn thrust() -> Track {
    let (mut noise, mut filter) = (Noise::new(13), Filter::default());
    Track::from(render(0.2, |t| {
        filter.low(noise.white(), 520.0, 0.9) * rise(t, 0.05) * rise(0.2 - t, 0.13)
    }))
}

fn upgrade() -> Track {
    run(0.85, chip, "C4 G4 C5 E5 G5 C6", 0.05, 0.2)
        .with(0.3, 0.7, run(0.6, bell, "C5+G5+E6", 0.0, 0.6))
        .reverb(0.8, 0.25)
}

fn extra_life() -> Track {
    run(0.85, bell, "G5 C6 E6 C6 E6 G6+C6", 0.08, 0.4).reverb(0.8, 0.25)
}

fn win() -> Track {
    run(1.8, lead, "F4+A4 F4+C5 G4+B4 G4+D5", 0.15, 0.15)
        .with(0.6, 0.8, run(1.0, lead, "A3+A4+C#5+E5", 0.0, 0.85))
        .with(0.6, 0.6, run(1.2, bell, "A5 C#6 E6 A6", 0.08, 0.6))
        .with(0.6, 1.2, thump(170.0, 55.0, 0.4))
        .with(0.6, 0.6, cymbal(1.1, 14))
        .reverb(1.2, 0.3)
}

fn lose() -> Track {
    let (mut saw, mut filter) = (Oscillator::default(), Filter::default());
    let sinking = render(1.0, |t| {
        let hertz = note("A3") * (1.0 - 0.5 * rise(t - 0.25, 0.75));
        filter.low(saw.saw(hertz), glide(2400.0, 250.0, t, 0.3), 1.5) * decay(t, 0.6)
    });
    run(1.7, lead, "E4 C4 B3", 0.22, 0.22)
        .with(0.66, 1.4, sinking)
        .with(0.6, 0.5, pad(note("A2"), 1.1))
        .reverb(1.2, 0.3)
}
