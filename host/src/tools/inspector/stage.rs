//! The game's own area: clicks in it, looking around, and rings drawn over it.

use egui::{Align2, Key, PointerButton, Pos2, Rect, Sense, Ui, pos2};
use glam::{Vec2, vec2};
use hotshot_api::{Camera, Entity};
use hotshot_world::State;

use super::style::{ACCENT, BUSY, FONT, GOOD};
use super::{Choices, Sight, Tab, Wishes};
use crate::tools::control::{Command, ZOOMS};
use crate::tools::hitboxes::{Body, bodies};

/// How far outside its hitbox an entity can be clicked, in points.
const REACH: f32 = 12.0;
const MAX_HITBOXES: usize = 4096;

/// Returns its area.
pub fn show(ui: &mut Ui, sight: &Sight, choices: &mut Choices, wishes: &mut Wishes) -> Rect {
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
    let room = response.rect;
    let (state, view, density) = (sight.shown, sight.view.size(), ui.pixels_per_point());
    let pixels = (vec2(room.width(), room.height()) * density).as_uvec2();
    let Some(field) = sight.view.letterbox(pixels) else { return room };
    let camera =
        sight.view.seen(sight.view.game.list.world_camera()).unwrap_or(Camera::at(view / 2.0));
    // Points to a unit of the view, and to a unit of the world.
    let fit = field.scale().y / density;
    let scale = fit * camera.zoom;
    let on_screen = |place: Vec2| {
        let from_middle = (camera.to_view(view, place) - view / 2.0) * fit;
        pos2(room.center().x + from_middle.x, room.center().y - from_middle.y)
    };
    let in_view =
        |point: Pos2| view / 2.0 + vec2(point.x - room.center().x, room.center().y - point.y) / fit;
    let in_world = |point: Pos2| camera.to_world(view, in_view(point));

    // In play, the other buttons are the game's.
    let pans =
        response.dragged_by(PointerButton::Middle) || response.dragged() && !sight.is_playing;
    let drag = if pans { response.drag_delta() } else { egui::Vec2::ZERO };
    let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 200.0).exp());
    if let Some(pointer) = response.hover_pos().filter(|_| zoom != 1.0 || drag != egui::Vec2::ZERO)
    {
        let look = sight.view.look.unwrap_or(Camera::at(view / 2.0));
        let look = moved(look, view, [pointer - drag, pointer].map(in_view), zoom);
        wishes.push(Ok(Command::Look(Some(look))));
    }

    if choices.shows_hitboxes {
        let is_seen = |body: &Body| {
            body.radius > 0.0 && room.expand(body.radius * scale).contains(on_screen(body.position))
        };
        for body in bodies(state).filter(is_seen).take(MAX_HITBOXES) {
            painter.circle_stroke(on_screen(body.position), body.radius * scale, (1.0, GOOD));
        }
    }
    let pointer = response.hover_pos().map(in_world);
    let hovered =
        pointer.filter(|_| choices.prefab.is_none()).and_then(|at| pick(state, at, REACH / scale));
    for (entity, color) in [(hovered, ACCENT), (choices.entity, BUSY)] {
        let Some(body) = entity.and_then(|it| bodies(state).find(|body| body.entity == it)) else {
            continue;
        };
        let (center, radius) = (on_screen(body.position), body.radius * scale + 6.0);
        let name = format!("{} {}", state.prefab_of(body.entity).unwrap_or_default(), body.entity);
        painter.circle_stroke(center, radius, (1.5, color));
        painter.text(center - egui::vec2(0.0, radius), Align2::CENTER_BOTTOM, name, FONT, color);
    }

    if response.secondary_clicked() || ui.input(|input| input.key_pressed(Key::Escape)) {
        choices.prefab = None;
    }
    match (choices.prefab, pointer) {
        (Some(prefab), Some(at)) if response.clicked() => {
            wishes.push(Ok(Command::Spawn { prefab: prefab.to_string(), at }));
        }
        (Some(prefab), Some(at)) => {
            let hint = format!("+ {prefab}\nright click stops");
            painter.text(
                on_screen(at) - egui::vec2(0.0, 16.0),
                Align2::LEFT_BOTTOM,
                hint,
                FONT,
                BUSY,
            );
        }
        _ if response.clicked() && (hovered.is_some() || !sight.is_playing) => {
            choices.entity = hovered;
            choices.tab = if hovered.is_some() { Tab::Entity } else { choices.tab };
        }
        _ => {}
    }
    room
}

/// Zooms, and brings what was at one point of the view to another.
fn moved(look: Camera, view: Vec2, [from, to]: [Vec2; 2], zoom: f32) -> Camera {
    let zoomed = look.zoom((look.zoom * zoom).clamp(*ZOOMS.start(), *ZOOMS.end()));
    Camera {
        position: look.position + look.to_world(view, from) - zoomed.to_world(view, to),
        ..zoomed
    }
}

/// Of the entities within reach, the one whose centre is nearest: a small one can lie on a large one.
fn pick(state: &State, at: Vec2, reach: f32) -> Option<Entity> {
    let distance = |body: &Body| body.position.distance(at);
    let in_reach = bodies(state).filter(|body| distance(body) <= body.radius + reach);
    in_reach.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|body| body.entity)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::world;

    #[test]
    fn what_is_under_the_pointer_stays_under_it() {
        let (view, look) = (vec2(800.0, 600.0), Camera::at(vec2(10.0, 20.0)).zoom(2.0));
        let (from, to) = (vec2(100.0, 100.0), vec2(140.0, 80.0));
        let after = moved(look, view, [from, to], 2.0);
        assert_eq!((after.zoom, after.to_world(view, to)), (4.0, look.to_world(view, from)));
    }

    #[test]
    fn a_click_finds_a_small_entity_on_a_large_one_and_nothing_far_away() {
        let mut state = world(2);
        let [large, small] = [0.0, 50.0].map(|x| state.spawn("rock", Some(vec2(x, 0.0))).unwrap());
        state.set("Body", Some(large), "radius", &100.into()).unwrap();
        let picked = [55.0, 90.0, 200.0].map(|x| pick(&state, vec2(x, 0.0), REACH));
        assert_eq!(picked, [Some(small), Some(large), None]);
    }
}
