//! Reading and setting one player's part of the [`Input`].

use crate::abi::report_miss;
use crate::{Action, ActionId, Input, Seat};

/// One player's actions, from [`Input::player`].
///
/// ```
/// let mut input = hotshot_api::Input::default();
/// input.player_action_mut(2, "jump").unwrap().value = 1.0;
/// assert!(input.player(2).held("jump") && !input.player(1).held("jump"));
/// assert_eq!(input.players().map(|player| player.number).collect::<Vec<_>>(), [1, 2]);
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PlayerInput<'a> {
    /// From 1 to 4, or [`Input::ANYONE`].
    pub number: u8,
    /// Whether they have something to play with: keys, a pad, or a script that holds their actions.
    pub present: bool,
    /// Whether they have a pad.
    pub has_pad: bool,
    /// Their actions; unused places come last, and have no name.
    pub actions: &'a [Action],
}

impl Input {
    /// The player whose actions are those of `[game]`, which every key and pad works.
    pub const ANYONE: u8 = 0;

    /// The most players that a game can have.
    pub const PLAYERS: u8 = 4;

    /// The actions of `[player1]` to `[player4]` in `assets/keys.toml`, or of [`ANYONE`](Self::ANYONE).
    /// Where no player is declared, player 1 has those of `[game]`. Anyone else who is not declared
    /// is absent.
    pub fn player(&self, number: u8) -> PlayerInput<'_> {
        let seat = usize::from(number).checked_sub(1).and_then(|place| self.seats.get(place));
        let (present, has_pad, actions) = match seat {
            Some(Seat::Used { present, has_pad, actions }) => (*present, *has_pad, &actions[..]),
            _ if number <= 1 => (true, false, &self.actions[..]),
            _ => (false, false, &[][..]),
        };
        PlayerInput { number, present, has_pad, actions }
    }

    /// The players who are present, in order.
    pub fn players(&self) -> impl Iterator<Item = PlayerInput<'_>> {
        (1..=Self::PLAYERS).map(|number| self.player(number)).filter(|player| player.present)
    }

    /// A player's action, added if it is new; a new player is present. `None` if there is no such
    /// player, the name is too long or there is no room.
    pub fn player_action_mut(&mut self, number: u8, name: &str) -> Option<&mut Action> {
        let name = ActionId::try_new(name)?;
        let actions = match usize::from(number).checked_sub(1) {
            None => &mut self.actions,
            Some(place) => self.seats.get_mut(place)?.take_up(),
        };
        let action =
            actions.iter_mut().find(|action| action.name == name || action.name.is_empty())?;
        action.name = name;
        Some(action)
    }

    /// Every place for an action, with the number of its player.
    pub fn all_actions_mut(&mut self) -> impl Iterator<Item = (u8, &mut [Action])> {
        let seats = (1..).zip(&mut self.seats).filter_map(|(number, seat)| match seat {
            Seat::Used { actions, .. } => Some((number, &mut actions[..])),
            Seat::Unused => None,
        });
        std::iter::once((Self::ANYONE, &mut self.actions[..])).chain(seats)
    }

    /// Splits an action as scripts write it: `2:fire` is player 2's `fire`, and plain `fire` is
    /// [`ANYONE`](Self::ANYONE)'s.
    pub fn split_action(text: &str) -> (u8, &str) {
        match text.as_bytes() {
            [digit @ b'1'..=b'9', b':', ..] => (digit - b'0', &text[2..]),
            _ => (Self::ANYONE, text),
        }
    }
}

impl Seat {
    fn take_up(&mut self) -> &mut [Action; 32] {
        match self {
            Self::Used { actions, .. } => actions,
            Self::Unused => {
                *self = Self::Used { present: true, has_pad: false, actions: Default::default() };
                self.take_up()
            }
        }
    }
}

impl<'a> PlayerInput<'a> {
    /// The action of this name, if they have one.
    pub fn action(self, name: &str) -> Option<&'a Action> {
        let id = ActionId::try_new(name);
        let found = id.and_then(|id| self.actions.iter().find(|action| action.name == id));
        match (found, self.number) {
            (Some(_), _) => {}
            (None, Input::ANYONE) => report_miss("action", &name),
            (None, number) => report_miss("action", &format_args!("{number}:{name}")),
        }
        found
    }

    /// How far the action is down, from 0 to 1. A tap that ended before the tick counts as 1.
    pub fn value(self, name: &str) -> f32 {
        match self.action(name) {
            Some(action) if action.pressed && action.value == 0.0 => 1.0,
            Some(action) => action.value,
            None => 0.0,
        }
    }

    /// Whether the action is down, or was tapped since the last tick.
    pub fn held(self, name: &str) -> bool {
        self.action(name).is_some_and(|action| action.value >= 0.5 || action.pressed)
    }

    /// Whether the action went down since the last tick.
    pub fn pressed(self, name: &str) -> bool {
        self.action(name).is_some_and(|action| action.pressed)
    }

    /// Two opposite actions as one number, from -1 to 1.
    pub fn axis(self, negative: &str, positive: &str) -> f32 {
        self.value(positive) - self.value(negative)
    }

    /// The keys bound to the action, for teaching the controls.
    pub fn keys(self, name: &str) -> &'a str {
        self.action(name).map_or("", |action| action.keys.as_str())
    }
}
