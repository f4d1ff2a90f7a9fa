//! A player's upgrades: as a row of icons, and by name on the pause screen.

use glam::{Vec2, vec2};
use hotshot_api::{Canvas, World};

use super::hints::Keys;
use super::style::{self, DIM, FAINT, WHITE, faded};
use crate::arcade::career::lessons::LESSONS;
use crate::arcade::player::{Craft, Fighter, Loadout, controls};

/// From one icon to the next.
pub const ICON_ROOM: f32 = 19.0;

pub fn icons(canvas: &mut Canvas, loadout: Loadout, mut place: Vec2) {
    for (card, level) in loadout.held() {
        let color = style::of_suit(card.suit);
        canvas.sprite(card.icon, place + Vec2::Y, Vec2::splat(16.0)).tint(faded(color, 0.9));
        for pip in 0..level.min(4) {
            let offset = vec2(4.5 * (f32::from(pip) - f32::from(level - 1) / 2.0), -9.0);
            canvas.rect(place + offset, vec2(3.0, 2.0)).tint(color);
        }
        place.x += ICON_ROOM;
    }
}

/// A column for each player, on either side of the pause menu.
pub fn columns(world: &World, canvas: &mut Canvas) {
    for (fighter, craft) in world.each::<(Fighter, Craft)>() {
        let (x, mut y) = (if fighter.player > 1 { 130.0 } else { -490.0 }, 214.0);
        style::left(canvas, x, y, 20.0, style::of_player(fighter.player), &craft.name);
        canvas.rect(vec2(x + 180.0, y - 17.0), vec2(360.0, 1.0)).tint(FAINT);
        y -= 12.0;
        if fighter.loadout.held().next().is_none() {
            style::left(canvas, x, y - 22.0, 13.0, DIM, &"No upgrades yet: each wave brings one.");
        }
        for (card, level) in fighter.loadout.held() {
            y -= 22.0;
            let color = style::of_suit(card.suit);
            canvas.sprite(card.icon, vec2(x + 9.0, y), Vec2::splat(18.0)).tint(color);
            style::left(canvas, x + 26.0, y, 14.0, WHITE, &format_args!("{} {level}", card.name));
            style::left(canvas, x + 132.0, y, 13.0, DIM, &card.figure(world, level));
        }

        let Some(seat) = controls::seat(world, fighter.player) else { continue };
        for (row, lesson) in LESSONS.iter().filter(|lesson| lesson.suits(craft)).enumerate() {
            let y = -142.0 - 19.0 * row as f32;
            style::left(canvas, x, y, 13.0, DIM, &lesson.name);
            style::left(canvas, x + 70.0, y, 13.0, WHITE, &Keys(seat, lesson));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Stage, pair};

    #[test]
    fn the_pause_screen_names_each_players_upgrades_with_their_figures() {
        let (mut game, ships) = pair();
        game.edit(ships[0], |fighter: &mut Fighter| fighter.loadout.rapid = 2);
        game.edit(ships[1], |fighter: &mut Fighter| fighter.loadout.orbit = 1);
        game.tap("menu", crate::update);
        let frame = game.draw(crate::draw);
        assert!(
            ["RAPID 2", "Fire rate +50%", "ORBIT 1", "2 drones"].iter().all(|it| frame.says(it))
        );
    }
}
