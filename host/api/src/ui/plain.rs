//! The look that a menu has until it is given another.

use std::fmt::Display;

use glam::{Vec2, vec2};

use super::{Style, Value, Widget};
use crate::{Align, Canvas, TextStyle};

impl Style {
    /// The usual look.
    pub fn plain(canvas: &mut Canvas, style: &Self, widget: &Widget) {
        let &Widget { position, size, label, value, is_selected } = widget;
        let (ink, accent) =
            if is_selected { (style.bright, style.accent) } else { (style.dim, style.dim) };
        let (faint, unit) = (accent.with_w(accent.w * 0.2), style.text_size / 4.0);
        let (track, length) = style.track(position.x);
        let (right, at) = (track + length, |x: f32| position.with_x(x));
        let letters = TextStyle::new(style.text_size).font(style.font);
        if is_selected {
            canvas.rect(position, size - Vec2::Y * unit).tint(faint);
            for side in [-0.5, 0.5] {
                let edge = vec2((0.75 * unit).min(size.x / 24.0), size.y - unit);
                canvas.rect(at(position.x + size.x * side), edge).tint(accent);
            }
        }
        let mut write = |align, color, text: &dyn Display| {
            let x = match align {
                Align::Left => 2.0 * position.x - right,
                Align::Center => position.x,
                Align::Right => right,
            };
            canvas.text(at(x), letters, text).align(align).tint(color);
        };
        write(if let Value::None = value { style.align } else { Align::Left }, ink, label);
        match value {
            Value::None => {}
            Value::Text(text) => write(Align::Right, accent, text),
            Value::Steps(text) if style.is_a_row => write(Align::Center, ink, text),
            Value::Steps(text) => write(Align::Right, accent, &format_args!("<  {text}  >")),
            Value::Switch(is_on) => {
                let (side, back, knob) =
                    if is_on { (2.0, accent, style.bright) } else { (6.0, faint, ink) };
                canvas
                    .rounded_rect(at(right - 4.0 * unit), vec2(8.0, 4.0) * unit, 2.0 * unit)
                    .tint(back);
                canvas.disc(at(right - side * unit), 1.5 * unit).tint(knob);
            }
            Value::Share(share) => {
                for (length, color) in [(length, faint), (length * share, accent)] {
                    canvas.rect(at(track + length / 2.0), vec2(length, unit)).tint(color);
                }
                canvas.disc(at(track + length * share), 1.5 * unit).tint(ink);
            }
            Value::Field { text, caret, composing } => {
                let (before, after) = text.split_at(caret.unwrap_or(0));
                // As a letter, the caret finds its own place in text that runs from right to left.
                let (bar, color) = if caret.is_some() { ("|", ink) } else { ("", accent) };
                let lead = format_args!("{before}{composing}{bar}");
                let (line, middle) = (format_args!("{lead}{after}"), at(track + length / 2.0));
                if canvas.measure(letters, line).x <= length {
                    canvas.text(at(track), letters, line).tint(color);
                } else {
                    let left = track.min(right - canvas.measure(letters, lead).x);
                    canvas
                        .clip(middle, size.with_x(length))
                        .text(at(left), letters, line)
                        .tint(color);
                    canvas.unclip();
                }
                canvas.rect(middle - Vec2::Y * 2.5 * unit, vec2(length, unit / 3.0)).tint(accent);
            }
            Value::Scrollbar { from, to } => {
                let middle = position + Vec2::Y * size.y * (1.0 - from - to) / 2.0;
                canvas.rect(position, size.with_x(unit)).tint(faint);
                canvas.rect(middle, vec2(unit, size.y * (to - from))).tint(style.accent);
            }
        }
    }
}
