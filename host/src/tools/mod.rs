//! Ways to look into a running game and to steer it.

pub mod control;
pub mod hitboxes;
pub mod inspector;
