//! One binary for all topics, because each binary costs a link.

mod damage;
mod data_files;
mod field_types;
mod forgery;
mod game;
mod history;
mod list;
mod migration;
mod migration_model;
mod pools;
mod prefabs;
mod replays;
mod saves;
mod simulation;
mod tick;

use proptest::test_runner::{Config, RngSeed};

/// The same cases in every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for more and for others.
fn seeded(cases: u32) -> Config {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    proptest::test_runner::contextualize_config(config)
}

#[track_caller]
fn assert_says(message: impl ToString, part: &str) {
    let message = message.to_string();
    assert!(message.contains(part), "expected {part:?} in {message:?}");
}
