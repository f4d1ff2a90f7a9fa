//! Turns a sound file into stereo samples. symphonia takes every kind of file apart, and decodes most.

mod lap;
#[cfg(feature = "opus")]
mod opus;
mod packets;
mod survey;
#[cfg(test)]
mod tests;
#[cfg(feature = "vorbis")]
mod vorbis;
mod wav;

use std::sync::Arc;

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::packet::Packet;

use self::packets::Packets;
pub use self::survey::Encoded;

const UNREADABLE: &str = "this is not WAV, Ogg Vorbis, Opus, MP3 or FLAC (AAC is not), or it is damaged; export it again";

/// Where a channel goes in stereo: `L` and `R` in full, `l` and `r` at half power, `C` to both at
/// half power, and `-`, the subwoofer, nowhere. These are the speakers of a WAV's channel mask.
const SPEAKERS: &[u8] = b"LRC-lrlrClrClCrlCr";

/// A file that is being read from start to end.
pub struct Decoder {
    packets: Packets,
    codec: Codec,
    /// Every channel of the last packet, interleaved.
    samples: Vec<f32>,
    /// The same as left and right.
    pub block: Vec<[i16; 2]>,
    /// The block's frames a second.
    pub rate: u32,
    /// Whether a packet was left out because it could not be decoded.
    pub has_failed: bool,
}

enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    #[cfg(feature = "opus")]
    Opus(opus::Opus),
    #[cfg(feature = "vorbis")]
    Vorbis(Box<vorbis::Vorbis>),
}

impl Decoder {
    /// Opens the `file` of an [`Encoded`].
    pub fn open(file: &Arc<[u8]>) -> Result<Self, &'static str> {
        let packets = Packets::open(file).ok_or(UNREADABLE)?;
        let codec = Codec::new(&packets.link.format).ok_or(UNREADABLE)?;
        Ok(Self { packets, codec, samples: vec![], block: vec![], rate: 0, has_failed: false })
    }

    /// Decodes the next block, which is never empty. False at the end.
    pub fn advance(&mut self) -> bool {
        self.block.clear();
        while self.block.is_empty() {
            let link = self.packets.links;
            let Some(packet) = self.packets.next() else { return false };
            // The next link of a chained Ogg, or of MP3s that were joined, needs a new decoder.
            if link != self.packets.links || self.decode(&packet).is_none() {
                let renewed = Codec::new(&self.packets.link.format).map(|new| self.codec = new);
                self.has_failed |= renewed.and_then(|()| self.decode(&packet)).is_none();
            }
        }
        true
    }

    fn decode(&mut self, packet: &Packet) -> Option<()> {
        self.samples.clear();
        match &mut self.codec {
            Codec::Symphonia(codec) => {
                let decoded = codec.decode(packet).ok()?;
                decoded.copy_to_vec_interleaved(&mut self.samples);
                let (channels, mut speakers) = (decoded.spec().channels(), [b'C'; 255]);
                if let Channels::Positioned(mask) = channels {
                    let present =
                        (0..).zip(SPEAKERS).filter(|(bit, _)| mask.bits() >> bit & 1 == 1);
                    speakers.iter_mut().zip(present).for_each(|(to, (_, from))| *to = *from);
                }
                mix_down(&self.samples, speakers.get(..channels.count())?, &mut self.block);
                self.rate = decoded.spec().rate();
                Some(())
            }
            #[cfg(feature = "opus")]
            Codec::Opus(opus) => {
                opus.decode(packet, &mut self.samples).and_then(|()| self.mix_ogg())
            }
            #[cfg(feature = "vorbis")]
            Codec::Vorbis(it) => it.decode(packet, &mut self.samples).and_then(|()| self.mix_ogg()),
        }
    }

    #[cfg(any(feature = "opus", feature = "vorbis"))]
    fn mix_ogg(&mut self) -> Option<()> {
        const LAYOUTS: [&str; 9] =
            ["", "C", "LR", "LCR", "LRlr", "LCRlr", "LCRlr-", "LCRlrC-", "LCRlrlr-"];
        let speakers = LAYOUTS.get(self.packets.link.format.channels.as_ref()?.count())?;
        mix_down(&self.samples, speakers.as_bytes(), &mut self.block);
        self.rate = self.packets.link.rate;
        Some(())
    }
}

impl Codec {
    fn new(format: &AudioCodecParameters) -> Option<Self> {
        #[cfg(feature = "opus")]
        if let Some(opus) = opus::Opus::new(format) {
            return Some(Self::Opus(opus));
        }
        #[cfg(feature = "vorbis")]
        if let Some(vorbis) = vorbis::Vorbis::new(format) {
            return Some(Self::Vorbis(vorbis.into()));
        }
        let codecs = symphonia::default::get_codecs();
        codecs.make_audio_decoder(format, &Default::default()).ok().map(Self::Symphonia)
    }
}

/// Mono and stereo stay as they are. More channels are turned down so far that their sum cannot clip.
fn mix_down(samples: &[f32], speakers: &[u8], block: &mut Vec<[i16; 2]>) {
    let whole = |sample: f32| (sample * 32_768.0) as i16;
    let frames = samples.chunks_exact(speakers.len());
    if speakers.len() <= 2 {
        return block.extend(frames.map(|frame| [whole(frame[0]), whole(frame[frame.len() - 1])]));
    }
    let gain = |speaker: &u8, side: u8| match *speaker {
        it if it == side => 1.0,
        it if it == b'C' || it == side.to_ascii_lowercase() => std::f32::consts::FRAC_1_SQRT_2,
        _ => 0.0,
    };
    let total = |side| speakers.iter().map(|it| gain(it, side)).sum::<f32>();
    let most = total(b'L').max(total(b'R'));
    block.extend(frames.map(|frame| {
        let sum = |side| frame.iter().zip(speakers).map(|(x, it)| x * gain(it, side)).sum::<f32>();
        b"LR".map(|side| whole(sum(side) / most))
    }));
}
