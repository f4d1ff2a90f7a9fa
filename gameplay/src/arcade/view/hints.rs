//! Teaches the controls, with the keys that each player has now. Hints stay out of boss fights.

use std::fmt;

use glam::Vec2;
use hotshot_api::{Canvas, PlayerInput, Text, World};

use super::hud::{self, BELOW};
use super::style::{self, GOLD, WHITE};
use crate::arcade::career::lessons::{LESSONS, Lesson, Practice};
use crate::arcade::player::controls::{self, Controls};
use crate::arcade::player::{Craft, Fighter};
use crate::arcade::{director, lens};

pub fn draw(world: &World, canvas: &mut Canvas) {
    let practice = world.resource::<Practice>();
    for (fighter, craft, controls) in world.each::<(Fighter, Craft, Controls)>() {
        let Some(seat) = controls::seat(world, fighter.player) else { continue };
        if craft.twin_stick && controls.mouse_aims {
            let crosshair = canvas.sprite("crosshair", lens::pointer(world), Vec2::splat(28.0));
            crosshair.tint(style::of_player(fighter.player));
        }
        if director::boss(world).is_some() {
            continue;
        }
        let (mut line, mut count) = (Text::<160>::default(), 0);
        for (number, lesson) in LESSONS.iter().enumerate() {
            if lesson.suits(craft) && !practice.has_learned(seat, number) && count < 3 {
                write!(line, "{}: {}        ", lesson.name, Keys(seat, lesson)).ok();
                count += 1;
            }
        }
        let x = hud::corner(fighter.player);
        style::left(canvas, x, BELOW[1], 13.0, WHITE, &line);
        if count < 3 && fighter.player == 1 && !practice.knows_gems {
            let text = "Gems raise the multiplier";
            style::right(canvas, -12.0, BELOW[1], 13.0, GOLD, &text);
        }
    }
}

/// The first control of each of a lesson's actions.
pub struct Keys<'a>(pub PlayerInput<'a>, pub &'a Lesson);

impl fmt::Display for Keys<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(seat, lesson) = *self;
        for (number, action) in lesson.actions.iter().enumerate() {
            let key = seat.keys(action).split(" / ").next().unwrap_or_default();
            // "Left stick" says it for all of its directions.
            if let (Some((side, _)), 2..) = (key.split_once(" stick"), lesson.actions.len()) {
                return write!(out, "{side} stick");
            }
            write!(out, "{}{key}", if number == 0 { "" } else { " " })?;
        }
        out.write_str(if lesson.is_aiming() && controls::has_the_mouse(seat) {
            " or mouse"
        } else {
            ""
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arcade::score::Tally;
    use crate::arcade::wave::Director;
    use crate::testing::{arena, pair};

    #[test]
    fn a_hint_goes_once_that_player_has_learned_it() {
        let (mut game, _) = pair();
        game.input_mut().player_action_mut(1, "fire").unwrap().keys = "Q / E".into();
        game.input_mut().player_action_mut(2, "fire").unwrap().keys = "M".into();
        game.hold(&["fire", "2:thrust"]);
        game.run(10, crate::update);
        assert!(game.draw(draw).says("Fire: Q ") && game.draw(draw).says("Fire: M "));
        game.run(60, crate::update);
        assert!(!game.draw(draw).says("Fire: Q ") && game.draw(draw).says("Fire: M "));
    }

    #[test]
    fn gems_are_explained_next_until_the_multiplier_has_risen() {
        let (mut game, _) = arena();
        game.hold(&["fire", "thrust", "left"]);
        game.run(60, crate::update);
        assert!(game.draw(draw).says("Gems"));
        game.world().resource_mut::<Tally>().heat = 3.0;
        game.tick(crate::update);
        assert!(!game.draw(draw).says("Gems"));
    }

    #[test]
    fn there_are_none_in_a_boss_fight() {
        let (mut game, _) = arena();
        assert!(game.draw(draw).says("Thrust"));
        game.world().resource_mut::<Director>().wave = 5;
        assert!(!game.draw(draw).says("Thrust"));
    }
}
