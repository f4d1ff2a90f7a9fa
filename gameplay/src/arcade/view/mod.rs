//! What the arcade game looks like, back to front.

mod backdrop;
mod banner;
mod build;
mod cards;
mod effects;
mod field;
mod hangar;
mod hints;
mod hud;
mod menus;
mod results;
mod style;
mod threats;

use glam::{Vec2, vec2};
use hotshot_api::{Canvas, World, math};

use super::clock::Clock;
use super::feedback::Shake;
use super::lens::{self, Lens};
use super::menu::{Menu, Screen};
use super::run::Run;
use crate::{particles, sprite};

pub fn draw(world: &World, canvas: &mut Canvas) {
    let (clock, lens) = (world.resource::<Clock>(), world.resource::<Lens>());
    let blend = clock.blend(canvas.blend());
    let (seconds, camera) = (clock.seconds(blend), lens.before.lerp(lens.now, blend));
    let hud = lens::hud(canvas.view());
    canvas.bloom(1.0);
    backdrop::sky(canvas, camera.position, seconds);
    canvas.camera(camera.zoom(camera.zoom * hud.zoom));
    canvas.shift(shake(world, seconds));
    backdrop::grid(world, canvas, blend);
    particles::draw(world, canvas, blend);
    effects::shockwave(world, canvas, blend);
    field::marks(world, canvas, blend);
    field::warnings(world, canvas, blend);
    field::things(world, canvas, blend, seconds);
    field::gear(world, canvas, blend, seconds);
    sprite::draw_ships(world, canvas, blend);
    effects::lightning(world, canvas);

    canvas.start_hud();
    canvas.camera(hud);
    let (screen, demo) = (world.resource::<Menu>().screen, world.resource::<Run>().demo);
    if screen == Screen::Playing {
        effects::popups(world, canvas, camera);
        hud::tags(world, canvas, camera, blend);
        threats::draw(world, canvas, camera, blend);
        banner::draw(world, canvas);
    }
    menus::shade(world, canvas);
    if !demo && matches!(screen, Screen::Playing | Screen::Paused | Screen::Cards) {
        hud::draw(world, canvas);
    }
    if screen == Screen::Playing {
        hints::draw(world, canvas);
    }
    menus::draw(world, canvas);
}

fn shake(world: &World, seconds: f32) -> Vec2 {
    if world.resource::<Run>().demo {
        return Vec2::ZERO;
    }
    let trauma = world.resource::<Shake>().trauma;
    let strength = 14.0 * trauma * trauma * world.input().setting("shake").unwrap_or(1.0);
    vec2(math::sin(seconds * 97.0), math::sin(seconds * 79.0 + 1.0)) * strength
}

#[cfg(test)]
mod tests {
    use hotshot_api::Score;

    use super::*;
    use crate::testing::arena;

    #[test]
    fn each_screen_shows_what_it_is_for() {
        let (mut game, _) = arena();
        game.input_mut().action_mut("fire").unwrap().keys = "F7".into();
        game.input_mut().scores[0] = Score { points: 12_345, wave: 7, ticks: 3660 };
        for (screen, words) in [
            (Screen::Playing, "F7"),
            (Screen::Title, "BEST  12,345"),
            (Screen::Paused, "RESUME"),
            (Screen::Options, "AUTOMATIC"),
            (Screen::Hangar, "Earn 2 feats"),
            (Screen::Seed, "SEED"),
            (Screen::Feats, "Win a run"),
            (Screen::Keys, "F7"),
            (Screen::Scores, "1:01"),
            (Screen::Victory, "FLY ON"),
            (Screen::GameOver, "KILLS"),
            (Screen::GameOver, "000000"),
        ] {
            game.world().resource_mut::<Menu>().screen = screen;
            assert!(game.draw(draw).says(words), "{screen:?} does not say {words}");
        }
    }

    #[test]
    fn the_picture_shakes_only_if_the_player_allows_it() {
        let (mut game, _) = arena();
        game.world().resource_mut::<Shake>().trauma = 1.0;
        assert_ne!(shake(&game.world(), 1.0), Vec2::ZERO);
        *game.input_mut().setting_mut("shake").unwrap() = 0.0;
        assert_eq!(shake(&game.world(), 1.0), Vec2::ZERO);
    }
}
