//! Sounds are requests to the host: panned to where they happen, and never twice quite the same.

use glam::Vec2;
use hotshot_api::{FIELD, Request, Resource, World};

#[derive(Clone, Copy, Resource)]
pub struct Speaker {
    /// Silences the field, but not menus or music.
    pub muted: bool,
}

/// Plays a file of `assets/sounds/` from a place on the field.
pub fn play(world: &mut World, sound: &str, position: Vec2) {
    play_with(world, sound, position, 1.0, 1.0);
}

/// The same, with a volume and a pitch: 1 is as recorded.
pub fn play_with(world: &mut World, sound: &str, position: Vec2, volume: f32, pitch: f32) {
    if world.resource::<Speaker>().muted {
        return;
    }
    let pitch = pitch * world.effects_rng().range(0.95..1.05);
    let pan = (position.x / FIELD.x - 0.5).clamp(-0.5, 0.5) * 1.2;
    world.request(Request::Sound { sound: sound.into(), volume, pitch, pan });
}

/// Plays a sound that belongs to a menu, and not to the field.
pub fn cue(world: &mut World, sound: &str) {
    world.request(Request::Sound { sound: sound.into(), volume: 1.0, pitch: 1.0, pan: 0.0 });
}

/// Loops a piece of music, unless it is playing already.
pub fn music(world: &mut World, music: &str) {
    world.request(Request::Music(music.into()));
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::*;

    #[test]
    fn a_sound_comes_from_its_side_of_the_field_unless_muted() {
        let mut game = Sandbox::scene("classic");
        game.tick(|world| play(world, "laser", Vec2::ZERO));
        assert!(matches!(game.requests()[..], [Request::Sound { pan, .. }] if pan < -0.5));
        game.world().resource_mut::<Speaker>().muted = true;
        game.tick(|world| play(world, "laser", Vec2::ZERO));
        assert!(game.requests().is_empty());
    }
}
