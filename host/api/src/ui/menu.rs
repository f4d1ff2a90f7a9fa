//! The items that a menu can have.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::Vec2;

use super::focus::Wish;
use super::{Focus, Style, Ui, Value, Widget};
use crate::Request;

/// Why a menu's items are being gone through.
#[derive(Clone, Copy)]
pub(super) enum Pass {
    Count,
    Paint,
    Work(Wish),
}

/// Takes a menu's items, in order. Each says whether the player has just used or changed it.
pub struct Menu<'m, 'a> {
    pub(super) ui: &'m mut Ui<'a>,
    pub(super) focus: &'m mut Focus,
    pub(super) style: &'m Style,
    pub(super) pass: Pass,
    pub(super) count: u32,
    /// The number of the next item.
    pub(super) next: u32,
}

impl Menu<'_, '_> {
    /// A button.
    pub fn button(&mut self, label: impl Display) -> bool {
        self.item(&label, Value::None).chooses
    }

    /// A button with a value beside its label, such as a price or a key.
    pub fn entry(&mut self, label: impl Display, value: impl Display) -> bool {
        self.item(&label, Value::Text(&value)).chooses
    }

    /// A switch.
    pub fn toggle(&mut self, label: impl Display, is_on: &mut bool) -> bool {
        self.switch(&label, is_on)
    }

    /// A number in a range, which moves by `step`.
    pub fn slider(
        &mut self,
        label: impl Display,
        value: &mut f32,
        range: RangeInclusive<f32>,
        step: f32,
    ) -> bool {
        self.slide(&label, value, range, step)
    }

    /// One of a few names, which it goes round.
    pub fn choice(&mut self, label: impl Display, chosen: &mut u32, names: &[&str]) -> bool {
        self.choose(&label, chosen, names)
    }

    /// The same for any kind of value: it returns the steps to take, which are mostly 0.
    pub fn stepper(&mut self, label: impl Display, value: impl Display) -> i32 {
        self.step(&label, &value)
    }

    /// A button for each of these, and the number of the one that is used. If they may be many,
    /// set [`Style::most`].
    pub fn list(&mut self, labels: impl IntoIterator<Item: Display>) -> Option<usize> {
        let mut used = None;
        for (number, label) in labels.into_iter().enumerate() {
            if self.button(label) {
                used = Some(number);
            }
        }
        used
    }

    /// Whether the player has pressed `back`, other than to edit a field. It is no item.
    pub fn back(&self) -> bool {
        matches!(self.pass, Pass::Work(Wish { goes_back: true, caret: None, .. }))
    }

    /// As [`World::request`](crate::World::request).
    pub fn request(&mut self, request: Request) {
        if let Pass::Work(_) = self.pass {
            self.ui.requests.push(request);
        }
    }

    fn switch(&mut self, label: &dyn Display, is_on: &mut bool) -> bool {
        let wish = self.item(label, Value::Switch(*is_on));
        let changes = wish.chooses || wish.steps == if *is_on { -1 } else { 1 };
        *is_on ^= changes;
        changes
    }

    fn slide(
        &mut self,
        label: &dyn Display,
        value: &mut f32,
        range: RangeInclusive<f32>,
        step: f32,
    ) -> bool {
        let ((least, most), number, before) = (range.into_inner(), self.next, *value);
        let share = ((before - least) / (most - least)).clamp(0.0, 1.0);
        let steps = self.item(label, Value::Share(share)).steps;
        let is_dragged = matches!(self.pass, Pass::Work(_)) && self.focus.grabbed == Some(number);
        let distance = match self.ui.pointer.filter(|_| is_dragged) {
            Some(pointer) => {
                let (from, length) = self.style.track(self.position_of(number).x);
                (pointer.x - from) / length * (most - least)
            }
            None if steps == 0 => return false,
            None => before - least + steps as f32 * step,
        };
        // By way of the count of steps, so that four tenths are 0.4.
        let whole = libm::roundf(distance / step) / (1.0 / step);
        *value = (least + if step > 0.0 { whole } else { distance }).min(most).max(least);
        *value != before
    }

    fn choose(&mut self, label: &dyn Display, chosen: &mut u32, names: &[&str]) -> bool {
        let steps = self.step(label, names.get(*chosen as usize).unwrap_or(&""));
        if steps != 0 && !names.is_empty() {
            *chosen = (i64::from(*chosen) + i64::from(steps)).rem_euclid(names.len() as i64) as u32;
        }
        steps != 0
    }

    fn step(&mut self, label: &dyn Display, value: &dyn Display) -> i32 {
        let wish = self.item(label, Value::Steps(value));
        wish.steps + i32::from(wish.chooses)
    }

    /// Counts or paints an item, or says what the player wants of it.
    pub(super) fn item(&mut self, label: &dyn Display, value: Value) -> Wish {
        let number = self.next;
        self.next += 1;
        match self.pass {
            Pass::Work(wish) if number == self.focus.selected => return wish,
            Pass::Paint if self.focus.shown(self.style, self.count).contains(&number) => {
                let (position, size) = (self.position_of(number), self.style.cell);
                let is_selected = number == self.focus.grabbed.unwrap_or(self.focus.selected);
                self.paint(&Widget { position, size, label, value, is_selected });
            }
            _ => {}
        }
        Wish::default()
    }

    fn position_of(&self, number: u32) -> Vec2 {
        let first = self.focus.shown(self.style, self.count).start;
        self.style.place(number.saturating_sub(first), self.count)
    }

    pub(super) fn finish(&mut self) {
        let count = self.count;
        match self.pass {
            Pass::Work(wish) => {
                self.ui.is_spent = wish.chooses || wish.goes_back || wish.caret.is_some();
            }
            Pass::Paint => {
                let Some((position, size)) = self.style.scrollbar(count) else { return };
                let shown = self.focus.shown(self.style, count);
                let [from, to] = [shown.start, shown.end].map(|item| item as f32 / count as f32);
                let value = Value::Scrollbar { from, to };
                self.paint(&Widget { position, size, label: &"", value, is_selected: false });
            }
            _ => {}
        }
    }

    fn paint(&mut self, widget: &Widget) {
        if let Some(painter) = &mut self.ui.painter {
            painter(self.style, widget);
        }
    }
}
