//! Hands a voice its clip, a frame at a time. A long clip is decoded a packet at a time, on the way.

use std::sync::Arc;

use super::clip::Content;
use super::decode::Decoder;
use super::{Clip, Frame, RATE};

const FULL_SCALE: f32 = 32_768.0;

/// One playing of a clip. A loop goes round the clip's lap; any other is silent after its end.
pub struct Source {
    pub clip: Arc<Clip>,
    pub is_looped: bool,
    /// Frames a second, at the place that it has reached.
    pub rate: u32,
    /// The next frame.
    next: usize,
    stream: Option<Stream>,
    /// Makes its way to the start of the next lap while this one plays. Seeking would not land on
    /// the very sample, and decoding an introduction at once would leave a gap.
    understudy: Option<Stream>,
}

/// A decoder, and the number of the first frame in its block.
struct Stream(Box<Decoder>, usize);

impl Source {
    pub fn new(clip: &Arc<Clip>, is_looped: bool) -> Self {
        let (rate, stream) = match &clip.content {
            Content::Samples { rate, .. } => (*rate, None),
            Content::File(file) => (RATE, Stream::open(file)),
        };
        let rate = stream.as_ref().map_or(rate, |stream| stream.0.rate);
        Self { clip: clip.clone(), is_looped, rate, next: 0, stream, understudy: None }
    }

    pub fn next_frame(&mut self) -> Frame {
        let mut samples = self.samples();
        if self.is_looped && (samples.is_none() || self.next == self.clip.lap.end) {
            self.next = self.clip.lap.start;
            if let Content::File(file) = &self.clip.content {
                self.stream = self.understudy.take().or_else(|| Stream::open(file));
            }
            samples = self.samples();
            self.is_looped = samples.is_some();
        }
        self.next += 1;
        samples.unwrap_or_default().map(|sample| f32::from(sample) / FULL_SCALE)
    }

    fn samples(&mut self) -> Option<[i16; 2]> {
        match &self.clip.content {
            Content::Samples { samples, channels, .. } => {
                let frame = samples.get(self.next * channels..)?.get(..*channels)?;
                Some([frame[0], frame[channels - 1]])
            }
            Content::File(file) => {
                let (stream, lap) = (self.stream.as_mut()?, &self.clip.lap);
                let samples = stream.reach(self.next)?;
                self.rate = stream.0.rate;
                if self.is_looped && lap.start > 0 && self.next == stream.1 {
                    self.understudy = self.understudy.take().or_else(|| Stream::open(file));
                    let done = self.next.saturating_sub(lap.start) as f64 / lap.len() as f64;
                    self.understudy.as_mut()?.reach((lap.start as f64 * done.min(1.0)) as usize);
                }
                Some(samples)
            }
        }
    }
}

impl Stream {
    fn open(file: &Arc<[u8]>) -> Option<Self> {
        let mut decoder = Box::new(Decoder::open(file).ok()?);
        decoder.advance().then_some(Self(decoder, 0))
    }

    /// Decodes on until it has this frame.
    fn reach(&mut self, frame: usize) -> Option<[i16; 2]> {
        let Self(decoder, first) = self;
        while frame >= *first + decoder.block.len() {
            *first += decoder.block.len();
            if decoder.block.is_empty() || !decoder.advance() {
                return None;
            }
        }
        decoder.block.get(frame.checked_sub(*first)?).copied()
    }
}
