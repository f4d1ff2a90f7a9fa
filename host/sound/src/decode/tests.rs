//! Files as people bring them, whole and damaged.

use std::f32::consts::TAU;
use std::sync::Arc;

use crate::clip::{Clip, Content, MAX_SAMPLES};
use crate::source::Source;
use crate::tests::{FLAC, MP3, OGG, OPUS, wav};

const INTEGER: u16 = 1;
const FLOAT: u16 = 3;
/// The frames of each tone but the Opus one, which has 9,600.
const TONE: usize = 4410;

/// A WAV of 8,000 frames a second, with a comment of odd length before its samples.
fn riff(kind: u16, channels: u16, bits: u16, data: &[u8]) -> Vec<u8> {
    let format = [kind, channels, 8000, 0, 0, 0, bits.div_ceil(8) * channels, bits];
    let format: Vec<u8> = format.into_iter().flat_map(u16::to_le_bytes).collect();
    let [whole, length] = [data.len() + 46, data.len()].map(|len| (len as u32).to_le_bytes());
    let comment = b"LIST\x01\0\0\0x\0data";
    [&b"RIFF"[..], &whole, b"WAVEfmt \x10\0\0\0", &format, comment, &length, data].concat()
}

/// Every frame of a file that is whole, with the rate that it is played at.
#[track_caller]
fn play(file: &[u8]) -> Vec<([f32; 2], u32)> {
    let clip = Arc::new(Clip::read(file).unwrap());
    assert!(clip.is_whole);
    let mut source = Source::new(&clip, false);
    let frames = (0..clip.frames).map(|_| (source.next_frame(), source.rate)).collect();
    assert_eq!(source.next_frame(), [0.0; 2]);
    frames
}

/// The amplitude of the sine of this frequency, on the left and on the right.
fn levels(frames: &[([f32; 2], u32)], hertz: f32) -> [f32; 2] {
    [0, 1].map(|side| {
        let turned = frames.iter().enumerate().map(|(at, (frame, rate))| {
            glam::Vec2::from_angle(TAU * (hertz * at as f32 / *rate as f32).fract()) * frame[side]
        });
        2.0 * turned.sum::<glam::Vec2>().length() / frames.len() as f32
    })
}

#[track_caller]
fn assert_tone(frames: &[([f32; 2], u32)]) {
    let found = levels(frames, 400.0);
    assert!(found.iter().all(|level| (level - 0.25).abs() < 0.03), "{found:?}");
}

#[test]
fn every_kind_of_sample_reads_the_same() {
    for (kind, bits, sample) in [
        (INTEGER, 8, &[0x40][..]),
        (INTEGER, 12, &[0, 0xc0]),
        (INTEGER, 16, &[0, 0xc0]),
        (INTEGER, 24, &[0, 0, 0xc0]),
        (INTEGER, 32, &[0, 0, 0, 0xc0]),
        (INTEGER, 64, &[0, 0, 0, 0, 0, 0, 0, 0xc0]),
        (FLOAT, 32, &(-0.5_f32).to_le_bytes()),
        (FLOAT, 64, &(-0.5_f64).to_le_bytes()),
    ] {
        assert_eq!(play(&riff(kind, 1, bits, sample)), [([-0.5; 2], 8000)], "{bits}");
    }
    assert_eq!(play(&riff(INTEGER, 2, 8, &[0x40, 0xc0])), [([-0.5, 0.5], 8000)]);
}

