//! Each test renders the mix, and measures what is in it.

use std::f32::consts::TAU;
use std::io::Cursor;

use hotshot_world::{Disk, Table};
use hound::{SampleFormat, WavSpec, WavWriter};

use super::clip::{Content, MAX_SAMPLES};
use super::mixer::{VOICES, VOICES_OF_A_KIND};
use super::*;

/// A fifth of a second of 400 Hz, at an amplitude of 0.25.
pub const OGG: &[u8] = include_bytes!("fixtures/tone.ogg");
pub const MP3: &[u8] = include_bytes!("fixtures/tone.mp3");
pub const FLAC: &[u8] = include_bytes!("fixtures/tone.flac");
pub const OPUS: &[u8] = include_bytes!("fixtures/tone.opus");

#[derive(Default)]
struct Studio {
    files: Table,
    audio: Audio,
}

/// One channel of a recording.
struct Signal(Vec<f32>);

pub fn wav(channels: u16, sample_rate: u32, samples: impl Iterator<Item = f32>) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let sample_format = SampleFormat::Float;
    let spec = WavSpec { channels, sample_rate, bits_per_sample: 32, sample_format };
    let mut writer = WavWriter::new(&mut file, spec).unwrap();
    samples.for_each(|sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    file.into_inner()
}

impl Studio {
    /// Saves and loads a sine of amplitude 0.25.
    fn tone(&mut self, name: &str, hertz: f32, seconds: f32) -> SoundId {
        const TONE_RATE: f32 = 22_050.0;
        let sine = |index| 0.25 * (TAU * (hertz * index as f32 / TONE_RATE).fract()).sin();
        let samples = (0..(seconds * TONE_RATE).round() as u32).map(sine);
        self.save(&format!("{name}.wav"), &wav(1, TONE_RATE as u32, samples)).unwrap();
        name.into()
    }

    fn save(&mut self, name: &str, bytes: &[u8]) -> Result<(), Problem> {
        let file = Path::new(Audio::FOLDER).join(name);
        self.files.put(&file, bytes);
        self.audio.reload(&self.files, &file)
    }

    fn record(&mut self, seconds: f32) -> [Signal; 2] {
        let mut frames = vec![[f32::NAN; 2]; (seconds * RATE as f32).round() as usize];
        frames.chunks_mut(441).for_each(|period| self.audio.render(period));
        let samples = frames.as_flattened();
        assert!(samples.iter().all(|sample| sample.abs() < 1.0));
        [0, 1].map(|side| Signal(samples.iter().copied().skip(side).step_by(2).collect()))
    }

    fn left(&mut self, seconds: f32) -> Signal {
        let [left, _] = self.record(seconds);
        left
    }
}

impl Signal {
    /// The amplitude of the sine of this frequency in it.
    fn level(&self, hertz: f32) -> f32 {
        let turned = self.0.iter().enumerate().map(|(index, sample)| {
            glam::Vec2::from_angle(TAU * (hertz * index as f32 / RATE as f32).fract()) * *sample
        });
        2.0 * turned.sum::<glam::Vec2>().length() / self.0.len() as f32
    }

