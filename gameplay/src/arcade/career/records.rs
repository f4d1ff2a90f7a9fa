//! Each mode, setting and ship has a table of its best runs, in which a run has at most one line.

use std::cmp::Reverse;

use hotshot_api::{Data, Entity, List, Persistent, PrefabId, Score, World};

use crate::arcade::player::{Fighter, controls};
use crate::arcade::run::{Level, Mode, Run};
use crate::arcade::score::Tally;
use crate::arcade::wave::Director;

/// Shown of each table.
const LINES: usize = 8;
/// In the best of all. They may all be of one table, so each keeps this many.
const LINES_OF_ALL: usize = 10;

#[derive(Clone, Copy, PartialEq, Data)]
pub struct Table {
    pub mode: Mode,
    pub level: Level,
    pub ship: PrefabId,
}

#[derive(Clone, Copy, Data)]
pub struct Record {
    pub table: Table,
    pub score: Score,
    pub seed: u32,
    /// The run's.
    pub id: u64,
}

#[derive(Clone, Copy, Persistent)]
#[keep_on_load]
pub struct Records {
    /// Of all tables. When it is full, the lowest goes. Two games at once may leave it out of order.
    best: List<Record, 256>,
}

impl Records {
    fn add(&mut self, new: Record) {
        self.best.sort_unstable_by_key(|old| rank(&old.score));
        let is_same_run = |old: &Record| old.id == new.id && old.table == new.table;
        let place = self.best.partition_point(|old| old.score.points >= new.score.points);
        if self.best[..place].iter().any(is_same_run) || place == self.best.capacity() {
            return;
        }
        self.best.retain(|old| !is_same_run(old));
        self.best.truncate(self.best.capacity() - 1);
        self.best.insert(place, new).ok();
        let mut lines = 0;
        self.best.retain(|record| {
            lines += usize::from(record.table == new.table);
            record.table != new.table || lines <= LINES_OF_ALL
        });
    }
}

/// Of equal scores, the quicker comes first.
fn rank(score: &Score) -> impl Ord + use<> {
    (Reverse(score.points), score.ticks, score.wave)
}

/// A table's lines, best first.
pub fn of<'w>(world: &World<'w>, table: Table) -> &'w [Record] {
    let all = world.resource::<Records>().best.iter().copied();
    let lines = world.collect(all.filter(|record| record.table == table));
    lines.sort_unstable_by_key(|record| rank(&record.score));
    &lines[..lines.len().min(LINES)]
}

/// The tables that this run plays for: one for each ship that a person flies.
pub fn tables<'w>(world: &World<'w>) -> &'w [Table] {
    let setup = world.resource::<Run>().setup;
    world.collect(world.each::<(Entity, Fighter)>().filter_map(|(ship, fighter)| {
        controls::seat(world, fighter.player)?;
        Some(Table { mode: setup.mode, level: setup.level, ship: world.prefab_of(ship)? })
    }))
}

/// Enters the run as it stands, if it is fair.
pub fn enter(world: &mut World) {
    let (run, points) = (*world.resource::<Run>(), world.resource::<Tally>().points);
    let score = Score { points, wave: world.resource::<Director>().wave, ticks: run.steps };
    for &table in tables(world).iter().filter(|_| points > 0 && !run.cheated) {
        world.resource_mut::<Records>().add(Record { table, score, seed: run.seed, id: run.id });
    }
}

/// Enters a run that has ended, if it has gained since it last did.
pub fn finish(world: &mut World) {
    let points = world.resource::<Tally>().points;
    let run = world.resource_mut::<Run>();
    if !run.demo && !run.cheated && points > run.entered {
        run.entered = points;
        enter(world);
    }
}

/// The best of all tables, and of the player's `scores.toml`, which may have runs that no table has.
pub fn best_of_all<'w>(world: &World<'w>) -> &'w [Score] {
    let own = world.resource::<Records>().best.iter().map(|record| record.score);
    // A table may have the same run with an earlier time.
    let is_news =
        |score: &Score| score.points > 0 && own.clone().all(|it| it.points != score.points);
    let all = world.collect(own.clone().chain(world.input().scores.into_iter().filter(is_news)));
    all.sort_unstable_by_key(rank);
    // A run for two is in two tables.
    world.collect(all.chunk_by(Score::eq).map(|same| same[0]).take(LINES_OF_ALL))
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::*;
    use crate::testing::arena;

    fn score(game: &mut Sandbox, id: u64, level: Level, points: u64) -> Vec<u64> {
        let mut world = game.world();
        world.resource_mut::<Tally>().points = points;
        let run = world.resource_mut::<Run>();
        (run.id, run.setup.level) = (id, level);
        enter(&mut world);
        of(&world, tables(&world)[0]).iter().map(|it| it.score.points).collect()
    }

    #[test]
    fn a_run_has_one_line_with_its_best_and_a_table_keeps_to_itself() {
        let (mut game, _) = arena();
        assert_eq!(score(&mut game, 0, Level::Easy, 5), [5]);
        assert_eq!(score(&mut game, 1, Level::Normal, 100), [100]);
        assert_eq!(score(&mut game, 2, Level::Normal, 200), [200, 100]);
        assert_eq!(score(&mut game, 1, Level::Normal, 300), [300, 200]);
        assert_eq!(score(&mut game, 1, Level::Normal, 50), [300, 200]);
        let last = (3..300).map(|id| score(&mut game, id, Level::Normal, id)).last();
        assert_eq!(last.unwrap(), [300, 299, 298, 297, 296, 295, 294, 293]);
        assert_eq!(best_of_all(&game.world())[9].points, 291);
        game.world().resource_mut::<Run>().cheated = true;
        assert_eq!(score(&mut game, 999, Level::Easy, 9000), [5]);
    }

    #[test]
    fn the_best_of_all_has_the_stored_scores_too_and_each_once() {
        let (mut game, _) = arena();
        for (place, (points, ticks)) in [(700, 1), (700, 2), (100, 3)].into_iter().enumerate() {
            game.input_mut().scores[place] = Score { points, wave: 1, ticks };
        }
        score(&mut game, 1, Level::Normal, 100);
        score(&mut game, 2, Level::Easy, 400);
        score(&mut game, 2, Level::Hard, 400);
        game.world().resource_mut::<Records>().best.reverse();
        game.tick(|world| {
            let points: Vec<_> = best_of_all(world).iter().map(|score| score.points).collect();
            assert_eq!(points, [700, 700, 400, 100]);
        });
    }

    #[test]
    fn only_a_fair_run_enters_its_score_and_only_once() {
        for (scene, cheated, entries) in
            [("arcade", false, 1), ("arcade", true, 0), ("title", false, 0)]
        {
            let mut game = Sandbox::scene(scene);
            game.world().resource_mut::<Tally>().points = 500;
            game.world().resource_mut::<Run>().cheated = cheated;
            game.tick(|world| (0..2).for_each(|_| finish(world)));
            assert_eq!(game.world().resource::<Records>().best.len(), entries);
            assert!(game.requests().is_empty());
        }
    }
}
