//! The ships on offer, and the feats that unlock more.

use glam::{Vec2, vec2};
use hotshot_api::{Align, Canvas, World};

use super::build;
use super::style::{self, DIM, FAINT, GOLD, SHADE, WHITE, faded};
use crate::arcade::career::feats::{FEATS, FOR_HARD, Feats};
use crate::arcade::career::launch;
use crate::arcade::menu::picks;
use crate::arcade::player::{self, Fighter};
use crate::arcade::run::Mode;
use crate::health::Health;
use crate::sprite::Sprite;

pub fn ships(world: &World, canvas: &mut Canvas) {
    let (setup, feats) = (launch::offered(world), world.resource::<Feats>().count());
    let chosen = &setup.ships[..if setup.mode == Mode::Solo { 1 } else { 2 }];
    for (number, (prefab, craft)) in player::crafts(world).enumerate() {
        let ((at, size), is_open) = (picks::ship_panel(world, number), craft.feats <= feats);
        let mut players = (1..).zip(chosen).filter(|(_, ship)| **ship == prefab).peekable();
        let color = players.peek().map_or(DIM, |(player, _)| style::of_player(*player));
        let color = faded(color, if is_open { 1.0 } else { 0.4 });
        canvas.rect(at, size + 4.0).tint(if players.peek().is_some() { color } else { FAINT });
        canvas.rect(at, size).tint(SHADE.with_w(1.0));
        for (player, _) in players.filter(|_| chosen.len() > 1) {
            let x = at.x + (size.x / 2.0 - 22.0) * if player == 1 { -1.0 } else { 1.0 };
            style::middle(canvas, x, at.y + 88.0, 20.0, style::of_player(player), &player);
        }
        if let Some(sprite) = world.template::<Sprite>(prefab) {
            canvas.sprite(sprite.image, at + Vec2::Y * 62.0, Vec2::splat(76.0)).tint(color);
        }
        style::middle(canvas, at.x, at.y + 8.0, 22.0, color, &craft.name);
        let motto = canvas.text(at - Vec2::Y * 20.0, 13.0, craft.motto);
        motto.align(Align::Center).wrap(size.x - 36.0).tint(WHITE.with_w(color.w));
        if is_open {
            let hull = world.template::<Health>(prefab).map_or(0, |health| health.full);
            let text = format_args!("Hull {hull}        Speed {:.0}%", craft.speed * 100.0);
            style::middle(canvas, at.x, at.y - 88.0, 13.0, DIM, &text);
            let loadout =
                world.template::<Fighter>(prefab).map(|it| it.loadout).unwrap_or_default();
            build::icons(canvas, loadout, at + vec2(64.0, 10.0));
        } else {
            let text = format_args!("Earn {} feats to unlock it", craft.feats);
            style::middle(canvas, at.x, at.y - 88.0, 13.0, GOLD, &text);
        }
    }
}

pub fn feats(world: &World, canvas: &mut Canvas) {
    let feats = world.resource::<Feats>();
    for (row, feat) in FEATS.iter().enumerate() {
        let (y, has) = (160.0 - 40.0 * row as f32, feats.has(feat));
        canvas.rect(vec2(-300.0, y), Vec2::splat(13.0)).angle(0.785).tint(if has {
            GOLD
        } else {
            FAINT
        });
        style::left(canvas, -272.0, y, 18.0, if has { GOLD } else { DIM }, &feat.name);
        style::left(canvas, -70.0, y, 15.0, if has { WHITE } else { DIM }, &feat.task);
    }
    let ships = player::crafts(world).map(|(_, craft)| (craft.name.as_str(), craft.feats));
    let prizes = ships.filter(|(_, price)| *price > 0).chain([("HARD", FOR_HARD)]);
    for (row, (prize, price)) in prizes.enumerate() {
        let (y, has) = (-104.0 - 26.0 * row as f32, feats.count());
        let text = format_args!("{price} feats unlock {prize}: you have {has}");
        style::middle(canvas, 0.0, y, 15.0, if has >= price { GOLD } else { WHITE }, &text);
    }
}
