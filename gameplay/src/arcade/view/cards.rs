//! The offer of upgrades.

use glam::{Vec2, Vec4, vec2};
use hotshot_api::{Align, Canvas, TICK, World};

use super::style::{self, DIM, FAINT, WHITE, faded};
use crate::arcade::menu::{CARD_TIME, Menu, Screen, pages};
use crate::arcade::player::Fighter;
use crate::arcade::run::{Mode, Run};
use crate::arcade::upgrades::{Card, Offer};

pub fn draw(world: &World, canvas: &mut Canvas) {
    let (menu, offer, count) =
        (world.resource::<Menu>(), world.resource::<Offer>(), pages::items(world).len());
    let Some(fighter) = world.each::<Fighter>().find(|it| it.player == offer.player) else {
        return;
    };
    let age = (menu.age as f32 + canvas.blend()) * TICK;
    if world.resource::<Run>().setup.mode == Mode::Pair {
        let text = format_args!("PLAYER {}: CHOOSE AN UPGRADE", offer.player);
        style::middle(
            canvas,
            0.0,
            196.0,
            28.0,
            faded(style::of_player(offer.player), age * 4.0),
            &text,
        );
    } else {
        style::middle(canvas, 0.0, 196.0, 28.0, faded(WHITE, age * 4.0), &"CHOOSE AN UPGRADE");
    }
    for number in 0..count {
        let Some(card) = offer.card(number) else { continue };
        // They are dealt one after another, from below.
        let dealt = (age * 4.0 - number as f32 * 0.4).clamp(0.0, 1.0);
        let selected = number == menu.selected;
        let lift = if selected { 10.0 } else { 0.0 } - 60.0 * (1.0 - dealt) * (1.0 - dealt);
        let at = pages::of(Screen::Cards).style.place(number as u32, count as u32) + Vec2::Y * lift;
        if selected {
            let glow = canvas.sprite("glow", at + Vec2::Y * 84.0, Vec2::splat(190.0));
            glow.tint(faded(style::of_suit(card.suit), 0.3 * dealt)).glow();
        }
        let light = Vec4::splat(if selected { 1.0 } else { 0.75 }).with_w(dealt);
        face(world, canvas, card, card.level(fighter.loadout), at, light);
    }
    let left = CARD_TIME - age;
    if !menu.touched && left < 10.0 {
        let text = format_args!("Taking the first in {:.0}", left.max(0.0).ceil());
        style::middle(canvas, 0.0, -204.0, 13.0, DIM, &text);
    }
}

/// A card, for a player who has it at `level`.
fn face(world: &World, canvas: &mut Canvas, card: &Card, level: u8, at: Vec2, light: Vec4) {
    let color = style::of_suit(card.suit) * light;
    canvas.sprite("card", at, vec2(236.0, 320.0)).tint(color);
    canvas.sprite(card.icon, at + Vec2::Y * 84.0, Vec2::splat(84.0)).tint(color);
    style::middle(canvas, at.x, at.y + 14.0, 22.0, light, &card.name);
    let text = canvas.text(at - Vec2::Y * 16.0, 14.0, card.text);
    text.align(Align::Center).wrap(196.0).tint(DIM.lerp(WHITE, 0.6) * light);
    style::middle(
        canvas,
        at.x,
        at.y - 82.0,
        13.0,
        color,
        &card.figure(world, level.saturating_add(1)),
    );
    if level > 0 {
        let text = format_args!("Now: {}", card.figure(world, level));
        style::middle(canvas, at.x, at.y - 102.0, 11.0, DIM * light, &text);
    }
    for pip in 0..card.top {
        let offset = vec2(24.0 * (f32::from(pip) - f32::from(card.top - 1) / 2.0), -130.0);
        let to_come = if pip == level { light } else { FAINT * light };
        canvas.rect(at + offset, vec2(18.0, 5.0)).tint(if pip < level { color } else { to_come });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn a_card_gives_the_figures_of_the_level_that_it_would_bring_and_of_the_one_held() {
        let (mut game, ship) = arena();
        game.world().resource_mut::<Menu>().screen = Screen::Cards;
        (
            game.world().resource_mut::<Offer>().cards[0],
            game.world().resource_mut::<Offer>().count,
        ) = (3, 1);
        assert!(game.draw(draw).says("Fire rate +25%") && !game.draw(draw).says("Now"));
        game.edit(ship, |fighter: &mut Fighter| fighter.loadout.rapid = 1);
        assert!(
            game.draw(draw).says("Fire rate +50%") && game.draw(draw).says("Now: Fire rate +25%")
        );
    }
}
