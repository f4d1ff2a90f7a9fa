//! Damage takes hit points, down to zero, and makes a ship flash.

use hotshot_api::{Component, Data, Entity, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Data)]
#[repr(u8)]
pub enum Team {
    Enemy,
    Player,
}

#[derive(Clone, Copy, Component)]
pub struct Health {
    pub hp: i32,
    /// The hit points of an undamaged ship. It rises to `hp` if it is less.
    pub full: i32,
    pub team: Team,
    /// 1 just after a hit, fading to 0.
    pub flash: f32,
    /// Ticks for which nothing can touch it.
    pub immune: u32,
}

impl Health {
    /// How much is left, from 0 to 1.
    pub fn share(&self) -> f32 {
        (self.hp as f32 / self.full.max(1) as f32).clamp(0.0, 1.0)
    }

    pub fn is_dead(&self) -> bool {
        self.hp <= 0
    }

    pub fn can_be_hurt(&self) -> bool {
        !self.is_dead() && self.immune == 0
    }
}

/// Damages a ship, and says whether it could be damaged.
pub fn hurt(world: &mut World, ship: Entity, damage: i32) -> bool {
    let Some(health) = world.get_mut::<Health>(ship) else { return false };
    if !health.can_be_hurt() {
        return false;
    }
    health.hp = (health.hp - damage).max(0);
    health.flash = 1.0;
    true
}

/// Flashes fade and immunity runs out.
pub fn recover(world: &mut World) {
    for health in world.each_mut::<Health>() {
        health.full = health.full.max(health.hp);
        health.flash = (health.flash - 0.2).max(0.0);
        health.immune = health.immune.saturating_sub(1);
    }
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::*;
    use crate::testing::Stage;

    #[test]
    fn hit_points_stop_at_zero() {
        let mut game = Sandbox::scene("classic");
        let ship = game.first::<Health>();
        assert!(hurt(&mut game.world(), ship, 250));
        assert_eq!(game.read::<Health>(ship).hp, 0);
        assert!(!hurt(&mut game.world(), ship, 1));
    }

    #[test]
    fn immunity_protects_until_it_runs_out() {
        let mut game = Sandbox::scene("classic");
        let ship = game.first::<Health>();
        game.edit(ship, |health: &mut Health| health.immune = 2);
        game.tick(recover);
        assert!(!hurt(&mut game.world(), ship, 10));
        game.tick(recover);
        assert!(hurt(&mut game.world(), ship, 10));
        assert_eq!(game.read::<Health>(ship).hp, 90);
    }
}
