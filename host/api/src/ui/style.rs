//! Where a menu's items are, and what they look like.

use std::fmt::Display;

use glam::{Vec2, Vec4, vec2, vec4};

use crate::{Align, Canvas};

/// A menu's place and look. Change what you like: `Style { accent: GOLD, ..Style::column(..) }`.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// The middle of a column's first item, or of a whole row.
    pub position: Vec2,
    /// The room for each item.
    pub cell: Vec2,
    /// Whether the items are side by side. Up and down then change the selected one.
    pub is_a_row: bool,
    /// The most items in sight. With more than this, it scrolls.
    pub most: u32,
    /// The size of the text.
    pub text_size: f32,
    /// Its font, named as for [`TextStyle::font`](crate::TextStyle::font); "" is the usual one.
    pub font: &'static str,
    /// Where a plain button has its label. Other items have it on the left.
    pub align: Align,
    /// The colour of the selected item's label.
    pub bright: Vec4,
    /// That of all other items.
    pub dim: Vec4,
    /// That of the selected item's box and value.
    pub accent: Vec4,
    /// Paints an item. Your own function may leave some to [`Style::plain`].
    pub paint: fn(&mut Canvas, &Style, &Widget),
}

/// An item to paint.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Widget<'a> {
    /// Its middle.
    pub position: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// What it is called.
    pub label: &'a dyn Display,
    /// What else it shows.
    pub value: Value<'a>,
    /// Whether the player is on it.
    pub is_selected: bool,
}

/// What an item shows beside its label.
#[derive(Clone, Copy)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's line explains its fields")]
pub enum Value<'a> {
    /// Nothing: it is a button.
    None,
    /// An entry's value.
    Text(&'a dyn Display),
    /// That of a choice or a stepper.
    Steps(&'a dyn Display),
    /// Whether a toggle is on.
    Switch(bool),
    /// How far along its [track](Style::track) a slider is, from 0 to 1.
    Share(f32),
    /// A field. While it is typed in, it has a caret after so many bytes, where an input method
    /// may be composing more.
    Field { text: &'a str, caret: Option<usize>, composing: &'a str },
    /// No item, but the part of a long column that is in sight, from 0 at its top to 1.
    Scrollbar { from: f32, to: f32 },
}

impl Style {
    /// Items of this size, downward from one whose middle is at `position`.
    pub const fn column(position: Vec2, cell: Vec2) -> Self {
        Self {
            position,
            cell,
            is_a_row: false,
            most: u32::MAX,
            text_size: cell.y / 2.0,
            font: "",
            align: Align::Center,
            bright: Vec4::ONE,
            dim: vec4(0.6, 0.68, 0.85, 1.0),
            accent: vec4(0.3, 0.9, 1.0, 1.0),
            paint: Self::plain,
        }
    }

    /// Items of this size, side by side and centred on `position`.
    pub const fn row(position: Vec2, cell: Vec2) -> Self {
        Self { is_a_row: true, ..Self::column(position, cell) }
    }

    /// The middle of the item that has `place` others in sight before it, in a menu of `count`.
    pub fn place(&self, place: u32, count: u32) -> Vec2 {
        let from_middle = place as f32 - (self.room_for(count) as f32 - 1.0) / 2.0;
        let cells = if self.is_a_row { vec2(from_middle, 0.0) } else { vec2(0.0, -(place as f32)) };
        self.position + self.cell * cells
    }

    /// The [`place`](Self::place) that lies under a point.
    pub fn item_at(&self, point: Vec2, count: u32) -> Option<u32> {
        (0..self.room_for(count)).find(|place| covers(self.place(*place, count), self.cell, point))
    }

    /// The left end and the length of the track of a slider whose middle is at `x`.
    pub fn track(&self, x: f32) -> (f32, f32) {
        (x + self.cell.x * 0.06, self.cell.x * 0.4)
    }

    pub(super) fn room_for(&self, count: u32) -> u32 {
        count.min(self.most.max(1))
    }

    /// Its middle and its size, which is wide enough for a finger.
    pub(super) fn scrollbar(&self, count: u32) -> Option<(Vec2, Vec2)> {
        let size = vec2(1.0, self.room_for(count) as f32) * self.cell.y;
        let middle = self.position + vec2(self.cell.x + size.x, self.cell.y - size.y) / 2.0;
        (count > self.room_for(count) && !self.is_a_row).then_some((middle, size))
    }

    pub(super) fn is_on_scrollbar(&self, point: Vec2, count: u32) -> bool {
        self.scrollbar(count).is_some_and(|(middle, size)| covers(middle, size, point))
    }
}

fn covers(middle: Vec2, size: Vec2, point: Vec2) -> bool {
    (point - middle).abs().cmple(size / 2.0).all()
}
