//! What each screen offers, and where on the [`SCREEN`](crate::arcade::lens::SCREEN).

use glam::{Vec2, vec2};
use hotshot_api::World;

use super::options::{Choice, Slider};
use super::picks::Pick;
use super::{Menu, Screen};
use crate::arcade::career::bookmark::Bookmark;
use crate::arcade::career::launch::Launch;
use crate::arcade::run::Mode;
use crate::arcade::upgrades::Offer;

#[derive(Clone, Copy, PartialEq)]
pub enum Deed {
    Open(Screen),
    Back,
    /// Leave for a scene.
    Start(&'static str),
    /// Go on with the run that was left.
    Continue,
    /// Set up a run of this mode, or else of the present run's.
    Hangar(Option<Mode>),
    Launch,
    /// Play the present run's setup again.
    Again {
        same_seed: bool,
    },
    Quit,
    Slide(Slider),
    Choose(Choice),
    Pick(Pick),
    Rebind(&'static str),
    ResetKeys,
    /// Take one of the cards on offer.
    Take(usize),
}

#[derive(Clone, Copy)]
pub struct Item {
    pub label: &'static str,
    pub deed: Deed,
}

pub struct Page {
    items: &'static [Item],
    /// The height of the middle of the first item.
    top: f32,
    /// The room for each item.
    pub cell: Vec2,
    /// What confirming a pick does, in place of stepping it.
    pub done: Option<Deed>,
}

impl Page {
    /// Items that are taller than wide go side by side.
    pub fn is_a_row(&self) -> bool {
        self.cell.y > self.cell.x
    }

    /// The middle of one of `count` items.
    pub fn place(&self, number: usize, count: usize) -> Vec2 {
        if self.is_a_row() {
            vec2(self.cell.x * (number as f32 - (count - 1) as f32 / 2.0), self.top)
        } else {
            vec2(0.0, self.top - self.cell.y * number as f32)
        }
    }

    pub fn covers(&self, number: usize, count: usize, point: Vec2) -> bool {
        (point - self.place(number, count)).abs().cmple(self.cell / 2.0).all()
    }
}

pub fn of(screen: Screen) -> Page {
    let page = |items, top, cell| Page { items, top, cell, done: None };
    match screen {
        Screen::Playing => page(&[], 0.0, Vec2::ZERO),
        Screen::Title => page(TITLE, 66.0, vec2(320.0, 35.0)),
        Screen::Hangar => {
            Page { done: Some(Deed::Launch), ..page(HANGAR, -12.0, vec2(520.0, 30.0)) }
        }
        Screen::Seed => Page { done: Some(Deed::Back), ..page(SEED, 0.0, vec2(72.0, 110.0)) },
        Screen::Paused => page(PAUSED, 100.0, vec2(200.0, 40.0)),
        Screen::Options => page(OPTIONS, 160.0, vec2(520.0, 38.0)),
        Screen::Keys => page(KEYS, 174.0, vec2(520.0, 32.0)),
        Screen::Scores => page(SCORES, -124.0, vec2(520.0, 32.0)),
        Screen::Feats => page(&[BACK], -210.0, vec2(260.0, 38.0)),
        Screen::Cards => page(CARDS, -20.0, vec2(260.0, 320.0)),
        Screen::Victory => page(VICTORY, -150.0, vec2(300.0, 34.0)),
        Screen::GameOver => page(GAME_OVER, -124.0, vec2(300.0, 34.0)),
    }
}

/// The items that show now.
pub fn items<'w>(world: &World<'w>) -> &'w [Item] {
    let setup = &world.resource::<Launch>().setup;
    let shows = |item: &Item| match item.deed {
        Deed::Continue => world.resource::<Bookmark>().left.is_some(),
        Deed::Pick(Pick::Ship(1)) => setup.mode != Mode::Solo,
        Deed::Open(Screen::Seed) => setup.seed.is_some(),
        Deed::Take(place) => world.resource::<Offer>().card(place).is_some(),
        _ => true,
    };
    world.collect(of(world.resource::<Menu>().screen).items.iter().copied().filter(shows))
}

const fn item(label: &'static str, deed: Deed) -> Item {
    Item { label, deed }
}

const fn pick(label: &'static str, pick: Pick) -> Item {
    item(label, Deed::Pick(pick))
}

