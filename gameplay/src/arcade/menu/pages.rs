//! What each screen offers, and where.

use glam::{Vec2, vec2};
use hotshot_api::{FIELD, World};

use super::options::{Choice, Slider};
use super::{Menu, Screen};
use crate::arcade::upgrades::Offer;

#[derive(Clone, Copy, PartialEq)]
pub enum Deed {
    Open(Screen),
    Back,
    /// Leave for a scene.
    Start(&'static str),
    Quit,
    Slide(Slider),
    Choose(Choice),
    Rebind(&'static str),
    ResetKeys,
    /// Take one of the cards on offer.
    Take(usize),
}

pub struct Item {
    pub label: &'static str,
    pub deed: Deed,
}

pub struct Page {
    pub items: &'static [Item],
    /// The height of the middle of the first item.
    pub top: f32,
    /// The room for each item. Those taller than wide go side by side.
    pub cell: Vec2,
}

impl Page {
    /// The middle of one of `count` items.
    pub fn place(&self, number: usize, count: usize) -> Vec2 {
        if self.cell.y > self.cell.x {
            vec2(FIELD.x / 2.0 + self.cell.x * (number as f32 - (count - 1) as f32 / 2.0), self.top)
        } else {
            vec2(FIELD.x / 2.0, self.top - self.cell.y * number as f32)
        }
    }

    pub fn covers(&self, number: usize, count: usize, point: Vec2) -> bool {
        (point - self.place(number, count)).abs().cmple(self.cell / 2.0).all()
    }
}

pub fn of(screen: Screen) -> Page {
    let (items, top, cell): (&[Item], _, _) = match screen {
        Screen::Playing => (&[], 0.0, Vec2::ZERO),
        Screen::Title => (TITLE, 310.0, vec2(260.0, 42.0)),
        Screen::Paused => (PAUSED, 370.0, vec2(260.0, 42.0)),
        Screen::Options => (OPTIONS, 462.0, vec2(480.0, 36.0)),
        Screen::Keys => (KEYS, 468.0, vec2(480.0, 34.0)),
        Screen::Scores => (SCORES, 96.0, vec2(260.0, 42.0)),
        Screen::Cards => (CARDS, 285.0, vec2(228.0, 280.0)),
        Screen::Victory => (VICTORY, 140.0, vec2(280.0, 42.0)),
        Screen::GameOver => (GAME_OVER, 140.0, vec2(280.0, 42.0)),
    };
    Page { items, top, cell }
}

/// The items that show now: an offer may have fewer than three cards.
pub fn items(world: &World) -> &'static [Item] {
    match world.resource::<Menu>().screen {
        Screen::Cards => &CARDS[..CARDS.len().min(world.resource::<Offer>().count.into())],
        screen => of(screen).items,
    }
}

const fn item(label: &'static str, deed: Deed) -> Item {
    Item { label, deed }
}

const fn slider(setting: &'static str, most: f32, fallback: f32) -> Deed {
    Deed::Slide(Slider { setting, most, fallback })
}

const fn choice(setting: &'static str, names: &'static [&'static str], fallback: usize) -> Deed {
    Deed::Choose(Choice { setting, names, fallback })
}

const TITLE: &[Item] = &[
    item("ARCADE", Deed::Start("arcade")),
    item("CLASSIC", Deed::Start("classic")),
    item("OPTIONS", Deed::Open(Screen::Options)),
    item("SCORES", Deed::Open(Screen::Scores)),
    item("QUIT", Deed::Quit),
];

const PAUSED: &[Item] = &[
    item("RESUME", Deed::Back),
    item("OPTIONS", Deed::Open(Screen::Options)),
    item("NEW RUN", Deed::Start("arcade")),
    item("TITLE", Deed::Start("title")),
];

const OPTIONS: &[Item] = &[
    item("FLYING", choice("twin_stick", &["THRUST AND TURN", "TWIN-STICK"], 0)),
    item("KEYS", Deed::Open(Screen::Keys)),
    item("STICK DEAD ZONE", slider("dead_zone", 0.5, 0.2)),
    item("VOLUME", slider("volume", 1.0, 0.8)),
    item("MUSIC", slider("music_volume", 1.0, 0.6)),
    item("SOUNDS", slider("sound_volume", 1.0, 0.8)),
    item("FULL SCREEN", choice("fullscreen", &["OFF", "ON"], 0)),
    item("SCREEN SHAKE", choice("shake", &["OFF", "ON"], 1)),
    item("FLASHES", choice("flash", &["OFF", "ON"], 1)),
    item("EFFECTS", choice("quality", &["AUTOMATIC", "LOW", "MEDIUM", "HIGH"], 0)),
    item("BACK", Deed::Back),
];

const KEYS: &[Item] = &[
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
    item("BACK", Deed::Back),
];

const SCORES: &[Item] = &[item("BACK", Deed::Back)];

const CARDS: &[Item] = &[item("", Deed::Take(0)), item("", Deed::Take(1)), item("", Deed::Take(2))];

const VICTORY: &[Item] =
    &[item("FLY ON", Deed::Open(Screen::Playing)), item("TITLE", Deed::Start("title"))];

const GAME_OVER: &[Item] =
    &[item("NEW RUN", Deed::Start("arcade")), item("TITLE", Deed::Start("title"))];
