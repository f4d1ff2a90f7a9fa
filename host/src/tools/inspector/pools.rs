//! How full each pool is, as a picture.

use egui::{Align2, Button, CollapsingHeader, Rect, Sense, Ui, vec2};
use hotshot_api::abi::Occupancy;
use hotshot_world::State;
use hotshot_world::schema::Kind;

use super::Choices;
use super::style::{BAD, BUSY, FAINT, FILL, FONT, PANEL, RAISED, SUNKEN, TEXT};

/// Up to this capacity, each row has a cell of its own.
const MAX_CELLS: u32 = 48;

pub fn show(ui: &mut Ui, state: &State, choices: &mut Choices) {
    ui.horizontal(|ui| {
        ui.label("live/capacity");
        ui.colored_label(BUSY, "|peak");
        ui.colored_label(BAD, "!refused");
    });
    CollapsingHeader::new("Prefabs").default_open(true).show_unindented(ui, |ui| {
        for (prefab, plan) in state.blueprint().prefabs.iter().enumerate() {
            ui.horizontal(|ui| {
                let is_chosen = choices.prefab == Some(plan.id);
                let has_place = state.field_with_role(prefab, "position").is_some();
                let button = ui.add_enabled(has_place, Button::new("+").selected(is_chosen));
                if button.on_hover_text("Spawn one at each click in the game").clicked() {
                    choices.prefab = (!is_chosen).then_some(plan.id);
                }
                bar(ui, plan.id.as_str(), state.occupancy(prefab));
            });
        }
    });
    for (title, kind) in [("Components", Kind::Component), ("Effects", Kind::Effect)] {
        CollapsingHeader::new(title).default_open(true).show_unindented(ui, |ui| {
            for (pool, pool_type) in state.schema().of_kind(kind) {
                let occupancy = state.pool_occupancy(pool);
                if occupancy.capacity > 0 || occupancy.refused > 0 {
                    bar(ui, &pool_type.name, occupancy);
                }
            }
        });
    }
}

/// Rows are packed, so the live ones really are the first.
fn bar(ui: &mut Ui, name: &str, Occupancy { capacity, live, peak, refused }: Occupancy) {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 18.0), Sense::hover());
    let area = response.rect;
    let x = |rows: u32| area.left() + (area.width() - 1.0) * rows as f32 / capacity.max(1) as f32;
    for (rows, color) in [(capacity, SUNKEN), (peak, RAISED), (live, FILL)] {
        painter.rect_filled(Rect::from_x_y_ranges(x(0)..=x(rows), area.y_range()), 0.0, color);
    }
    for cell in (1..capacity).take_while(|_| capacity <= MAX_CELLS) {
        painter.vline(x(cell), area.y_range(), (1.0, PANEL));
    }
    if peak > 0 {
        painter.vline(x(peak), area.bottom() - 4.0..=area.bottom(), (2.0, BUSY));
    }

    let (inside, color) = (area.shrink(4.0), if peak > 0 { TEXT } else { FAINT });
    painter.text(inside.left_center(), Align2::LEFT_CENTER, name, FONT, color);
    let count = format!(" {live}/{capacity}");
    let mut written = painter.text(inside.right_center(), Align2::RIGHT_CENTER, count, FONT, color);
    for (mark, number, color) in [("|", peak, BUSY), ("!", refused, BAD)] {
        if number > 0 {
            let text = format!(" {mark}{number}");
            written = painter.text(written.left_center(), Align2::RIGHT_CENTER, text, FONT, color);
        }
    }
    response.on_hover_ui(|ui| {
        ui.label(format!("{live} of {capacity} live, {peak} at most, {refused} refused"));
    });
}
