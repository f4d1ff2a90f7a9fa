//! The timeline, and the buttons that move along it.

use egui::{
    Align2, Button, Color32, PointerButton, Rect, Response, ScrollArea, Sense, Ui, pos2, vec2,
};
use hotshot_api::TICK_RATE;
use hotshot_world::{MarkKind, Recording};

use super::style::{ACCENT, BAD, BUSY, FAINT, FILL, FONT, GOOD, RAISED, SUNKEN, TEXT, VIOLET};
use super::{Sight, Wishes, curves};
use crate::tools::control::Command;

const SECOND: u64 = TICK_RATE as u64;
/// How much the loop button takes.
const LOOP_TICKS: u64 = 3 * SECOND;

pub struct Transport {
    /// The most ticks that the track shows. The wheel changes it.
    span: f32,
    /// The ends of a loop that is being dragged out.
    marking: Option<(u64, u64)>,
}

impl Default for Transport {
    fn default() -> Self {
        Self { span: 125.0 * SECOND as f32, marking: None }
    }
}

impl Transport {
    pub fn show(&mut self, ui: &mut Ui, sight: &Sight, hitboxes: &mut bool, wishes: &mut Wishes) {
        let mut commands = Vec::new();
        ui.horizontal(|ui| buttons(ui, sight, &mut commands));
        match sight.timeline.range() {
            Some(range) => self.track(ui, sight, range.into_inner(), &mut commands),
            None => {
                ui.colored_label(BUSY, sight.timeline.why_off().unwrap_or_default());
                if ui.button("turn history on").clicked() {
                    commands.push(Command::History(Recording::On));
                }
            }
        }
        ui.horizontal(|ui| {
            let (mut trails, tick) = (sight.shows_trails, sight.shown.tick());
            if ui.checkbox(&mut trails, "trails").changed() {
                commands.push(Command::ShowTrails(trails));
            }
            ui.checkbox(hitboxes, "hitboxes");
            let megabytes = sight.timeline.memory() as f32 / 1e6;
            let color = if sight.in_past { BUSY } else { TEXT };
            ui.colored_label(color, format!("  tick {tick}"));
            ui.weak(format!("  history {megabytes:.1} MB"));
            if sight.view.look.is_some() && ui.button("game's view").clicked() {
                commands.push(Command::Look(None));
            }
        });
        if !sight.graphs.is_empty() || sight.tripwire.is_some() {
            ScrollArea::horizontal().show(ui, |ui| {
                ui.horizontal(|ui| {
                    if let Some(tripwire) = sight.tripwire
                        && ui
                            .button(format!("pauses on {}", tripwire.subject))
                            .on_hover_text("Take it off")
                            .clicked()
                    {
                        commands.push(Command::PauseWhen(None));
                    }
                    curves::legend(ui, sight.graphs, sight.shown.tick(), &mut commands);
                });
            });
        }
        wishes.extend(commands.into_iter().map(Ok));
    }

    fn track(
        &mut self,
        ui: &mut Ui,
        sight: &Sight,
        (first, last): (u64, u64),
        commands: &mut Vec<Command>,
    ) {
        let below = if sight.graphs.is_empty() { 0.0 } else { curves::HEIGHT };
        let size = vec2(ui.available_width(), 44.0 + below);
        let (response, painter) = ui.allocate_painter(size, Sense::CLICK | Sense::DRAG);
        if response.hovered() {
            let zoom = (-ui.input(|input| input.smooth_scroll_delta.y) / 200.0).exp();
            let seen = self.span.min(((last - first) as f32).max(10.0 * SECOND as f32));
            let zoomed = (seen * zoom).max(SECOND as f32);
            self.span =
                if zoom < 1.0 { zoomed } else { (self.span * zoom).min(Self::default().span) };
        }
        let (whole, tick) = (response.rect, sight.shown.tick());
        let (area, under) = whole.split_top_bottom_at_y(whole.bottom() - below);
        let end = sight.stretch.map_or(last, |(_, to)| to.max(last));
        // A curve that is being tuned gets most of the width.
        let tuned = sight.stretch.filter(|_| below > 0.0).map(|(from, to)| (to - from) * 5 / 4);
        let start = end.saturating_sub(tuned.unwrap_or(self.span as u64)).max(first).min(tick);
        let scale =
            Scale { area: area.shrink2(vec2(4.0, 0.0)), start, end: end.max(start + SECOND) };
        let band = |from, to| Rect::from_x_y_ranges(scale.x(from)..=scale.x(to), area.y_range());

        painter.rect_filled(whole, 3.0, SUNKEN);
        painter.rect_filled(band(start, last).shrink2(vec2(0.0, 14.0)), 2.0, RAISED);
        painter.rect_filled(band(start, tick).shrink2(vec2(0.0, 14.0)), 2.0, FILL);
        if let Some((from, to)) = self.marking.or(sight.stretch) {
            painter.rect_filled(band(from.min(to), from.max(to)), 2.0, VIOLET.gamma_multiply(0.3));
        }
        let step = [1, 2, 5, 10].into_iter().find(|step| (scale.end - start) / SECOND < 10 * step);
        let step = step.unwrap_or(20) * SECOND;
        for tick in (start.next_multiple_of(step)..=scale.end).step_by(step as usize) {
            let (at, text) = (pos2(scale.x(tick), area.bottom()), format!("{}s", tick / SECOND));
            painter.vline(at.x, at.y - 14.0..=at.y - 8.0, (1.0, FAINT));
            painter.text(at + vec2(3.0, 0.0), Align2::LEFT_BOTTOM, text, FONT, FAINT);
        }
        for mark in sight.timeline.marks().iter().filter(|mark| mark.tick >= start) {
            let at = pos2(scale.x(mark.tick), area.top() + 7.0);
            painter.vline(at.x, at.y..=at.y + 19.0, (1.0, color_of(mark.kind)));
            painter.circle_filled(at, 3.5, color_of(mark.kind));
        }
        curves::draw(&painter, under.shrink(4.0), sight.graphs, start..=scale.end, |it| {
            scale.x(it)
        });
        painter.vline(scale.x(tick), whole.y_range(), (2.0, Color32::WHITE));

        let pointed = response.interact_pointer_pos().map(|at| scale.tick(at.x).min(last));
        if let Some(pointed) = pointed {
            self.point(ui, pointed, sight, commands);
        }
        if !response.is_pointer_button_down_on()
            && let Some((from, to)) = self.marking.take().filter(|(from, to)| from != to)
        {
            commands.extend([Command::Loop(Some((from.min(to), from.max(to)))), Command::Resume]);
        }
        explain(response, sight, &scale);
    }

