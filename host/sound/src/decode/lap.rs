//! The part of a file that repeats, as its tags give it.

use std::ops::Range;

/// A tag's name and its value.
pub type Tag = (String, String);

/// The frames that repeat, in a sound of this many. `None` if the tags name others than it has.
pub fn from_tags(tags: &[Tag], rate: u32, frames: usize) -> Option<Range<usize>> {
    let point = |name: &str, otherwise: usize| {
        let is_named = |tag: &&Tag| tag.0.replace(['_', '-'], "").eq_ignore_ascii_case(name);
        tags.iter().find(is_named).map_or(Some(otherwise), |tag| frame_of(tag.1.trim(), rate))
    };
    let start = point("loopstart", 0)?;
    // Some tools write a 0 for "to the end".
    let end = match (point("looplength", 0)?, point("loopend", 0)?) {
        (0, 0) => frames,
        (0, end) => end,
        (length, _) => start.saturating_add(length),
    };
    Some(start..end.min(frames)).filter(|lap| !lap.is_empty())
}

/// A whole number counts frames. `1:02.5` and `62.5` are times.
fn frame_of(text: &str, rate: u32) -> Option<usize> {
    text.parse().ok().or_else(|| {
        let add = |sum: f64, part: &str| Some(60.0 * sum + part.parse::<f64>().ok()?);
        let seconds = text.split(':').try_fold(0.0, add).filter(|seconds| *seconds >= 0.0)?;
        Some((seconds * f64::from(rate)).round() as usize)
    })
}

/// The short tags that a user has named, in an ID3 header. Only their ASCII counts, in any encoding.
pub fn id3_tags(header: &[u8]) -> Vec<Tag> {
    let tag = |at: usize| {
        let frame = header[at..].strip_prefix(b"TXXX\0\0\0")?;
        let body = frame.get(3..)?.get(..frame[0].into())?;
        let text: String =
            body.iter().filter(|it| it.is_ascii_graphic()).map(|it| char::from(*it)).collect();
        let (name, value) = text.split_at(text.find(|it: char| it.is_ascii_digit())?);
        Some((name.to_owned(), value.to_owned()))
    };
    (0..header.len()).filter_map(tag).collect()
}

/// The first loop of a WAV's `smpl` chunk, as tags.
pub fn wav_tags(file: &[u8]) -> Option<[Tag; 2]> {
    let word = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let mut rest = file.strip_prefix(b"RIFF")?.get(8..)?;
    while !rest.starts_with(b"smpl") {
        let length = word(rest, 4)?.checked_next_multiple_of(2)?;
        rest = rest[8..].get(length as usize..)?;
    }
    word(rest, 36).filter(|loops| *loops > 0)?;
    // It names the last frame, and not the one after.
    let (start, end) = (word(rest, 52)?, word(rest, 56)?.saturating_add(1));
    Some([("loopstart", start), ("loopend", end)].map(|(name, at)| (name.into(), at.to_string())))
}
