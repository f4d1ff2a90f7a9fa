//! The system's sound output, through miniaudio, which finds it at run time.

use std::sync::mpsc::{Sender, channel};

use hotshot_sound::{RATE, SharedMixer};
use maudio::MaResult;
use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

/// In order of preference. Not the null back end, which only pretends to play, nor JACK, which
/// prints its own complaints. PipeWire answers as PulseAudio.
const BACKENDS: [Backend; 8] = [
    Backend::Wasapi,
    Backend::DSound,
    Backend::CoreAudio,
    Backend::Sndio,
    Backend::Audio4,
    Backend::PulseAudio,
    Backend::Alsa,
    Backend::Oss,
];

/// Plays until it is dropped.
pub struct Speaker {
    _stop: Sender<()>,
}

impl Speaker {
    /// Opens the output on a thread of its own, because a sound server can take seconds to answer.
    pub fn open(mixer: SharedMixer) -> Self {
        let (stop, stopped) = channel();
        let play = move || {
            #[cfg(target_os = "linux")]
            silence_alsa();
            let mut backends = BACKENDS.into_iter().filter(|kind| kind.possible_on_this_target());
            match backends.find_map(|backend| start(backend, mixer.clone()).ok()) {
                Some(_playing) => stopped.recv().unwrap_or_default(),
                None => log::warn!("no audio device was found, so the game is silent"),
            }
        };
        if let Err(error) = std::thread::Builder::new().name("audio".to_owned()).spawn(play) {
            log::warn!("the audio thread did not start, so the game is silent: {error}");
        }
        Self { _stop: stop }
    }
}

fn start(backend: Backend, mixer: SharedMixer) -> MaResult<maudio::device::Device<f32>> {
    const { assert!(RATE == 48_000) };
    let context = ContextBuilder::new().preferred_backends([backend]).build()?;
    let playing = mixer.clone();
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr48000)
        .with_callback(move |_, out| playing.lock().render(out.as_chunks_mut().0))?;
    // What was asked for while the device opened would come late, and all at once.
    mixer.lock().stop_sounds();
    device.device_start()?;
    Ok(device)
}

/// Stops ALSA from printing a line for each device that this thread tries in vain.
#[cfg(target_os = "linux")]
fn silence_alsa() {
    use std::ffi::{c_char, c_int, c_void};

    type Str = *const c_char;
    type Handler = extern "C" fn(Str, c_int, Str, c_int, Str, *mut c_void);
    type SetHandler = unsafe extern "C" fn(Handler) -> Option<Handler>;
    extern "C" fn ignore(_: Str, _: c_int, _: Str, _: c_int, _: Str, _: *mut c_void) {}

    // SAFETY: this is the system's ALSA library, which miniaudio would load anyway.
    let Ok(alsa) = (unsafe { libloading::Library::new("libasound.so.2") }) else { return };
    // SAFETY: the types are those of <alsa/error.h>, and the handler reads none of its arguments.
    unsafe {
        if let Ok(set_handler) = alsa.get::<SetHandler>(b"snd_lib_error_set_local\0") {
            set_handler(ignore);
        }
    }
    // Unloading it would forget the handler.
    std::mem::forget(alsa);
}
