//! Which wave it is, and how hard. Budgets rise toward each boss and drop after it.

use hotshot_api::{Data, Resource, Tuning, World};

use super::difficulty;

#[derive(Clone, Copy, Tuning)]
pub struct Waves {
    /// The first wave's budget.
    pub budget: f32,
    /// What each wave adds to it for good.
    pub budget_per_wave: f32,
    /// What each wave adds to it until the next boss.
    pub budget_toward_boss: f32,
    /// Seconds over which a budget is spent, unless the player clears the field sooner.
    pub length: f32,
    /// Seconds that stragglers get before the wave ends anyway.
    pub overtime: f32,
    /// The share by which each wave makes packs larger.
    pub pack_growth: f32,
    /// The share by which each wave adds to enemies' hit points.
    pub toughness_growth: f32,
    /// The next pack comes at once when fewer enemies than this are left.
    pub lull: u32,
    /// No pack is sent while this many enemies are on the field.
    pub crowd_limit: u32,
    /// How far from every player an enemy is marked, at least.
    pub safe_distance: f32,
    /// Seconds from the mark to the enemy.
    pub warning: f32,
    pub boss_every: u32,
    /// Clearing this wave wins the game.
    pub last_wave: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(u8)]
pub enum Stage {
    /// The banner shows.
    Opening,
    Fighting,
    BossFight,
    /// The gems fly in, and the cards come next.
    Cleared,
}

#[derive(Clone, Copy, Resource)]
pub struct Director {
    #[default(1)]
    pub wave: u32,
    pub stage: Stage,
    /// Steps since the stage began.
    pub age: u32,
    /// How much of the budget is gone.
    pub spent: f32,
    /// Seconds until the next pack; below zero once there are no more.
    pub wait: f32,
    /// How many this wave has sent.
    pub packs: u32,
}

impl Waves {
    fn budget_of(&self, wave: u32) -> f32 {
        let earlier = wave.saturating_sub(1);
        let since_boss = earlier % self.boss_every.max(1);
        self.budget
            + self.budget_per_wave * earlier as f32
            + self.budget_toward_boss * since_boss as f32
    }
}

/// What this wave has to spend.
pub fn budget(world: &World) -> f32 {
    let wave = world.resource::<Director>().wave;
    world.tuning::<Waves>().budget_of(wave) * difficulty::odds(world).numbers
}

/// How many times their prefab's hit points enemies have in this wave.
pub fn toughness(world: &World) -> f32 {
    let earlier = world.resource::<Director>().wave.saturating_sub(1);
    let growth = world.tuning::<Waves>().toughness_growth * earlier as f32;
    (1.0 + growth) * difficulty::odds(world).toughness
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::arena;

    #[test]
    fn budgets_rise_toward_a_boss_and_drop_after_it() {
        let (mut game, _) = arena();
        let budget = [1, 4, 6, 9].map(|wave| game.world().tuning::<Waves>().budget_of(wave));
        assert!(budget[0] < budget[2] && budget[2] < budget[1] && budget[1] < budget[3]);
    }
}
