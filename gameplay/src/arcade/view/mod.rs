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
