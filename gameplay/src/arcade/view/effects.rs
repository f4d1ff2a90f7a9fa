//! The shockwave, lightning and floating words.

use glam::Vec2;
use hotshot_api::{Camera, Canvas, Rng, TICK, World};

use super::style::{self, CYAN, Points, WHITE, faded};
use crate::arcade::feedback::{Lightning, Popup};
use crate::arcade::lens::SIGHT;
use crate::arcade::player::hull::Survival;
use crate::arcade::shockwave::Shockwave;

/// Drawn with lines: a sprite of this size would cover the whole field several times.
pub fn shockwave(world: &World, canvas: &mut Canvas, blend: f32) {
    let wave = world.resource::<Shockwave>();
    if wave.radius >= wave.reach {
        return;
    }
    let radius = wave.radius - world.tuning::<Survival>().shockwave_speed * TICK * (1.0 - blend);
    let strength = 3.0 * (1.0 - radius / wave.reach);
    for (behind, width, color) in
        [(22.0, 2.0, faded(CYAN, 0.4)), (8.0, 10.0, faded(CYAN, 0.5)), (0.0, 4.0, WHITE)]
    {
        canvas.circle(wave.center, (radius - behind).max(0.0), width, faded(color, strength));
    }
}

pub fn lightning(world: &World, canvas: &mut Canvas) {
    const KINKS: u8 = 6;
    for bolt in world.effects::<Lightning>() {
        let mut rng = Rng::new(u64::from((bolt.to.x + bolt.life).to_bits()));
        let mut from = bolt.from;
        for kink in 1..=KINKS {
            let stray = if kink == KINKS { Vec2::ZERO } else { rng.direction() * 8.0 };
            let to = bolt.from.lerp(bolt.to, f32::from(kink) / f32::from(KINKS)) + stray;
            canvas.line(from, to, 2.0).tint(faded(CYAN.lerp(WHITE, 0.6), bolt.life * 1.5)).glow();
            from = to;
        }
    }
}

pub fn popups(world: &World, canvas: &mut Canvas, camera: Camera) {
    let limit = SIGHT / 2.0 - Vec2::new(50.0, 14.0);
    for popup in world.effects::<Popup>() {
        let at = style::on_screen(camera, popup.position).clamp(-limit, limit);
        let color = popup.color.extend((popup.life * 2.5).min(1.0));
        let size = if popup.words.is_empty() { 12.0 } else { 15.0 };
        if popup.number == 0 {
            style::middle(canvas, at.x, at.y, size, color, &popup.words);
        } else {
            let text = format_args!("{}{}", popup.words, Points(popup.number));
            style::middle(canvas, at.x, at.y, size, color, &text);
        }
    }
}
