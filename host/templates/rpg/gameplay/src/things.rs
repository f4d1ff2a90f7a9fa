//! People, keys, lamps and doors are objects on the map. One that is a tile is drawn, and is in the
//! hero's way. Its properties in Tiled, or its tile's, say all the rest:
//!
//! ```text
//! says          what it says: a page for each line, with {name} for the hero's
//! gives         a word that goes into the hero's bag as it does
//! needs         words that must be in the bag for that; without them it says `otherwise`
//! ends          whether the story is over then
//! after, until  it is there only once the bag has these words, or only until it does
//! light, color  how far it shines
//! sound         a loop that is heard near it
//! ```
//!
//! A map has the properties `ambient`, for the light between its lamps, and `music`.

use hotshot_api::{Object, Voice, World};

use crate::Feel;
use crate::hero::{self, Hero};

const EARSHOT: f32 = 170.0;

/// Those on the hero's map, at this point of the story.
pub fn here<'w>(world: &World<'w>) -> impl Iterator<Item = Object<'w>> {
    let hero = world.resource::<Hero>();
    hero::map(world).objects().filter(|thing| {
        thing.properties.text("after").is_none_or(|words| hero.has(words))
            && thing.properties.text("until").is_none_or(|words| !hero.has(words))
    })
}

/// The nearest that has something to say, if it is close enough.
pub fn in_reach<'w>(world: &World<'w>) -> Option<Object<'w>> {
    let distance = |thing: &Object| thing.position.distance(world.resource::<Hero>().position);
    here(world)
        .filter(|it| distance(it) < world.tuning::<Feel>().reach)
        .filter(|it| it.properties.text("says").is_some())
        .min_by(|one, other| distance(one).total_cmp(&distance(other)))
}

/// A voice lasts as long as each tick asks for it, so nothing has to stop these.
pub fn play_sounds(world: &mut World) {
    let ears = world.resource::<Hero>().position;
    let voices = Vec::from_iter(here(world).filter_map(|thing| {
        let voice = Voice::new(thing.properties.text("sound")?);
        Some(voice.at(thing.position - ears, EARSHOT).fade(0.4))
    }));
    let music = hero::map(world).properties().text("music").map(|it| Voice::music(it).fade(2.0));
    voices.into_iter().chain(music).for_each(|voice| world.keep_playing(voice));
}

#[cfg(test)]
mod tests {
    use hotshot_api::Request;

    #[test]
    fn the_pond_is_heard_on_the_left_and_louder_from_nearer() {
        let mut game = crate::testing::playing();
        game.hold(&["left"]);
        let [far, near] = [1, 40].map(|ticks| {
            game.run(ticks, crate::update);
            let water = game.requests().into_iter().find_map(|request| match request {
                Request::Voice(voice) if voice.sound == "water".into() => Some(voice),
                _ => None,
            });
            water.unwrap()
        });
        assert!(far.pan < 0.0 && far.volume < near.volume, "{far:?} {near:?}");
    }
}
