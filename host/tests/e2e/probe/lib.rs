//! The smallest game that shows what the host does. Tests replace its comments with code.

use hotshot_api::glam::Vec2;
use hotshot_api::{Canvas, Component, Data, Entity, Resource, SpriteId, Tuning, World};

hotshot_api::export!(start, update, draw);

const STRIDE: u32 = 1;

// items

#[derive(Clone, Copy, Data)]
#[repr(u8)]
pub enum Mood {
    Calm,
    Hunting { prey: Entity },
}

#[derive(Clone, Copy, Component)]
pub struct Health {
    pub hp: i32,
    pub armor: f32,
    pub regen: f32,
    // fields
}

#[derive(Clone, Copy, Component)]
pub struct Body {
    #[position]
    pub position: Vec2,
    pub image: SpriteId,
    pub mood: Mood,
}

#[derive(Clone, Copy, Resource)]
pub struct Counter {
    pub count: u32,
    pub fired: u32,
    pub pointer: Vec2,
}

#[derive(Clone, Copy, Tuning)]
pub struct Wind {
    pub speed: f32,
}

fn start(world: &mut World) {
    let prey = world.entities::<Body>().next().unwrap_or_default();
    world.each_mut::<Body>().skip(1).for_each(|body| body.mood = Mood::Hunting { prey });
    // start
}

fn update(world: &mut World) {
    let (input, wind) = (world.input(), world.tuning::<Wind>().speed);
    world.each_mut::<Body>().for_each(|body| body.position.x += wind);
    let counter = world.resource_mut::<Counter>();
    counter.count += STRIDE;
    counter.fired += u32::from(input.held("fire"));
    counter.pointer = input.pointer;
    // update
}

fn draw(world: &World, canvas: &mut Canvas) {
    canvas.background([0.0, 0.0, 0.5, 1.0].into());
    for body in world.each::<Body>() {
        canvas.sprite(body.image, body.position, Vec2::splat(60.0));
    }
    // draw
}
