//! The menus: a heading, the items, and a line on how to work them.

use std::fmt::Display;

use glam::{Vec2, Vec4, vec2};
use hotshot_api::{Canvas, Input, World};

use super::style::{self, CYAN, DIM, GOLD, Points, RED, SHADE, WHITE, faded};
use super::{build, cards, hangar, results};
use crate::arcade::career::records;
use crate::arcade::lens::SCREEN;
use crate::arcade::menu::{self, Menu, Screen};
use crate::arcade::player::controls;
use crate::arcade::upgrades::Offer;

/// Dims the field behind a menu.
pub fn shade(world: &World, canvas: &mut Canvas) {
    let menu = world.resource::<Menu>();
    let alpha = match menu.screen {
        Screen::Playing | Screen::Title => return,
        // A second player's cards follow the first's with no flash of the field.
        Screen::Cards if world.resource::<Offer>().player > 1 => 1.0,
        Screen::Cards | Screen::Victory | Screen::GameOver => menu.age as f32 / 15.0,
        _ => 1.0,
    };
    // Behind the hangar there is nothing to see yet.
    let color = if menu::is_in_the_hangar(world) { SHADE.with_w(1.0) } else { faded(SHADE, alpha) };
    canvas.rect(Vec2::ZERO, SCREEN * 2.0).tint(color);
}

pub fn draw(world: &World, canvas: &mut Canvas) {
    let menu = world.resource::<Menu>();
    match menu.screen {
        Screen::Playing => return,
        Screen::Title => title(world, canvas),
        Screen::Hangar => {
            style::middle(canvas, 0.0, 263.0, 22.0, WHITE, &"CHOOSE YOUR SHIP");
            hangar::ships(world, canvas);
        }
        Screen::Seed => heading(canvas, 150.0, WHITE, "SEED"),
        Screen::Paused => {
            heading(canvas, 190.0, WHITE, "PAUSED");
            build::columns(world, canvas);
        }
        Screen::Options => heading(canvas, 240.0, WHITE, "OPTIONS"),
        Screen::Keys => heading(canvas, 240.0, WHITE, "KEYS"),
        Screen::Scores => {
            heading(canvas, 240.0, WHITE, "SCORES");
            results::scores(world, canvas);
        }
        Screen::Feats => {
            heading(canvas, 240.0, WHITE, "FEATS");
            hangar::feats(world, canvas);
        }
        Screen::Cards => cards::draw(world, canvas),
        Screen::Victory => {
            heading(canvas, 230.0, GOLD, "VICTORY");
            let text = "The Eclipse is broken. The waves beyond it have no end.";
            style::middle(canvas, 0.0, -108.0, 14.0, DIM, &text);
            results::run(world, canvas);
        }
        Screen::GameOver => {
            heading(canvas, 230.0, RED, "GAME OVER");
            results::run(world, canvas);
        }
    }
    if menu.screen != Screen::Cards {
        canvas.ui(world, menu::widgets::show);
    }
    footer(world, canvas);
}

fn title(world: &World, canvas: &mut Canvas) {
    // A soft shadow keeps the words clear of the demo.
    canvas.sprite("glow", vec2(0.0, -70.0), vec2(560.0, 620.0)).tint(SHADE.with_w(1.0));
    canvas.sprite("logo", vec2(0.0, 196.0), vec2(624.0, 144.0));
    if let Some(best) = records::best_of_all(world).first() {
        style::middle(
            canvas,
            0.0,
            108.0,
            14.0,
            GOLD,
            &format_args!("BEST  {}", Points(best.points)),
        );
    }
}

fn heading(canvas: &mut Canvas, y: f32, color: Vec4, text: &str) {
    style::middle(canvas, 0.0, y, 38.0, color, &text);
    let line = if color == WHITE { CYAN } else { color };
    canvas.rect(vec2(0.0, y - 28.0), vec2(120.0, 2.0)).tint(line);
}

fn footer(world: &World, canvas: &mut Canvas) {
    let (input, screen) = (world.input(), world.resource::<Menu>().screen);
    let (confirm, back) = (input.keys("confirm"), input.keys("back"));
    // Where the HUD shows, it keeps clear of that.
    let y = if matches!(screen, Screen::Paused | Screen::Cards) { -236.0 } else { -264.0 };
    let mut say = |text: &dyn Display| style::middle(canvas, 0.0, y, 12.0, DIM, text);
    match screen {
        _ if input.rebinding => say(&"Escape keeps the key as it is"),
        Screen::Cards => {
            let seat = controls::seat(world, world.resource::<Offer>().player);
            let confirm = seat.unwrap_or(input.player(Input::ANYONE)).keys("confirm");
            say(&format_args!("Choose: {confirm}"));
        }
        Screen::Title | Screen::Victory => say(&format_args!("Choose: {confirm}")),
        Screen::Hangar => {
            say(&format_args!("Change: left, right        Launch: {confirm}        Back: {back}"))
        }
        Screen::Seed => say(&format_args!("Change: up, down        Done: {confirm}")),
        _ => say(&format_args!("Choose: {confirm}        Back: {back}")),
    }
}
