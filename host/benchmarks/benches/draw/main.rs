//! The same sprites through Hotshot's renderer and through macroquad, frame about in one X11 window.
//!
//! They are turned and tinted, with no vsync and no bloom, and macroquad has its default settings.
//! "Before GL" is `canvas.sprite`, the host's two copies of the list and flattening it, against
//! `draw_texture_ex`. A software driver shades the vertices inside the draw call, so "with GL" is
//! mostly the driver.

mod borrowed;

use std::sync::Arc;
use std::time::Instant;

use anyhow::ensure;
use benchmarks::timing::{Samples, cpu_nanos};
use benchmarks::{grouped, heading, project};
use cpu_time::ProcessTime;
use glam::{Vec2, Vec4, vec2, vec4};
use glow::HasContext;
use hotshot_api::{Canvas, FIELD, Quad, Rng, SpriteId};
use hotshot_render::{Art, Batch, Renderer, View};
use hotshot_world::Frame;
use macroquad::{miniquad, prelude as quad, telemetry};

/// How many sprites, and how many frames each side draws of them.
const SIZES: [(usize, usize); 3] = [(1000, 150), (10_000, 40), (100_000, 11)];
const SIZE: Vec2 = vec2(5.0, 15.0);

struct Sprite {
    image: SpriteId,
    position: Vec2,
    angle: f32,
    tint: Vec4,
}

/// The main thread's CPU nanoseconds in one frame.
struct Submit {
    /// From the game's first sprite to data that is ready for GL.
    prepare: f64,
    /// That, and the GL calls. In software they shade the vertices and sort the triangles.
    with_gl: f64,
}

fn main() {
    let mut window = miniquad::conf::Conf {
        window_width: FIELD.x as i32,
        window_height: FIELD.y as i32,
        ..Default::default()
    };
    window.platform.swap_interval = Some(0);
    macroquad::Window::from_config(window, async {
        if let Err(error) = compare().await {
            eprintln!("{error:#}");
            std::process::exit(1);
        }
    });
}

async fn compare() -> anyhow::Result<()> {
    let gl = Arc::new(borrowed::functions()?);
    let mut hotshot = borrowed::keeping_state(&gl, || Hotshot::new(gl.clone()))?;
    let png = std::fs::read(project().join("assets/sprites/laser.png"))?;
    let laser = quad::Texture2D::from_file_with_format(&png, None);
    // SAFETY: the context is current.
    eprintln!("drawing with {}", unsafe { gl.get_parameter_string(glow::RENDERER) });

    heading(&["ms a frame", "sprites", "Hotshot", "macroquad", "ratio"]);
    for (count, rounds) in SIZES {
        let mut rng = Rng::new(1);
        let sprite = |_| Sprite {
            image: "laser".into(),
            position: vec2(rng.unit(), rng.unit()) * FIELD,
            angle: rng.angle(),
            tint: vec4(rng.range(0.5..1.0), rng.range(0.5..1.0), 1.0, 1.0),
        };
        let sprites: Vec<_> = (0..count).map(sprite).collect();
        let mut draw = |who| match who {
            0 => borrowed::keeping_state(&gl, || hotshot.draw(&sprites)),
            _ => draw_with_macroquad(&sprites, &laser),
        };

        let mut pictures = Vec::new();
        for who in [0, 1] {
            quad::next_frame().await;
            telemetry::capture_frame();
            draw(who);
            pictures.push(quad::get_screen_data());
        }
        let their_calls = telemetry::drawcalls().len();
        let difference = difference(&pictures[0].bytes, &pictures[1].bytes);
        ensure!(difference < 0.15, "the two pictures differ by {difference:.2}");
        eprintln!("the two pictures differ by {:.1}% of their light", difference * 100.0);
        quad::next_frame().await;
        quad::next_frame().await;

        let mut samples: [[Samples; 2]; 4] = Default::default();
        for who in [0, 1].repeat(rounds) {
            let (start, cpu) = (Instant::now(), ProcessTime::now());
            let Submit { prepare, with_gl } = draw(who);
            // SAFETY: the context is current.
            unsafe { gl.finish() };
            quad::next_frame().await;
            let [whole, cpu] = [start.elapsed(), cpu.elapsed()].map(|it| it.as_nanos() as f64);
            for (samples, nanos) in samples.iter_mut().zip([prepare, with_gl, whole, cpu]) {
                samples[who].0.push(nanos / 1e6);
            }
        }
        let flattening = hotshot.flattening_millis();
        samples[0][0].0.iter_mut().for_each(|millis| *millis += flattening);

        let count = grouped(count);
        let rows = [
            "submit, before GL",
            "submit, with GL",
            "whole frame",
            "whole frame, CPU of all threads",
        ];
        for (name, [ours, theirs]) in rows.into_iter().zip(samples) {
            let (ratio, ours, theirs) = (ours.over(&theirs), ours.median(), theirs.median());
            println!("| {name} | {count} | {ours:.3} | {theirs:.3} | **{ratio:.2}** |");
        }
        println!("| draw calls | {count} | {} | {their_calls} | |", hotshot.renderer.draw_calls());
    }
    Ok(())
}

