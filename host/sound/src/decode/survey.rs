//! Goes through a file without decoding it, to find its length and whether any of it is lost.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use super::{Packets, UNREADABLE, lap, wav};

const RATES: RangeInclusive<u32> = 1_000..=384_000;

/// A sound file, ready for a [`Decoder`](super::Decoder).
pub struct Encoded {
    pub file: Arc<[u8]>,
    pub frames: usize,
    /// One or two, once it is decoded.
    pub channels: usize,
    /// `None` if it changes on the way.
    pub rate: Option<u32>,
    pub is_whole: bool,
    /// The frames that a loop repeats, unless its tags make no sense.
    pub lap: Option<Range<usize>>,
}

impl Encoded {
    pub fn survey(file: &[u8]) -> Result<Self, String> {
        let (header, file) = without_tags(file);
        let mut tags = lap::id3_tags(header);
        tags.extend(lap::wav_tags(file).into_iter().flatten());
        let (file, mut is_whole) = wav::plain(file).unwrap_or_else(|| (file.into(), true));
        let mut packets = Packets::open(&file).ok_or(UNREADABLE)?;
        tags.extend(packets.tags());
        let is_mpeg = packets.link.is_mpeg();
        let (mut frames, mut channels, mut rate) = (0, 1, Some(packets.link.rate));
        // An MP3 has no checksums or times, so its damage shows as bytes between its frames.
        let mut rest = &file[..];
        while let Some(packet) = packets.next() {
            let link = &packets.link;
            if !RATES.contains(&link.rate) {
                let (least, most) = RATES.into_inner();
                return Err(format!("its rate is {} Hz; expected {least} to {most}", link.rate));
            }
            let mut is_alike = rate == Some(link.rate);
            if is_mpeg {
                let at = rest.windows(packet.data.len()).position(|it| *it == *packet.data);
                let (gap, from) = rest.split_at(at.ok_or(UNREADABLE)?);
                if !gap.is_empty() && rest.len() < file.len() {
                    // Or as the tags of a second file, which may have another rate.
                    let tags = [&b"ID3"[..], b"TAG", b"Xing", b"Info"];
                    is_whole &= tags.iter().any(|tag| gap.windows(tag.len()).any(|it| it == *tag));
                    is_alike = false;
                }
                rest = &from[packet.data.len()..];
            }
            rate = rate.filter(|_| is_alike);
            channels = link.format.channels.as_ref().map_or(2, |it| it.count()).clamp(channels, 2);
            frames += packet.dur.get();
        }
        // A splitter ends an MP3 between two frames, and may leave the header of the whole.
        let is_short = packets.link.claim.is_some_and(|claim| frames < claim);
        let is_cut =
            if is_mpeg { rest.first().is_some_and(|it| is_short || *it == 0xff) } else { is_short };
        is_whole &= !is_cut && !packets.is_cut && !has_bad_page(&file);
        let frames = frames.try_into().unwrap_or(usize::MAX);
        let lap = lap::from_tags(&tags, packets.link.rate, frames);
        Ok(Self { frames, file, channels, rate, is_whole, lap })
    }
}

/// Whether this is an Ogg with damage inside it, which the reader would pass over without a word.
fn has_bad_page(file: &[u8]) -> bool {
    let good_page = |rest: &[u8]| {
        let sizes = rest.get(27..)?.get(..rest[26].into())?;
        let page = rest.get(..sizes.iter().fold(27, |sum, size| sum + 1 + usize::from(*size)))?;
        let mut sum = Crc32::new(0);
        [&page[..22], &[0; 4], &page[26..]].iter().for_each(|part| sum.process_buf_bytes(part));
        (sum.crc().to_le_bytes() == page[22..26]).then_some(page.len())
    };
    let mut rest = file;
    while let Some(length) = good_page(rest) {
        rest = &rest[length..];
    }
    file.starts_with(b"OggS") && rest.windows(4).any(|it| it == b"OggS")
}

/// Takes off ID3 and APE tags, whose pictures can look like sound. Returns those in front too.
fn without_tags(whole: &[u8]) -> (&[u8], &[u8]) {
    let mut file = whole;
    while let Some([b'I', b'D', b'3', _, _, _, size @ ..]) = file.first_chunk::<10>() {
        let size = size.iter().fold(0, |size, byte| size << 7 | usize::from(byte & 0x7f));
        file = file.get(10 + size..).unwrap_or_default();
    }
    let header = &whole[..whole.len() - file.len()];
    if let Some((before, [b'T', b'A', b'G', ..])) = file.split_last_chunk::<128>() {
        file = before;
    }
    if let Some(footer) = file.last_chunk::<32>().filter(|it| it.starts_with(b"APETAGEX")) {
        let size = u32::from_le_bytes(footer.as_chunks().0[3]) as usize;
        file = &file[..file.len().saturating_sub(size)];
    }
    (header, file)
}
