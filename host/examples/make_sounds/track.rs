//! A length of sound that parts are laid on, and what is done to it as a whole.

use std::f32::consts::{PI, TAU};

use hotshot_api::math::{cos, pow, sin};

use crate::synth::{Filter, RATE, drive, rise, samples};

/// A little under full scale, because resampling overshoots.
const CEILING: f32 = 0.89;

pub struct Track {
    samples: Vec<f32>,
    /// In a loop, whatever runs past the end comes round to the start, so there is no seam.
    looped: bool,
}

impl Track {
    pub fn once(seconds: f32) -> Self {
        Self { samples: vec![0.0; samples(seconds)], looped: false }
    }

    pub fn looped(seconds: f32) -> Self {
        Self { looped: true, ..Self::once(seconds) }
    }

    pub fn add(&mut self, at: f32, gain: f32, signal: &[f32]) {
        let len = self.samples.len();
        for (index, sample) in (samples(at)..).zip(signal) {
            if self.looped || index < len {
                self.samples[index % len] += gain * sample;
            }
        }
    }

    pub fn with(mut self, at: f32, gain: f32, signal: impl AsRef<[f32]>) -> Self {
        self.add(at, gain, signal.as_ref());
        self
    }

    /// Repeats it every `seconds`, duller and quieter each time.
    pub fn echo(self, seconds: f32, feedback: f32) -> Self {
        let mut delay = Delay::new(seconds);
        self.through(|dry| dry + feedback * delay.comb(dry, feedback))
    }

    /// Schroeder's reverb, whose tail fades away in about `seconds`.
    pub fn reverb(self, seconds: f32, wet: f32) -> Self {
        let mut combs = [0.0253, 0.0297, 0.0331, 0.0371, 0.0411, 0.0437, 0.0479, 0.0531]
            .map(|length| (Delay::new(length), pow(0.001, length / seconds)));
        let mut diffusers = [0.0126, 0.0077, 0.0051, 0.0017].map(Delay::new);
        let mut rumble = Filter::default();
        self.through(|dry| {
            let sent = rumble.high(dry, 250.0);
            let tail: f32 =
                combs.iter_mut().map(|(comb, feedback)| comb.comb(sent, *feedback)).sum();
            dry + wet * diffusers.iter_mut().fold(tail / 4.0, |tail, delay| delay.all_pass(tail))
        })
    }

    /// Dips at every `beat`, to make room for the kick drum.
    pub fn pump(mut self, beat: f32, depth: f32) -> Self {
        for (index, sample) in self.samples.iter_mut().enumerate() {
            let phase = (index % samples(beat)) as f32 / RATE;
            *sample *= 1.0 - depth * (1.0 - rise(phase, 0.2) * rise(beat - phase, 0.01));
        }
        self
    }

    /// The finished sound and its rate. `loudness` is that of its loudest tenth of a second, in
    /// decibels, unless that would pass the ceiling.
    pub fn master(self, loudness: f32) -> (u32, Vec<f32>) {
        let mut rumble = Filter::default();
        let mut track = self.through(|sample| rumble.high(sample, 28.0));
        let gain = pow(10.0, loudness / 20.0) / track.loudest();
        let len = track.samples.len();
        for (index, sample) in track.samples.iter_mut().enumerate() {
            let ending =
                if track.looped { 1.0 } else { rise((len - index) as f32, len as f32 / 4.0) };
            *sample = drive(*sample * gain * ending);
        }
        // Music takes the lower rate, to keep the files small.
        let factor = if track.looped { 4 } else { 3 };
        let mut samples = track.decimate(factor);
        let peak = samples.iter().fold(CEILING, |peak, sample| sample.abs().max(peak));
        samples.iter_mut().for_each(|sample| *sample *= CEILING / peak);
        (RATE as u32 / factor as u32, samples)
    }

    /// Passes it through an effect. A loop goes round twice, so that its start has its end's tail.
    fn through(mut self, mut effect: impl FnMut(f32) -> f32) -> Self {
        if self.looped {
            for sample in &self.samples {
                effect(*sample);
            }
        }
        self.samples.iter_mut().for_each(|sample| *sample = effect(*sample));
        self
    }

    /// The greatest RMS level, without the lows that ears and small speakers make little of.
    fn loudest(&self) -> f32 {
        let mut lows = Filter::default();
        let heard: Vec<f32> = self.samples.iter().map(|sample| lows.high(*sample, 100.0)).collect();
        let window = samples(0.1);
        let energy = |start| heard[start..].iter().take(window).map(|x| x * x).sum::<f32>();
        ((0..heard.len()).step_by(window / 4).map(energy).fold(0.0, f32::max) / window as f32)
            .sqrt()
    }

    /// Keeps one sample in `factor`, after a windowed-sinc filter has removed what would alias.
    fn decimate(&self, factor: usize) -> Vec<f32> {
        const REACH: isize = 96;
        let cutoff = 0.45 / factor as f32;
        let tap = |offset: isize| {
            let x = offset as f32;
            let sinc = if offset == 0 { 2.0 * cutoff } else { sin(TAU * cutoff * x) / (PI * x) };
            (offset, sinc * (0.5 + 0.5 * cos(PI * x / REACH as f32)))
        };
        let taps: Vec<(isize, f32)> = (-REACH..=REACH).map(tap).collect();
        let len = self.samples.len() as isize;
        let at = |index: isize| match self.samples.get(index as usize) {
            Some(sample) => *sample,
            None if self.looped => self.samples[index.rem_euclid(len) as usize],
            None => 0.0,
        };
        let filtered = |middle| taps.iter().map(|(offset, tap)| at(middle + offset) * tap).sum();
        (0..len).step_by(factor).map(filtered).collect()
    }
}

impl AsRef<[f32]> for Track {
    fn as_ref(&self) -> &[f32] {
        &self.samples
    }
}

impl From<Vec<f32>> for Track {
    fn from(samples: Vec<f32>) -> Self {
        Self { samples, looped: false }
    }
}

struct Delay {
    line: Vec<f32>,
    index: usize,
    damping: Filter,
}

impl Delay {
    fn new(seconds: f32) -> Self {
        Self { line: vec![0.0; samples(seconds)], index: 0, damping: Filter::default() }
    }

    fn comb(&mut self, sample: f32, feedback: f32) -> f32 {
        let delayed = self.damping.low(self.line[self.index], 4500.0, 0.6);
        self.push(sample + feedback * delayed);
        delayed
    }

    fn all_pass(&mut self, sample: f32) -> f32 {
        let delayed = self.line[self.index];
        let stored = sample + 0.6 * delayed;
        self.push(stored);
        delayed - 0.6 * stored
    }

    fn push(&mut self, sample: f32) {
        self.line[self.index] = sample;
        self.index = (self.index + 1) % self.line.len();
    }
}
