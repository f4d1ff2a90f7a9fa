//! A sound in memory, and how it is read from a WAV file.
//!
//! The chunks are walked here because `hound` refuses files that common tools write: those with
//! a chunk of odd length, with 64-bit samples, or with no length because they came through a pipe.

use std::ops::RangeInclusive;

use super::{Frame, MAX_MEMORY_BYTES};

const RATES: RangeInclusive<u32> = 1_000..=384_000;
const FULL_SCALE: f32 = 32_768.0;

const INTEGER: u16 = 1;
const FLOAT: u16 = 3;
/// The real format is further on in the chunk.
const EXTENSIBLE: u16 = 0xfffe;

/// A decoded sound, at its own rate.
pub struct Clip {
    /// Interleaved, if there are two channels.
    samples: Vec<i16>,
    channels: usize,
    rate: u32,
}

impl Clip {
    /// Decodes a WAV file, unless that would take more than `room` bytes.
    pub fn from_wav(file: &[u8], room: usize) -> Result<Self, String> {
        let (format, data) = find_chunks(file)?;
        let field = |at: usize| u16::from_le_bytes([format[at], format[at + 1]]);
        let kind = if field(0) == EXTENSIBLE && format.len() >= 26 { field(24) } else { field(0) };
        let channels = usize::from(field(2));
        let rate = u32::from(field(4)) | u32::from(field(6)) << 16;
        let frame_bytes = usize::from(field(12));
        if !(1..=2).contains(&channels) {
            return Err(format!("it has {channels} channels; export it as mono or stereo"));
        }
        if !RATES.contains(&rate) {
            let (least, most) = RATES.into_inner();
            return Err(format!("its rate is {rate} Hz; expected {least} to {most}"));
        }
        let width = frame_bytes / channels;
        let decode = decoder(kind, width)
            .filter(|_| width * channels == frame_bytes)
            .ok_or("its samples are compressed or of an unknown kind; export it as 16-bit PCM")?;
        let count = data.len() / frame_bytes * channels;
        if count == 0 {
            return Err("it has no samples; export it again".to_owned());
        }
        if count * size_of::<i16>() > room {
            let limit = MAX_MEMORY_BYTES >> 20;
            return Err(format!("the sounds together would pass {limit} MiB; shorten some"));
        }
        let samples = data.chunks_exact(width).take(count).map(decode).collect();
        Ok(Self { samples, channels, rate })
    }

    pub(super) fn frames(&self) -> usize {
        self.samples.len() / self.channels
    }

    pub(super) fn rate(&self) -> u32 {
        self.rate
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.samples.as_slice())
    }

    /// The frame at `index`, which is silent past the end.
    pub(super) fn frame(&self, index: usize) -> Frame {
        let sample =
            |at| self.samples.get(at).map_or(0.0, |&raw: &i16| f32::from(raw) / FULL_SCALE);
        let first = index * self.channels;
        [sample(first), sample(first + self.channels - 1)]
    }
}

/// The format chunk, of at least 16 bytes, and the data chunk.
fn find_chunks(file: &[u8]) -> Result<(&[u8], &[u8]), String> {
    /// What ffmpeg and sox write for a length that they do not know yet.
    const OPEN_ENDED: usize = 0x7fff_0000;
    if !file.starts_with(b"RIFF") || file.get(8..12) != Some(b"WAVE") {
        return Err("this is not a WAV file; export it as 16-bit PCM WAV".to_owned());
    }
    let (mut format, mut data) = (None, None);
    let mut rest = &file[12..];
    while let Some((&[a, b, c, d, ref length @ ..], body)) = rest.split_first_chunk::<8>() {
        let length = u32::from_le_bytes(*length) as usize;
        match &[a, b, c, d] {
            b"fmt " => format = body.get(..length).filter(|chunk| chunk.len() >= 16),
            b"data" if length >= OPEN_ENDED => data = Some(body),
            b"data" => data = body.get(..length),
            _ => {}
        }
        if let Some(both) = format.zip(data) {
            return Ok(both);
        }
        // Chunks start at even offsets.
        rest = body.get(length.saturating_add(length % 2)..).unwrap_or_default();
    }
    Err("the file is cut short or damaged; export it again".to_owned())
}

