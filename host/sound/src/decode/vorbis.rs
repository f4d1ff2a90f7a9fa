//! Vorbis, through lewton. symphonia's own decoder undoes the coupling of 5.1 in the wrong order.

use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};
use lewton::samples::InterleavedSamples;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::packet::Packet;

pub struct Vorbis {
    ident: IdentHeader,
    setup: SetupHeader,
    overlap: PreviousWindowRight,
    /// lewton gives some samples a packet sooner than the Ogg counts them.
    ahead: Vec<f32>,
}

impl Vorbis {
    pub fn new(format: &AudioCodecParameters) -> Option<Self> {
        let (ident, setup) = format.extra_data.as_ref()?.split_at_checked(30)?;
        let ident = read_header_ident(ident).ok()?;
        let sizes = (ident.blocksize_0, ident.blocksize_1);
        let setup = read_header_setup(setup, ident.audio_channels, sizes).ok()?;
        Some(Self { ident, setup, overlap: PreviousWindowRight::new(), ahead: Vec::new() })
    }

    /// Adds to `out`.
    pub fn decode(&mut self, packet: &Packet, out: &mut Vec<f32>) -> Option<()> {
        let new =
            read_audio_packet_generic(&self.ident, &self.setup, &packet.data, &mut self.overlap);
        let InterleavedSamples::<f32> { samples, channel_count } = new.ok()?;
        self.ahead.extend(samples);
        let count = |frames: u64| self.ahead.len().min(frames as usize * channel_count);
        let (kept, all) = (count(packet.dur.get()), count(packet.block_dur().get()));
        out.extend(self.ahead.drain(..all).take(kept));
        Some(())
    }
}
