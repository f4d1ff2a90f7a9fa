//! An option asks the host to change a setting, and shows what comes back as input.

use std::ops::Range;

use hotshot_api::{Input, Request, World};

use crate::arcade::lens;
use crate::sound;

/// Where a slider's track lies across the screen.
pub const TRACK: Range<f32> = 80.0..240.0;

/// A setting from 0 to `most`, in ten steps.
#[derive(Clone, Copy, PartialEq)]
pub struct Slider {
    pub setting: &'static str,
    pub most: f32,
    /// Its value if the host has no such setting.
    pub fallback: f32,
}

impl Slider {
    /// How far along it is, from 0 to 1.
    pub fn share(&self, input: &Input) -> f32 {
        (input.setting(self.setting).unwrap_or(self.fallback) / self.most).clamp(0.0, 1.0)
    }

    pub fn operate(&self, world: &mut World, steps: i32, dragged: bool) {
        let input = world.input();
        let before = (self.share(input) * 10.0).round();
        let pointed = (lens::pointer(world).x - TRACK.start) / (TRACK.end - TRACK.start) * 10.0;
        // A click on the label is not a wish for silence.
        let after = if dragged && pointed > -2.0 { pointed.round() } else { before + steps as f32 };
        let after = after.clamp(0.0, 10.0);
        if after != before {
            world.request(Request::Set(self.setting.into(), self.most * after / 10.0));
            sound::cue(world, "menu_move");
        }
    }
}

/// A setting that is the number of one of a few names.
#[derive(Clone, Copy, PartialEq)]
pub struct Choice {
    pub setting: &'static str,
    pub names: &'static [&'static str],
    pub fallback: usize,
}

impl Choice {
    pub fn chosen(&self, input: &Input) -> usize {
        let number =
            input.setting(self.setting).map_or(self.fallback, |value| value.round() as usize);
        number.min(self.names.len() - 1)
    }

    pub fn operate(&self, world: &mut World, steps: i32) {
        if steps != 0 {
            let next =
                (self.chosen(world.input()) as i32 + steps).rem_euclid(self.names.len() as i32);
            world.request(Request::Set(self.setting.into(), next as f32));
            sound::cue(world, "menu_select");
        }
    }
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::super::tests::click;
    use super::*;
    use crate::testing::Stage;
    use crate::update;

    fn options() -> Sandbox {
        let mut game = Sandbox::scene("title");
        click(&mut game, "OPTIONS");
        game
    }

    #[test]
    fn a_slider_steps_by_key_and_follows_a_drag() {
        let mut game = options();
        *game.input_mut().setting_mut("volume").unwrap() = 0.5;
        click(&mut game, "VOLUME");
        assert!(!game.requests().iter().any(|request| matches!(request, Request::Set(..))));
        game.tap("menu_left", update);
        assert!(game.asked(Request::Set("volume".into(), 0.4)));
        game.input_mut().pointer.x += TRACK.end + 10.0;
        game.tap("click", update);
        assert!(game.asked(Request::Set("volume".into(), 1.0)));
    }

    #[test]
    fn a_choice_goes_round_in_either_direction() {
        let mut game = options();
        click(&mut game, "SCREEN SHAKE");
        assert!(game.asked(Request::Set("shake".into(), 0.0)));
        click(&mut game, "EFFECTS");
        game.tap("menu_left", update);
        assert!(game.asked(Request::Set("quality".into(), 3.0)));
    }
}
