//! Pinned numbers, each with its curve over the history and, in a loop, the one before an edit.

use std::collections::BTreeMap;

use hotshot_world::{Code, Curve, Simulation, Subject};
use serde_json::{Value, json};

use super::control::Fields;

pub const MAX_GRAPHS: usize = 6;

#[derive(Default)]
pub struct Graphs {
    pub pinned: Vec<Graph>,
    /// How many laps must end before the curves are of one version of the code and data.
    laps_due: u8,
}

pub struct Graph {
    pub curve: Curve,
    /// The last whole lap before an edit.
    pub former: BTreeMap<u64, f64>,
}

impl Graphs {
    /// Returns its place, whether it is new or not.
    pub fn pin(
        &mut self,
        subject: Subject,
        simulation: &Simulation<impl Code>,
    ) -> Result<usize, String> {
        if let Some(place) = self.pinned.iter().position(|it| *it.curve.subject() == subject) {
            return Ok(place);
        }
        simulation.games.timeline().why_off().map_or(Ok(()), Err)?;
        if !subject.gauge(simulation.games.shown())?.is_number() {
            return Err(format!(
                "{subject} is not a number; name a part of it, such as `position.1`"
            ));
        }
        if self.pinned.len() == MAX_GRAPHS {
            return Err(format!("the limit is {MAX_GRAPHS} graphs; take one off first"));
        }
        self.pinned.push(Graph { curve: Curve::new(subject), former: BTreeMap::new() });
        Ok(self.pinned.len() - 1)
    }

    /// Reads at most this many ticks for each, and says whether that was all.
    pub fn keep_up(&mut self, simulation: &Simulation<impl Code>, budget: usize) -> bool {
        let lap_end = simulation.mode().stretch().map(|(_, to)| to);
        // After an edit, the rest of the last lap is shown as the former curve alone.
        let (ahead, mut is_done) = (lap_end.filter(|_| self.laps_due == 0).unwrap_or(0), true);
        for graph in &mut self.pinned {
            is_done &= graph.curve.keep_up(simulation.games.timeline(), ahead, budget);
            if lap_end.is_none() {
                (graph.former, self.laps_due) = (BTreeMap::new(), 0);
            }
        }
        is_done
    }

    /// Follows a change of code or data. A drag or a preview makes many, and the first counts.
    pub fn outdate(&mut self, simulation: &Simulation<impl Code>) {
        let Some((from, to)) = simulation.mode().stretch() else { return };
        if self.laps_due == 0 {
            self.keep_up(simulation, usize::MAX);
            for Graph { curve, former } in &mut self.pinned {
                *former = curve.points.range(from..=to).map(|(tick, it)| (*tick, *it)).collect();
            }
        }
        // A lap that is under way began with the former rules.
        let is_under_way = (from + 1..to).contains(&simulation.games.shown().tick());
        self.laps_due = 1 + u8::from(is_under_way);
    }

    pub fn lap_ended(&mut self, simulation: &Simulation<impl Code>) {
        self.keep_up(simulation, usize::MAX);
        self.laps_due = self.laps_due.saturating_sub(1);
    }
}

impl Graph {
    pub fn to_json(&self) -> Fields {
        let pairs =
            |points: &BTreeMap<u64, f64>| points.iter().map(|it| json!(it)).collect::<Value>();
        let both = [("points", &self.curve.points), ("former", &self.former)];
        both.into_iter().map(|(name, points)| (name.to_owned(), pairs(points))).collect()
    }
}