    fn peak(&self) -> f32 {
        self.0.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    /// The largest step from one sample to the next. A click is a large one.
    fn steepest(&self) -> f32 {
        self.0.windows(2).fold(0.0, |steepest, pair| (pair[1] - pair[0]).abs().max(steepest))
    }

    fn then(self, next: Self) -> Self {
        Self([self.0, next.0].concat())
    }
}

#[track_caller]
fn assert_near(measured: f32, expected: f32) {
    assert!((measured - expected).abs() < 0.004, "measured {measured}, expected {expected}");
}

#[test]
fn a_sound_plays_as_recorded_and_ends() {
    let mut studio = Studio::default();
    let tone = studio.tone("tone", 400.0, 0.2);
    studio.audio.play(tone, 1.0, 1.0, 0.0);
    studio.record(0.2).iter().for_each(|side| assert_near(side.level(400.0), 0.25));
    assert_near(studio.left(0.1).peak(), 0.0);
}

#[test]
fn volume_pitch_and_pan_apply() {
    let mut studio = Studio::default();
    let tone = studio.tone("tone", 400.0, 0.2);
    studio.audio.play(tone, 0.5, 2.0, 1.0);
    let [left, right] = studio.record(0.1);
    assert_near(left.peak(), 0.0);
    assert_near(right.level(800.0), 0.125 * 2.0_f32.sqrt());
    assert_near(studio.record(0.1)[1].peak(), 0.0);
}

#[test]
fn each_volume_turns_its_own_part() {
    let mut studio = Studio::default();
    let (sound, music) = (studio.tone("sound", 400.0, 0.2), studio.tone("music", 300.0, 0.2));
    studio.audio.set_volumes(0.5, 0.4, 0.8);
    studio.audio.music(music);
    studio.record(0.6);
    studio.audio.play(sound, 1.0, 1.0, 0.0);
    let mix = studio.left(0.2);
    assert_near(mix.level(400.0), 0.25 * 0.5 * 0.8);
    assert_near(mix.level(300.0), 0.25 * 0.5 * 0.4);
}

#[test]
fn music_loops_and_changes_without_a_click() {
    let mut studio = Studio::default();
    let (first, second) = (studio.tone("first", 100.0, 0.1), studio.tone("second", 150.0, 0.1));
    studio.audio.music(first);
    let start = studio.left(0.603);
    studio.audio.music(first);
    let looping = studio.left(0.5);
    assert_near(looping.level(100.0), 0.25);
    studio.audio.music(second);
    let crossfade = studio.left(0.5);
    assert_near(crossfade.level(100.0), 0.125);
    assert_near(crossfade.level(150.0), 0.125);
    studio.audio.music(SoundId::default());
    assert!(start.then(looping).then(crossfade).then(studio.left(0.51)).steepest() < 0.006);
    assert_eq!(studio.left(0.1).peak(), 0.0);
}

#[test]
fn a_volley_of_one_sound_takes_few_voices_and_does_not_click() {
    let mut studio = Studio::default();
    let tone = studio.tone("tone", 100.0, 1.0);
    (0..500).for_each(|_| studio.audio.play(tone, 0.5, 1.0, 0.0));
    let volley = studio.left(0.1);
    assert_near(volley.level(100.0), 0.125 * VOICES_OF_A_KIND as f32);
    let to_the_crest = studio.left(0.0025);
    studio.audio.play(tone, 0.5, 1.0, 0.0);
    assert!(to_the_crest.then(studio.left(0.1)).steepest() < 0.01);
}

#[test]
fn at_the_voice_limit_the_least_missed_gives_way() {
    let mut studio = Studio::default();
    let hertz = |index: usize| 200.0 + 20.0 * index as f32;
    for index in 0..=VOICES {
        let seconds = if index == 7 { 0.1 } else { 0.2 };
        let tone = studio.tone(&format!("tone{index}"), hertz(index), seconds);
        studio.audio.play(tone, 0.08, 1.0, 0.0);
    }
    let mix = studio.left(0.1);
    for index in 0..=VOICES {
        assert_near(mix.level(hertz(index)), if index == 7 { 0.0 } else { 0.02 });
    }
}

#[test]
fn an_overload_is_turned_down_and_not_clipped() {
    let mut studio = Studio::default();
    let tone = studio.tone("tone", 400.0, 0.3);
    (0..4).for_each(|_| studio.audio.play(tone, 4.0, 1.0, 0.0));
    studio.record(0.1);
    let mix = studio.left(0.2);
    assert!(mix.level(400.0) > 0.75 && mix.level(1200.0) < 0.01);
}

#[test]
fn a_pause_is_silent_and_keeps_the_place() {
    let mut studio = Studio::default();
    let tone = studio.tone("tone", 100.0, 0.2);
    studio.audio.play(tone, 1.0, 1.0, 0.0);
    let before = studio.left(0.0025);
    studio.audio.set_paused(true);
    assert!(before.then(studio.left(0.03)).steepest() < 0.005);
    studio.audio.play(tone, 1.0, 1.0, 0.0);
    assert_eq!(studio.left(0.5).peak(), 0.0);
    studio.audio.set_paused(false);
    studio.record(0.03);
    assert_near(studio.left(0.1).level(100.0), 0.25);
}

#[test]
fn wild_numbers_and_unknown_names_do_no_harm() {
    let mut studio = Studio::default();
    let tone = studio.tone("tone", 400.0, 0.02);
    for wild in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0] {
        for [volume, pitch, pan] in [[wild, 1.0, 0.0], [1.0, wild, 0.0], [1.0, 1.0, wild]] {
            studio.audio.play(tone, volume, pitch, pan);
            studio.audio.play("missing".into(), volume, pitch, pan);
            studio.audio.set_volumes(volume, pitch, 1.0);
            studio.record(0.01);
        }
    }
    studio.record(0.2);
    assert_eq!(studio.left(0.1).peak(), 0.0);
}

#[test]
fn saved_music_is_heard_and_a_bad_save_keeps_the_last_good_one() {
    let mut studio = Studio::default();
    studio.audio.music("music".into());
    for hertz in [200.0, 300.0] {
        studio.tone("music", hertz, 0.1);
        studio.record(0.6);
        assert_near(studio.left(0.1).level(hertz), 0.25);
    }
    let file = Path::new("assets/sounds/music.wav");
    studio.files.put(file, "");
    assert_eq!(studio.audio.reload(&studio.files, file).unwrap_err().file, file);
    assert_near(studio.left(0.1).level(300.0), 0.25);
}

