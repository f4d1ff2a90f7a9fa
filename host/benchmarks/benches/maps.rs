//! What a frame of a large map costs, against one that just fills the view.

use std::sync::Arc;

use benchmarks::timing::{cpu_nanos, interleave};
use hotshot_api::glam::Vec2;
use hotshot_api::{Camera, Input, World};
use hotshot_world::{Block, Blueprint, Sandbox, State, Table};

const SIDES: [usize; 2] = [64, 1024];
const LAYERS: usize = 3;

fn tmx(side: usize) -> String {
    let cells = Vec::from_iter((0..side * side).map(|at| (at * 7 % 64 + 1).to_string())).join(",");
    let layer = format!(
        "<layer width='{side}' height='{side}'><data encoding='csv'>{cells}</data></layer>"
    );
    format!(
        "<map orientation='orthogonal' width='{side}' height='{side}' tilewidth='16' tileheight='16'>\
         <tileset firstgid='1' tilewidth='16' tileheight='16'><image source='a.png' width='128' height='128'/>\
         </tileset>{}</map>",
        layer.repeat(LAYERS)
    )
}

fn main() {
    let (files, mut block) = (Arc::new(Table::default()), Block::new(None).unwrap());
    SIDES.iter().for_each(|side| files.put(format!("assets/maps/{side}.tmx"), tmx(*side)));
    block.set_files(files);
    block.load(&State::new(Arc::new(Blueprint::empty(Sandbox::schema(), "")), 1).unwrap()).unwrap();
    let mut frame = |map: usize| {
        block.begin(&Input::default(), 1.0);
        let (name, middle) = (SIDES[map].to_string(), Vec2::splat(SIDES[map] as f32 * 8.0));
        // SAFETY: the block holds a world of this binary's schema.
        let world = unsafe { World::new(block.memory().as_mut_ptr()) };
        cpu_nanos(|| world.run_draw(&mut |_, canvas| canvas.camera(Camera::at(middle)).map(&name)))
    };
    let first = [0, 1].map(&mut frame);
    let frames = interleave::<2>(300, |_, map| frame(map));

    println!(
        "| {LAYERS} full layers of | reading it | a frame | against the small one |\n|---|---|---|---|"
    );
    for (map, side) in SIDES.iter().enumerate() {
        let (reading, frame) = (first[map] / 1e6, frames[map].median() / 1e6);
        let ratio = frames[map].over(&frames[0]);
        println!("| {side} x {side} | {reading:.0} ms | {frame:.3} ms | {ratio:.2} |");
    }
}
