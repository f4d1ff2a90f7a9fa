//! Adds voices together. It knows no device and no clock, and allocates only to decode a long sound.

use std::f32::consts::{FRAC_PI_4, SQRT_2};
use std::sync::Arc;

use hotshot_api::Voice as Asked;

use super::limiter::Limiter;
use super::voice::{Ramp, Voice};
use super::{Clip, Frame, Source};

/// The most sounds at once, and the most of one kind, so that a volley cannot crowd out the rest.
pub(super) const VOICES: usize = 32;
pub(super) const VOICES_OF_A_KIND: usize = 4;
/// A voice that has been replaced takes a moment to fade, and needs a place until then.
const SOUND_PLACES: usize = 2 * VOICES;
const MUSIC_PLACES: usize = 4;

const STEAL_SECONDS: f32 = 0.005;
const VOLUME_SECONDS: f32 = 0.02;
const CROSSFADE_SECONDS: f32 = 0.5;
const MAX_FADE_SECONDS: f32 = 60.0;

/// Frames that are mixed at a time.
const BLOCK: usize = 128;

/// Voices that share a volume, oldest first.
struct Bus {
    voices: Vec<Voice>,
    /// Those that gameplay keeps hold of. None is stolen, so only a tick's requests limit them.
    kept: Vec<Voice>,
    volume: Ramp,
}

/// Mixes sounds and music to stereo at [`RATE`](super::RATE).
pub struct Mixer {
    sounds: Bus,
    music: Bus,
    /// Falls to 0 in a pause.
    running: Ramp,
    limiter: Limiter,
}

impl Default for Mixer {
    fn default() -> Self {
        let full = Ramp::new(1.0, 1.0, VOLUME_SECONDS);
        let bus =
            |places| Bus { voices: Vec::with_capacity(places), kept: Vec::new(), volume: full };
        let limiter = Limiter::new();
        Self { sounds: bus(SOUND_PLACES), music: bus(MUSIC_PLACES), running: full, limiter }
    }
}

impl Mixer {
    pub(super) fn play(&mut self, source: Source, volume: f32, pitch: f32, pan: f32) {
        let paused = self.running.target == 0.0;
        if paused || volume <= 0.0 || [volume, pitch, pan].iter().any(|value| value.is_nan()) {
            return;
        }
        self.make_room(&source.clip);
        self.sounds.add(Voice::once(source, levels(volume, pitch, pan)));
    }

    /// Has a voice play on as it is asked to. False if there is none such yet, of this very clip.
    pub(super) fn keep(&mut self, asked: Asked, clip: &Arc<Clip>) -> bool {
        let is_it = |voice: &&mut Voice| {
            // A line that was cut off starts again; a loop comes back.
            (asked.is_once == 0 || !voice.is_fading_out())
                && Arc::ptr_eq(&voice.source.clip, clip)
                && voice.asked.is_some_and(|(last, _)| last.is_same(&asked))
        };
        let Some(voice) = self.bus_of(&asked).kept.iter_mut().find(is_it) else { return false };
        (voice.asked, voice.goal) =
            (Some((asked, true)), levels(asked.volume, asked.pitch, asked.pan));
        voice.fade_in(fade_of(&asked));
        true
    }

    pub(super) fn begin(&mut self, asked: Asked, source: Source) {
        let levels = levels(asked.volume, asked.pitch, asked.pan);
        let mut voice = Voice::fading_in(source, levels, fade_of(&asked));
        voice.asked = Some((asked, true));
        self.bus_of(&asked).kept.push(voice);
    }

    /// Fades out the voices that have not been asked for since the last call.
    pub(super) fn end_tick(&mut self) {
        for kept in [&mut self.sounds.kept, &mut self.music.kept] {
            for voice in kept.iter_mut().filter(|voice| !voice.is_fading_out()) {
                match voice.asked {
                    Some((asked, false)) => voice.fade_out(fade_of(&asked)),
                    _ => voice.asked = voice.asked.map(|(asked, _)| (asked, false)),
                }
            }
            kept.retain(|voice| !voice.is_over());
        }
    }

    fn bus_of(&mut self, asked: &Asked) -> &mut Bus {
        if asked.is_music == 0 { &mut self.sounds } else { &mut self.music }
    }

