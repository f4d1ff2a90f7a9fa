//! The answer to the last question, and the questions that lead on from it.

use egui::{Button, CollapsingHeader, RichText, ScrollArea, TextEdit, Ui};
use hotshot_world::{Condition, StackFrame, Subject};
use serde_json::Value;

use super::fields::short;
use super::style::{ACCENT, BAD, BUSY, GOOD};
use super::transport::seek;
use super::{Sight, Wishes};
use crate::tools::control::Command;
use crate::tools::why::{Answer, Finding, Question, Tripwire};

const MAX_VALUE_CHARS: usize = 80;

#[derive(Default)]
pub struct Panel {
    /// The number of the last question whose answer has been closed.
    pub closed: u64,
    /// The test, as it is typed.
    test: String,
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, sight: &Sight, subject: &Subject, wishes: &mut Wishes) {
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            if ui.button("x").on_hover_text("Close").clicked() {
                self.closed = sight.inquiry.number;
            }
            ui.colored_label(ACCENT, subject.to_string());
            if subject.pool.is_some()
                && ui.button("graph").on_hover_text("Pin it to the timeline").clicked()
            {
                wishes.extend(
                    numbers_of(subject, sight).into_iter().map(|it| Ok(Command::Graph(it))),
                );
            }
        });
        self.tests(ui, subject, wishes);
        ui.separator();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match &sight.inquiry.finding {
            None => _ = ui.weak("Looking. The first time, this code is built with line tables."),
            Some(Err(error)) => _ = ui.colored_label(BAD, error),
            Some(Ok(Finding::Why(answer))) => explain(ui, sight, answer, wishes),
            Some(Ok(Finding::When { tick: None, .. })) => _ = ui.label("Never, in this history."),
            Some(Ok(Finding::When { tick: Some(tick), value })) => {
                ui.horizontal_wrapped(|ui| {
                    go_to(ui, sight, *tick, wishes);
                    ui.label(spell(value.as_ref()));
                });
            }
        });
    }

    fn tests(&mut self, ui: &mut Ui, subject: &Subject, wishes: &mut Wishes) {
        ui.horizontal(|ui| {
            ui.weak("when");
            let test =
                TextEdit::singleline(&mut self.test).hint_text("changed").desired_width(80.0);
            ui.add(test).on_hover_text("`changed`, `non_finite`, or a comparison such as `< 0`");
            for (word, end) in [("first", Some(true)), ("last", Some(false)), ("pause", None)] {
                if ui.button(word).clicked() {
                    let (subject, test) = (subject.clone(), self.test.trim());
                    let condition =
                        if test.is_empty() { Ok(Condition::Changed) } else { test.parse() };
                    wishes.push(condition.map(|condition| match end {
                        Some(is_first) => {
                            Command::Ask(Question::When { subject, condition, is_first })
                        }
                        None => Command::PauseWhen(Some(Tripwire { subject, condition })),
                    }));
                }
            }
        });
    }
}

/// A vector has a graph for each of its numbers.
fn numbers_of(subject: &Subject, sight: &Sight) -> Vec<Subject> {
    let part = |index| Subject { field: format!("{}.{index}", subject.field), ..subject.clone() };
    match subject.value_in(sight.shown) {
        Some(Value::Array(items)) if (1..=4).contains(&items.len()) => {
            (0..items.len()).map(part).collect()
        }
        _ => vec![subject.clone()],
    }
}

fn explain(ui: &mut Ui, sight: &Sight, answer: &Answer, wishes: &mut Wishes) {
    if let Some(tick) = answer.tick {
        ui.horizontal_wrapped(|ui| {
            go_to(ui, sight, tick, wishes);
            if ui.button("before").on_hover_text("The change before this one").clicked() {
                wishes.push(Ok(Command::Ask(Question::Before)));
            }
            ui.label([&answer.before, &answer.after].map(|it| spell(it.as_ref())).join(" -> "));
        });
    }
    if let Some(note) = &answer.note {
        ui.colored_label(BUSY, note);
    }
    for (place, write) in answer.writes.iter().enumerate() {
        ui.add_space(4.0);
        ui.colored_label(GOOD, write.source.as_deref().unwrap_or_default());
        // Of several, each must be brief, so that all are in sight.
        let shown = if answer.writes.len() > 1 { 1 } else { write.backtrace.len() };
        let (inner, callers) = write.backtrace.split_at(shown);
        inner.iter().for_each(|frame| link(ui, frame, wishes));
        if answer.writes.len() > 1 {
            let header = CollapsingHeader::new(format!("-> {}", spell(write.after.as_ref())));
            header.id_salt(place).show(ui, |ui| callers.iter().for_each(|it| link(ui, it, wishes)));
        }
    }
}

fn go_to(ui: &mut Ui, sight: &Sight, tick: u64, wishes: &mut Wishes) {
    let button = Button::new(format!("tick {tick}")).selected(sight.shown.tick() == tick);
    if ui.add(button).on_hover_text("Go there").clicked() {
        wishes.push(Ok(seek(sight, tick)));
    }
}

fn link(ui: &mut Ui, StackFrame { function, file, line }: &StackFrame, wishes: &mut Wishes) {
    ui.horizontal_wrapped(|ui| {
        if let Some((file, line)) = file.as_ref().zip(*line) {
            let name = RichText::new(format!("{}:{line}", file.rsplit('/').next().unwrap_or(file)));
            if ui
                .link(name.color(ACCENT))
                .on_hover_text(format!("Open {file} in your editor"))
                .clicked()
            {
                wishes.push(Ok(Command::Open { file: file.into(), line }));
            }
        }
        let name = function.split("::{").next().and_then(|path| path.rsplit("::").next());
        ui.weak(name.unwrap_or(function)).on_hover_text(function);
    });
}

fn spell(value: Option<&Value>) -> String {
    let text = match value {
        None => "nothing".to_owned(),
        Some(Value::Array(items)) => {
            let items: Vec<_> =
                items.iter().take(MAX_VALUE_CHARS).map(|it| spell(Some(it))).collect();
            format!("[{}]", items.join(", "))
        }
        Some(value) => {
            value.as_f64().filter(|_| value.is_f64()).map_or_else(|| value.to_string(), short)
        }
    };
    match text.char_indices().nth(MAX_VALUE_CHARS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
