//! Labels, and how much room they take.

use std::fmt::{Display, Write};

use glam::{Vec2, Vec4};

use super::color_bytes;
use super::details::Room;
use crate::abi::{Ask, Host};
use crate::{Canvas, Label, SpriteId, Text, TextStyle};

impl Canvas<'_> {
    /// Draws white text, starting at `position`, in a size or a [`TextStyle`]. Pass `format_args!`
    /// to include numbers.
    pub fn text(
        &mut self,
        position: Vec2,
        style: impl Into<TextStyle>,
        text: impl Display,
    ) -> &mut Label {
        self.push_label(position, style.into(), &text)
    }

    /// The width of a text's longest line, and the height of its lines, each 1.25 sizes high. It is
    /// the same in any window and on any machine, so a tick may depend on it too:
    /// see [`World::measure`](crate::World::measure).
    ///
    /// # Panics
    ///
    /// On a canvas that no world gave. In a test, draw through the `Sandbox`.
    #[track_caller]
    pub fn measure(&self, style: impl Into<TextStyle>, text: impl Display) -> Vec2 {
        let backdrop = self.backdrop.expect("only a world's canvas has fonts to measure with");
        style.into().measure(backdrop.host, &text)
    }

    fn push_label(&mut self, position: Vec2, style: TextStyle, text: &dyn Display) -> &mut Label {
        let (list, TextStyle { size, wrap, font }) = (&mut *self.list, style);
        let (number, position) = (list.label_count as usize, position + self.offset);
        if number >= list.labels.len() {
            list.refused += 1;
            return &mut self.spare.1;
        }
        let row = list.write_detail(&mut |room| write!(room, "{text}")).and_then(|text| {
            let (text, color, after_quads) = (text.into(), [u8::MAX; 4], list.quad_count);
            let plain = Label::default();
            list.add_detail(&[Label {
                position,
                size,
                wrap,
                font,
                color,
                after_quads,
                text,
                ..plain
            }])
        });
        let Some(row) = row else { return &mut self.spare.1 };
        list.labels[number] = row;
        list.label_count += 1;
        list.detail_mut(row)
    }
}

impl TextStyle {
    /// The game's usual font at this size, with lines that break only at `\n`.
    pub const fn new(size: f32) -> Self {
        Self { size, wrap: 0.0, font: Text::new("") }
    }

    /// The same in another font: `"story"` is `assets/fonts/story.ttf`, `.otf` or `.ttc`.
    #[must_use]
    pub const fn font(self, name: &str) -> Self {
        Self { font: SpriteId::new(name).0, ..self }
    }

    /// The same with lines that break at this width.
    #[must_use]
    pub const fn wrap(self, width: f32) -> Self {
        Self { wrap: width, ..self }
    }

    pub(crate) fn measure(self, host: Host, text: &dyn Display) -> Vec2 {
        // Most texts are short, and then nothing is allocated.
        let (style, mut room) =
            (bytemuck::bytes_of(&self), Room { bytes: &mut [0; 1024], used: 0 });
        let question = match room.put(style).and_then(|()| write!(room, "{text}")) {
            Ok(()) => &room.bytes[..room.used],
            Err(_) => &[style, text.to_string().as_bytes()].concat(),
        };
        let answer = host.ask(Ask::Measure, question);
        answer.map_or(Vec2::ZERO, |size| Vec2::from_array(bytemuck::pod_read_unaligned(size)))
    }
}

impl From<f32> for TextStyle {
    fn from(size: f32) -> Self {
        Self::new(size)
    }
}

/// Which part of a line of text lies at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its left end.
    Left,
    /// Its middle.
    Center,
    /// Its right end.
    Right,
}

impl Label {
    /// Colours it: red, green, blue and alpha, each from 0 to 1. Alpha fades its outline and shadow too.
    pub fn tint(&mut self, color: Vec4) -> &mut Self {
        self.color = color_bytes(color);
        self
    }

    /// Chooses which part of each line lies at the position.
    pub fn align(&mut self, align: Align) -> &mut Self {
        self.anchor = match align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        self
    }

    /// Breaks lines at this width.
    pub fn wrap(&mut self, width: f32) -> &mut Self {
        self.wrap = width;
        self
    }

    /// Sets it in another font, named as for [`TextStyle::font`].
    pub fn font(&mut self, name: &str) -> &mut Self {
        self.font = SpriteId::new(name).0;
        self
    }

    /// Draws a line of this width round its letters.
    pub fn outline(&mut self, width: f32, color: Vec4) -> &mut Self {
        (self.outline, self.outline_color) = (width, color_bytes(color));
        self
    }

    /// Draws it again behind itself, moved by `offset`.
    pub fn shadow(&mut self, offset: Vec2, color: Vec4) -> &mut Self {
        (self.shadow, self.shadow_color) = (offset, color_bytes(color));
        self
    }

    /// What to measure it by.
    pub fn style(&self) -> TextStyle {
        TextStyle { size: self.size, wrap: self.wrap, font: self.font }
    }
}
