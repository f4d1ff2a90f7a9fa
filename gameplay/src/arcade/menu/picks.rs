//! A pick steps through the values of one part of a run's setup, passing over what is locked.

use glam::{Vec2, vec2};
use hotshot_api::{Text, World};

use super::Menu;
use crate::arcade::career::feats::{self, Feats};
use crate::arcade::career::launch::{self, Launch};
use crate::arcade::player::{self, Craft};
use crate::arcade::run::{Level, Mode};
use crate::sound;

#[derive(Clone, Copy, PartialEq)]
pub enum Pick {
    Mode,
    /// A player's, from 0.
    Ship(usize),
    Level,
    /// A random seed, or a given one.
    Seed,
    /// The digit of the seed that is worth so much.
    Digit(u32),
    /// Whose keys are being rebound.
    Seat,
}

impl Pick {
    pub fn value(self, world: &World) -> Text<24> {
        let (setup, mut text) = (launch::offered(world), Text::default());
        let written = match (self, setup.seed) {
            (Self::Mode, _) => write!(text, "{}", setup.mode.name()),
            (Self::Level, _) => write!(text, "{}", setup.level.name()),
            (Self::Ship(player), _) => {
                let craft = world.template::<Craft>(setup.ships[player]);
                write!(text, "{}", craft.map_or("", |craft| craft.name.as_str()))
            }
            (Self::Seed, None) => write!(text, "RANDOM"),
            (Self::Seed, Some(seed)) => write!(text, "{seed:06}"),
            (Self::Digit(worth), seed) => write!(text, "{}", seed.unwrap_or(0) / worth % 10),
            (Self::Seat, _) => match world.resource::<Menu>().seat {
                0 => write!(text, "PLAYING ALONE"),
                seat => write!(text, "PLAYER {seat} OF TWO"),
            },
        };
        written.map_or(Text::default(), |()| text)
    }

    pub fn operate(self, world: &mut World, steps: i32) {
        let mut setup = launch::offered(world);
        match self {
            Self::Mode => cycle(&mut setup.mode, &[Mode::Solo, Mode::Pair, Mode::Wingman], steps),
            Self::Ship(player) => cycle(&mut setup.ships[player], launch::ships(world), steps),
            Self::Level => {
                let open = if world.resource::<Feats>().count() >= feats::FOR_HARD { 3 } else { 2 };
                cycle(&mut setup.level, &[Level::Easy, Level::Normal, Level::Hard][..open], steps);
            }
            Self::Seed => setup.seed = setup.seed.xor(Some(world.resource::<Launch>().last_seed)),
            Self::Digit(worth) => {
                let seed = setup.seed.unwrap_or(0);
                let digit = seed / worth % 10;
                let next = (digit as i32 + steps).rem_euclid(10) as u32;
                setup.seed = Some(seed - digit * worth + next * worth);
            }
            Self::Seat => cycle(&mut world.resource_mut::<Menu>().seat, &[0, 1, 2], steps),
        }
        if self != Self::Seat {
            world.resource_mut::<Launch>().setup = setup;
        }
        sound::cue(world, "menu_move");
    }
}

fn cycle<T: Copy + PartialEq>(value: &mut T, values: &[T], steps: i32) {
    let place = values.iter().position(|it| it == value).unwrap_or(0) as i32;
    if let Some(next) = (place + steps).checked_rem_euclid(values.len() as i32) {
        *value = values[next as usize];
    }
}

/// The middle and the size of the panel in which the hangar shows one of its ships.
pub fn ship_panel(world: &World, number: usize) -> (Vec2, Vec2) {
    let count = player::crafts(world).count() as f32;
    let width = (960.0 / count).min(300.0);
    (vec2(width * (number as f32 - (count - 1.0) / 2.0), 128.0), vec2(width - 16.0, 216.0))
}

/// Gives player 1 the ship that is under the pointer, if it is unlocked.
pub fn click_on_a_ship(world: &mut World, pointer: Vec2) {
    for (number, &mut (ship, _)) in world.collect(player::crafts(world)).iter_mut().enumerate() {
        let (middle, size) = ship_panel(world, number);
        if (pointer - middle).abs().cmple(size / 2.0).all() && launch::ships(world).contains(&ship)
        {
            world.resource_mut::<Launch>().setup.ships[0] = ship;
            sound::cue(world, "menu_move");
        }
    }
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::super::tests::click;
    use super::super::{Screen, open};
    use super::*;
    use crate::arcade::lens::SCREEN;
    use crate::arcade::run::Run;
    use crate::arcade::score::Tally;
    use crate::arcade::wave::Director;
    use crate::testing::{Stage, arena};
    use crate::update;

    fn hangar() -> Sandbox {
        let (mut game, _) = arena();
        open(&mut game.world(), Screen::Hangar);
        game
    }

    fn values(game: &mut Sandbox, pick: Pick) -> [String; 3] {
        [0; 3].map(|_| {
            game.tick(|world| pick.operate(world, 1));
            pick.value(&game.world()).to_string()
        })
    }

    #[test]
    fn the_third_ship_and_the_hard_setting_wait_for_their_feats() {
        let mut game = hangar();
        assert_eq!(values(&mut game, Pick::Ship(0)), ["WASP", "KESTREL", "WASP"]);
        assert_eq!(values(&mut game, Pick::Level), ["EASY", "NORMAL", "EASY"]);
        let mut world = game.world();
        (world.resource_mut::<Run>().won, world.resource_mut::<Director>().wave) = (true, 16);
        world.resource_mut::<Tally>().kills = 1000;
        game.run(9, feats::award);
        assert_eq!(values(&mut game, Pick::Ship(0)), ["ANVIL", "KESTREL", "WASP"]);
        assert_eq!(values(&mut game, Pick::Level), ["NORMAL", "HARD", "EASY"]);
    }

    #[test]
    fn a_click_takes_a_ship_unless_it_is_locked() {
        let mut game = hangar();
        for number in [1, 2] {
            game.input_mut().pointer = ship_panel(&game.world(), number).0 + SCREEN / 2.0;
            game.tap("click", update);
            assert_eq!(Pick::Ship(0).value(&game.world()), "WASP");
        }
    }

    #[test]
    fn a_seed_starts_as_the_last_and_is_edited_digit_by_digit() {
        let mut game = hangar();
        game.world().resource_mut::<Launch>().last_seed = 900_123;
        click(&mut game, "SEED");
        click(&mut game, "EDIT THE SEED");
        for action in ["menu_up", "menu_left", "menu_down", "confirm"] {
            game.tap(action, update);
        }
        click(&mut game, "LAUNCH");
        assert_eq!(game.world().resource::<Launch>().setup.seed, Some(122));
    }
}
