//! Pads through gilrs, on systems where it needs no development package.

use gilrs::{Axis, Button, EventType, Gilrs};

use super::{DPAD_X, DPAD_Y, LEFT_X, LEFT_Y, Motion, Pad, PadEvent, RIGHT_X, RIGHT_Y};

pub(super) fn listen(send: impl Fn(usize, PadEvent)) {
    let mut gilrs = match Gilrs::new() {
        Ok(gilrs) => gilrs,
        Err(error) => return log::warn!("pads will not work: {error}"),
    };
    gilrs.gamepads().for_each(|(id, _)| send(id.into(), PadEvent::Plugged));
    loop {
        let Some(event) = gilrs.next_event_blocking(None) else { continue };
        let news = match event.event {
            EventType::Connected => Some(PadEvent::Plugged),
            EventType::Disconnected => Some(PadEvent::Unplugged),
            other => translate(other).map(PadEvent::Moved),
        };
        if let Some(news) = news {
            send(event.id.into(), news);
        }
    }
}

fn translate(event: EventType) -> Option<Motion> {
    match event {
        EventType::ButtonChanged(button, value, _) => Some(Motion::Button(part(button)?, value)),
        EventType::AxisChanged(axis, value, _) => {
            let axis = match axis {
                Axis::LeftStickX => LEFT_X,
                Axis::LeftStickY => LEFT_Y,
                Axis::RightStickX => RIGHT_X,
                Axis::RightStickY => RIGHT_Y,
                Axis::DPadX => DPAD_X,
                Axis::DPadY => DPAD_Y,
                _ => return None,
            };
            Some(Motion::Axis(axis, value))
        }
        _ => None,
    }
}

fn part(button: Button) -> Option<Pad> {
    Some(match button {
        Button::South => Pad::South,
        Button::East => Pad::East,
        Button::North => Pad::North,
        Button::West => Pad::West,
        Button::Start => Pad::Start,
        Button::Select => Pad::Select,
        Button::LeftTrigger => Pad::LeftBumper,
        Button::RightTrigger => Pad::RightBumper,
        Button::LeftTrigger2 => Pad::LeftTrigger,
        Button::RightTrigger2 => Pad::RightTrigger,
        Button::LeftThumb => Pad::LeftStickPress,
        Button::RightThumb => Pad::RightStickPress,
        Button::DPadUp => Pad::DPadUp,
        Button::DPadDown => Pad::DPadDown,
        Button::DPadLeft => Pad::DPadLeft,
        Button::DPadRight => Pad::DPadRight,
        _ => return None,
    })
}
