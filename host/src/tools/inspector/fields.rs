//! A widget for every type that a field can have. They edit a copy of the value's bytes.

use std::ops::{Range, RangeInclusive};

use egui::{
    Align, Button, CollapsingHeader, ComboBox, DragValue, Label, Layout, Rect, RichText, Slider,
    SliderClamping, TextEdit, Ui, vec2,
};
use hotshot_api::Entity;
use hotshot_world::schema::{Field, Number, Reader, Shape, Type};
use serde_json::Value;

use super::style::{BUSY, TEXT};

const NAME_WIDTH: f32 = 112.0;
/// A longer list is shown in groups of this many, or of groups.
const GROUP: usize = 32;

#[derive(Default)]
pub struct Editor {
    /// Why something that was typed is not taken.
    pub mistake: Option<String>,
    /// A handle whose entity the user wants to see.
    pub followed: Option<Entity>,
    /// The path of a field that has been right-clicked.
    pub asked: Option<String>,
}

impl Editor {
    pub fn fields(&mut self, ui: &mut Ui, fields: &[Field], bytes: &mut [u8]) {
        for field in fields {
            self.value(ui, &field.name, &field.ty, &mut bytes[field.offset..]);
        }
    }

    /// A number gets a slider, whose range follows from the value `in_file`.
    pub fn slider(&mut self, ui: &mut Ui, name: &str, ty: &Type, bytes: &mut [u8], in_file: &[u8]) {
        let Shape::Number(number) = ty.shape else { return self.value(ui, name, ty, bytes) };
        let color = if ty.same_value(bytes, in_file) { TEXT } else { BUSY };
        let (mut value, range) = (read(ty, bytes), slider_range(read(ty, in_file), number));
        row(ui, RichText::new(name).color(color), |ui| {
            let slider = Slider::new(&mut value, range).clamping(SliderClamping::Never);
            let slider = if number.bounds().is_some() { slider.integer() } else { slider };
            let slider = slider.update_while_editing(false).custom_formatter(|it, _| short(it));
            if ui.add(slider).changed() {
                self.write(ty, &value.into(), bytes);
            }
        });
    }

    fn value(&mut self, ui: &mut Ui, name: &str, ty: &Type, bytes: &mut [u8]) {
        self.askable(ui, name, ty, |this, ui| match &ty.shape {
            Shape::Bool => row(ui, name, |ui| {
                let mut flag = bytes[0] != 0;
                ui.checkbox(&mut flag, "");
                bytes[0] = flag.into();
            }),
            Shape::Number(_) => row(ui, name, |ui| this.number(ui, ty, bytes)),
            Shape::Text(_) => row(ui, name, |ui| this.text(ui, ty, bytes, 120.0)),
            Shape::Char => row(ui, name, |ui| this.text(ui, ty, bytes, 24.0)),
            Shape::Entity => row(ui, name, |ui| {
                this.text(ui, ty, bytes, 70.0);
                if ui.button("show").clicked() {
                    this.followed = Some(bytemuck::pod_read_unaligned(&bytes[..ty.size]));
                }
            }),
            Shape::Array { item, len: len @ ..=4 } if matches!(item.shape, Shape::Number(_)) => {
                for (line, pair) in bytes[..item.size * len].chunks_mut(2 * item.size).enumerate() {
                    row(ui, if line == 0 { name } else { "" }, |ui| {
                        for (bytes, index) in pair.chunks_mut(item.size).zip(2 * line..) {
                            this.askable(ui, &index.to_string(), item, |this, ui| {
                                this.number(ui, item, bytes)
                            });
                        }
                    });
                }
            }
            Shape::Array { item, len } => this.list(ui, name, item, 0..*len, bytes),
            Shape::List { item, capacity, start } => {
                let len = ty.items(bytes).map_or(0, |items| items.len);
                // Its title changes, and should not close it.
                let header = CollapsingHeader::new(format!("{name} ({len} of {capacity})"));
                header.id_salt(name).show(ui, |ui| {
                    this.items(ui, item, 0..len, &mut bytes[*start..]);
                    ui.horizontal(|ui| {
                        if ui.add_enabled(len < *capacity, Button::new("push")).clicked() {
                            ty.resize(bytes, len + 1);
                        }
                        if ui.add_enabled(len > 0, Button::new("pop")).clicked() {
                            ty.resize(bytes, len - 1);
                        }
                    });
                });
            }
            Shape::Struct(fields) => {
                CollapsingHeader::new(name).show(ui, |ui| this.fields(ui, fields, bytes));
            }
            Shape::Option { some, payload, none } => {
                let mut is_some = ty.is_some(bytes);
                row(ui, name, |ui| {
                    let word = if is_some { "Some" } else { "None" };
                    match (ui.checkbox(&mut is_some, word).changed(), is_some) {
                        (true, true) => ty.write_some(bytes),
                        (true, false) => bytes[..ty.size].copy_from_slice(none),
                        (false, _) => {}
                    }
                });
                if is_some {
                    ui.indent("some", |ui| this.value(ui, "value", some, &mut bytes[*payload..]));
                }
            }
            Shape::Enum { variants, .. } => {
                let mut tag = usize::from(bytes[0]).min(variants.len() - 1);
                row(ui, name, |ui| {
                    let choice = ComboBox::from_id_salt("variant");
                    choice.show_index(ui, &mut tag, variants.len(), |tag| &variants[tag].name);
                });
                if tag != usize::from(bytes[0]) {
                    ty.write_variant(tag, bytes);
                }
                if !variants[tag].fields.is_empty() {
                    ui.indent(tag, |ui| this.fields(ui, &variants[tag].fields, bytes));
                }
            }
        });
    }

