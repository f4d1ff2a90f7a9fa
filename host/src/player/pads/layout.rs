//! What the kernel's buttons and axes are on each kind of pad.

use evdev::{AbsoluteAxisCode as Abs, Device, EventSummary, InputEvent, KeyCode as Key};

use super::{DPAD_X, DPAD_Y, LEFT_X, LEFT_Y, Motion, Pad, RIGHT_X, RIGHT_Y};

const SONY: u16 = 0x054c;
const NINTENDO: u16 = 0x057e;
const LOGITECH: u16 = 0x046d;
/// DragonRise and its kin, whose chips are in most cheap USB pads.
const DRAGONRISE: [u16; 3] = [0x0079, 0x0810, 0x081f];

/// A joystick only numbers its buttons. Those after the four on its face are mostly these.
const NUMBERED: [Pad; 8] = [
    Pad::LeftBumper,
    Pad::RightBumper,
    Pad::LeftTrigger,
    Pad::RightTrigger,
    Pad::Select,
    Pad::Start,
    Pad::LeftStickPress,
    Pad::RightStickPress,
];

/// How one model of pad reports its controls.
pub struct Layout {
    /// Each axis that it has, with its least and greatest value.
    ranges: Vec<(Abs, i32, i32)>,
    vendor: u16,
    /// Whether it calls itself a joystick, as many plain USB pads do.
    is_joystick: bool,
}

impl Layout {
    pub fn of(device: &Device) -> Option<Self> {
        let keys = device.supported_keys()?;
        let axes = device.get_absinfo().into_iter().flatten();
        let axes = axes.map(|(axis, info)| (axis, info.minimum(), info.maximum(), info.value()));
        Self::new(|key| keys.contains(key), axes.collect(), device.input_id().vendor())
    }

    /// Each axis comes with its range, and then with where it is now.
    fn new(
        has: impl Fn(Key) -> bool,
        axes: Vec<(Abs, i32, i32, i32)>,
        vendor: u16,
    ) -> Option<Self> {
        let is_joystick = !has(Key::BTN_SOUTH);
        // A throttle stays where it is left, and would be a stick that is held for ever.
        let has_throttle = is_joystick && axes.iter().any(|axis| axis.0 == Abs::ABS_THROTTLE);
        let is_stick = |&(axis, min, max, now): &(Abs, i32, i32, i32)| {
            let off_centre = (now as f32 - min as f32) / (max as f32 - min as f32) - 0.5;
            let is_second = [Abs::ABS_Z, Abs::ABS_RZ, Abs::ABS_RX, Abs::ABS_RY].contains(&axis);
            // Until its first report, a device has every axis at 0.
            let is_fresh = axes.iter().all(|axis| axis.3 == 0);
            !is_joystick || !is_second || !has_throttle && (is_fresh || off_centre.abs() < 0.25)
        };
        let ranges = axes.iter().copied().filter(is_stick).map(|it| (it.0, it.1, it.2)).collect();
        let layout = Self { ranges, vendor, is_joystick };
        (!is_joystick || has(Key::BTN_TRIGGER) && layout.has(Abs::ABS_X)).then_some(layout)
    }

