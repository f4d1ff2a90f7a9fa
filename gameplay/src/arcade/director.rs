//! The director spends each wave's budget on packs of enemies, or sends its boss. A wave ends when
//! it is cleared, or when its stragglers have had their time.

use glam::vec2;
use hotshot_api::{Component, FIELD, PrefabId, Rng, TICK, Text, World};

use super::career::records;
use super::foe::{self, Boss, Foe};
use super::formation::{Formation, Ground};
use super::run::Run;
use super::warp::{self, Warp};
use super::wave::{self, Director, Stage, Waves};
use super::{clock, difficulty, player, upgrades};
use crate::physics::Physics;
use crate::{sound, ticks};

/// Gives an enemy's prefab a place in the waves.
#[derive(Clone, Copy, Component)]
pub struct Recruit {
    /// What one takes from the budget.
    #[default(1.0)]
    pub cost: f32,
    /// How many arrive together, before the waves grow.
    #[default(1.0)]
    pub pack: f32,
    /// The wave that introduces it.
    pub first_wave: u32,
    /// What the HUD says of it then.
    pub hint: Text<48>,
}

/// This wave's boss. They take turns, in the order of their file.
pub fn boss(world: &World) -> Option<PrefabId> {
    let (wave, every) = (world.resource::<Director>().wave, world.tuning::<Waves>().boss_every);
    let turn = wave.checked_div(every)?.checked_sub(1)? as usize;
    let turn = turn.checked_rem(world.prefabs::<Boss>().count())?;
    let (prefab, _) = world.prefabs::<Boss>().nth(turn)?;
    wave.is_multiple_of(every).then_some(prefab)
}

/// The enemy that this wave introduces.
pub fn newcomer<'w>(world: &World<'w>) -> Option<(PrefabId, &'w Recruit)> {
    let wave = world.resource::<Director>().wave;
    world.prefabs::<Recruit>().find(|(_, recruit)| recruit.first_wave == wave)
}

/// Seconds from a wave's banner to its first marks.
pub fn opening_time(world: &World) -> f32 {
    if boss(world).is_some() { 2.5 } else { 1.3 }
}

pub fn direct(world: &mut World) {
    let director = world.resource_mut::<Director>();
    director.age += 1;
    let (stage, age) = (director.stage, director.age);
    match stage {
        Stage::Opening => open(world, age),
        Stage::Fighting => fight(world),
        Stage::BossFight if crowd(world) == 0 => end_wave(world),
        Stage::Cleared if age >= ticks(2.0) && !player::places(world).is_empty() => reward(world),
        Stage::BossFight | Stage::Cleared => {}
    }
}

fn open(world: &mut World, age: u32) {
    let boss = boss(world);
    if age == 1 {
        sound::play(world, if boss.is_some() { "warning" } else { "wave" }, FIELD / 2.0);
    }
    if age < ticks(opening_time(world)) {
        return;
    }
    let Some(boss) = boss else { return enter(world, Stage::Fighting) };
    let place = Ground::of(world).near(vec2(400.0, 480.0));
    warp::open(world, boss, place, world.tuning::<Waves>().warning * 2.0);
    enter(world, Stage::BossFight);
}

fn fight(world: &mut World) {
    let (rules, budget) = (world.tuning::<Waves>(), wave::budget(world));
    // With more enemies, it takes more to make a crowd.
    let crowd = (crowd(world) as f32 / difficulty::odds(world).numbers).ceil() as u32;
    let director = world.resource_mut::<Director>();
    director.wait -= TICK;
    if director.spent >= budget {
        if crowd == 0 || director.wait < -rules.overtime {
            end_wave(world);
        }
    } else if crowd < rules.lull || (director.wait <= 0.0 && crowd < rules.crowd_limit) {
        let cost = send_pack(world);
        let director = world.resource_mut::<Director>();
        director.spent += cost;
        director.packs += 1;
        director.wait = rules.length * cost / budget;
    }
}

/// Marks a pack's places, and returns what it cost.
fn send_pack(world: &mut World) -> f32 {
    let Director { wave, packs, .. } = *world.resource();
    let mut dice = world.resource::<Run>().dice(wave, packs);
    let Some((prefab, recruit)) = choose_recruit(world, &mut dice) else { return 1.0 };
    let rules = world.tuning::<Waves>();
    let size = recruit.pack * (1.0 + rules.pack_growth * wave.saturating_sub(1) as f32);
    let size = size * difficulty::odds(world).numbers * dice.range(0.75..1.35);
    let count = (size.round().clamp(1.0, 24.0) as u32).min(room(world, prefab));
    let radius = world.template::<Physics>(prefab).map_or(0.0, |physics| physics.radius);
    let ground = Ground::of(world);
    let formation = Formation::choose(&mut dice, &ground, count, radius);
    for index in 0..count {
        let place = formation.place(&ground, index, count);
        warp::open(world, prefab, place, rules.warning + 0.04 * index as f32);
    }
    (recruit.cost * count as f32).max(1.0)
}

/// A wave opens with its newcomer, and favours it after that.
fn choose_recruit<'w>(world: &World<'w>, dice: &mut Rng) -> Option<(PrefabId, &'w Recruit)> {
    let director = *world.resource::<Director>();
    if let Some(newcomer) = newcomer(world)
        && (director.spent == 0.0 || dice.chance(0.15))
    {
        return Some(newcomer);
    }
    let known = |(_, recruit): &(PrefabId, &Recruit)| recruit.first_wave <= director.wave;
    let count = world.prefabs::<Recruit>().filter(known).count();
    let choice = dice.below(count as u32);
    world.prefabs::<Recruit>().filter(known).nth(choice as usize)
}

