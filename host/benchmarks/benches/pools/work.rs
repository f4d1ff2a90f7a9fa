//! The components and the arithmetic, which are the very same for every engine.

use glam::{Vec2, vec2};
use hotshot_api::TICK;

#[derive(Clone, Copy, hotshot_api::Component, bevy_ecs::component::Component)]
pub struct Body {
    position: Vec2,
    velocity: Vec2,
}

#[derive(Clone, Copy, hotshot_api::Component, bevy_ecs::component::Component)]
pub struct Force {
    force: Vec2,
}

#[derive(Clone, Copy, hotshot_api::Component, bevy_ecs::component::Component)]
pub struct Drag {
    drag: f32,
}

impl Body {
    /// A number to add up over a world, in any order.
    pub fn checksum(&self) -> u64 {
        let numbers = [self.position, self.velocity].map(|it| it.to_array());
        let mix = |sum: u32, number: &f32| sum.wrapping_mul(31).wrapping_add(number.to_bits());
        numbers.as_flattened().iter().fold(0, mix).into()
    }
}

/// What entity `number` starts with.
#[inline]
pub fn fresh(number: u32) -> (Body, Force, Drag) {
    let spot = vec2(number as f32, 1.0);
    (Body { position: spot, velocity: -spot }, Force { force: spot }, Drag { drag: 0.5 })
}

#[inline]
pub fn integrate(body: &mut Body) {
    body.position += body.velocity * TICK;
}

#[inline]
pub fn push(body: &mut Body, force: &Force) {
    body.velocity += force.force * TICK;
}

#[inline]
pub fn push_and_drag(body: &mut Body, force: &Force, drag: &Drag) {
    body.velocity += (force.force - body.velocity * drag.drag) * TICK;
}

#[inline]
pub fn slow(body: &mut Body, drag: &Drag) {
    body.velocity -= drag.drag * TICK;
}

/// A world of numbered entities, each with all three components.
pub trait Engine {
    fn integrate(&mut self);
    fn join_two(&mut self);
    fn join_three(&mut self);
    /// Despawns these entities by their handles, and then spawns [`fresh`] ones in their place.
    fn replace(&mut self, numbers: &[u32], batched: bool);
    fn checksum(&mut self) -> u64;
}
