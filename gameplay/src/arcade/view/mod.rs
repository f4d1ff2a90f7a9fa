//! What the arcade game looks like, back to front.

mod backdrop;
mod cards;
mod effects;
mod field;
mod hud;
mod lessons;
mod menus;
mod results;
mod style;

use glam::{Vec2, vec2};
use hotshot_api::{Canvas, FIELD, World, math};

use super::clock::Clock;
use super::feedback::Camera;
use super::menu::{Menu, Screen};
use super::run::Run;
use crate::{particles, sprite};

pub fn draw(world: &World, canvas: &mut Canvas) {
    let clock = world.resource::<Clock>();
    let blend = clock.blend(canvas.blend());
    let seconds = clock.seconds(blend);
    canvas.bloom(1.0);
    canvas.sprite("backdrop", FIELD / 2.0, FIELD);
    canvas.shift(shake(world, seconds));
    backdrop::stars(world, canvas, blend, seconds);
    backdrop::grid(world, canvas, blend);
    particles::draw(world, canvas, blend);
    effects::shockwave(world, canvas, blend);
    field::marks(world, canvas, blend);
    field::warnings(world, canvas, blend);
    field::pickups(world, canvas, blend, seconds);
    field::bolts(world, canvas, blend);
    field::gear(world, canvas, blend, seconds);
    sprite::draw_ships(world, canvas, blend);
    effects::lightning(world, canvas);
    // Last, so that nothing ever hides one.
    field::hostile_bullets(world, canvas, blend);

    canvas.start_hud();
    let screen = world.resource::<Menu>().screen;
    if screen == Screen::Playing {
        effects::popups(world, canvas);
        hud::banner(world, canvas);
        lessons::while_playing(world, canvas);
    }
    menus::shade(world, canvas);
    if !world.resource::<Run>().demo
        && matches!(screen, Screen::Playing | Screen::Paused | Screen::Cards)
    {
        hud::draw(world, canvas);
    }
    menus::draw(world, canvas);
}

fn shake(world: &World, seconds: f32) -> Vec2 {
    if world.resource::<Run>().demo {
        return Vec2::ZERO;
    }
    let trauma = world.resource::<Camera>().trauma;
    let strength = 14.0 * trauma * trauma * world.input().setting("shake").unwrap_or(1.0);
    vec2(math::sin(seconds * 97.0), math::sin(seconds * 79.0 + 1.0)) * strength
}

#[cfg(test)]
mod tests {
    use hotshot_api::Score;

    use super::super::upgrades::{self, CARDS};
    use super::*;
    use crate::testing::arena;

    #[test]
    fn each_screen_shows_what_it_is_for() {
        let (mut game, _) = arena();
        game.input_mut().action_mut("bomb").unwrap().keys = "F7".into();
        game.input_mut().scores[0] = Score { points: 12_345, wave: 7, ticks: 3660 };
        for (screen, words) in [
            (Screen::Playing, "F7"),
            (Screen::Title, "BEST  12,345"),
            (Screen::Paused, "RESUME"),
            (Screen::Options, "THRUST AND TURN"),
            (Screen::Keys, "F7"),
            (Screen::Scores, "1:01"),
            (Screen::Victory, "FLY ON"),
            (Screen::GameOver, "KILLS"),
        ] {
            game.world().resource_mut::<Menu>().screen = screen;
            assert!(game.draw(draw).says(words), "{screen:?} does not say {words}");
        }
    }

    #[test]
    fn a_card_describes_the_level_that_it_would_give() {
        let (mut game, _) = arena();
        game.world().resource_mut::<Menu>().screen = Screen::Cards;
        for level in 0..2 {
            game.world().resource_mut::<upgrades::Offer>().count = 1;
            assert!(game.draw(draw).says(CARDS[0].levels[level]));
            upgrades::take(&mut game.world(), 0);
        }
    }

    #[test]
    fn the_picture_shakes_only_if_the_player_allows_it() {
        let (mut game, _) = arena();
        game.world().resource_mut::<Camera>().trauma = 1.0;
        assert_ne!(shake(&game.world(), 1.0), Vec2::ZERO);
        *game.input_mut().setting_mut("shake").unwrap() = 0.0;
        assert_eq!(shake(&game.world(), 1.0), Vec2::ZERO);
    }
}
