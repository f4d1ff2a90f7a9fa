//! Turns a WAV, Ogg Vorbis, MP3 or FLAC file into samples, through miniaudio.

use std::ops::RangeInclusive;
use std::sync::Arc;

use maudio::data_source::sources::decoder::{self, DecoderBuilder, DecoderOps, Owned};

const RATES: RangeInclusive<u32> = 1_000..=384_000;

/// A file that is being read from start to end.
pub(super) struct Decoder {
    inner: decoder::Decoder<i16, Owned>,
    pub channels: usize,
    pub rate: u32,
}

impl Decoder {
    /// The content says which kind it is, whatever the file was called.
    pub fn open(file: &Arc<[u8]>) -> Result<Self, String> {
        let unreadable = |_| {
            "this is not WAV, Ogg Vorbis, MP3 or FLAC (Opus and AAC are not), or it is damaged; \
             export it again"
        };
        let inner = DecoderBuilder::new_i16().copy_memory(file.clone()).map_err(unreadable)?;
        let format = inner.data_format().map_err(unreadable)?;
        let (channels, rate) = (format.channels as usize, format.sample_rate.into());
        if !(1..=2).contains(&channels) {
            return Err(format!("it has {channels} channels; export it as mono or stereo"));
        }
        if !RATES.contains(&rate) {
            let (least, most) = RATES.into_inner();
            return Err(format!("its rate is {rate} Hz; expected {least} to {most}"));
        }
        Ok(Self { inner, channels, rate })
    }

    /// How many frames the file claims to have, or 0 if it does not say.
    pub fn claimed_frames(&self) -> usize {
        self.inner.length_pcm().map_or(0, |frames| frames as usize)
    }

    /// The samples, interleaved, a few at a time. Damage ends them.
    pub fn blocks(mut self) -> impl Iterator<Item = Vec<i16>> {
        std::iter::from_fn(move || {
            let mut block = vec![0; 4096];
            let frames = self.inner.read_pcm_frames_into(&mut block).unwrap_or(0);
            block.truncate(frames * self.channels);
            (frames > 0).then_some(block)
        })
    }
}
