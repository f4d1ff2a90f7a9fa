//! Pads through the kernel's event devices, which need no library.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};

use evdev::{AbsoluteAxisCode as Abs, Device, EventSummary, InputEvent, KeyCode as Key};
use notify::{EventKind, RecursiveMode, Watcher};

use super::{DPAD_X, DPAD_Y, LEFT_X, LEFT_Y, Motion, Pad, PadEvent, RIGHT_X, RIGHT_Y};

const FOLDER: &str = "/dev/input";
const MICROSOFT: u16 = 0x045e;

enum News {
    Appeared(PathBuf),
    Moved(usize, Motion),
    Gone(usize),
}

pub(super) fn listen(send: impl Fn(usize, PadEvent)) {
    let (sender, news) = channel();
    let _watcher = match watch_folder(sender.clone()) {
        Ok(watcher) => Some(watcher),
        Err(_) if !Path::new(FOLDER).exists() => return,
        Err(error) => {
            log::warn!("pads that are plugged in from now on will not be noticed: {error}");
            None
        }
    };
    let entries = std::fs::read_dir(FOLDER).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    // By number, so that each pad has the same player in every run.
    paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
    for path in paths {
        sender.send(News::Appeared(path)).ok();
    }
    let mut open: HashMap<usize, PathBuf> = HashMap::new();
    for (id, news) in news.iter().enumerate() {
        match news {
            News::Appeared(path) => {
                if !open.values().any(|known| *known == path)
                    && start_reading(&path, id, sender.clone()).is_some()
                {
                    open.insert(id, path);
                    send(id, PadEvent::Plugged);
                }
            }
            News::Moved(device, motion) => send(device, PadEvent::Moved(motion)),
            News::Gone(device) => {
                open.remove(&device);
                send(device, PadEvent::Unplugged);
            }
        }
    }
}

fn watch_folder(sender: Sender<News>) -> notify::Result<impl Watcher> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        use notify::event::ModifyKind::Metadata;
        // A new device can be opened only once its permissions are set, a moment after it appears.
        if let Ok(event) = event
            && matches!(event.kind, EventKind::Create(_) | EventKind::Modify(Metadata(_)))
        {
            for path in event.paths {
                sender.send(News::Appeared(path)).ok();
            }
        }
    })?;
    watcher.watch(Path::new(FOLDER), RecursiveMode::NonRecursive)?;
    Ok(watcher)
}

/// If `path` is a pad, reads it on a thread of its own until it is unplugged.
fn start_reading(path: &Path, id: usize, sender: Sender<News>) -> Option<()> {
    path.file_name()?.to_str()?.strip_prefix("event")?;
    let mut device = Device::open(path).ok()?;
    let layout = Layout::of(&device)?;
    log::info!("pad connected: {}", device.name().unwrap_or("no name"));
    let read = move || {
        loop {
            match device.fetch_events() {
                Ok(events) => {
                    for motion in events.filter_map(|event| layout.translate(event)) {
                        sender.send(News::Moved(id, motion)).ok();
                    }
                }
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                Err(_) => break,
            }
        }
        sender.send(News::Gone(id)).ok();
    };
    std::thread::Builder::new().name("pad".to_owned()).spawn(read).ok().map(drop)
}

/// How one model of pad reports its controls.
struct Layout {
    /// Each axis that it has, with its least and greatest value.
    ranges: Vec<(Abs, i32, i32)>,
    /// Xbox pads report their upper button as west and their left one as north.
    xbox: bool,
}

impl Layout {
    fn of(device: &Device) -> Option<Self> {
        device.supported_keys().filter(|keys| keys.contains(Key::BTN_SOUTH))?;
        let axes = device.get_absinfo().into_iter().flatten();
        Some(Self {
            ranges: axes.map(|(axis, info)| (axis, info.minimum(), info.maximum())).collect(),
            xbox: device.input_id().vendor() == MICROSOFT,
        })
    }

    fn translate(&self, event: InputEvent) -> Option<Motion> {
        match event.destructure() {
            EventSummary::Key(_, key, value) => {
                Some(Motion::Button(self.button(key)?, f32::from(value != 0)))
            }
            EventSummary::AbsoluteAxis(_, axis, value) => self.axis(axis, value),
            _ => None,
        }
    }

    fn has(&self, axis: Abs) -> bool {
        self.ranges.iter().any(|range| range.0 == axis)
    }