/// How far two pictures' colours are apart, as a share of the second's.
fn difference(one: &[u8], other: &[u8]) -> f64 {
    let colors = || one.iter().zip(other).enumerate().filter(|(place, _)| place % 4 != 3);
    let apart: f64 = colors().map(|(_, (one, other))| f64::from(one.abs_diff(*other))).sum();
    apart / colors().map(|(_, (_, other))| f64::from(*other)).sum::<f64>()
}

struct Hotshot {
    art: Art,
    renderer: Renderer,
    /// Stands for the library's block.
    block: Frame,
    last_good: Frame,
    view: View,
}

impl Hotshot {
    fn new(gl: Arc<glow::Context>) -> anyhow::Result<Self> {
        let (art, problems) = Art::load(&hotshot_world::Disk::new(project()));
        ensure!(problems.is_empty(), "{}", problems[0]);
        // SAFETY: macroquad keeps its context current on this thread.
        let renderer = unsafe { Renderer::new(gl, &art) }?;
        let block = Frame { quads: vec![Quad::default(); SIZES[2].0], ..Frame::default() };
        Ok(Self { art, renderer, block, last_good: Frame::default(), view: View::default() })
    }

    /// A frame's whole way in the game, with both of the copies that the host makes of it.
    fn draw(&mut self, sprites: &[Sprite]) -> Submit {
        let prepare = cpu_nanos(|| {
            self.block.list.clear();
            let mut canvas = Canvas::new(&mut self.block.list, &mut self.block.quads, 1.0);
            for sprite in sprites {
                canvas
                    .sprite(sprite.image, sprite.position, SIZE)
                    .angle(sprite.angle)
                    .tint(sprite.tint);
            }
            self.last_good.copy_from(&self.block.list, &self.block.quads);
            self.view.game.copy_from(&self.last_good.list, &self.last_good.quads);
        });
        let gl = cpu_nanos(|| self.renderer.draw(&self.view, FIELD.as_uvec2()));
        Submit { prepare, with_gl: prepare + gl }
    }

    /// The renderer flattens the view before its first GL call, so that is timed again on its own.
    fn flattening_millis(&self) -> f64 {
        let mut batch = Batch::default();
        let mut once = || cpu_nanos(|| batch.build(&self.view, &self.art, FIELD)) / 1e6;
        Samples((0..21).map(|_| once()).collect()).median()
    }
}

fn draw_with_macroquad(sprites: &[Sprite], laser: &quad::Texture2D) -> Submit {
    quad::clear_background(quad::BLACK);
    let prepare = cpu_nanos(|| {
        for sprite in sprites {
            // Its y points down, and it places a sprite by its corner.
            let corner = vec2(sprite.position.x, FIELD.y - sprite.position.y) - SIZE / 2.0;
            let params = quad::DrawTextureParams {
                dest_size: Some(quad::vec2(SIZE.x, SIZE.y)),
                rotation: -sprite.angle,
                ..Default::default()
            };
            quad::draw_texture_ex(laser, corner.x, corner.y, sprite.tint.to_array().into(), params);
        }
    });
    // SAFETY: nothing else of macroquad's is borrowed.
    let gl = cpu_nanos(|| unsafe { quad::get_internal_gl() }.flush());
    Submit { prepare, with_gl: prepare + gl }
}
