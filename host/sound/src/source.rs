//! Hands a voice its clip, a frame at a time. A long clip is decoded a little ahead by a thread of
//! its own, so the device's thread never decodes, allocates or waits.

use std::iter;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};

use super::clip::Content;
use super::decoder::Decoder;
use super::{Clip, Frame};

const FULL_SCALE: f32 = 32_768.0;

/// The samples that the thread sends at a time, and how many such it keeps ready: for a CD, 0.7 s.
type Batch = [i16; 1024];
const BATCHES_AHEAD: usize = 64;

/// One playing of a clip. After its end it starts again, or is silent.
pub struct Source {
    pub(super) clip: Arc<Clip>,
    pub(super) is_looped: bool,
    /// The next sample: in the clip, or in the stream's batch.
    next: usize,
    stream: Option<Stream>,
}

struct Stream {
    batches: Receiver<Batch>,
    batch: Batch,
    is_patient: bool,
}

impl Source {
    /// A patient one waits for its thread, as only a mix that no device is waiting for can.
    pub fn new(clip: &Arc<Clip>, is_looped: bool, is_patient: bool) -> Self {
        let stream = match &clip.content {
            Content::Samples(_) => None,
            Content::File(file) => Some(Stream {
                batches: decode_ahead(file.clone(), is_looped),
                batch: [0; _],
                is_patient,
            }),
        };
        let next = stream.as_ref().map_or(0, |stream| stream.batch.len());
        Self { clip: clip.clone(), is_looped, next, stream }
    }

    /// `None` if the thread is behind. Nothing is skipped: that frame comes later.
    pub(super) fn next_frame(&mut self) -> Option<Frame> {
        let samples: &[i16] = match (&mut self.stream, &self.clip.content) {
            (Some(stream), _) => {
                if self.next == stream.batch.len() {
                    (stream.batch, self.next) = (stream.receive()?, 0);
                }
                &stream.batch
            }
            (None, Content::Samples(samples)) => {
                if self.is_looped && self.next == samples.len() {
                    self.next = 0;
                }
                samples
            }
            (None, Content::File(_)) => &[],
        };
        let sample = |at| samples.get(at).map_or(0.0, |&raw: &i16| f32::from(raw) / FULL_SCALE);
        let frame = [sample(self.next), sample(self.next + self.clip.channels - 1)];
        self.next += self.clip.channels;
        Some(frame)
    }
}

impl Stream {
    fn receive(&self) -> Option<Batch> {
        match self.batches.try_recv() {
            Ok(batch) => Some(batch),
            Err(TryRecvError::Empty) if self.is_patient => self.batches.recv().ok(),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some([0; _]),
        }
    }
}

/// The thread runs until the receiver is dropped, so the queue is not the device's thread's to free.
fn decode_ahead(file: Arc<[u8]>, is_looped: bool) -> Receiver<Batch> {
    let (sender, receiver) = sync_channel(BATCHES_AHEAD);
    let decode = move || {
        // Each lap is decoded afresh, so it starts on the very sample that the first did.
        let laps = iter::from_fn(|| Decoder::open(&file).ok());
        let laps = laps.take(if is_looped { usize::MAX } else { 1 });
        let mut samples = laps.flat_map(Decoder::blocks).flatten();
        while sender.send(std::array::from_fn(|_| samples.next().unwrap_or(0))).is_ok() {}
    };
    if let Err(error) = std::thread::Builder::new().name("decoder".to_owned()).spawn(decode) {
        log::warn!("the decoder's thread did not start, so a long sound is silent: {error}");
    }
    receiver
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_that_is_behind_neither_waits_nor_skips() {
        let content = Content::File(Arc::new([]));
        let clip = Arc::new(Clip { content, frames: 1 << 20, channels: 2, rate: 8000 });
        let (mut source, (sender, batches)) = (Source::new(&clip, false, false), sync_channel(1));
        source.stream.as_mut().unwrap().batches = batches;
        for level in [0.25, -0.5] {
            assert_eq!(source.next_frame(), None);
            sender.send([(level * FULL_SCALE) as i16; _]).unwrap();
            assert_eq!(
                iter::from_fn(|| source.next_frame()).collect::<Vec<_>>(),
                [[level; 2]; 512]
            );
        }
    }
}
