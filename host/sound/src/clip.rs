//! A sound in memory: decoded if it is short, and as its file has it if it is long.

use std::sync::Arc;

use super::decoder::Decoder;

/// The most that are held decoded: 2 MiB, or twelve seconds of a CD.
pub(super) const MAX_SAMPLES: usize = 1 << 20;
/// An MP3 counts its length in blocks, and may claim two more than it plays.
const CLAIM_SLACK: usize = 2 * 1152;
const CUT_SHORT: &str = "the file is cut short or damaged; export it again";

/// A sound, at its own rate.
pub struct Clip {
    pub(super) content: Content,
    pub(super) frames: usize,
    pub(super) channels: usize,
    pub(super) rate: u32,
}

pub(super) enum Content {
    /// Interleaved, if there are two channels.
    Samples(Vec<i16>),
    /// To be decoded as it plays.
    File(Arc<[u8]>),
}

impl Clip {
    /// Reads a WAV, Ogg Vorbis, MP3 or FLAC file.
    pub fn read(file: Arc<[u8]>) -> Result<Self, String> {
        let decoder = Decoder::open(&file)?;
        if is_cut_wav(&file) {
            return Err(CUT_SHORT.to_owned());
        }
        let (channels, rate, claimed) = (decoder.channels, decoder.rate, decoder.claimed_frames());
        let is_long = claimed.saturating_mul(channels) > MAX_SAMPLES;
        let mut blocks = decoder.blocks();
        let mut samples =
            blocks.next().ok_or("it has no samples, or is cut short; export it again")?;
        while !is_long
            && samples.len() <= MAX_SAMPLES
            && let Some(block) = blocks.next()
        {
            samples.extend(block);
        }
        let frames = samples.len() / channels;
        let (content, frames) = if is_long {
            (Content::File(file), claimed)
        } else if samples.len() > MAX_SAMPLES {
            // One that came through a pipe does not know its length.
            (
                Content::File(file),
                frames + blocks.map(|block| block.len() / channels).sum::<usize>(),
            )
        } else if frames + CLAIM_SLACK < claimed {
            return Err(CUT_SHORT.to_owned());
        } else {
            samples.shrink_to_fit();
            (Content::Samples(samples), frames)
        };
        Ok(Self { content, frames, channels, rate })
    }

    pub(super) fn bytes(&self) -> usize {
        match &self.content {
            Content::Samples(samples) => size_of_val(samples.as_slice()),
            Content::File(file) => file.len(),
        }
    }
}

/// The decoder would play what there is of such a file, without a word.
fn is_cut_wav(file: &[u8]) -> bool {
    /// From here on, a length is what ffmpeg and sox write when they do not know it yet.
    const OPEN_ENDED: usize = 0x7fff_0000;
    let length = file.strip_prefix(b"RIFF").and_then(|rest| rest.first_chunk());
    length.is_some_and(|length| {
        (file.len() + 1..OPEN_ENDED).contains(&(u32::from_le_bytes(*length) as usize))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const INTEGER: u16 = 1;
    const FLOAT: u16 = 3;

    /// A file with a comment of odd length before its samples.
    fn wav(kind: u16, channels: u16, width: u16, data: &[u8]) -> Vec<u8> {
        let format = [kind, channels, 8000, 0, 0, 0, width * channels, width * 8];
        let format: Vec<u8> = format.into_iter().flat_map(u16::to_le_bytes).collect();
        let [whole, length] = [data.len() + 46, data.len()].map(|len| (len as u32).to_le_bytes());
        let comment = b"JUNK\x01\0\0\0x\0data";
        [&b"RIFF"[..], &whole, b"WAVEfmt \x10\0\0\0", &format, comment, &length, data].concat()
    }

    fn read(file: &[u8]) -> Result<Vec<i16>, String> {
        Clip::read(file.into()).map(|clip| match clip.content {
            Content::Samples(samples) => samples,
            Content::File(_) => Vec::new(),
        })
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
            let samples = read(&wav(kind, 1, sample.len() as u16, sample)).unwrap();
            assert!(matches!(samples[..], [-16_385..=-16_383]), "{sample:?} gave {samples:?}");
        }
        assert_eq!(read(&wav(INTEGER, 2, 1, &[0x40, 0xc0])), Ok(vec![-16_384, 16_384]));
    }

    #[test]
    fn a_file_that_came_through_a_pipe_is_read_to_its_end() {
        // What ffmpeg and sox write for a length that they do not know yet.
        for unknown in [u32::MAX, 0x7fff_f000].map(u32::to_le_bytes) {
            let mut file = wav(INTEGER, 1, 1, &[0x40; 2]);
            let length = file.len() - 6;
            file[4..8].copy_from_slice(&unknown);
            file[length..][..4].copy_from_slice(&unknown);
            assert_eq!(read(&file), Ok(vec![-16_384; 2]));
        }
    }

    #[test]
    fn what_cannot_be_played_is_explained() {
        let flac = include_bytes!("fixtures/tone.flac");
        for (file, expected) in [
            (Vec::new(), "not WAV, Ogg Vorbis, MP3 or FLAC"),
            (b"ID3 and then nothing".to_vec(), "not WAV"),
            (include_bytes!("fixtures/tone.ogg")[..900].to_vec(), "damaged"),
            (flac[..flac.len() / 2].to_vec(), "cut short"),
            (wav(INTEGER, 1, 2, &[0; 100])[..100].to_vec(), "cut short"),
            (wav(INTEGER, 6, 2, &[0; 12]), "6 channels"),
            (wav(INTEGER, 1, 2, &[]), "export it again"),
        ] {
            let error = read(&file).unwrap_err();
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn a_half_written_file_is_refused_or_playable() {
        for whole in [
            &wav(FLOAT, 2, 4, &[0xff; 64])[..],
            include_bytes!("fixtures/tone.ogg"),
            include_bytes!("fixtures/tone.mp3"),
            include_bytes!("fixtures/tone.flac"),
        ] {
            let most = read(whole).unwrap().len();
            for len in (0..whole.len()).step_by(whole.len() / 40) {
                if let Ok(samples) = read(&whole[..len]) {
                    assert!(!samples.is_empty() && samples.len() <= most + CLAIM_SLACK, "{len}");
                }
            }
        }
    }
}
