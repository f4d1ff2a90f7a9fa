//! What each screen offers, and where on the [`SCREEN`](crate::arcade::lens::SCREEN).

use glam::vec2;
use hotshot_api::ui::Style;
use hotshot_api::{Align, World};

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
    /// A setting from 0 to so much, one that is on or off, and one that is the number of a name.
    Slide(&'static str, f32),
    Toggle(&'static str),
    Choose(&'static str, &'static [&'static str]),
    /// What comes of working those.
    Set(&'static str, f32),
    /// Go so many steps through a pick's values.
    Pick(Pick, i32),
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
    pub style: Style,
    /// What confirming a pick does, in place of stepping it.
    pub done: Option<Deed>,
}

pub fn of(screen: Screen) -> Page {
    let page = |items, top, width: f32, height| {
        let (position, cell) = (vec2(0.0, top), vec2(width, height));
        let style = match width {
            _ if height > width => Style { text_size: 56.0, ..Style::row(position, cell) },
            ..400.0 => Style { text_size: 20.0, ..Style::column(position, cell) },
            _ => Style { text_size: 16.0, align: Align::Left, ..Style::column(position, cell) },
        };
        Page { items, style, done: None }
    };
    match screen {
        Screen::Playing => page(&[], 0.0, 0.0, 0.0),
        Screen::Title => page(TITLE, 66.0, 320.0, 35.0),
        Screen::Hangar => Page { done: Some(Deed::Launch), ..page(HANGAR, -12.0, 520.0, 30.0) },
        Screen::Seed => Page { done: Some(Deed::Back), ..page(SEED, 0.0, 72.0, 110.0) },
        Screen::Paused => page(PAUSED, 100.0, 200.0, 40.0),
        Screen::Options => page(OPTIONS, 160.0, 520.0, 38.0),
        Screen::Keys => page(KEYS, 174.0, 520.0, 32.0),
        Screen::Scores => page(SCORES, -124.0, 520.0, 32.0),
        Screen::Feats => page(&[BACK], -210.0, 260.0, 38.0),
        Screen::Cards => page(CARDS, -20.0, 260.0, 320.0),
        Screen::Victory => page(VICTORY, -150.0, 300.0, 34.0),
        Screen::GameOver => page(GAME_OVER, -124.0, 300.0, 34.0),
    }
}

/// The items that show now.
pub fn items<'w>(world: &World<'w>) -> &'w [Item] {
    let setup = &world.resource::<Launch>().setup;
    let shows = |item: &Item| match item.deed {
        Deed::Continue => world.resource::<Bookmark>().left.is_some(),
        Deed::Quit => world.input().can_quit,
        Deed::Pick(Pick::Ship(1), _) => setup.mode != Mode::Solo,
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
    item(label, Deed::Pick(pick, 1))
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
    item("STICK DEAD ZONE", Deed::Slide("dead_zone", 0.5)),
    item("VOLUME", Deed::Slide("volume", 1.0)),
    item("MUSIC", Deed::Slide("music_volume", 1.0)),
    item("SOUNDS", Deed::Slide("sound_volume", 1.0)),
    item("FULL SCREEN", Deed::Toggle("fullscreen")),
    item("SCREEN SHAKE", Deed::Toggle("shake")),
    item("FLASHES", Deed::Toggle("flash")),
    item("EFFECTS", Deed::Choose("quality", &["AUTOMATIC", "LOW", "MEDIUM", "HIGH"])),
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