#[test]
fn every_form_of_wav_reads_the_same() {
    let plain = riff(INTEGER, 1, 16, &[0, 0xc0]);
    let (format, sample) = (&plain[20..36], &plain[54..]);
    let claiming = |whole: u32, data: u32| {
        [b"RIFF", &whole.to_le_bytes(), &plain[8..50], &data.to_le_bytes(), sample].concat()
    };
    let wide = |name: &[u8], length: u64| [name, &[0; 12], &length.to_le_bytes()].concat();
    let lengths = [90, 2, 1].map(u64::to_le_bytes).concat();
    for file in [
        // What ffmpeg and sox write through a pipe, and what careless recorders do.
        claiming(u32::MAX, u32::MAX),
        claiming(0x7fff_f000, 0x7fff_f000),
        claiming(0, 2),
        claiming(56, 10),
        [b"RF64\xff\xff\xff\xffWAVEds64\x18\0\0\0", &lengths[..], &claiming(0, !0)[12..], b"more"].concat(),
        [&wide(b"riff", 106), &wide(b"wave", 0)[..16], &wide(b"fmt ", 40), format, &wide(b"data", 26), sample].concat(),
        b"RIFX\0\0\0\x26WAVEfmt \0\0\0\x10\0\x01\0\x01\0\0\x1f\x40\0\0\0\0\0\x02\0\x10data\0\0\0\x02\xc0\0".into(),
    ] {
        assert_eq!(play(&file), [([-0.5; 2], 8000)], "{}", file.escape_ascii());
    }
    assert_eq!(play(&riff(0x55, 1, 0, MP3)), play(MP3));
}

