//! Plays the sounds and music that gameplay asks for.

mod clip;
mod device;
mod limiter;
mod mixer;
#[cfg(test)]
mod tests;
mod voice;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hotshot_api::{SoundId, Text};
use hotshot_world::{Problem, read_bytes, unknown};

pub use self::clip::Clip;
use self::device::Device;
pub use self::mixer::Mixer;

/// Frames a second, in the mixed signal.
pub const RATE: u32 = 48_000;

/// An instant of sound: left and right.
pub type Frame = [f32; 2];

const MAX_FILE_BYTES: u64 = 64 << 20;
/// For all sounds together, once decoded.
const MAX_MEMORY_BYTES: usize = 128 << 20;
/// Gameplay that invents a name every tick must not flood the log.
const MAX_REPORTED: usize = 64;

/// The project's sounds, the mixer, and the device that it plays through. The default has no sounds.
#[derive(Default)]
pub struct Audio {
    clips: HashMap<SoundId, Arc<Clip>>,
    /// Missing sounds that have had their line in the log.
    reported: HashSet<SoundId>,
    music: SoundId,
    mixer: SharedMixer,
    device: Option<Device>,
}

impl Audio {
    /// Where the sounds are, in the project.
    pub const FOLDER: &str = "assets/sounds";

    /// Reads the sounds of the project at `root`. A bad file is left out. Opens no device.
    pub fn load(root: &Path) -> (Self, Vec<Problem>) {
        let folder = Path::new(Self::FOLDER);
        let mut audio = Self::default();
        let problems = match std::fs::read_dir(root.join(folder)) {
            Ok(entries) => {
                let files = entries.flatten().map(|entry| folder.join(entry.file_name()));
                let mut files: Vec<PathBuf> = files.filter(|file| Self::owns(file)).collect();
                files.sort();
                files.iter().filter_map(|file| audio.reload(root, file).err()).collect()
            }
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Vec::new(),
            Err(error) => vec![Problem::new(folder, format!("cannot be read: {error}"))],
        };
        (audio, problems)
    }

    /// Starts playing through the system's output, in the background. If there is none, that is
    /// one line in the log.
    pub fn open_device(&mut self) {
        self.device.get_or_insert_with(|| Device::open(self.mixer.clone()));
    }

    /// Whether `file`, relative to the project, is a sound.
    pub fn owns(file: &Path) -> bool {
        file.parent() == Some(Path::new(Self::FOLDER))
            && file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wav"))
            && file.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
    }

    /// Reads a new or changed sound. A bad file changes nothing.
    pub fn reload(&mut self, root: &Path, file: &Path) -> Result<(), Problem> {
        let name = file.file_stem().and_then(|stem| Text::try_new(stem.to_str()?));
        let id = name.map(SoundId).ok_or_else(|| {
            let longest = size_of::<SoundId>();
            Problem::new(file, format!("a sound's name is at most {longest} bytes; rename it"))
        })?;
        let others = self.clips.iter().filter(|(other, _)| **other != id);
        let room = MAX_MEMORY_BYTES - others.map(|(_, clip)| clip.bytes()).sum::<usize>();
        let clip = Clip::from_wav(&read_bytes(root, file, MAX_FILE_BYTES)?, room)
            .map_err(|why| Problem::new(file, why))?;
        let clip = Arc::new(clip);
        if id == self.music {
            self.mixer.lock().music(Some(&clip));
        }
        self.clips.insert(id, clip);
        Ok(())
    }

    /// The names of the sounds, in order.
    pub fn sound_names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.clips.keys().map(|id| id.as_str()).collect();
        names.sort_unstable();
        names
    }

    /// Plays a sound once; see [`Mixer::play`].
    pub fn play(&mut self, sound: SoundId, volume: f32, pitch: f32, pan: f32) {
        if let Some(clip) = self.find(sound) {
            self.mixer.lock().play(&clip, volume, pitch, pan);
        }
    }

    /// Loops this music, unless it is playing already. An empty id stops it.
    pub fn music(&mut self, music: SoundId) {
        if music != self.music {
            self.music = music;
            let clip = self.find(music);
            self.mixer.lock().music(clip.as_ref());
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

    fn find(&mut self, sound: SoundId) -> Option<Arc<Clip>> {
        let clip = self.clips.get(&sound).cloned();
        let missing = clip.is_none() && !sound.is_empty();
        if missing && self.reported.len() < MAX_REPORTED && self.reported.insert(sound) {
            log::warn!(
                "{}: {}",
                Self::FOLDER,
                unknown("sound", sound.as_str(), self.sound_names())
            );
        }
        clip
    }
}

/// The mixer, between the game's thread and the device's. Neither does more than mix or start a
/// voice while it holds the lock.
#[derive(Clone, Default)]
struct SharedMixer(Arc<Mutex<Mixer>>);

impl SharedMixer {
    fn lock(&self) -> MutexGuard<'_, Mixer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
