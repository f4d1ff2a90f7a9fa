//! Drawing: gameplay fills a list, and the host turns it into GL calls.

use std::fmt::{Display, Write};

use glam::{Vec2, Vec4};

use crate::abi::drawing::color_bytes;
use crate::{DrawList, Label, Quad, SpriteId, math};

/// What `draw` paints on, back to front. Nothing here allocates.
///
/// ```
/// use hotshot_api::glam::{vec2, vec4};
///
/// fn draw(canvas: &mut hotshot_api::Canvas, hp: i32) {
///     canvas.sprite("ship", vec2(400.0, 300.0), vec2(51.0, 86.0)).angle(0.3);
///     canvas.text(vec2(20.0, 580.0), 18.0, format_args!("HP {hp}")).tint(vec4(1.0, 0.4, 0.4, 1.0));
/// }
/// ```
pub struct Canvas<'a> {
    list: &'a mut DrawList,
    quads: &'a mut [Quad],
    blend: f32,
    offset: Vec2,
    /// Neighbours mostly share a picture, so the search starts here.
    last_picture: usize,
    /// What a caller gets to adjust once the list is full.
    spare: (Quad, Label),
}

impl<'a> Canvas<'a> {
    /// A canvas that adds to `list` and `quads`.
    pub fn new(list: &'a mut DrawList, quads: &'a mut [Quad], blend: f32) -> Self {
        Self { list, quads, blend, offset: Vec2::ZERO, last_picture: 0, spare: Default::default() }
    }

    /// How far this frame lies between the last tick (0) and the newest (1).
    pub fn blend(&self) -> f32 {
        self.blend
    }

    /// Sets the colour behind everything.
    pub fn background(&mut self, color: Vec4) {
        self.list.background = color_bytes(color);
    }

    /// Makes bright things bleed light; 1 is a good amount.
    pub fn bloom(&mut self, strength: f32) {
        self.list.bloom = strength;
    }

    /// Moves everything drawn from here on: a camera shake.
    pub fn shift(&mut self, offset: Vec2) {
        self.offset = offset;
    }

    /// Keeps everything drawn from here on still and sharp: no shift and no bloom.
    pub fn start_hud(&mut self) {
        self.offset = Vec2::ZERO;
        (self.list.hud_quad, self.list.hud_label) = (self.list.quad_count, self.list.label_count);
    }

    /// Draws a picture, centred on `position`.
    #[inline]
    #[track_caller]
    pub fn sprite(&mut self, sprite: impl Into<SpriteId>, position: Vec2, size: Vec2) -> &mut Quad {
        let sprite = sprite.into();
        if self.list.pictures().get(self.last_picture) != Some(&sprite) {
            self.last_picture = self.picture_number(sprite);
        }
        self.push(self.last_picture as u16, position, size)
    }

    /// Draws a white rectangle, centred on `position`.
    pub fn rect(&mut self, position: Vec2, size: Vec2) -> &mut Quad {
        self.push(Quad::SOLID, position, size)
    }

    /// Draws a white line.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32) -> &mut Quad {
        let size = Vec2::new(width, from.distance(to));
        self.rect(from.midpoint(to), size).angle(math::angle_of(to - from))
    }

    /// Draws the outline of a circle.
    pub fn circle(&mut self, center: Vec2, radius: f32, width: f32, color: Vec4) {
        let sides = (radius as u32 / 2).clamp(12, 64);
        let corner = |n: u32| {
            center + math::direction(std::f32::consts::TAU * n as f32 / sides as f32) * radius
        };
        for side in 0..sides {
            self.line(corner(side), corner(side + 1), width).tint(color);
        }
    }

    /// Draws white text, starting at `position`. Pass `format_args!` to include numbers.
    pub fn text(&mut self, position: Vec2, size: f32, text: impl Display) -> &mut Label {
        self.push_label(position, size, &text)
    }

    fn push_label(&mut self, position: Vec2, size: f32, text: &dyn Display) -> &mut Label {
        let (start, index) = (self.list.letter_count, self.list.label_count as usize);
        if index >= self.list.labels.len() || write!(self.list, "{text}").is_err() {
            self.list.letter_count = start;
            self.list.refused += 1;
            return &mut self.spare.1;
        }
        self.list.label_count += 1;
        self.list.labels[index] = Label {
            position: position + self.offset,
            size,
            color: [u8::MAX; 4],
            after_quads: self.list.quad_count,
            start,
            end: self.list.letter_count,
            ..Label::default()
        };
        &mut self.list.labels[index]
    }

    #[inline]
    fn push(&mut self, picture: u16, position: Vec2, size: Vec2) -> &mut Quad {
        let Some(quad) = self.quads.get_mut(self.list.quad_count as usize) else {
            self.list.refused += 1;
            return &mut self.spare.0;
        };
        self.list.quad_count += 1;
        let position = position + self.offset;
        *quad =
            Quad { position, size, angle: 0.0, color: [u8::MAX; 4], picture, glow: 0, flash: 0 };
        quad
    }

    #[track_caller]
    fn picture_number(&mut self, sprite: SpriteId) -> usize {
        let used = self.list.pictures();
        if let Some(number) = used.iter().position(|picture| *picture == sprite) {
            return number;
        }
        let (number, limit) = (used.len(), self.list.pictures.len());
        assert!(number < limit, "a frame can show at most {limit} different sprites");
        self.list.pictures[number] = sprite;
        self.list.picture_count += 1;
        number
    }
}