    fn button(&self, key: Key) -> Option<Pad> {
        // A pad with analogue triggers may report them as buttons too.
        let analogue = self.has(Abs::ABS_GAS) || self.has(Abs::ABS_RX) && self.has(Abs::ABS_Z);
        Some(match key {
            Key::BTN_SOUTH => Pad::South,
            Key::BTN_EAST => Pad::East,
            Key::BTN_NORTH if self.xbox => Pad::West,
            Key::BTN_WEST if self.xbox => Pad::North,
            Key::BTN_NORTH => Pad::North,
            Key::BTN_WEST => Pad::West,
            Key::BTN_START => Pad::Start,
            Key::BTN_SELECT => Pad::Select,
            Key::BTN_TL => Pad::LeftBumper,
            Key::BTN_TR => Pad::RightBumper,
            Key::BTN_TL2 if !analogue => Pad::LeftTrigger,
            Key::BTN_TR2 if !analogue => Pad::RightTrigger,
            Key::BTN_THUMBL => Pad::LeftStickPress,
            Key::BTN_THUMBR => Pad::RightStickPress,
            Key::BTN_DPAD_UP => Pad::DPadUp,
            Key::BTN_DPAD_DOWN => Pad::DPadDown,
            Key::BTN_DPAD_LEFT => Pad::DPadLeft,
            Key::BTN_DPAD_RIGHT => Pad::DPadRight,
            _ => return None,
        })
    }

    fn axis(&self, axis: Abs, value: i32) -> Option<Motion> {
        let &(_, min, max) =
            self.ranges.iter().find(|(known, min, max)| *known == axis && min < max)?;
        let share = (value as f32 - min as f32) / (max as f32 - min as f32);
        // The kernel's y points down.
        let (x, y) = (2.0 * share - 1.0, 1.0 - 2.0 * share);
        // Z and RZ are the triggers, unless the right stick has no axes of its own.
        let z_is_stick = !self.has(Abs::ABS_RX);
        Some(match axis {
            Abs::ABS_X => Motion::Axis(LEFT_X, x),
            Abs::ABS_Y => Motion::Axis(LEFT_Y, y),
            Abs::ABS_RX => Motion::Axis(RIGHT_X, x),
            Abs::ABS_RY => Motion::Axis(RIGHT_Y, y),
            Abs::ABS_Z if z_is_stick => Motion::Axis(RIGHT_X, x),
            Abs::ABS_RZ if z_is_stick => Motion::Axis(RIGHT_Y, y),
            Abs::ABS_Z | Abs::ABS_BRAKE => Motion::Button(Pad::LeftTrigger, share),
            Abs::ABS_RZ | Abs::ABS_GAS => Motion::Button(Pad::RightTrigger, share),
            Abs::ABS_HAT0X => Motion::Axis(DPAD_X, x),
            Abs::ABS_HAT0Y => Motion::Axis(DPAD_Y, y),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use evdev::EventType;

    use super::*;

    fn moved(layout: &Layout, axis: Abs, value: i32) -> Option<Motion> {
        layout.translate(InputEvent::new(EventType::ABSOLUTE.0, axis.0, value))
    }

    fn pressed(layout: &Layout, key: Key) -> Option<Motion> {
        layout.translate(InputEvent::new(EventType::KEY.0, key.0, 1))
    }

    #[test]
    fn an_xbox_pad_has_signed_sticks_and_triggers_on_z() {
        let sticks = [Abs::ABS_Y, Abs::ABS_RX].map(|axis| (axis, -32768, 32767));
        let others = [(Abs::ABS_Z, 0, 1000), (Abs::ABS_HAT0Y, -1, 1)];
        let pad = Layout { ranges: [sticks, others].concat(), xbox: true };
        assert_eq!(moved(&pad, Abs::ABS_Y, -32768), Some(Motion::Axis(LEFT_Y, 1.0)));
        assert_eq!(moved(&pad, Abs::ABS_Z, 250), Some(Motion::Button(Pad::LeftTrigger, 0.25)));
        assert_eq!(moved(&pad, Abs::ABS_HAT0Y, 1), Some(Motion::Axis(DPAD_Y, -1.0)));
        assert_eq!(pressed(&pad, Key::BTN_NORTH), Some(Motion::Button(Pad::West, 1.0)));
        assert_eq!(pressed(&pad, Key::BTN_TL2), None);
    }

    #[test]
    fn a_plain_pad_has_its_right_stick_on_z_and_buttons_for_triggers() {
        let pad = Layout { ranges: vec![(Abs::ABS_Z, 0, 255), (Abs::ABS_X, 7, 7)], xbox: false };
        assert_eq!(moved(&pad, Abs::ABS_Z, 0), Some(Motion::Axis(RIGHT_X, -1.0)));
        assert_eq!(moved(&pad, Abs::ABS_X, 7), None);
        assert_eq!(pressed(&pad, Key::BTN_TR2), Some(Motion::Button(Pad::RightTrigger, 1.0)));
    }
}
