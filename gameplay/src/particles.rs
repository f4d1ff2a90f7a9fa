//! Sparks, flames and shock rings. They are effects, so no rule may read them.

use glam::{Vec2, Vec3, vec2, vec3};
use hotshot_api::{Canvas, Data, Effect, SpriteId, TICK, World, math};

pub const EMBER: Vec3 = vec3(1.0, 0.6, 0.25);

#[derive(Clone, Copy, PartialEq, Data)]
#[repr(u8)]
pub enum Shape {
    /// A streak along its way, longer the faster it flies.
    Spark,
    /// A soft light that shrinks.
    Glow,
    /// A circle that grows to its size.
    Ring,
}

#[derive(Clone, Copy, Effect)]
pub struct Particle {
    pub position: Vec2,
    pub velocity: Vec2,
    pub color: Vec3,
    pub size: f32,
    /// From 1 when it is born down to 0.
    #[default(1.0)]
    pub life: f32,
    /// How much life it loses each tick.
    pub decay: f32,
    pub shape: Shape,
}

impl Particle {
    pub fn new(shape: Shape, position: Vec2, color: Vec3, size: f32, seconds: f32) -> Self {
        let mut particle = Self::default();
        (particle.shape, particle.position, particle.color) = (shape, position, color);
        (particle.size, particle.decay) = (size, TICK / seconds);
        particle
    }

    pub fn moving(mut self, velocity: Vec2) -> Self {
        self.velocity = velocity;
        self
    }
}

/// Sparks in all directions; fewer on a slow machine.
pub fn burst(world: &mut World, position: Vec2, color: Vec3, count: u32, speed: f32) {
    for _ in 0..(count as f32 * world.input().quality).ceil() as u32 {
        let rng = world.effects_rng();
        let velocity = rng.direction() * speed * (1.2 - 1.1 * rng.unit() * rng.unit().sqrt());
        let color = color.lerp(Vec3::ONE, 0.4 * rng.unit() * rng.unit());
        let seconds = rng.range(0.4..1.0) * (0.15 + speed.min(500.0) / 450.0);
        world.emit(Particle::new(Shape::Spark, position, color, 4.2, seconds).moving(velocity));
    }
}

/// The end of a ship of this radius.
pub fn explode(world: &mut World, position: Vec2, color: Vec3, radius: f32) {
    burst(world, position, color, (radius * 6.5) as u32, 260.0 + radius * 11.0);
    world.emit(Particle::new(Shape::Ring, position, color, radius * 7.0, 0.35));
    if world.input().setting("flash") != Some(0.0) {
        let color = color.lerp(Vec3::ONE, 0.5);
        world.emit(Particle::new(Shape::Glow, position, color, radius * 6.0, 0.2));
    }
}

/// One tick's worth of engine trail, blown out along `backward`.
pub fn exhaust(world: &mut World, nozzle: Vec2, backward: Vec2, color: Vec3) {
    let quality = world.input().quality;
    let rng = world.effects_rng();
    if rng.chance(quality + 0.3) {
        let velocity = backward * rng.range(120.0..200.0) + rng.direction() * 25.0;
        world.emit(Particle::new(Shape::Glow, nozzle, color, 15.0, 0.4).moving(velocity));
    }
}

pub fn advance(world: &mut World) {
    world.retain_effects(|particle: &mut Particle| {
        particle.velocity *= 0.945;
        particle.position += particle.velocity * TICK;
        particle.life -= particle.decay;
        particle.life > 0.0
    });
}

pub fn draw(world: &World, canvas: &mut Canvas, blend: f32) {
    const SPARK: SpriteId = SpriteId::new("spark");
    const GLOW: SpriteId = SpriteId::new("glow");
    const RING: SpriteId = SpriteId::new("ring");
    for particle in world.effects::<Particle>() {
        let position = particle.position - particle.velocity * (TICK * (1.0 - blend));
        let life = (particle.life + particle.decay * (1.0 - blend)).min(1.0);
        let (size, mut brightness) = (Vec2::splat(particle.size), (life * 1.5).min(1.0));
        let quad = match particle.shape {
            Shape::Spark => {
                // They start all in one place, where they would add up to a white blot.
                brightness *= (3.0 - 2.6 * life).min(1.0);
                let streak = vec2(0.0, particle.velocity.length() * 0.07);
                let quad = canvas.sprite(SPARK, position, size + streak);
                quad.angle(math::angle_of(particle.velocity))
            }
            Shape::Glow => canvas.sprite(GLOW, position, size * (0.4 + 0.6 * life)),
            Shape::Ring => canvas.sprite(RING, position, size * (1.0 - life * life * 0.9)),
        };
        quad.tint(particle.color.extend(brightness)).glow();
    }
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::*;

    #[test]
    fn a_burst_follows_the_quality_and_burns_out() {
        let mut game = Sandbox::scene("classic");
        game.input_mut().quality = 0.25;
        game.tick(|world| burst(world, Vec2::ZERO, EMBER, 100, 300.0));
        assert_eq!(game.world().effects::<Particle>().len(), 25);
        game.run(60, advance);
        assert!(game.world().effects::<Particle>().is_empty());
    }
}