#[test]
fn what_cannot_be_played_is_explained() {
    for (file, expected) in [
        (Vec::new(), "not WAV, Ogg Vorbis, Opus, MP3 or FLAC"),
        (b"ID3 and then nothing".to_vec(), "not WAV"),
        (OGG[..900].to_vec(), "damaged"),
        (riff(INTEGER, 1, 16, &[]), "no samples"),
        (wav(1, 500, [0.0].into_iter()), "its rate is 500 Hz"),
    ] {
        let error = Clip::read(&file).err().unwrap();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn an_mp3_plays_whole_however_it_was_split_or_joined() {
    let split = include_bytes!("../fixtures/split.mp3");
    let frames = play(split);
    assert_eq!(frames.len(), 6963, "as ffmpeg counts them");
    assert_tone(&frames[5200..6900]);
    // From the middle of a frame; and up to the end of one, under the header of the whole.
    assert!(play(&split[split.len() / 2..]).len() > 3000);
    let last = super::Packets::open(&split[..].into()).unwrap().last().unwrap();
    assert!(play(split.strip_suffix(&*last.data).unwrap()).len() >= frames.len() - 576);
    assert!(play(&[MP3, split].concat()).len() >= TONE + frames.len());
}

#[test]
fn tags_are_not_heard() {
    let picture = &MP3[MP3.len() - 500..];
    let before = [b"ID3\x04\0\0\0\0\x03\x74", picture].concat();
    let ape = [picture, b"APETAGEX\xd0\x07\0\0\x14\x02\0\0", &[0; 16]].concat();
    for file in [MP3, FLAC] {
        assert_eq!(play(&[&before, file, &ape, b"TAG", &[0xff; 125]].concat()), play(file));
    }
}

#[test]
fn an_ogg_plays_beside_a_video_and_through_every_link_of_a_chain() {
    let video = include_bytes!("../fixtures/video.ogg");
    assert_eq!(play(video).len(), TONE);
    assert_tone(&play(video));
    for links in [[OGG, OGG, OGG], [OGG, OPUS, video]] {
        assert!(play(&links.concat()) == links.map(play).concat());
    }
}

#[test]
fn opus_has_its_length_and_its_gain() {
    let frames = play(OPUS);
    assert_eq!(frames.len(), 9600);
    assert_tone(&frames);
    let mut packets = super::Packets::open(&OPUS.into()).unwrap();
    let (mut format, packet) = (packets.link.format.clone(), packets.next().unwrap());
    let [plain, halved] = [0, -1541_i16].map(|gain| {
        format.extra_data.as_mut().unwrap()[16..18].copy_from_slice(&gain.to_le_bytes());
        let mut samples = Vec::new();
        super::opus::Opus::new(&format).unwrap().decode(&packet, &mut samples).unwrap();
        samples.into_iter().fold(0.0, f32::max)
    });
    assert!((halved / plain - 0.5).abs() < 0.001);
}

#[test]
fn surround_is_mixed_down_with_each_speaker_on_its_side() {
    let (front, other) = (0.207, 0.146);
    let speakers = [
        (200.0, [front, 0.0]),
        (300.0, [0.0, front]),
        (400.0, [other, other]),
        (50.0, [0.0, 0.0]),
        (600.0, [other, 0.0]),
        (700.0, [0.0, other]),
    ];
    let frame = |at| speakers.map(|(hertz, _)| 0.5 * (TAU * hertz * at as f32 / 8000.0).sin());
    for file in [
        &wav(6, 8000, (0..1600).flat_map(frame))[..],
        include_bytes!("../fixtures/surround.ogg"),
        include_bytes!("../fixtures/surround.opus"),
    ] {
        let frames = play(file);
        for (hertz, expected) in speakers {
            let found = glam::Vec2::from(levels(&frames, hertz));
            assert!(found.abs_diff_eq(expected.into(), 0.02), "{hertz} Hz: {found}");
        }
    }
}

#[test]
fn a_half_written_file_is_never_taken_for_a_whole_one() {
    for whole in [&riff(FLOAT, 2, 32, &[0; 64])[..], OGG, OPUS, MP3, FLAC] {
        for length in (1..whole.len() - 8).step_by(whole.len() / 40) {
            // Where an MP3's next frame begins, it was split.
            let is_split = whole == MP3 && whole[length..].starts_with(&[0xff, 0xf3]);
            let is_whole = Clip::read(&whole[..length]).is_ok_and(|clip| clip.is_whole);
            assert!(is_split || !is_whole, "{length} of {}", whole.len());
        }
    }
}

#[test]
fn damage_inside_a_file_is_found_whether_it_is_short_or_long() {
    let laps = MAX_SAMPLES / TONE + 1;
    for mut file in
        [OPUS.to_vec(), FLAC.to_vec(), MP3.to_vec(), OPUS.repeat(laps), MP3.repeat(laps)]
    {
        let (clip, end) = (Clip::read(&file).unwrap(), file.len());
        assert!(clip.is_whole && matches!(clip.content, Content::File(_)) == (end > 100_000));
        file[end - 700..end - 400].fill(0);
        assert!(!Clip::read(&file).is_ok_and(|clip| clip.is_whole), "{end}");
    }
}

/// A WAV with a loop from one frame up to and including another.
fn with_smpl(mut file: Vec<u8>, first: u32, last: u32) -> Vec<u8> {
    let words = [60, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, first, last, 0, 0];
    file.extend(b"smpl".iter().copied().chain(words.into_iter().flat_map(u32::to_le_bytes)));
    file
}

#[test]
fn a_loop_goes_round_the_very_frames_that_its_tags_name_held_or_streamed() {
    let ramp = wav(1, 8000, (0..4000).map(|frame| frame as f32 / 8000.0));
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let start =
        [&b"TXXX\0\0\0\x21\0\0\x01"[..], &utf16("\u{feff}LoopStart\0\u{feff}3000")].concat();
    for (file, lap) in [
        (with_smpl(ramp, 3000, 3499), 3000..3500),
        // LOOPSTART=2500 and LOOPLENGTH=1000.
        (include_bytes!("../fixtures/lap.ogg").into(), 2500..3500),
        // LOOP_START=0:00.1 and loop_end=4000.
        (include_bytes!("../fixtures/lap.flac").into(), 2205..4000),
        // LOOPSTART=5000.
        (include_bytes!("../fixtures/lap.opus").into(), 5000..9600),
        ([&b"ID3\x03\0\0\0\0\0\x2b"[..], &start, MP3].concat(), 3000..TONE),
    ] {
        let (once, held) = (play(&file), Clip::read(&file).unwrap());
        let content = Content::File(super::Encoded::survey(&file).unwrap().file);
        let streamed = Clip { content, lap: held.lap.clone(), ..held };
        for clip in [held, streamed] {
            let mut source = Source::new(&Arc::new(clip), true);
            for frame in (0..lap.start).chain(lap.clone().cycle()).take(30_000) {
                assert_eq!(source.next_frame(), once[frame].0, "{frame} of {lap:?}");
            }
        }
    }
}

#[test]
fn a_loop_that_is_not_in_its_file_is_a_flaw_and_all_of_it_repeats() {
    let clip = Clip::read(&with_smpl(wav(1, 8000, [0.5; 100].into_iter()), 100, 200)).unwrap();
    assert!(clip.has_bad_lap && clip.lap.start == 0 && clip.lap.end >= 100);
}
