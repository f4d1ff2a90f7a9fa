//! The pads that are plugged in, and whose each one is.

use super::Control;
use super::bindings::Bindings;
use super::devices::Devices;

pub(super) struct Plugged {
    id: usize,
    /// `None` for a spare, which works only the actions of `[game]`.
    pub player: Option<u8>,
    pub parts: Devices,
}

/// A pad keeps its player until it is unplugged, whatever becomes of the others.
#[derive(Default)]
pub(super) struct Seating(pub Vec<Plugged>);

impl Seating {
    /// The place of this pad, which is added if it is new.
    pub fn place_of(&mut self, id: usize) -> usize {
        self.0.iter().position(|pad| pad.id == id).unwrap_or_else(|| {
            self.0.push(Plugged { id, player: None, parts: Devices::default() });
            self.0.len() - 1
        })
    }

    /// Gives a spare to the first player who wants a pad and has none.
    pub fn offer(&mut self, place: usize, bindings: &Bindings) {
        if self.0[place].player.is_none() {
            let waiting = bindings.pad_players().find(|player| self.pad_of(*player).is_none());
            self.0[place].player = waiting;
        }
    }

    /// Takes the pads of players whom new bindings lack, and offers every spare.
    pub fn rearrange(&mut self, bindings: &Bindings) {
        for pad in &mut self.0 {
            pad.player.take_if(|player| *player > bindings.players);
        }
        (0..self.0.len()).for_each(|place| self.offer(place, bindings));
    }

    pub fn pad_of(&self, player: u8) -> Option<&Devices> {
        self.0.iter().find(|pad| pad.player == Some(player)).map(|pad| &pad.parts)
    }

    /// All pads as one: the furthest down counts, so one lying on the desk disturbs nothing.
    pub fn merged(&self, control: Control) -> f32 {
        self.0.iter().map(|pad| pad.parts.raw(control)).fold(0.0, f32::max)
    }
}