    /// Shows a part. If a right click lands on it, its name goes in front of the path.
    fn askable(
        &mut self,
        ui: &mut Ui,
        name: &str,
        ty: &Type,
        show: impl FnOnce(&mut Self, &mut Ui),
    ) {
        let elsewhere = self.asked.take();
        let area = ui.push_id(name, |ui| show(self, ui)).response.rect;
        // No path leads into these.
        let is_whole = matches!(ty.shape, Shape::Enum { .. } | Shape::Option { .. });
        let inside = self.asked.take().filter(|_| !is_whole).map(|path| format!("{name}.{path}"));
        self.asked = elsewhere.or(inside).or(is_right_clicked(ui, area).then(|| name.to_owned()));
    }

    fn list(&mut self, ui: &mut Ui, name: &str, item: &Type, part: Range<usize>, bytes: &mut [u8]) {
        CollapsingHeader::new(name).show(ui, |ui| self.items(ui, item, part, bytes));
    }

    fn items(&mut self, ui: &mut Ui, item: &Type, part: Range<usize>, bytes: &mut [u8]) {
        let stride = GROUP.pow(part.len().saturating_sub(1).checked_ilog(GROUP).unwrap_or(0));
        for start in part.clone().step_by(stride) {
            let end = part.end.min(start + stride);
            match stride {
                1 => self.value(ui, &start.to_string(), item, &mut bytes[start * item.size..]),
                _ => self.list(ui, &format!("{start}..{end}"), item, start..end, bytes),
            }
        }
    }

    fn number(&mut self, ui: &mut Ui, ty: &Type, bytes: &mut [u8]) {
        let Shape::Number(number) = ty.shape else { return };
        let mut value = read(ty, bytes);
        let speed = (value.abs() / 200.0).max(0.005);
        let drag = DragValue::new(&mut value).update_while_editing(false);
        let drag = match number.bounds() {
            Some((least, most)) => {
                drag.range(least as f64..=most as f64).max_decimals(0).speed(speed.max(0.2))
            }
            None => drag.speed(speed).custom_formatter(|it, _| short(it)),
        };
        if ui.add(drag).changed() && value.is_finite() {
            self.write(ty, &value.into(), bytes);
        }
    }

    /// What is typed is kept aside until the field is left, since half a name is no name.
    fn text(&mut self, ui: &mut Ui, ty: &Type, bytes: &mut [u8], width: f32) {
        let id = ui.make_persistent_id("typed");
        let current = ty.to_json(bytes).as_str().unwrap_or_default().to_owned();
        let mut text = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(current);
        let response = ui.add(TextEdit::singleline(&mut text).desired_width(width));
        if response.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, text));
        } else if response.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.write(ty, &text.into(), bytes);
        }
    }

    fn write(&mut self, ty: &Type, value: &Value, bytes: &mut [u8]) {
        let mut reader = Reader::default();
        reader.read(ty, value, bytes);
        self.mistake = reader.finish().err();
    }
}

pub fn is_right_clicked(ui: &Ui, area: Rect) -> bool {
    ui.input(|input| input.pointer.secondary_clicked()) && ui.rect_contains_pointer(area)
}

fn row(ui: &mut Ui, name: impl Into<RichText>, widgets: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        // A wider panel goes to the names.
        let size = vec2((ui.available_width() - 140.0).max(NAME_WIDTH / 2.0), 18.0);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(size.x);
            ui.add(Label::new(name.into()).truncate());
        });
        widgets(ui);
    });
}

fn read(ty: &Type, bytes: &[u8]) -> f64 {
    let value = ty.to_json(bytes);
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).unwrap_or(f64::NAN)
}