/// How to read a sample of `width` bytes.
fn decoder(kind: u16, width: usize) -> Option<fn(&[u8]) -> i16> {
    // The casts clip what is too loud, and silence what is not a number.
    Some(match (kind, width) {
        (INTEGER, 1) => |raw| (i16::from(raw[0]) - 128) << 8,
        (INTEGER, 2..=4) => |raw| raw.last_chunk().map_or(0, |top| i16::from_le_bytes(*top)),
        (FLOAT, 4) => |raw| (raw.try_into().map_or(0.0, f32::from_le_bytes) * FULL_SCALE) as i16,
        (FLOAT, 8) => {
            |raw| (raw.try_into().map_or(0.0, f64::from_le_bytes) as f32 * FULL_SCALE) as i16
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A file with a comment of odd length before its samples.
    fn wav(kind: u16, channels: u16, width: u16, data: &[u8]) -> Vec<u8> {
        let format = [kind, channels, 8000, 0, 0, 0, width * channels, width * 8];
        let format: Vec<u8> = format.into_iter().flat_map(u16::to_le_bytes).collect();
        let length = (data.len() as u32).to_le_bytes();
        [b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0", &format[..], b"LIST\x01\0\0\0x\0data", &length, data]
            .concat()
    }

    fn read(file: &[u8]) -> Result<Frame, String> {
        Clip::from_wav(file, 100).map(|clip| clip.frame(0))
    }

    #[test]
    fn every_kind_of_sample_reads_the_same() {
        for (kind, sample) in [
            (INTEGER, &[0x40][..]),
            (INTEGER, &[0, 0xc0]),
            (INTEGER, &[0, 0, 0xc0]),
            (INTEGER, &[0, 0, 0, 0xc0]),
            (FLOAT, &(-0.5_f32).to_le_bytes()),
            (FLOAT, &(-0.5_f64).to_le_bytes()),
        ] {
            assert_eq!(read(&wav(kind, 1, sample.len() as u16, sample)), Ok([-0.5; 2]));
        }
        assert_eq!(read(&wav(INTEGER, 2, 1, &[0x40, 0xc0])), Ok([-0.5, 0.5]));
    }

    #[test]
    fn a_file_that_came_through_a_pipe_is_read_to_its_end() {
        let mut file = wav(INTEGER, 1, 1, &[0x40]);
        let length = file.len() - 5;
        file[length..][..4].fill(0xff);
        assert_eq!(read(&file), Ok([-0.5; 2]));
    }

    #[test]
    fn what_cannot_be_played_is_explained() {
        let whole = wav(INTEGER, 1, 2, &[0; 8]);
        for (file, expected) in [
            (b"ID3 an mp3 in disguise".to_vec(), "not a WAV file"),
            (whole[..whole.len() - 2].to_vec(), "cut short"),
            (wav(INTEGER, 6, 2, &[0; 12]), "6 channels"),
            (wav(2, 1, 2, &[0; 2]), "compressed"),
            (wav(INTEGER, 1, 2, &[]), "no samples"),
            (wav(INTEGER, 1, 1, &[0; 51]), "128 MiB"),
        ] {
            let error = read(&file).unwrap_err();
            assert!(error.contains(expected), "{error}");
        }
    }

    proptest! {
        #[test]
        fn a_damaged_file_is_refused_or_playable(at in 0..70_usize, byte: u8) {
            let mut file = wav(FLOAT, 2, 4, &[0xff; 16]);
            file[at] = byte;
            if let Ok(clip) = Clip::from_wav(&file, 100) {
                prop_assert!(clip.frames() > 0 && RATES.contains(&clip.rate));
                prop_assert!(clip.frame(0).iter().all(|sample| sample.abs() <= 1.0));
            }
        }
    }
}
