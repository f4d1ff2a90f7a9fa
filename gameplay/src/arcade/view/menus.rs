//! The menus: a heading, the items, and a line on how to work them.

use glam::{Vec2, Vec4, vec2};
use hotshot_api::{Canvas, FIELD, Input, World};

use super::style::{self, CYAN, DIM, GOLD, Points, RED, SHADE, WHITE, faded};
use super::{cards, lessons, results};
use crate::arcade::menu::options::TRACK;
use crate::arcade::menu::pages::{self, Deed, Item};
use crate::arcade::menu::{Menu, Screen};

/// Dims the field behind a menu.
pub fn shade(world: &World, canvas: &mut Canvas) {
    let menu = world.resource::<Menu>();
    let alpha = match menu.screen {
        Screen::Playing | Screen::Title => return,
        Screen::Cards | Screen::Victory | Screen::GameOver => menu.age as f32 / 15.0,
        Screen::Paused | Screen::Options | Screen::Keys | Screen::Scores => 1.0,
    };
    canvas.rect(FIELD / 2.0, FIELD).tint(faded(SHADE, alpha));
}

pub fn draw(world: &World, canvas: &mut Canvas) {
    let (menu, input) = (world.resource::<Menu>(), world.input());
    match menu.screen {
        Screen::Playing => return,
        Screen::Title => title(input, canvas),
        Screen::Paused => {
            heading(canvas, 450.0, WHITE, "PAUSED");
            lessons::keys(input, canvas, 150.0, 1.0);
        }
        Screen::Options => heading(canvas, 530.0, WHITE, "OPTIONS"),
        Screen::Keys => heading(canvas, 530.0, WHITE, "KEYS"),
        Screen::Scores => {
            heading(canvas, 530.0, WHITE, "SCORES");
            results::scores(world, canvas);
        }
        Screen::Cards => cards::draw(world, canvas),
        Screen::Victory => {
            heading(canvas, 520.0, GOLD, "VICTORY");
            let text = "The Eclipse is broken. The waves beyond it have no end.";
            style::middle(canvas, 400.0, 472.0, 14.0, DIM, &text);
            results::run(world, canvas);
        }
        Screen::GameOver => {
            heading(canvas, 500.0, RED, "GAME OVER");
            results::run(world, canvas);
        }
    }
    let (page, items) = (pages::of(menu.screen), pages::items(world));
    for (number, item) in items.iter().enumerate().filter(|_| menu.screen != Screen::Cards) {
        row(
            input,
            canvas,
            item,
            page.place(number, items.len()),
            page.cell,
            number == menu.selected,
        );
    }
    let (confirm, back) = (input.keys("confirm"), input.keys("back"));
    match menu.screen {
        _ if input.rebinding => footer(canvas, &"Escape keeps the key as it is"),
        Screen::Title | Screen::Cards | Screen::Victory => {
            footer(canvas, &format_args!("Choose: {confirm}"))
        }
        _ => footer(canvas, &format_args!("Choose: {confirm}        Back: {back}")),
    }
}

fn title(input: &Input, canvas: &mut Canvas) {
    // A soft shadow keeps the words clear of the demo.
    canvas.sprite("glow", vec2(400.0, 226.0), vec2(560.0, 520.0)).tint(SHADE.with_w(1.0));
    canvas.sprite("logo", vec2(400.0, 456.0), vec2(624.0, 144.0));
    if input.scores[0].points > 0 {
        let text = format_args!("BEST  {}", Points(input.scores[0].points));
        style::middle(canvas, 400.0, 364.0, 14.0, GOLD, &text);
    }
}

fn heading(canvas: &mut Canvas, y: f32, color: Vec4, text: &str) {
    style::middle(canvas, 400.0, y, 38.0, color, &text);
    canvas.rect(vec2(400.0, y - 28.0), vec2(120.0, 2.0)).tint(if color == WHITE {
        CYAN
    } else {
        color
    });
}

fn footer(canvas: &mut Canvas, text: &dyn std::fmt::Display) {
    style::middle(canvas, 400.0, 48.0, 12.0, DIM, text);
}

fn row(input: &Input, canvas: &mut Canvas, item: &Item, at: Vec2, cell: Vec2, selected: bool) {
    let (color, accent) = if selected { (WHITE, CYAN) } else { (DIM, DIM) };
    if selected {
        canvas.rect(at, cell - Vec2::Y * 6.0).tint(faded(CYAN, 0.16));
        for side in [-0.5, 0.5] {
            canvas.rect(at + Vec2::X * cell.x * side, vec2(3.0, cell.y - 6.0)).tint(CYAN);
        }
    }
    // Wide rows have a value on the right.
    if cell.x < 300.0 {
        return style::middle(canvas, at.x, at.y, 20.0, color, &item.label);
    }
    style::left(canvas, FIELD.x - TRACK.end, at.y, 16.0, color, &item.label);
    let (value, color) = match item.deed {
        Deed::Slide(slider) => {
            let (from, length) = (vec2(TRACK.start, at.y), TRACK.end - TRACK.start);
            style::bar(canvas, from, vec2(length, 4.0), slider.share(input), accent);
            canvas.rect(from + Vec2::X * length * slider.share(input), vec2(5.0, 14.0)).tint(color);
            return;
        }
        Deed::Choose(choice) => (choice.names[choice.chosen(input)], accent),
        Deed::Rebind(_) if selected && input.rebinding => ("PRESS A KEY OR BUTTON", GOLD),
        Deed::Rebind(action) => (input.keys(action), accent),
        Deed::Open(_) => (">", accent),
        _ => return,
    };
    style::right(canvas, TRACK.end, at.y, 16.0, color, &value);
}
