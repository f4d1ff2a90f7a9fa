//! The packets of a file's sound, past any picture or video, through every link of a chain.

use std::io::Cursor;
use std::sync::Arc;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_MP3, CODEC_ID_OPUS,
};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;
use symphonia::core::units::Duration;

use super::lap::Tag;

pub struct Packets {
    reader: Box<dyn FormatReader>,
    /// The link that the last packet came from, and how many came before it.
    pub link: Link,
    pub links: usize,
    /// Whether they ended before the container said so.
    pub is_cut: bool,
}

/// A stretch of one format. Only a chained Ogg has several.
pub struct Link {
    pub format: AudioCodecParameters,
    pub rate: u32,
    /// How many frames its header says that it has.
    pub claim: Option<u64>,
    track: u32,
    padding: u64,
    /// Frames of the encoder's warming up that the reader leaves in.
    to_skip: u64,
}

impl Link {
    pub fn is_mpeg(&self) -> bool {
        [CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_MP3].contains(&self.format.codec)
    }

    fn of(reader: &dyn FormatReader) -> Option<Self> {
        let track = reader.default_track(TrackType::Audio)?;
        let format = track.codec_params.as_ref()?.audio()?.clone();
        Some(Self {
            rate: format.sample_rate?,
            claim: track.num_frames,
            track: track.id,
            padding: track.padding.unwrap_or(0).into(),
            to_skip: track.delay.filter(|_| format.codec == CODEC_ID_OPUS).unwrap_or(0).into(),
            format,
        })
    }
}

impl Packets {
    pub fn open(file: &Arc<[u8]>) -> Option<Self> {
        // If it could seek, it would guess an MP3's length from its size, and stop there.
        let source = Box::new(ReadOnlySource::new(Cursor::new(file.clone())));
        let stream = MediaSourceStream::new(source, Default::default());
        let probe = symphonia::default::get_probe();
        let reader = probe.probe(&<_>::default(), stream, <_>::default(), <_>::default()).ok()?;
        Some(Self { link: Link::of(&*reader)?, reader, links: 0, is_cut: false })
    }

    /// The comments of an Ogg or a FLAC.
    pub fn tags(&mut self) -> Vec<Tag> {
        let metadata = self.reader.metadata();
        let Some(all) = metadata.current() else { return Vec::new() };
        let parts = all.per_track.iter().map(|track| &track.metadata).chain([&all.media]);
        let tags = parts.flat_map(|part| &part.tags);
        tags.map(|tag| (tag.raw.key.clone(), tag.raw.value.to_string())).collect()
    }

    fn read(&mut self) -> Result<Option<Packet>, Error> {
        loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.link.track => {}
                Err(Error::ResetRequired) => {
                    self.link = Link::of(&*self.reader).ok_or(Error::ResetRequired)?;
                    self.links += 1;
                }
                other => return other,
            }
        }
    }
}

impl Iterator for Packets {
    type Item = Packet;

    fn next(&mut self) -> Option<Packet> {
        let mut packet = self.read().inspect_err(|_| self.is_cut = true).ok()??;
        let (link, time) = (&mut self.link, packet.pts.get());
        if link.is_mpeg() {
            // MP3s that were joined go on past the end that the first one's header gives.
            if link.claim.is_some_and(|claim| time >= (claim + link.padding) as i64) {
                packet.trim_end = Duration::ZERO;
            }
            // This reader alone counts what is to be trimmed.
            packet.dur =
                packet.dur.saturating_sub(packet.trim_start).saturating_sub(packet.trim_end);
        }
        let skipped = link.to_skip.min(packet.dur.get());
        link.to_skip -= skipped;
        packet.dur = packet.dur.saturating_sub(skipped.into());
        packet.trim_start = packet.trim_start.saturating_add(skipped.into());
        Some(packet)
    }
}