/// How many more of a prefab its pool can take, counting those on their way.
fn room(world: &World, prefab: PrefabId) -> u32 {
    let (pool, marks) = (world.occupancy(prefab), world.occupancy("warp"));
    let coming = world.each::<Warp>().filter(|warp| warp.prefab == prefab).count() as u32;
    (pool.capacity - pool.live).saturating_sub(coming).min(marks.capacity - marks.live)
}

fn crowd(world: &World) -> u32 {
    (world.each::<Foe>().count() + world.each::<Warp>().count()) as u32
}

fn enter(world: &mut World, stage: Stage) {
    let director = world.resource_mut::<Director>();
    (director.stage, director.age, director.spent, director.wait) = (stage, 0, 0.0, 0.0);
}

fn end_wave(world: &mut World) {
    if world.resource::<Run>().demo {
        return enter(world, Stage::Fighting);
    }
    enter(world, Stage::Cleared);
    foe::dissolve_bullets(world, FIELD / 2.0, f32::INFINITY);
    clock::slow_motion(world, 0.6);
}

fn reward(world: &mut World) {
    let wave = world.resource::<Director>().wave;
    if wave == world.tuning::<Waves>().last_wave {
        world.resource_mut::<Run>().won = true;
        records::finish(world);
        sound::play(world, "win", FIELD / 2.0);
    }
    upgrades::deal(world, 1);
    begin_wave(world, wave.saturating_add(1));
}

fn begin_wave(world: &mut World, wave: u32) {
    let director = world.resource_mut::<Director>();
    (director.wave, director.packs) = (wave, 0);
    enter(world, Stage::Opening);
}

/// Empties the field and starts a wave.
pub fn jump_to(world: &mut World, wave: u32) {
    for entity in world.entities::<Foe>().chain(world.entities::<Warp>()) {
        world.despawn(entity);
    }
    foe::dissolve_bullets(world, FIELD / 2.0, f32::INFINITY);
    begin_wave(world, wave);
}

/// Asked at every tick, so that the music is right after a seek or a load too.
pub fn choose_music(world: &mut World, in_the_hangar: bool) {
    let run = world.resource::<Run>();
    let music = match boss(world) {
        _ if run.demo || run.over || in_the_hangar => "music_title",
        Some(_) => "music_boss",
        None => "music_battle",
    };
    sound::music(world, music);
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::*;
    use crate::testing::{Stage as _, arena};

    /// What a wave sends, if everything dies as soon as it is marked.
    fn sent(game: &mut Sandbox, wave: u32) -> Vec<PrefabId> {
        game.tick(|world| jump_to(world, wave));
        let mut sent = Vec::new();
        while game.world().resource::<Director>().stage != Stage::Cleared {
            game.tick(direct);
            sent.extend(game.world().each::<Warp>().map(|warp| warp.prefab));
            game.clear::<Warp>();
        }
        sent
    }

    #[test]
    fn a_wave_opens_with_its_one_newcomer_and_sends_nothing_from_later_waves() {
        let (mut game, _) = arena();
        for wave in [1, 2, 3, 4, 6, 7, 8, 9] {
            let sent = sent(&mut game, wave);
            let world = game.world();
            assert_eq!(Some(sent[0]), newcomer(&world).map(|(prefab, _)| prefab));
            for prefab in &sent {
                let first_wave = world.template::<Recruit>(*prefab).unwrap().first_wave;
                assert!(first_wave < wave || *prefab == sent[0]);
            }
        }
    }

    #[test]
    fn a_seed_sends_the_same_packs_whatever_else_was_drawn() {
        let [first, again, other] = [(5, 1), (5, 2), (6, 1)].map(|(seed, scene_seed)| {
            let mut game = Sandbox::seeded("arcade", scene_seed);
            game.world().resource_mut::<Run>().seed = seed;
            sent(&mut game, 7)
        });
        assert!(first == again && first != other);
    }

    #[test]
    fn the_first_ten_seconds_are_not_empty() {
        let (mut game, _) = arena();
        game.run(90, direct);
        assert!(crowd(&game.world()) >= 8);
        game.run(510, direct);
        assert!(crowd(&game.world()) >= 20);
    }

    #[test]
    fn every_fifth_wave_is_a_boss_and_they_come_round_again() {
        let (mut game, _) = arena();
        for (wave, boss) in [(5, "warden"), (10, "hydra"), (15, "eclipse"), (20, "warden")] {
            assert_eq!(sent(&mut game, wave), [boss.into()]);
        }
    }

    #[test]
    fn stragglers_cannot_hold_a_wave_for_ever() {
        let (mut game, _) = arena();
        game.place("dart", vec2(0.0, 0.0));
        game.run(100, direct);
        game.world().resource_mut::<Director>().spent = 999.0;
        game.run(10 * 60, direct);
        assert_eq!(game.world().resource::<Director>().wave, 1);
        game.run(15 * 60, direct);
        assert_eq!(game.world().resource::<Director>().wave, 2);
    }

    #[test]
    fn the_last_wave_wins_and_play_goes_on() {
        let (mut game, _) = arena();
        for (wave, won) in [(14, false), (15, true)] {
            sent(&mut game, wave);
            game.run(125, direct);
            assert_eq!(game.world().resource::<Run>().won, won);
            assert_eq!(game.world().resource::<Director>().wave, wave + 1);
        }
    }
}
