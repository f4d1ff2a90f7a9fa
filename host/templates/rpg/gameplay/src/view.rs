//! Draws the map around the hero, lights it, and puts the words on top.

use glam::{Vec2, Vec4, vec2, vec4};
use hotshot_api::{Align, Camera, Canvas, TICK, TextStyle, World, math};

use crate::hero::{self, Hero};
use crate::menus::{self, Menus, Page};
use crate::talk::{Speech, Talk};
use crate::{Feel, things};

pub const GOLD: Vec4 = vec4(1.0, 0.76, 0.36, 1.0);
pub const PAPER: Vec4 = vec4(1.0, 0.96, 0.88, 1.0);
const NIGHT: Vec4 = vec4(0.07, 0.05, 0.13, 1.0);
const STORY: TextStyle = TextStyle::new(8.0).wrap(200.0);

pub fn draw(world: &World, canvas: &mut Canvas) {
    let (hero, (min, max)) = (world.resource::<Hero>(), hero::map(world).bounds());
    let position = hero.before.lerp(hero.position, canvas.blend());
    let seconds = world.tick() as f32 * TICK;
    canvas.camera(Camera::at(position).within(canvas.view(), min, max));
    draw_place(world, canvas, position, seconds);
    draw_lights(world, canvas, position, seconds);

    canvas.start_hud();
    let (view, darkness) = (canvas.view(), (1.0 - 2.0 * hero.seconds_here).max(0.0));
    canvas.rect(view / 2.0, view).tint(NIGHT.with_w(darkness));
    // `ember-2` shows as the tile of the class `ember`.
    let icons = hero.bag.iter().filter_map(|word| {
        let class = word.as_str().split('-').next()?;
        hero::map(world).tiles().find(|tile| tile.class() == class)?.picture(seconds)
    });
    for (place, icon) in icons.enumerate() {
        let at = vec2(13.0 + 21.0 * place as f32, view.y - 13.0);
        canvas.rounded_rect(at, Vec2::splat(19.0), 3.0).tint(NIGHT.with_w(0.8));
        canvas.sprite(icon, at, Vec2::splat(16.0));
    }
    if let Some(page) = world.resource::<Menus>().page {
        draw_menu(world, canvas, page);
    } else if let Some(speech) = world.resource::<Talk>().speech {
        draw_speech(world, canvas, speech);
    } else if let Some(thing) = things::in_reach(world) {
        let hint = format!("{}  [{}]", thing.name, world.input().keys("talk"));
        canvas.text(vec2(view.x / 2.0, 12.0), 7.0, hint).align(Align::Center).outline(1.0, NIGHT);
    }
}

/// What stands lower on the screen is in front.
fn draw_place(world: &World, canvas: &mut Canvas, position: Vec2, seconds: f32) {
    let hero = world.resource::<Hero>();
    canvas.layer(i32::MIN).map_layer(hero.map.as_str(), "below");
    for thing in things::here(world) {
        if let Some(picture) = thing.tile.and_then(|tile| tile.picture(seconds)) {
            canvas.layer(-thing.position.y as i32).sprite(picture, thing.position, thing.size);
        }
    }
    let side = match hero.facing {
        Vec2 { x, y } if x.abs() > y.abs() => "side",
        Vec2 { y, .. } if y > 0.0 => "up",
        _ => "down",
    };
    let deed = if hero.position == hero.before { "stand" } else { "walk" };
    let pose = world.animation("hero", &format!("{deed}_{side}"));
    canvas.layer(-position.y as i32);
    let sprite = canvas.sprite(pose.at(seconds), position + Vec2::Y * 7.0, pose.size());
    sprite.flip_x(side == "side" && hero.facing.x < 0.0);
    canvas.layer(i32::MAX).map_layer(hero.map.as_str(), "above");
}

fn draw_lights(world: &World, canvas: &mut Canvas, position: Vec2, seconds: f32) {
    let (hero, feel) = (world.resource::<Hero>(), world.tuning::<Feel>());
    let flicker = |phase: f32| 1.0 + 0.03 * math::sin(7.0 * seconds + phase);
    canvas.ambient(hero::map(world).properties().color("ambient").unwrap_or(Vec4::ONE));
    let embers = hero.bag.iter().filter(|word| word.as_str().starts_with("ember")).count();
    let lantern = feel.lantern + feel.ember_light * embers as f32;
    canvas.light(position + Vec2::Y * 4.0, lantern * flicker(0.0)).tint(GOLD.lerp(PAPER, 0.4));
    for thing in things::here(world) {
        if let Some(radius) = thing.properties.number("light") {
            let color = thing.properties.color("color").unwrap_or(GOLD);
            canvas.light(thing.position, radius * flicker(thing.position.x)).tint(color);
        }
    }
}

/// The box fits the whole page from the start, so that it keeps still while the words come.
fn draw_speech(world: &World, canvas: &mut Canvas, speech: Speech) {
    let Some((speaker, page)) = speech.read(world) else { return };
    let size = vec2(STORY.wrap, canvas.measure(STORY, &page).y) + vec2(20.0, 26.0);
    let middle = vec2(canvas.view().x / 2.0, 4.0 + size.y / 2.0);
    let corner = middle + vec2(20.0 - size.x, size.y - 22.0) / 2.0;
    let so_far = String::from_iter(page.split_inclusive(' ').take(speech.words as usize));
    canvas.nine_slice("panel", middle, size, 6.0);
    canvas.text(corner, STORY, speaker.name).tint(GOLD);
    canvas.text(corner - Vec2::Y * 11.0, STORY, &so_far).tint(PAPER);
    if so_far == page {
        canvas.disc(middle + vec2(size.x - 16.0, 16.0 - size.y) / 2.0, 1.5).tint(GOLD);
    }
}

fn draw_menu(world: &World, canvas: &mut Canvas, page: Page) {
    let (view, name) = (canvas.view(), world.resource::<Hero>().name);
    let (heading, line) = match page {
        Page::Title => ("Embers", "The beacon has gone out.".into()),
        Page::Naming => ("Embers", "Who will carry the lantern?".into()),
        Page::Paused => ("A rest", format!("{name} sets the lantern down.")),
        Page::Ending => ("The end", format!("{name} brought the light home.")),
    };
    canvas.nine_slice("panel", view / 2.0, vec2(184.0, 132.0), 6.0);
    canvas.text(vec2(view.x / 2.0, 136.0), 20.0, heading).align(Align::Center).tint(GOLD);
    canvas.text(vec2(view.x / 2.0, 117.0), 7.0, line).align(Align::Center).tint(PAPER);
    canvas.ui(world, menus::screen);
}