/// About five digits, so that a changing number keeps its place.
pub fn short(value: f64) -> String {
    if value != 0.0 && !(1e-3..1e7).contains(&value.abs()) {
        return format!("{value:.1e}");
    }
    let scale = 10_f64.powi(4 - value.abs().max(1.0).log10().min(4.0) as i32);
    ((value * scale).round() / scale).to_string()
}

/// From zero to a few times the file's value. A fraction is taken for a share, and stops at 1.
fn slider_range(in_file: f64, number: Number) -> RangeInclusive<f64> {
    let far = match in_file.abs() {
        0.0 if number.bounds().is_some() => 10.0,
        0.0 => 1.0,
        share @ ..1.0 => (4.0 * share).min(1.0),
        size => 3.0 * size,
    };
    let (least, most) = number.bounds().map_or((f64::MIN, f64::MAX), |(a, b)| (a as f64, b as f64));
    if in_file < 0.0 { (-far).max(least)..=0.0 } else { 0.0..=far.min(most) }
}

/// The smallest parts that `set` can name and in which two values differ, each with its new value.
pub fn differences(ty: &Type, old: &[u8], new: &[u8], path: &str) -> Vec<(String, Value)> {
    let inside = |step: &str, ty: &Type, at: usize| {
        differences(ty, &old[at..], &new[at..], format!("{path}.{step}").trim_start_matches('.'))
    };
    match &ty.shape {
        _ if ty.same_value(old, new) => Vec::new(),
        Shape::Struct(fields) => {
            fields.iter().flat_map(|field| inside(&field.name, &field.ty, field.offset)).collect()
        }
        _ => match ty.items(old).zip(ty.items(new)) {
            Some((before, items)) if before.len == items.len => (0..items.len)
                .flat_map(|index| inside(&index.to_string(), items.ty, items.offset(index)))
                .collect(),
            _ => vec![(path.to_owned(), ty.to_json(new))],
        },
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use hotshot_api::Data;
    use serde_json::json;

    use super::*;

    #[derive(Clone, Copy, Data)]
    #[repr(u8)]
    enum Mood {
        Calm,
        Hunting { prey: Entity, patience: Option<f32> },
    }

    #[derive(Clone, Copy, Data)]
    struct Everything {
        flag: bool,
        #[default(u64::MAX - 1)]
        huge: u64,
        #[default(Vec2::new(f32::NAN, 0.123_456_79))]
        place: Vec2,
        #[default("rock")]
        name: hotshot_api::Text<8>,
        #[default(Mood::Hunting { prey: Entity::new(1, 2), patience: Some(0.5) })]
        mood: Mood,
        many: [Option<u8>; 70],
        #[default([('é', 1), ('b', 2)].into())]
        bag: hotshot_api::List<(char, u8), 3>,
    }

    #[test]
    fn looking_at_a_value_changes_none_of_it() {
        let (context, ty) = (egui::Context::default(), Type::of::<Everything>());
        super::super::style::install(&context);
        context.memory_mut(|memory| memory.set_everything_is_visible(true));
        let (mut bytes, mut editor) = (ty.default_value(), Editor::default());
        let _ = context.run(egui::RawInput::default(), |context| {
            egui::CentralPanel::default()
                .show(context, |ui| editor.fields(ui, ty.fields(), &mut bytes));
        });
        assert_eq!((bytes, editor.mistake), (ty.default_value(), None));
    }

    #[test]
    fn only_what_was_edited_is_set() {
        let ty = Type::of::<Everything>();
        let (old, mut new) = (ty.default_value(), ty.default_value());
        let mut many = vec![Value::Null; 70];
        many[40] = json!(3);
        Editor::default().write(&ty, &json!({"mood": "Calm", "many": many}), &mut new);
        let expected = [("mood".to_owned(), json!("Calm")), ("many.40".to_owned(), json!(3))];
        assert_eq!(differences(&ty, &old, &new, ""), expected);

        for (bag, path, value) in [
            (json!([["é", 1], ["b", 3]]), "bag.1.1", json!(3)),
            (json!([["é", 1]]), "bag", json!([{"0": "é", "1": 1}])),
        ] {
            let mut new = old.clone();
            Editor::default().write(&ty, &json!({ "bag": bag }), &mut new);
            assert_eq!(differences(&ty, &old, &new, ""), [(path.to_owned(), value)]);
        }
    }

    #[test]
    fn a_slider_reaches_past_the_files_value_but_not_past_its_type() {
        assert_eq!(slider_range(270.0, Number::F32), 0.0..=810.0);
        assert_eq!(slider_range(0.97, Number::F32), 0.0..=1.0);
        assert_eq!(slider_range(-2.0, Number::I32), -6.0..=0.0);
        assert_eq!(slider_range(200.0, Number::U8), 0.0..=255.0);
    }
}
