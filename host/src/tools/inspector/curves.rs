//! The pinned numbers, drawn under the track and on its scale.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use egui::{Align2, Color32, Painter, Pos2, Rect, RichText, Ui, pos2, vec2};

use super::fields::short;
use super::style::{ACCENT, BAD, BUSY, FONT, FORMER, GOOD, TEXT, VIOLET};
use crate::tools::control::Command;
use crate::tools::graphs::{Graph, MAX_GRAPHS};

pub const HEIGHT: f32 = 86.0;
const COLORS: [Color32; MAX_GRAPHS] = [ACCENT, GOOD, VIOLET, TEXT, BAD, BUSY];

/// Each fills the area's height, whatever its range.
pub fn draw(
    painter: &Painter,
    area: Rect,
    graphs: &[Graph],
    ticks: RangeInclusive<u64>,
    x: impl Fn(u64) -> f32,
) {
    let mut corners = [area.left_top(), area.left_bottom()];
    for (Graph { curve, former }, color) in graphs.iter().zip(COLORS) {
        let values = [former, &curve.points].into_iter().flat_map(|it| it.range(ticks.clone()));
        let values = values.map(|(_, value)| (*value, *value)).filter(|(it, _)| it.is_finite());
        let Some((least, most)) = values.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
            continue;
        };
        let share = |value: f64| if least < most { (value - least) / (most - least) } else { 0.5 };
        let place =
            |tick, value| pos2(x(tick), area.bottom() - share(value) as f32 * area.height());
        for (points, color) in [(former, FORMER), (&curve.points, color)] {
            for line in lines(points, ticks.clone(), place) {
                painter.line(line, (1.5, color));
            }
        }
        let ends = [(most, Align2::LEFT_TOP), (least, Align2::LEFT_BOTTOM)];
        for (corner, (value, anchor)) in corners.iter_mut().zip(ends) {
            *corner +=
                vec2(painter.text(*corner, anchor, short(value), FONT, color).width() + 8.0, 0.0);
        }
    }
}

/// A line for each stretch of numbers. Of the ticks in one column of pixels, it has the extremes.
fn lines(
    points: &BTreeMap<u64, f64>,
    ticks: RangeInclusive<u64>,
    place: impl Fn(u64, f64) -> Pos2,
) -> Vec<Vec<Pos2>> {
    let points: Vec<_> =
        points.range(ticks).map(|(tick, it)| it.is_finite().then(|| place(*tick, *it))).collect();
    let line = |stretch: &[Option<Pos2>]| {
        let stretch: Vec<_> = stretch.iter().flatten().copied().collect();
        let mut line = Vec::new();
        for column in stretch.chunk_by(|a, b| a.x.floor() == b.x.floor()) {
            let extreme =
                |sign: f32| column.iter().max_by(|a, b| (sign * a.y).total_cmp(&(sign * b.y)));
            line.extend([1.0, -1.0].into_iter().filter_map(extreme));
        }
        line.sort_by(|a: &Pos2, b| a.x.total_cmp(&b.x));
        line.dedup();
        line
    };
    points.split(Option::is_none).map(line).filter(|line| line.len() > 1).collect()
}

/// Each one's name and its value at a tick, on a button that takes it off.
pub fn legend(ui: &mut Ui, graphs: &[Graph], tick: u64, commands: &mut Vec<Command>) {
    for (Graph { curve, .. }, color) in graphs.iter().zip(COLORS) {
        let value = curve.points.get(&tick).map(|value| short(*value)).unwrap_or_default();
        let text = RichText::new(format!("{} {value:<7}", curve.subject())).color(color);
        if ui.button(text).on_hover_text("Take it off").clicked() {
            commands.push(Command::DropGraphs(Some(curve.subject().clone())));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spike_of_one_tick_shows_and_a_gap_is_not_joined_up() {
        let mut points: BTreeMap<u64, f64> = (0..1000).map(|tick| (tick, 0.0)).collect();
        points.extend([(155, 9.0), (500, f64::NAN)]);
        let lines = lines(&points, 0..=999, |tick, value| pos2(tick as f32 / 100.0, value as f32));
        assert_eq!(lines.iter().map(Vec::len).collect::<Vec<_>>(), [6, 5]);
        assert!(lines[0].contains(&pos2(1.55, 9.0)));
    }
}
