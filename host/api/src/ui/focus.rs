//! Where the player is in a menu, and how input moves them.

use std::ops::Range;

use super::{Style, Ui};
use crate::{Data, PlayerInput};

/// Ticks until a held direction repeats, and between repeats.
const REPEAT_AFTER: u32 = 25;
const REPEAT_EVERY: u32 = 5;

/// What [`Focus::grabbed`] is for the scrollbar.
const SCROLLBAR: u32 = u32::MAX;

/// All of a menu's own state. Keep one in a resource; the default is on the first item.
#[derive(Clone, Copy, Debug, PartialEq, Data)]
pub struct Focus {
    /// The number of the selected item, from 0.
    pub selected: u32,
    /// The item that the pointer is dragging.
    pub grabbed: Option<u32>,
    /// While the selected field is being typed in, how many of its bytes lie before the caret.
    pub caret: Option<u32>,
    /// How many items have scrolled out of sight.
    pub scroll: f32,
    /// Ticks for which a direction has been held.
    pub held: u32,
}

/// What the player asks of an item in this tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Wish {
    /// By `confirm`, or a click.
    pub chooses: bool,
    pub goes_back: bool,
    /// To the next item or the one before. Only a field that is being typed in gets these.
    pub moves: i32,
    /// To the next value or the one before.
    pub steps: i32,
    /// The caret, which is lost unless a field takes it.
    pub caret: Option<u32>,
}

impl Focus {
    /// Has the player start out typing at the end of the field that is this item.
    pub fn typing_in(item: u32) -> Self {
        Self { selected: item, caret: Some(u32::MAX), ..Self::default() }
    }

    /// Those of `count` items that are in sight.
    pub(super) fn shown(&self, style: &Style, count: u32) -> Range<u32> {
        let room = style.room_for(count);
        let first = ((self.scroll + 0.5) as u32).min(count - room);
        first..first + room
    }

    /// Moves among `count` items, and says what is asked of the selected one.
    pub(super) fn steer(&mut self, ui: &Ui, style: &Style, count: u32) -> Wish {
        let keys = ui.input.player(ui.player);
        let (right, up) = self.directions(keys);
        let (moves, steps) = if style.is_a_row { (right, up) } else { (-up, right) };
        let (confirms, goes_back) = (keys.pressed("confirm"), keys.pressed("back"));
        let (clicks, first) = (ui.input.pressed("click"), self.shown(style, count).start);
        let pointed = ui.pointer.and_then(|it| Some(first + style.item_at(it, count)?));
        if let Some(caret) = self.caret.take().filter(|_| !clicks || pointed == Some(self.selected))
        {
            let (moves, steps) = (-up, right);
            return Wish { chooses: confirms, goes_back, moves, steps, caret: Some(caret) };
        }

        self.selected =
            (i64::from(self.selected) + i64::from(moves)).rem_euclid(count.into()) as u32;
        if let Some(pointed) = pointed.filter(|_| ui.input.pointer_moved || clicks) {
            self.selected = pointed;
        }
        if let Some(pointer) = ui.pointer.filter(|_| clicks) {
            // A click on a slider's label is no wish for its least value.
            let is_on_value = |item: &u32| pointer.x > style.place(item - first, count).x;
            let on_bar = style.is_on_scrollbar(pointer, count).then_some(SCROLLBAR);
            self.grabbed = pointed.filter(is_on_value).or(on_bar);
        }
        self.grabbed = self.grabbed.filter(|_| ui.input.held("click"));
        self.scroll(ui, style, count);
        let chooses = confirms || clicks && pointed.is_some();
        Wish { chooses, goes_back, moves: 0, steps, caret: None }
    }

    /// The presses to the right and upward, with repeats.
    fn directions(&mut self, keys: PlayerInput) -> (i32, i32) {
        let names = ["menu_left", "menu_right", "menu_down", "menu_up"];
        let (held, pressed) = (names.map(|it| keys.held(it)), names.map(|it| keys.pressed(it)));
        let goes_on = held.contains(&true) && !pressed.contains(&true);
        self.held = if goes_on { self.held.wrapping_add(1) } else { 0 };
        let repeats = self.held >= REPEAT_AFTER && self.held.is_multiple_of(REPEAT_EVERY);
        let [left, right, down, up] = if repeats { held } else { pressed }.map(i32::from);
        (right - left, up - down)
    }

    /// The wheel and the scrollbar take the selection along. Otherwise the selection leads.
    fn scroll(&mut self, ui: &Ui, style: &Style, count: u32) {
        let (room, selected) = (style.room_for(count) as f32, self.selected as f32);
        let scroll = match ui.pointer.filter(|_| self.grabbed == Some(SCROLLBAR)) {
            Some(pointer) => {
                let down = ((style.position.y - pointer.y) / style.cell.y + 0.5) / room;
                down * count as f32 - room / 2.0
            }
            None if self.shown(style, count).contains(&self.selected) => {
                self.scroll - ui.input.wheel()
            }
            None => self.scroll.min(selected).max(selected + 1.0 - room),
        };
        self.scroll = scroll.min(count as f32 - room).max(0.0);
        let shown = self.shown(style, count);
        self.selected = self.selected.clamp(shown.start, shown.end - 1);
    }
}
