//! Listens to game pads as they come and go. All of them together act as one.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;

use std::collections::HashMap;

#[cfg(target_os = "linux")]
use linux::listen;
#[cfg(not(target_os = "linux"))]
use portable::listen;

use super::{Control, Pad};

/// Calls `send` from a background thread whenever a control of a pad moves, with a value from 0
/// to 1. The thread sleeps while nothing happens.
pub fn watch(send: impl Fn(Control, f32) + Send + 'static) {
    let thread = std::thread::Builder::new().name("pads".to_owned());
    if let Err(error) = thread.spawn(move || listen(Pads::new(send))) {
        log::warn!("pads will not work: {error}");
    }
}

/// The two directions of an axis: toward -1, and toward 1.
type Axis = [Pad; 2];

const LEFT_X: Axis = [Pad::LeftStickLeft, Pad::LeftStickRight];
const LEFT_Y: Axis = [Pad::LeftStickDown, Pad::LeftStickUp];
const RIGHT_X: Axis = [Pad::RightStickLeft, Pad::RightStickRight];
const RIGHT_Y: Axis = [Pad::RightStickDown, Pad::RightStickUp];
const DPAD_X: Axis = [Pad::DPadLeft, Pad::DPadRight];
const DPAD_Y: Axis = [Pad::DPadDown, Pad::DPadUp];

/// What one event from a device means.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Motion {
    /// A button or a trigger, from 0 to 1.
    Button(Pad, f32),
    /// An axis, from -1 to 1.
    Axis(Axis, f32),
}

/// Merges the pads: of each control, the one that is furthest down counts. So a second pad lying
/// on the desk does not disturb the one in use.
struct Pads<F> {
    values: HashMap<(usize, Pad), f32>,
    send: F,
}

impl<F: Fn(Control, f32)> Pads<F> {
    fn new(send: F) -> Self {
        Self { values: HashMap::new(), send }
    }

    fn apply(&mut self, device: usize, motion: Motion) {
        match motion {
            Motion::Button(part, value) => self.set(device, part, value),
            Motion::Axis([negative, positive], value) => {
                self.set(device, negative, -value);
                self.set(device, positive, value);
            }
        }
    }

    fn unplug(&mut self, device: usize) {
        let keys: Vec<_> = self.values.keys().copied().filter(|key| key.0 == device).collect();
        for key in keys {
            self.set(device, key.1, 0.0);
            self.values.remove(&key);
        }
    }

    fn set(&mut self, device: usize, part: Pad, value: f32) {
        let before = self.merged(part);
        self.values.insert((device, part), value.clamp(0.0, 1.0));
        let after = self.merged(part);
        if after != before {
            (self.send)(part.into(), after);
        }
    }

    fn merged(&self, part: Pad) -> f32 {
        let of_part = self.values.iter().filter(|(key, _)| key.1 == part);
        of_part.map(|(_, value)| *value).fold(0.0, f32::max)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn an_axis_is_two_controls() {
        let sent = RefCell::new(Vec::new());
        let mut pads = Pads::new(|control, value| sent.borrow_mut().push((control, value)));
        pads.apply(0, Motion::Axis(LEFT_X, -0.5));
        pads.apply(0, Motion::Axis(LEFT_X, 1.0));
        let [left, right] = LEFT_X.map(Control::from);
        assert_eq!(sent.take(), [(left, 0.5), (left, 0.0), (right, 1.0)]);
    }

    #[test]
    fn unplugging_releases_what_only_that_pad_held() {
        let sent = RefCell::new(Vec::new());
        let mut pads = Pads::new(|control, value| sent.borrow_mut().push((control, value)));
        pads.apply(0, Motion::Button(Pad::South, 1.0));
        pads.apply(0, Motion::Button(Pad::East, 1.0));
        pads.apply(1, Motion::Button(Pad::East, 1.0));
        sent.take();
        pads.unplug(0);
        assert_eq!(sent.take(), [(Pad::South.into(), 0.0)]);
        pads.unplug(1);
        assert_eq!(sent.take(), [(Pad::East.into(), 0.0)]);
    }
}
