//! Opus, which symphonia takes out of an Ogg but does not decode. The header is that of RFC 7845.

use rusty_opus::OpusDecoder;
use rusty_opus::repacketizer::{parse_packet, samples_per_frame};
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::packet::Packet;

const RATE: i32 = 48_000;

pub struct Opus {
    /// Each with its number of channels, one or two.
    streams: Vec<(OpusDecoder, usize)>,
    /// For each speaker, its place among the channels of all streams.
    mapping: Vec<u8>,
    gain: f32,
}

impl Opus {
    pub fn new(format: &AudioCodecParameters) -> Option<Self> {
        let head = format.extra_data.as_ref()?.strip_prefix(b"OpusHead")?;
        let (&[_, channels, .., low, high, family], table) = head.split_first_chunk::<11>()?;
        let plain = [1, channels.checked_sub(1)?, 0, 1];
        let (&[streams, pairs], mapping) =
            if family == 0 { &plain } else { table }.split_first_chunk()?;
        let widths = (0..streams).map(|stream| if stream < pairs { 2 } else { 1 });
        let open = |width| Some((OpusDecoder::new(RATE, width).ok()?, width));
        Some(Self {
            streams: widths.map(open).collect::<Option<_>>()?,
            mapping: mapping.get(..channels.into())?.to_vec(),
            gain: 10_f32.powf(f32::from(i16::from_le_bytes([low, high])) / (20.0 * 256.0)),
        })
    }

    /// Adds to `out`. The streams are taken apart here, because the library's own surround decoder
    /// misreads all but the last.
    pub fn decode(&mut self, packet: &Packet, out: &mut Vec<f32>) -> Option<()> {
        let (mut data, mut channels, count) = (&packet.data[..], Vec::new(), self.streams.len());
        for (number, (stream, width)) in (1..).zip(&mut self.streams) {
            let (kind, parts, end) = parse_packet(data, number < count).ok()?;
            let (length, mut samples) = (samples_per_frame(kind, RATE) as usize, Vec::new());
            for (start, size) in parts {
                let (alone, at) = ([&[kind & !3], &data[start..][..size]].concat(), samples.len());
                samples.resize(at + length * *width, 0.0);
                stream.decode(&alone, length, &mut samples[at..]).ok()?;
            }
            let channel = |side| Vec::from_iter(samples.iter().skip(side).step_by(*width).copied());
            channels.extend((0..*width).map(channel));
            data = data.get(end..)?;
        }
        for frame in (packet.trim_start.get() as usize..).take(packet.dur.get() as usize) {
            let sample = |channel: &u8| channels.get(usize::from(*channel))?.get(frame);
            out.extend(self.mapping.iter().map(|it| sample(it).unwrap_or(&0.0) * self.gain));
        }
        Some(())
    }
}