    pub fn translate(&self, event: InputEvent) -> Option<Motion> {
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
        if self.is_joystick {
            let face = match self.vendor {
                LOGITECH if self.has(Abs::ABS_Z) => [Pad::West, Pad::South, Pad::East, Pad::North],
                it if DRAGONRISE.contains(&it) => [Pad::North, Pad::East, Pad::South, Pad::West],
                _ => [Pad::South, Pad::East, Pad::West, Pad::North],
            };
            let number = key.0.checked_sub(Key::BTN_TRIGGER.0)?;
            return face.into_iter().chain(NUMBERED).nth(number.into());
        }
        // The kernel's X is also its north, and its Y its west. Only these two go by the compass.
        let by_letter = ![SONY, NINTENDO].contains(&self.vendor);
        // A pad with analogue triggers may report them as buttons too.
        let analogue = self.has(Abs::ABS_GAS) || self.has(Abs::ABS_RX) && self.has(Abs::ABS_Z);
        Some(match key {
            Key::BTN_SOUTH => Pad::South,
            Key::BTN_EAST => Pad::East,
            Key::BTN_NORTH if by_letter => Pad::West,
            Key::BTN_WEST if by_letter => Pad::North,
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
        let (z_is_x, rz_is_y) = (!self.has(Abs::ABS_RX), !self.has(Abs::ABS_RY));
        Some(match axis {
            Abs::ABS_X => Motion::Axis(LEFT_X, x),
            Abs::ABS_Y => Motion::Axis(LEFT_Y, y),
            Abs::ABS_RX => Motion::Axis(RIGHT_X, x),
            Abs::ABS_RY => Motion::Axis(RIGHT_Y, y),
            Abs::ABS_Z if z_is_x => Motion::Axis(RIGHT_X, x),
            Abs::ABS_RZ if z_is_x || rz_is_y && self.is_joystick => Motion::Axis(RIGHT_Y, y),
            Abs::ABS_Z | Abs::ABS_RZ | Abs::ABS_BRAKE | Abs::ABS_GAS if self.is_joystick => {
                return None;
            }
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
        let pad = Layout { ranges: [sticks, others].concat(), vendor: 0x045e, is_joystick: false };
        assert_eq!(moved(&pad, Abs::ABS_Y, -32768), Some(Motion::Axis(LEFT_Y, 1.0)));
        assert_eq!(moved(&pad, Abs::ABS_Z, 250), Some(Motion::Button(Pad::LeftTrigger, 0.25)));
        assert_eq!(moved(&pad, Abs::ABS_HAT0Y, 1), Some(Motion::Axis(DPAD_Y, -1.0)));
        assert_eq!(pressed(&pad, Key::BTN_NORTH), Some(Motion::Button(Pad::West, 1.0)));
        assert_eq!(pressed(&pad, Key::BTN_TL2), None);
    }

    #[test]
    fn the_left_button_is_west_whoever_made_the_pad() {
        for (vendor, left) in [
            (LOGITECH, Key::BTN_NORTH),
            (0x2dc8, Key::BTN_NORTH),
            (SONY, Key::BTN_WEST),
            (NINTENDO, Key::BTN_WEST),
        ] {
            let pad = Layout::new(|key| key == Key::BTN_SOUTH, Vec::new(), vendor).unwrap();
            assert_eq!(pressed(&pad, left), Some(Motion::Button(Pad::West, 1.0)));
        }
    }

    #[test]
    fn a_joystick_is_a_pad_but_its_throttle_is_no_stick() {
        let open = |key, z, vendor| {
            let axes = [(Abs::ABS_X, 128), (Abs::ABS_Z, z)].map(|(axis, now)| (axis, 0, 255, now));
            Layout::new(|it| it == key, axes.into(), vendor)
        };
        let pad = open(Key::BTN_TRIGGER, 128, DRAGONRISE[0]).unwrap();
        assert_eq!(pressed(&pad, Key::BTN_THUMB2), Some(Motion::Button(Pad::South, 1.0)));
        assert_eq!(pressed(&pad, Key::BTN_BASE4), Some(Motion::Button(Pad::Start, 1.0)));
        assert_eq!(moved(&pad, Abs::ABS_Z, 255), Some(Motion::Axis(RIGHT_X, 1.0)));
        let stick = open(Key::BTN_TRIGGER, 255, 0).unwrap();
        assert_eq!(pressed(&stick, Key::BTN_TRIGGER), Some(Motion::Button(Pad::South, 1.0)));
        assert_eq!(moved(&stick, Abs::ABS_Z, 200), None);
        assert!(open(Key::BTN_TOUCH, 128, 0).is_none());
    }

    #[test]
    fn a_plain_pad_has_its_right_stick_on_z_and_buttons_for_triggers() {
        let pad = Layout {
            ranges: vec![(Abs::ABS_Z, 0, 255), (Abs::ABS_X, 7, 7)],
            vendor: 0,
            is_joystick: false,
        };
        assert_eq!(moved(&pad, Abs::ABS_Z, 0), Some(Motion::Axis(RIGHT_X, -1.0)));
        assert_eq!(moved(&pad, Abs::ABS_X, 7), None);
        assert_eq!(pressed(&pad, Key::BTN_TR2), Some(Motion::Button(Pad::RightTrigger, 1.0)));
    }
}
