//! The system's sound output, through miniaudio, which finds it at run time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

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

/// A device that pulls no samples for this long is gone. With none, it is the time between tries.
const PATIENCE: Duration = Duration::from_secs(2);

/// Plays until it is dropped, on whatever device there is.
pub struct Speaker {
    _stop: Sender<()>,
}

impl Speaker {
    /// Opens the output on a thread of its own, because a sound server can take seconds to answer.
    pub fn open(mixer: SharedMixer) -> Self {
        let (stop, stopped) = channel::<()>();
        let play = move || {
            #[cfg(target_os = "linux")]
            silence_alsa();
            let open = |has_pulled: &Arc<AtomicBool>| {
                let mut backends =
                    BACKENDS.into_iter().filter(|kind| kind.possible_on_this_target());
                backends.find_map(|backend| start(backend, mixer.clone(), has_pulled.clone()).ok())
            };
            keep_open(open, || stopped.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout));
        };
        if let Err(error) = std::thread::Builder::new().name("audio".to_owned()).spawn(play) {
            log::warn!("the audio thread did not start, so the game is silent: {error}");
        }
        Self { _stop: stop }
    }
}

/// Opens a device, and another whenever that stops setting its flag, until `wait` returns false.
/// Back ends differ in whether they report a lost device, but none goes on pulling samples.
fn keep_open<D>(
    mut open: impl FnMut(&Arc<AtomicBool>) -> Option<D>,
    mut wait: impl FnMut() -> bool,
) {
    let (has_pulled, mut device, mut is_silent) = (Arc::new(AtomicBool::new(false)), None, false);
    loop {
        if !has_pulled.swap(false, Relaxed) {
            // First, because a device may have only one user.
            drop(device.take());
            device = open(&has_pulled);
            match (std::mem::replace(&mut is_silent, device.is_none()), device.is_none()) {
                (false, true) => log::warn!("no audio device was found, so the game is silent"),
                (true, false) => log::info!("an audio device was found"),
                _ => {}
            }
        }
        if !wait() {
            return;
        }
    }
}

struct Playing(maudio::device::Device<f32>);

impl Drop for Playing {
    fn drop(&mut self) {
        // Without this, miniaudio waits for ever on a PulseAudio that has gone.
        self.0.device_stop().ok();
    }
}

fn start(backend: Backend, mixer: SharedMixer, has_pulled: Arc<AtomicBool>) -> MaResult<Playing> {
    const { assert!(RATE == 48_000) };
    let context = ContextBuilder::new().preferred_backends([backend]).build()?;
    let playing = mixer.clone();
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr48000)
        .with_callback(move |_, out| {
            has_pulled.store(true, Relaxed);
            playing.lock().render(out.as_chunks_mut().0);
        })?;
    // What was asked for while the device opened would come late, and all at once.
    mixer.lock().stop_sounds();
    device.device_start()?;
    Ok(Playing(device))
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

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};

    use super::*;

    #[test]
    fn a_device_is_opened_when_it_comes_and_again_when_it_comes_back() {
        let plugged = [false, true, true, true, false, false, true, true];
        let (now, flag, mut opened) = (Cell::new(0), RefCell::new(None), Vec::new());
        let open = |has_pulled: &Arc<AtomicBool>| {
            flag.replace(plugged[now.get()].then(|| has_pulled.clone()));
            plugged[now.get()].then(|| opened.push(now.get()))
        };
        keep_open(open, || {
            now.set(now.get() + 1);
            let is_plugged = plugged.get(now.get());
            flag.borrow().iter().for_each(|it| it.store(is_plugged == Some(&true), Relaxed));
            is_plugged.is_some()
        });
        assert_eq!(opened, [1, 6]);
    }
}
