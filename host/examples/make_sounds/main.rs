//! Synthesises the sounds in `assets/sounds/`: `cargo run --example make_sounds [NAME...]`.
//!
//! Its noise is seeded and its maths is `libm`'s, so every run writes the same bytes.

mod effects;
mod instruments;
mod music;
mod synth;
mod track;

use std::path::Path;

use anyhow::{Context, bail};
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::track::Track;

/// A sound's name, its loudness in decibels below full scale, and how to make it.
type Recipe = (&'static str, f32, fn() -> Track);

fn main() -> anyhow::Result<()> {
    let recipes = [effects::RECIPES, music::RECIPES].concat();
    let names = || recipes.iter().map(|recipe| recipe.0);
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    if let Some(name) = wanted.iter().find(|name| !names().any(|known| known == *name)) {
        bail!(hotshot_world::unknown("sound", name, names()));
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../assets/sounds");
    std::fs::create_dir_all(&folder)?;
    for (name, loudness, make) in recipes.iter().copied() {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            let (sample_rate, samples) = make().master(loudness);
            // Atomically, because a running game reads each file as soon as it changes.
            let path = folder.join(format!("{name}.wav"));
            hotshot_world::write_atomically(&path, &wav(sample_rate, &samples)?)
                .with_context(|| format!("cannot write {}", path.display()))?;
            println!("{name}: {:.2} s", samples.len() as f32 / sample_rate as f32);
        }
    }
    Ok(())
}

fn wav(sample_rate: u32, samples: &[f32]) -> hound::Result<Vec<u8>> {
    let sample_format = SampleFormat::Int;
    let spec = WavSpec { channels: 1, sample_rate, bits_per_sample: 16, sample_format };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut bytes, spec)?;
    for sample in samples {
        writer.write_sample((sample * f32::from(i16::MAX)).round() as i16)?;
    }
    writer.finalize()?;
    Ok(bytes.into_inner())
}
