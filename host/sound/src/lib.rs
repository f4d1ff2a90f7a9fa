//! Turns the sounds and music that gameplay asks for into samples, for whoever pulls them.

#![deny(missing_docs)]
#![forbid(unsafe_code)]

mod clip;
mod decode;
mod limiter;
mod mixer;
mod names;
mod source;
#[cfg(test)]
mod tests;
mod voice;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hotshot_api::{Request, SoundId, Voice};
use hotshot_world::folder::{is_left_alone, spellings};
use hotshot_world::{Audible, Files, Problem};

use self::clip::Clip;
pub use self::mixer::Mixer;
use self::source::Source;

/// Frames a second, in the mixed signal.
pub const RATE: u32 = 48_000;

/// An instant of sound: left and right.
pub type Frame = [f32; 2];

const MAX_FILE_BYTES: u64 = 64 << 20;
/// For all sounds together, as they are held.
const MAX_MEMORY_BYTES: usize = 512 << 20;

/// The project's sounds and their mixer. The default has no sounds.
#[derive(Default)]
pub struct Audio {
    clips: HashMap<SoundId, Arc<Clip>>,
    /// The id in `clips`, by each spelling of its name.
    spellings: HashMap<SoundId, SoundId>,
    music: SoundId,
    mixer: SharedMixer,
}

impl Audio {
    /// Where the sounds are, in the project.
    pub const FOLDER: &str = "assets/sounds";

    /// Reads a project's sounds, and lists what is wrong with them.
    pub fn load(files: &dyn Files) -> (Self, Vec<Problem>) {
        let mut audio = Self::default();
        let read = |(name, file): (String, PathBuf)| audio.read(files, &name, &file).err();
        let problems = names::played(files).into_iter().filter_map(read).collect();
        (audio, problems)
    }

    /// What a device pulls samples from.
    pub fn mixer(&self) -> SharedMixer {
        self.mixer.clone()
    }

    /// Whether `file`, relative to the project, lies among the sounds.
    pub fn owns(file: &Path) -> bool {
        file.starts_with(Self::FOLDER) && !is_left_alone(file)
    }

    /// Reads a new or changed sound, or the namesake of one that is gone. Music that was asked for
    /// starts when its file comes. A bad file leaves the last good version in use; if there is none,
    /// what can be read of it plays.
    pub fn reload(&mut self, files: &dyn Files, file: &Path) -> Result<(), Problem> {
        match names::name_of(file).filter(|_| Self::stray(files, file).is_none()) {
            Some(name) => {
                self.read(files, &name, names::played(files).get(&name).map_or(file, |it| it))
            }
            None => Ok(()),
        }
    }

    fn read(&mut self, files: &dyn Files, name: &str, file: &Path) -> Result<(), Problem> {
        let id: SoundId = hotshot_world::names::id(name);
        let clip = Clip::read(&files.read(file, MAX_FILE_BYTES)?);
        let clip = Arc::new(clip.map_err(|why| Problem::new(file, why))?);
        let flaw = "the file is cut short or damaged; export it again";
        let bad_lap = "its loop tags name no part of it, so all of it repeats; they count samples";
        let flaw = (!clip.is_whole).then_some(flaw).or(clip.has_bad_lap.then_some(bad_lap));
        let outcome = flaw.map_or(Ok(()), |flaw| Err(Problem::new(file, flaw)));
        if !clip.is_whole && self.clips.get(&id).is_some_and(|last| last.is_whole) {
            return outcome;
        }
        let others = self.clips.iter().filter(|(other, _)| **other != id);
        if others.map(|(_, clip)| clip.bytes()).sum::<usize>() + clip.bytes() > MAX_MEMORY_BYTES {
            let limit = MAX_MEMORY_BYTES >> 20;
            let why =
                format!("the sounds together would pass {limit} MiB; export long ones as Ogg");
            return Err(Problem::new(file, why));
        }
        self.spellings.extend(spellings(name).map(|it| (SoundId::new(&it), id)));
        if id == self.music {
            let source = Source::new(&clip, true);
            self.mixer.lock().music(Some(source));
        }
        self.clips.insert(id, clip);
        outcome
    }

    /// The names of the sounds, in order.
    pub fn sound_names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.clips.keys().map(|id| id.as_str()).collect();
        names.sort_unstable();
        names
    }

    /// Takes whatever a session passes on.
    pub fn hear(&mut self, audible: Audible) {
        match audible {
            Audible::Request(Request::Sound { sound, volume, pitch, pan }) => {
                self.play(sound, volume, pitch, pan);
            }
            Audible::Request(Request::Music(music)) => self.music(music),
            Audible::Request(Request::Voice(voice)) => self.keep(voice),
            Audible::Request(_) => {}
            Audible::Ticked => self.mixer.lock().end_tick(),
        }
    }

    fn keep(&mut self, voice: Voice) {
        let Some(clip) = self.find(voice.sound) else { return };
        if !self.mixer.lock().keep(voice, &clip) {
            let source = Source::new(&clip, voice.is_once == 0);
            self.mixer.lock().begin(voice, source);
        }
    }

    /// Plays a sound once. `volume` is kept within 0 to 4, `pitch` within 1/8 to 8 and `pan`
    /// within -1 to 1. Nothing is played in a pause, or if one of them is NaN.
    pub fn play(&mut self, sound: SoundId, volume: f32, pitch: f32, pan: f32) {
        if let Some(clip) = self.find(sound) {
            let source = Source::new(&clip, false);
            self.mixer.lock().play(source, volume, pitch, pan);
        }
    }

    /// Loops this music, unless it is playing already. An empty id stops it.
    pub fn music(&mut self, music: SoundId) {
        if music != self.music {
            self.music = music;
            let source = self.find(music).map(|clip| Source::new(&clip, true));
            self.mixer.lock().music(source);
        }
    }

    /// Sets the three volumes, each from 0 to 1.
    pub fn set_volumes(&mut self, master: f32, music: f32, sounds: f32) {
        self.mixer.lock().set_volumes(master, music, sounds);
    }

    /// Holds everything where it is, or lets it go on.
    pub fn set_paused(&mut self, paused: bool) {
        self.mixer.lock().set_paused(paused);
    }

    /// Mixes the next frames, as the device does when there is one.
    pub fn render(&mut self, out: &mut [Frame]) {
        self.mixer.lock().render(out);
    }

    /// The session tells of a sound that is not there.
    fn find(&self, sound: SoundId) -> Option<Arc<Clip>> {
        self.clips.get(self.spellings.get(&sound).unwrap_or(&sound)).cloned()
    }
}

/// The mixer, between the game's thread and the device's. A decoder is opened before the lock is
/// taken to start its voice.
#[derive(Clone, Default)]
pub struct SharedMixer(Arc<Mutex<Mixer>>);

impl SharedMixer {
    /// Waits for the other to finish with it.
    pub fn lock(&self) -> MutexGuard<'_, Mixer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
