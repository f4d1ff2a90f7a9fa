//! Each mode, setting and ship has a table of its best runs, in which a run has at most one line.

use hotshot_api::{Data, Entity, List, Persistent, PrefabId, Score, World};

use crate::arcade::difficulty::Level;
use crate::arcade::player::{Fighter, controls};
use crate::arcade::run::{Mode, Run};
use crate::arcade::score::Tally;
use crate::arcade::wave::Director;

/// In each table.
const LINES: usize = 8;
/// In the best of all.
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
    /// Of all tables, best first. When it is full, the lowest goes.
    best: List<Record, 256>,
}

impl Records {
    pub fn of(&self, table: Table) -> impl Iterator<Item = &Record> {
        self.best.iter().filter(move |record| record.table == table)
    }

    fn add(&mut self, new: Record) {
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
            record.table != new.table || lines <= LINES
        });
    }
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

/// The best of all tables and of the host's, which also has the runs from before there were tables.
pub fn best_of_all<'w>(world: &World<'w>) -> &'w [Score] {
    let own = world.resource::<Records>().best.iter().map(|record| record.score);
    let all = world.collect(own.chain(world.input().scores).filter(|score| score.points > 0));
    all.sort_unstable_by_key(|score| std::cmp::Reverse((score.points, score.ticks)));
    world.collect(all.chunk_by(|a, b| a.points == b.points).map(|same| same[0]).take(LINES_OF_ALL))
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
        world.resource::<Records>().of(tables(&world)[0]).map(|it| it.score.points).collect()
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
        game.world().resource_mut::<Run>().cheated = true;
        assert_eq!(score(&mut game, 999, Level::Easy, 9000), [5]);
    }

    #[test]
    fn the_best_of_all_has_the_hosts_scores_too_and_none_twice() {
        let (mut game, _) = arena();
        (game.input_mut().scores[0].points, game.input_mut().scores[1].points) = (700, 100);
        score(&mut game, 1, Level::Normal, 100);
        score(&mut game, 2, Level::Easy, 400);
        game.tick(|world| {
            let points: Vec<_> = best_of_all(world).iter().map(|score| score.points).collect();
            assert_eq!(points, [700, 400, 100]);
        });
    }
}