    /// Fades from the music that is playing to this one, or to silence.
    pub(super) fn music(&mut self, source: Option<Source>) {
        self.music.voices.iter_mut().for_each(|voice| voice.fade_out(CROSSFADE_SECONDS));
        if let Some(source) = source {
            self.music.add(Voice::fading_in(source, [1.0; 3], CROSSFADE_SECONDS));
        }
    }

    /// Sets the three volumes, each from 0 to 1.
    pub fn set_volumes(&mut self, master: f32, music: f32, sounds: f32) {
        let share = |volume: f32| if volume.is_nan() { 0.0 } else { volume.clamp(0.0, 1.0) };
        for (bus, volume) in [(&mut self.music, music), (&mut self.sounds, sounds)] {
            bus.volume.target = share(master) * share(volume);
            if bus.voices.is_empty() && bus.kept.is_empty() {
                bus.volume.level = bus.volume.target;
            }
        }
    }

    /// Holds everything where it is, or lets it go on.
    pub fn set_paused(&mut self, paused: bool) {
        self.running.target = f32::from(!paused);
    }

    /// Drops every sound but the music, and those that gameplay keeps playing.
    pub fn stop_sounds(&mut self) {
        self.sounds.voices.clear();
    }

    /// Writes the next frames. Every sample is between -1 and 1.
    pub fn render(&mut self, out: &mut [Frame]) {
        out.fill([0.0; 2]);
        for block in out.chunks_mut(BLOCK) {
            if self.running.is_off() {
                return;
            }
            self.sounds.mix_into(block);
            self.music.mix_into(block);
            for frame in block {
                let running = self.running.advance();
                *frame = self.limiter.limit(*frame).map(|sample| sample * running);
            }
        }
    }

    /// At a limit, fades out the voice that will be missed least.
    fn make_room(&mut self, clip: &Arc<Clip>) {
        let voices = &mut self.sounds.voices;
        let live = |voice: &Voice| !voice.is_fading_out();
        let same = |voice: &Voice| live(voice) && Arc::ptr_eq(&voice.source.clip, clip);
        let candidate: &dyn Fn(&Voice) -> bool =
            if voices.iter().filter(|voice| same(voice)).count() >= VOICES_OF_A_KIND {
                &same
            } else if voices.iter().filter(|voice| live(voice)).count() >= VOICES {
                &live
            } else {
                return;
            };
        let candidates = voices.iter_mut().filter(|voice| candidate(voice));
        if let Some(least) = candidates.min_by(|a, b| a.worth().total_cmp(&b.worth())) {
            least.fade_out(STEAL_SECONDS);
        }
    }
}

/// The left gain, the right gain and the pitch. A NaN among them makes for silence.
fn levels(volume: f32, pitch: f32, pan: f32) -> [f32; 3] {
    if [volume, pitch, pan].iter().any(|value| value.is_nan()) {
        return [0.0, 0.0, 1.0];
    }
    // Equal power from side to side, and as recorded in the middle.
    let (right, left) = ((pan.clamp(-1.0, 1.0) + 1.0) * FRAC_PI_4).sin_cos();
    let volume = SQRT_2 * volume.clamp(0.0, 4.0);
    [left * volume, right * volume, pitch.clamp(0.125, 8.0)]
}

fn fade_of(asked: &Asked) -> f32 {
    if asked.fade > STEAL_SECONDS { asked.fade.min(MAX_FADE_SECONDS) } else { STEAL_SECONDS }
}

impl Bus {
    fn add(&mut self, voice: Voice) {
        self.voices.retain(|voice| !voice.is_over());
        if self.voices.len() == self.voices.capacity() {
            let fading = self.voices.iter().rposition(Voice::is_fading_out);
            self.voices.remove(fading.unwrap_or(0));
        }
        self.voices.push(voice);
    }

    fn mix_into(&mut self, out: &mut [Frame]) {
        let mut sum = [[0.0; 2]; BLOCK];
        for voices in [&mut self.voices, &mut self.kept] {
            voices.iter_mut().for_each(|voice| voice.mix_into(&mut sum[..out.len()]));
            voices.retain(|voice| !voice.is_over());
        }
        for (frame, [left, right]) in out.iter_mut().zip(sum) {
            let volume = self.volume.advance();
            frame[0] += left * volume;
            frame[1] += right * volume;
        }
    }
}
