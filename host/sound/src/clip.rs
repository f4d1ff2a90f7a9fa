//! A sound in memory: decoded if it is short, and as its file has it if it is long.

use std::ops::Range;
use std::sync::Arc;

use super::decode::{Decoder, Encoded};

/// The most that are held decoded: 2 MiB, or twelve seconds of a CD.
pub const MAX_SAMPLES: usize = 1 << 20;

/// A sound, at its own rate.
pub struct Clip {
    pub content: Content,
    pub frames: usize,
    /// Whether its file is neither damaged nor cut short.
    pub is_whole: bool,
    /// The frames that a loop repeats. The range may go on past the last.
    pub lap: Range<usize>,
    /// Whether its tags name a loop that it does not have, so that all of it repeats.
    pub has_bad_lap: bool,
}

pub enum Content {
    /// Interleaved, if there are two channels.
    Samples { samples: Vec<i16>, channels: usize, rate: u32 },
    /// To be decoded as it plays.
    File(Arc<[u8]>),
}

impl Clip {
    /// The contents say which kind of file it is, whatever it was called.
    pub fn read(file: &[u8]) -> Result<Self, String> {
        let Encoded { file, frames, channels, rate, is_whole, lap } = Encoded::survey(file)?;
        let has_bad_lap = lap.is_none() && frames > 0;
        let lap = lap.unwrap_or(0..usize::MAX);
        let mut decoder = Decoder::open(&file)?;
        if !decoder.advance() {
            return Err("it has no samples, or is cut short; export it again".to_owned());
        }
        let Some(rate) = rate.filter(|_| frames.saturating_mul(channels) <= MAX_SAMPLES) else {
            return Ok(Self { content: Content::File(file), frames, is_whole, lap, has_bad_lap });
        };
        let mut samples = Vec::with_capacity(frames * channels);
        loop {
            match channels {
                1 => samples.extend(decoder.block.iter().map(|frame| frame[0])),
                _ => samples.extend_from_slice(decoder.block.as_flattened()),
            }
            if !decoder.advance() {
                break;
            }
        }
        let (frames, is_whole) = (samples.len() / channels, is_whole && !decoder.has_failed);
        let content = Content::Samples { samples, channels, rate };
        Ok(Self { content, frames, is_whole, lap, has_bad_lap })
    }

    pub fn bytes(&self) -> usize {
        match &self.content {
            Content::Samples { samples, .. } => size_of_val(samples.as_slice()),
            Content::File(file) => file.len(),
        }
    }
}