const fn slider(setting: &'static str, most: f32, fallback: f32) -> Deed {
    Deed::Slide(Slider { setting, most, fallback })
}

const fn choice(setting: &'static str, names: &'static [&'static str], fallback: usize) -> Deed {
    Deed::Choose(Choice { setting, names, fallback })
}

const BACK: Item = item("BACK", Deed::Back);
const NEW_RUN: Item = item("NEW RUN", Deed::Again { same_seed: false });
const TO_TITLE: Item = item("TITLE", Deed::Start("title"));

const TITLE: &[Item] = &[
    item("CONTINUE", Deed::Continue),
    item("ARCADE", Deed::Hangar(Some(Mode::Solo))),
    item("TWO PLAYERS", Deed::Hangar(Some(Mode::Pair))),
    item("CLASSIC", Deed::Start("classic")),
    item("SWARM", Deed::Start("swarm")),
    item("SCORES", Deed::Open(Screen::Scores)),
    item("FEATS", Deed::Open(Screen::Feats)),
    item("OPTIONS", Deed::Open(Screen::Options)),
    item("QUIT", Deed::Quit),
];

const HANGAR: &[Item] = &[
    pick("SHIP", Pick::Ship(0)),
    pick("PLAYERS", Pick::Mode),
    pick("SECOND SHIP", Pick::Ship(1)),
    pick("SETTING", Pick::Level),
    pick("SEED", Pick::Seed),
    item("EDIT THE SEED", Deed::Open(Screen::Seed)),
    item("LAUNCH", Deed::Launch),
    BACK,
];

const SEED: &[Item] = &[
    pick("", Pick::Digit(100_000)),
    pick("", Pick::Digit(10_000)),
    pick("", Pick::Digit(1000)),
    pick("", Pick::Digit(100)),
    pick("", Pick::Digit(10)),
    pick("", Pick::Digit(1)),
];

const PAUSED: &[Item] =
    &[item("RESUME", Deed::Back), item("OPTIONS", Deed::Open(Screen::Options)), NEW_RUN, TO_TITLE];

const OPTIONS: &[Item] = &[
    item("KEYS", Deed::Open(Screen::Keys)),
    item("STICK DEAD ZONE", slider("dead_zone", 0.5, 0.2)),
    item("VOLUME", slider("volume", 1.0, 0.8)),
    item("MUSIC", slider("music_volume", 1.0, 0.6)),
    item("SOUNDS", slider("sound_volume", 1.0, 0.8)),
    item("FULL SCREEN", choice("fullscreen", &["OFF", "ON"], 0)),
    item("SCREEN SHAKE", choice("shake", &["OFF", "ON"], 1)),
    item("FLASHES", choice("flash", &["OFF", "ON"], 1)),
    item("EFFECTS", choice("quality", &["AUTOMATIC", "LOW", "MEDIUM", "HIGH"], 0)),
    BACK,
];

const KEYS: &[Item] = &[
    pick("FOR", Pick::Seat),
    item("THRUST / UP", Deed::Rebind("thrust")),
    item("BRAKE / DOWN", Deed::Rebind("brake")),
    item("LEFT", Deed::Rebind("left")),
    item("RIGHT", Deed::Rebind("right")),
    item("FIRE", Deed::Rebind("fire")),
    item("BOMB", Deed::Rebind("bomb")),
    item("AIM UP", Deed::Rebind("aim_up")),
    item("AIM DOWN", Deed::Rebind("aim_down")),
    item("AIM LEFT", Deed::Rebind("aim_left")),
    item("AIM RIGHT", Deed::Rebind("aim_right")),
    item("RESET ALL", Deed::ResetKeys),
    BACK,
];

const SCORES: &[Item] =
    &[pick("SHIP", Pick::Ship(0)), pick("PLAYERS", Pick::Mode), pick("SETTING", Pick::Level), BACK];

const CARDS: &[Item] = &[item("", Deed::Take(0)), item("", Deed::Take(1)), item("", Deed::Take(2))];

const VICTORY: &[Item] = &[item("FLY ON", Deed::Open(Screen::Playing)), TO_TITLE];

const GAME_OVER: &[Item] = &[
    NEW_RUN,
    item("SAME SEED", Deed::Again { same_seed: true }),
    item("CHANGE SHIP", Deed::Hangar(None)),
    TO_TITLE,
];
