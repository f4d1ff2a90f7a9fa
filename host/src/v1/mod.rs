//! What the first release took for granted of every game, and its projects still count on: one
//! name, a first scene, and a table of scores with waves.

pub mod scores;

/// The name of a game that gives none. Such games share one folder of options and scores.
pub const NAME: &str = "Hotshot";

/// Where a game starts that does not say.
pub const FIRST_SCENE: &str = "title";
