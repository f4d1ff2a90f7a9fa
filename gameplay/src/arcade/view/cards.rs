//! The offer of upgrades.

use glam::{Vec2, Vec4, vec2};
use hotshot_api::{Align, Canvas, TICK, World};

use super::style::{self, CYAN, DIM, FAINT, GOLD, PINK, WHITE, faded};
use crate::arcade::menu::{CARD_TIME, Menu, Screen, pages};
use crate::arcade::upgrades::{Card, Loadout, Offer, Suit};

pub fn color(suit: Suit) -> Vec4 {
    match suit {
        Suit::Gun => GOLD,
        Suit::Shot => PINK,
        Suit::Ship => CYAN,
    }
}

pub fn draw(world: &World, canvas: &mut Canvas) {
    let (menu, count) = (world.resource::<Menu>(), pages::items(world).len());
    let age = (menu.age as f32 + canvas.blend()) * TICK;
    style::middle(canvas, 400.0, 486.0, 28.0, faded(WHITE, age * 4.0), &"CHOOSE AN UPGRADE");
    for number in 0..count {
        let Some(card) = world.resource::<Offer>().card(number) else { continue };
        // They are dealt one after another, from below.
        let dealt = (age * 4.0 - number as f32 * 0.4).clamp(0.0, 1.0);
        let selected = number == menu.selected;
        let lift = if selected { 10.0 } else { 0.0 } - 90.0 * (1.0 - dealt) * (1.0 - dealt);
        let place = pages::of(Screen::Cards).place(number, count) + Vec2::Y * lift;
        face(canvas, card, card.level(*world.resource::<Loadout>()), place, dealt, selected);
    }
    let left = CARD_TIME - age;
    if !menu.touched && left < 10.0 {
        let text = format_args!("Taking the first in {:.0}", left.max(0.0).ceil());
        style::middle(canvas, 400.0, 112.0, 13.0, DIM, &text);
    }
}

fn face(canvas: &mut Canvas, card: &Card, level: usize, at: Vec2, alpha: f32, selected: bool) {
    let light = if selected { 1.0 } else { 0.75 };
    let lit = |color: Vec4| faded((color * light).with_w(color.w), alpha);
    let color = lit(color(card.suit));
    canvas.sprite("card", at, vec2(200.0, 280.0)).tint(color);
    if selected {
        canvas
            .sprite("glow", at + Vec2::Y * 62.0, Vec2::splat(190.0))
            .tint(faded(color, 0.3))
            .glow();
    }
    canvas.sprite(card.icon, at + Vec2::Y * 62.0, Vec2::splat(84.0)).tint(color);
    style::middle(canvas, at.x, at.y - 10.0, 22.0, lit(WHITE), &card.name);
    let text = card.levels.get(level).copied().unwrap_or_default();
    canvas
        .text(at - Vec2::Y * 42.0, 14.0, text)
        .align(Align::Center)
        .wrap(164.0)
        .tint(lit(DIM.lerp(WHITE, 0.6)));
    for pip in 0..card.levels.len() {
        let offset = vec2(24.0 * (pip as f32 - (card.levels.len() - 1) as f32 / 2.0), -114.0);
        let color = if pip < level {
            color
        } else if pip == level {
            lit(WHITE)
        } else {
            lit(FAINT)
        };
        canvas.rect(at + offset, vec2(18.0, 5.0)).tint(color);
    }
}
