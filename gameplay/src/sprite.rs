//! Whatever has a sprite and a place is drawn there. A ship flashes and swells when it is hit.

use glam::{Vec2, Vec4};
use hotshot_api::{Canvas, Component, Quad, SpriteId, Without, World};

use crate::health::Health;
use crate::physics::Physics;

#[derive(Clone, Copy, Component)]
pub struct Sprite {
    /// A file of `assets/sprites/`, without its `.png`.
    pub image: SpriteId,
    pub size: Vec2,
    /// Red, green, blue and alpha, multiplied with the image.
    #[default(Vec4::ONE)]
    pub tint: Vec4,
}

impl Sprite {
    #[inline]
    pub fn draw<'a>(&self, canvas: &'a mut Canvas, physics: &Physics, blend: f32) -> &'a mut Quad {
        let quad = canvas.sprite(self.image, physics.position_at(blend), self.size);
        quad.angle(physics.angle_at(blend)).tint(self.tint)
    }
}

pub fn draw_ships(world: &World, canvas: &mut Canvas, blend: f32) {
    let flashes = world.input().setting("flash").unwrap_or(1.0);
    for (sprite, physics, health) in world.each::<(Sprite, Physics, Health)>() {
        // Large ships are hit all the time, and would never be seen in their own colours.
        let jolt = health.flash * (1500.0 / sprite.size.element_product()).min(0.8);
        sprite.draw(canvas, physics, blend).flash(jolt * flashes).size *= 1.0 + jolt * 0.2;
    }
}

/// All that is not a ship.
pub fn draw_things(world: &World, canvas: &mut Canvas, blend: f32) {
    world.each::<(Sprite, Physics, Without<Health>)>().for_each(|(sprite, physics, _)| {
        sprite.draw(canvas, physics, blend);
    });
}
