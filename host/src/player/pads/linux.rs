//! Pads through the kernel's event devices, which need no library.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};

use evdev::Device;
use notify::{EventKind, RecursiveMode, Watcher};

use super::layout::Layout;
use super::{Motion, PadEvent};

const FOLDER: &str = "/dev/input";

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
