//! `scores.toml`: the best runs.

use hotshot_api::{Input, Score};
use hotshot_world::{Problem, Step, TomlFile, Unreadable, unknown};
use serde_json::Value;

use super::document::{Document, read_toml, write_toml};

/// Best first. Of equal scores, the older comes first.
#[derive(Clone, Default, PartialEq)]
pub struct Scores(pub Vec<Score>);

impl Scores {
    /// Enters a run, if it is among the best.
    pub fn add(&mut self, score: Score) {
        // TOML has no larger integer.
        let score = Score { points: score.points.min(i64::MAX as u64), ..score };
        self.0.insert(self.0.partition_point(|old| old.points >= score.points), score);
        self.0.truncate(Input::default().scores.len());
    }

    fn from_toml(file: &TomlFile) -> Result<Self, Problem> {
        let mut scores = Self::default();
        for (key, value) in &file.values() {
            match (key.as_str(), value) {
                ("version", _) => {}
                ("scores", Value::Array(rows)) => {
                    for (index, row) in rows.iter().enumerate() {
                        scores.add(read_row(row).ok_or_else(|| {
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
}

impl Document for Scores {
    const FILE: &str = super::SCORES_FILE;

    fn read(bytes: &[u8]) -> Result<Self, Unreadable> {
        read_toml(bytes, Self::from_toml)
    }

    fn merge(&mut self, before: &Self, after: &Self) -> Result<(), String> {
        // Both are in order, so whatever is not the next of the old ones is new.
        let mut old = before.0.iter().peekable();
        after.0.iter().filter(|it| old.next_if_eq(it).is_none()).for_each(|new| self.add(*new));
        Ok(())
    }

    fn write(&self) -> Vec<u8> {
        let row = |Score { points, wave, ticks }: &Score| {
            format!("\n[[scores]]\npoints = {points}\nwave = {wave}\nticks = {ticks}\n")
        };
        write_toml(&self.0.iter().map(row).collect::<String>())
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
