//! Save this file while the game runs, and the game changes.

use glam::{Vec2, vec2, vec4};
use hotshot_api::{Canvas, Component, TICK, World};

hotshot_api::export!(start, update, draw);

#[derive(Clone, Copy, Component)]
struct Body {
    #[position]
    position: Vec2,
    size: f32,
}

#[derive(Clone, Copy, Component)]
struct Player {
    speed: f32,
}

fn start(_world: &mut World) {}

fn update(world: &mut World) {
    let input = world.input();
    let way = vec2(input.axis("left", "right"), input.axis("down", "up"));
    for (body, player) in world.each_mut::<(Body, Player)>() {
        body.position += way.clamp_length_max(1.0) * player.speed * TICK;
    }
}

fn draw(world: &World, canvas: &mut Canvas) {
    canvas.background(vec4(0.06, 0.07, 0.12, 1.0));
    let spin = world.tick() as f32 * TICK;
    for body in world.each::<Body>() {
        canvas
            .rect(body.position, Vec2::splat(body.size))
            .angle(spin)
            .tint(vec4(1.0, 0.8, 0.3, 1.0));
    }
}

#[test]
fn the_player_goes_where_the_keys_say() {
    let mut game = hotshot_world::Sandbox::scene("main");
    game.hold(&["right"]);
    game.run(30, update);
    let position = game.world().each::<(Body, Player)>().next().unwrap().0.position;
    assert!(position.x > 600.0 && position.y == 270.0, "{position}");
}
