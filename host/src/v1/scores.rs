//! `scores.toml`: the best runs.

use hotshot_api::{Input, Score};
use hotshot_world::{Problem, Step, TomlFile, unknown};
use serde_json::Value;

use crate::player::stored::Contents;

/// Best first. Of equal scores, the older comes first.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Scores(pub Vec<Score>);

impl Contents for Scores {
    const FILE: &str = "scores.toml";
    type Change = Score;

    fn apply(&mut self, score: &Score) {
        // TOML has no larger integer.
        let score = Score { points: score.points.min(i64::MAX as u64), ..*score };
        self.0.insert(self.0.partition_point(|old| old.points >= score.points), score);
        self.0.truncate(Input::default().scores.len());
    }

    fn read(file: &TomlFile) -> Result<Self, Problem> {
        let mut scores = Self::default();
        for (key, value) in &file.values() {
            match (key.as_str(), value) {
                ("version", _) => {}
                ("scores", Value::Array(rows)) => {
                    for (index, row) in rows.iter().enumerate() {
                        scores.apply(&read_row(row).ok_or_else(|| {
                            let expected = "expected whole numbers for points, wave and ticks";
                            file.problem(&["scores".into(), Step::Index(index)], expected)
                        })?);
                    }
                }
                ("scores", _) => {
                    return Err(file.problem(&["scores".into()], "expected [[scores]]"));
                }
                (key, _) => {
                    return Err(file.problem(&[key.into()], unknown("key", key, ["scores"])));
                }
            }
        }
        Ok(scores)
    }

    fn write(&self) -> String {
        let row = |Score { points, wave, ticks }: &Score| {
            format!("\n[[scores]]\npoints = {points}\nwave = {wave}\nticks = {ticks}\n")
        };
        self.0.iter().map(row).collect()
    }
}

fn read_row(row: &Value) -> Option<Score> {
    let number = |key| row.get(key)?.as_u64();
    Some(Score {
        points: number("points")?,
        wave: number("wave")?.try_into().ok()?,
        ticks: number("ticks")?.try_into().ok()?,
    })
}