    /// The left button scrubs, and the right one, or Shift, marks a loop.
    fn point(&mut self, ui: &Ui, tick: u64, sight: &Sight, commands: &mut Vec<Command>) {
        let marks = ui.input(|input| {
            input.modifiers.shift || input.pointer.button_down(PointerButton::Secondary)
        });
        if marks || self.marking.is_some() {
            self.marking.get_or_insert((tick, tick)).1 = tick;
        } else if tick != sight.shown.tick() || sight.is_playing {
            commands.push(seek(sight, tick));
        }
    }
}

/// Where ticks lie on the track.
struct Scale {
    area: Rect,
    start: u64,
    end: u64,
}

impl Scale {
    fn x(&self, tick: u64) -> f32 {
        let share = tick.saturating_sub(self.start) as f32 / (self.end - self.start) as f32;
        self.area.left() + share * self.area.width()
    }

    fn tick(&self, x: f32) -> u64 {
        let share = ((x - self.area.left()) / self.area.width()).clamp(0.0, 1.0);
        self.start + (share * (self.end - self.start) as f32).round() as u64
    }
}

pub fn seek(sight: &Sight, tick: u64) -> Command {
    Command::Seek((tick != sight.present.tick()).then_some(tick))
}

fn buttons(ui: &mut Ui, sight: &Sight, commands: &mut Vec<Command>) {
    let tick = sight.shown.tick();
    let (first, last) = sight.timeline.range().map_or((tick, tick), |range| range.into_inner());
    let mut button = |ui: &mut Ui, is_enabled, button: Button, hint: &str, wanted: Vec<Command>| {
        if ui.add_enabled(is_enabled, button).on_hover_text(hint).clicked() {
            commands.extend(wanted);
        }
    };
    let back = seek(sight, tick.saturating_sub(1));
    button(ui, tick > first, Button::new("<"), "One tick back", vec![back]);
    let (word, toggle) =
        if sight.is_playing { ("pause", Command::Pause) } else { ("play ", Command::Resume) };
    button(ui, true, Button::new(word), "Play goes on from the tick that is shown", vec![toggle]);
    let on = if tick < last { seek(sight, tick + 1) } else { Command::Step(1) };
    button(ui, true, Button::new(">"), "One tick on", vec![Command::Pause, on]);
    let in_past = sight.in_past;
    button(ui, in_past, Button::new("now"), "Back to the present", vec![Command::Seek(None)]);

    let from = if tick < last { tick } else { last.saturating_sub(LOOP_TICKS).max(first) };
    let looping = match sight.stretch {
        Some(_) => vec![Command::Loop(None)],
        None => vec![Command::Loop(Some((from, last.min(from + LOOP_TICKS)))), Command::Resume],
    };
    let hint = "Repeat three seconds, from here or up to now.\nOr drag on the track with the right button.";
    button(ui, first < last, Button::new("loop").selected(sight.stretch.is_some()), hint, looping);
    button(ui, true, Button::new("restart"), "Start the scene again", vec![Command::Restart]);

    ui.weak(" speed");
    for speed in [0.1, 0.25, 0.5, 1.0, 2.0] {
        if ui.selectable_label(sight.speed == speed, speed.to_string()).clicked() {
            commands.push(Command::Speed(speed));
        }
    }
}

/// Names the marks under the pointer.
fn explain(track: Response, sight: &Sight, scale: &Scale) {
    let Some(pointer) = track.hover_pos() else { return };
    let marks = sight.timeline.marks().iter().rev();
    let near: Vec<_> = marks.filter(|mark| (scale.x(mark.tick) - pointer.x).abs() < 5.0).collect();
    if !near.is_empty() {
        track.on_hover_ui_at_pointer(|ui| {
            for mark in near.into_iter().take(8) {
                ui.colored_label(color_of(mark.kind), format!("{}: {}", mark.tick, mark.text));
            }
        });
    }
}

fn color_of(kind: MarkKind) -> Color32 {
    match kind {
        MarkKind::Reload => GOOD,
        MarkKind::Fault => BAD,
        MarkKind::Edit => BUSY,
        MarkKind::Scene => ACCENT,
    }
}
