//! Hands a voice its clip, a frame at a time. A long clip is decoded a packet at a time, on the way.

use std::sync::Arc;

use super::clip::Content;
use super::decode::Decoder;
use super::{Clip, Frame, RATE};

const FULL_SCALE: f32 = 32_768.0;

/// One playing of a clip. After its end it starts again, or is silent.
pub struct Source {
    pub clip: Arc<Clip>,
    pub is_looped: bool,
    /// Frames a second, at the place that it has reached.
    pub rate: u32,
    /// The next sample of a short clip, or the next frame in the decoder's block.
    next: usize,
    decoder: Option<Box<Decoder>>,
}

impl Source {
    pub fn new(clip: &Arc<Clip>, is_looped: bool) -> Self {
        let (rate, decoder) = match &clip.content {
            Content::Samples { rate, .. } => (*rate, None),
            Content::File(file) => (RATE, begin(file)),
        };
        let rate = decoder.as_ref().map_or(rate, |decoder| decoder.rate);
        Self { clip: clip.clone(), is_looped, rate, next: 0, decoder }
    }

    pub fn next_frame(&mut self) -> Frame {
        self.next_samples().unwrap_or_default().map(|sample| f32::from(sample) / FULL_SCALE)
    }

    fn next_samples(&mut self) -> Option<[i16; 2]> {
        match &self.clip.content {
            Content::Samples { samples, channels, .. } => {
                if self.is_looped && self.next == samples.len() {
                    self.next = 0;
                }
                let frame = samples.get(self.next..self.next + channels)?;
                self.next += channels;
                Some([frame[0], frame[channels - 1]])
            }
            Content::File(file) => {
                let decoder = self.decoder.as_mut()?;
                if self.next == decoder.block.len() {
                    self.next = 0;
                    if !decoder.advance() {
                        // Each lap is decoded afresh, so it starts on the sample that the first did.
                        self.decoder = self.is_looped.then(|| begin(file)).flatten();
                    }
                }
                let decoder = self.decoder.as_ref()?;
                (self.rate, self.next) = (decoder.rate, self.next + 1);
                Some(decoder.block[self.next - 1])
            }
        }
    }
}

/// A decoder that holds the file's first block.
fn begin(file: &Arc<[u8]>) -> Option<Box<Decoder>> {
    let mut decoder = Box::new(Decoder::open(file).ok()?);
    decoder.advance().then_some(decoder)
}
