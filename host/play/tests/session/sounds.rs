//! The voices that a session passes on are those of the world that it is in.

use hotshot_api::Voice;
use hotshot_world::{Audible, Loader};

use super::*;

/// Runs a tick. Gives the pitch of each voice, and a 0 for the end of the tick.
fn hear(game: &mut Game) -> Vec<f32> {
    game.session.tick().unwrap();
    let heard = std::iter::from_fn(|| game.session.next_news()).filter_map(|news| match news {
        News::Sound(Audible::Request(Request::Voice(voice))) => Some(voice.pitch),
        News::Sound(Audible::Ticked) => Some(0.0),
        _ => None,
    });
    heard.collect()
}

#[test]
fn a_hum_is_right_after_a_rewind_a_load_a_reload_and_a_restart() {
    let humming = Build::new().updating(|world| {
        if let tick @ 2..6 = world.tick() {
            world.keep_playing(Voice::new("hum").pitch(tick as f32));
        }
    });
    let mut game = Game::start(&Arc::default(), &humming);
    game.step(4);
    let save = game.save();
    let ticks = [0; 4].map(|_| hear(&mut game));
    assert_eq!(ticks, [vec![4.0, 0.0], vec![5.0, 0.0], vec![0.0], vec![]]);
    game.session.simulation.seek(Some(3)).unwrap();
    assert_eq!(hear(&mut game), [3.0, 0.0]);
    game.restart();
    assert_eq!(hear(&mut game), [0.0]);
    game.session.simulation.load(&save, "save", Loader::Developer).unwrap();
    assert_eq!(hear(&mut game), [4.0, 0.0]);
    game.session.simulation.start_loop(4, 5).unwrap();
    assert!(hear(&mut game).contains(&4.0));
    game.session.simulation.stop_loop();
    game.swap(&Build::new());
    assert_eq!(hear(&mut game), [0.0]);
}
