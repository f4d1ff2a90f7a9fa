//! Where each frame's time goes.

use std::collections::VecDeque;

use egui::{Align2, Color32, Rect, Sense, Ui};

use super::style::{ACCENT, BUSY, FAINT, FONT, GOOD, RAISED, SUNKEN, VIOLET};

const FRAMES: usize = 180;
const BUDGET_MILLIS: f32 = 1000.0 / 60.0;
const PARTS: [(&str, Color32); 4] =
    [("update", GOOD), ("history", BUSY), ("draw", ACCENT), ("render", VIOLET)];

#[derive(Default)]
pub struct Plot {
    frames: VecDeque<[f32; 4]>,
}

impl Plot {
    pub fn add(&mut self, millis: [f32; 4]) {
        if self.frames.len() == FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back(millis);
    }

    pub fn show(&self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for (part, (name, color)) in PARTS.into_iter().enumerate() {
                let sum = self.frames.iter().fold(0.0, |sum, frame| sum + frame[part]);
                let mean = sum / self.frames.len().max(1) as f32;
                ui.colored_label(color, format!("{name} {mean:<5.2}"));
            }
            ui.weak(" ms");
        });
        let (area, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
        let area = area.rect;
        painter.rect_filled(area, 3.0, SUNKEN);

        // The scale moves in doublings, so that the picture does not breathe, and a few stalls may
        // leave it.
        let mut totals: Vec<f32> = self.frames.iter().map(|frame| frame.iter().sum()).collect();
        totals.sort_by(f32::total_cmp);
        let worst = totals.get(totals.len() * 9 / 10).map_or(1.0, |total| total.max(1.0)) * 1.25;
        let most = BUDGET_MILLIS * (worst / BUDGET_MILLIS).log2().ceil().exp2();
        let y = |millis: f32| area.bottom() - area.height() * millis / most;
        let width = area.width() / FRAMES as f32;
        for (age, frame) in self.frames.iter().rev().enumerate() {
            let (right, mut below) = (area.right() - age as f32 * width, 0.0);
            for (millis, (_, color)) in frame.iter().zip(PARTS) {
                let bar =
                    Rect::from_x_y_ranges(right - width..=right, y(below + millis)..=y(below));
                painter.rect_filled(bar, 0.0, color.gamma_multiply(0.7));
                below += millis;
            }
        }
        painter.hline(area.x_range(), y(BUDGET_MILLIS), (1.0, RAISED));
        let corner = area.shrink(3.0).left_top();
        painter.text(corner, Align2::LEFT_TOP, format!("{most:.1} ms"), FONT, FAINT);
    }
}
