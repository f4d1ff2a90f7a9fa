//! The order in which a frame is drawn: layer by layer, and then the HUD's layers.

use std::ops::Range;

use hotshot_api::DrawList;
use hotshot_api::abi::Stroke;

/// Quads and labels that are drawn together.
pub struct Piece {
    pub is_hud: bool,
    pub stroke: Stroke,
    pub quads: Range<usize>,
    pub labels: Range<usize>,
}

/// Replaces `pieces` with those of a list that has this many quads, back to front.
pub fn arrange(list: &DrawList, quad_count: usize, pieces: &mut Vec<Piece>) {
    pieces.clear();
    let end = [quad_count, list.labels.len().min(list.label_count as usize)];
    let hud = [list.hud_quad as usize, list.hud_label as usize];
    let mut ends = list.strokes().iter().map(|next| [next.quad as usize, next.label.into()]);
    let mut from = [0, 0];
    for stroke in [Stroke::default()].iter().chain(list.strokes()) {
        // A faulty library can leave any numbers here.
        let within = |at: [usize; 2], end: [usize; 2]| [0, 1].map(|n| at[n].clamp(from[n], end[n]));
        let to = within(ends.next().unwrap_or(end), end);
        let hud = within(hud, to);
        for (is_hud, from, to) in [(false, from, hud), (true, hud, to)] {
            let (quads, labels) = (from[0]..to[0], from[1]..to[1]);
            let piece = Piece { is_hud, stroke: *stroke, quads, labels };
            pieces.extend((from != to).then_some(piece));
        }
        from = to;
    }
    pieces.sort_unstable_by_key(|it| (it.is_hud, it.stroke.layer, it.quads.start, it.labels.start));
}