#[test]
fn a_name_can_be_of_any_length() {
    let (mut studio, name) = (Studio::default(), "footsteps/gravel/left_heavy_02");
    studio.tone(name, 400.0, 0.5);
    studio.audio.play(name.into(), 1.0, 1.0, 0.0);
    assert!(studio.left(0.1).level(400.0) > 0.1);
}

#[test]
fn loading_names_bad_files_and_passes_over_litter() {
    let mut studio = Studio::default();
    studio.tone("good", 400.0, 0.1);
    for name in ["bad.WAV", "._good.wav", "good.wav~"] {
        studio.files.put(Path::new(Audio::FOLDER).join(name), "?");
    }
    let (audio, problems) = Audio::load(&studio.files);
    assert_eq!(audio.sound_names(), ["good"]);
    let [bad] = &problems[..] else { panic!("{problems:?}") };
    assert!(bad.message.contains("not WAV"));
}

#[test]
fn the_projects_own_sounds_load_and_can_be_heard() {
    let (audio, problems) = Audio::load(&Disk::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")));
    assert!(problems.is_empty() && !audio.clips.is_empty(), "{problems:?}");
    let mut studio = Studio { audio, ..Studio::default() };
    for sound in studio.audio.clips.keys().copied().collect::<Vec<_>>() {
        studio.audio.mixer.lock().stop_sounds();
        studio.audio.play(sound, 1.0, 1.0, 0.0);
        assert!(studio.left(0.5).peak() > 0.02, "{sound}");
    }
}

#[test]
fn every_kind_of_file_plays_and_loops_whether_it_is_held_or_streamed() {
    for (name, bytes) in [
        ("a/b.ogg", OGG),
        ("a/b.MP3", MP3),
        ("a/b.Flac", FLAC),
        ("a/b.wav", OGG),
        ("a/b.opus", OPUS),
    ] {
        let (mut held, mut streamed, sound) =
            (Studio::default(), Studio::default(), SoundId::new("a/b"));
        held.save(name, bytes).unwrap();
        let content = Content::File(decode::Encoded::survey(bytes).unwrap().file);
        let clip = Clip { content, lap: 0..usize::MAX, ..*held.audio.clips[&sound] };
        assert_eq!(clip.frames, if bytes == OPUS { 9600 } else { 4410 }, "{name}");
        streamed.audio.clips.insert(sound, Arc::new(clip));
        let [held, streamed] = [held, streamed].map(|mut studio| {
            studio.audio.play(sound, 1.0, 1.0, 0.0);
            let once = studio.left(0.2);
            assert!((once.level(400.0) - 0.25).abs() < 0.02, "{name}: {}", once.level(400.0));
            assert_near(studio.left(0.1).peak(), 0.0);
            studio.audio.music(sound);
            studio.record(0.6);
            // A gap or a slip between laps would put them out of phase.
            let laps = studio.left(1.0);
            assert!((laps.level(400.0) - 0.25).abs() < 0.02, "{name}: {}", laps.level(400.0));
            once.then(laps).0
        });
        assert!(held == streamed, "{name}");
    }
}

#[test]
fn a_long_sound_is_not_held_decoded() {
    let mut studio = Studio::default();
    let music = studio.tone("music", 300.0, 48.0);
    let clip = &studio.audio.clips[&music];
    assert!(clip.frames > MAX_SAMPLES && matches!(clip.content, Content::File(_)));
    studio.audio.music(music);
    studio.record(0.6);
    assert_near(studio.left(0.1).level(300.0), 0.25);
}

#[test]
fn a_long_sound_that_is_cut_off_is_named_and_plays_unless_there_is_a_whole_version() {
    let (mut studio, long) = (Studio::default(), OPUS.repeat(120));
    let mut heard_after = |file: &[u8], hertz| {
        let problem = studio.save("song.opus", file).err().map(|it| it.to_string());
        studio.audio.music("song".into());
        studio.record(0.6);
        assert!(studio.left(0.1).level(hertz) > 0.2);
        problem
    };
    let cut = &long[..long.len() - 100];
    let named = "assets/sounds/song.opus: the file is cut short or damaged; export it again";
    assert_eq!(heard_after(cut, 400.0).as_deref(), Some(named));
    let whole = wav(1, 8000, (0..80).map(|at| 0.25 * (TAU * at as f32 / 80.0).sin()));
    assert_eq!(heard_after(&whole, 100.0), None);
    assert_eq!(heard_after(cut, 100.0).as_deref(), Some(named));
}

#[test]
fn a_file_that_nothing_plays_is_named_and_a_namesake_takes_over() {
    let mut studio = Studio::default();
    let theme = studio.tone("theme", 300.0, 0.2);
    for name in ["theme.ogg", "deep/er/song.m4a", "README.md", "source/a.aup3", "theme.wav.tmp"] {
        studio.save(name, OGG).unwrap();
    }
    let [kind, namesake] = &Audio::strays(&studio.files)[..] else {
        panic!("{:?}", Audio::strays(&studio.files))
    };
    assert!(
        kind.file.ends_with("deep/er/song.m4a") && kind.message.contains(".opus, .mp3 or .flac")
    );
    assert!(namesake.file.ends_with("theme.ogg") && namesake.message.contains("theme.wav"));
    studio.audio.play(theme, 1.0, 1.0, 0.0);
    assert_near(studio.left(0.2).level(300.0), 0.25);

    let wav = Path::new("assets/sounds/theme.wav");
    studio.files.remove(wav);
    studio.audio.reload(&studio.files, wav).unwrap();
    studio.audio.play(theme, 1.0, 1.0, 0.0);
    assert!(studio.left(0.2).level(400.0) > 0.2 && Audio::strays(&studio.files).len() == 1);
}

impl Studio {
    /// Runs ticks that each ask for these voices.
    fn keep(&mut self, ticks: u32, voices: &[Voice]) -> [Signal; 2] {
        let tick = |_| {
            voices.iter().for_each(|it| self.audio.hear(Audible::Request(Request::Voice(*it))));
            self.audio.hear(Audible::Ticked);
            self.record(1.0 / 60.0)
        };
        let join = |[a, b]: [Signal; 2], [c, d]: [Signal; 2]| [a.then(c), b.then(d)];
        (0..ticks).map(tick).reduce(join).unwrap()
    }
}

#[test]
fn a_voice_loops_follows_its_ticks_and_stops_all_without_a_click() {
    let mut studio = Studio::default();
    let hum = Voice::new(studio.tone("hum", 100.0, 0.1));
    let [start, _] = studio.keep(1, &[hum]);
    let [looping, _] = studio.keep(18, &[hum]);
    assert_near(looping.level(100.0), 0.25);
    let changed = [hum.volume(0.5).pitch(2.0).pan(-1.0)];
    let ([change, _], [left, right]) = (studio.keep(4, &changed), studio.keep(6, &changed));
    assert_near(left.level(200.0), 0.125 * 2.0_f32.sqrt());
    assert_near(right.peak(), 0.0);
    let [end, _] = studio.keep(1, &[]);
    assert!(start.then(looping).then(change).then(left).then(end).steepest() < 0.007);
    assert_eq!(studio.keep(1, &[hum.pitch(f32::NAN)])[0].peak(), 0.0);
}

#[test]
fn a_voice_follows_its_file_and_has_others_beside_it_by_number() {
    let mut studio = Studio::default();
    let hum = Voice::new(studio.tone("hum", 100.0, 0.1));
    let pair = [hum, hum.number(1).pitch(3.0)];
    studio.keep(1, &pair);
    studio.tone("hum", 200.0, 0.1);
    studio.keep(1, &pair);
    let [mix, _] = studio.keep(6, &pair);
    for (hertz, level) in [(100.0, 0.0), (200.0, 0.25), (300.0, 0.0), (600.0, 0.25)] {
        assert_near(mix.level(hertz), level);
    }
}

#[test]
fn a_line_is_said_once_and_again_only_after_a_break() {
    let mut studio = Studio::default();
    let line = [Voice::new(studio.tone("line", 400.0, 0.1)).once()];
    for _ in 0..2 {
        assert!(studio.keep(7, &line)[0].peak() > 0.2);
        assert_eq!(studio.keep(12, &line)[0].peak(), 0.0);
        studio.keep(1, &[]);
    }
}

#[test]
fn music_cross_fades_for_as_long_as_it_is_told_to() {
    let mut studio = Studio::default();
    let [town, cave] = [("town", 100.0), ("cave", 300.0)]
        .map(|(name, hertz)| Voice::music(studio.tone(name, hertz, 0.1)));
    studio.audio.set_volumes(1.0, 0.8, 0.0);
    studio.keep(31, &[town]);
    studio.keep(1, &[town.fade(2.0)]);
    studio.keep(27, &[cave.fade(2.0)]);
    let [mix, _] = studio.keep(6, &[cave.fade(2.0)]);
    assert_near(mix.level(100.0), 0.2 * 0.75);
    assert_near(mix.level(300.0), 0.2 * 0.25);
}
