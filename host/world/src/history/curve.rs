//! A number at every tick, read off the history a little at a time.

use std::collections::{BTreeMap, VecDeque};

use super::condition::number;
use super::reader::Reader;
use super::{Subject, Timeline};

/// It keeps up with a timeline, whatever is added to that or dropped from it.
pub struct Curve {
    reader: Reader,
    /// The moment and the tick of each frame that has been read.
    read: VecDeque<(u64, u64)>,
    /// By tick. It is NaN where the field is not there.
    pub points: BTreeMap<u64, f64>,
}

impl Curve {
    /// One with no points yet.
    pub fn new(subject: Subject) -> Self {
        Self { reader: Reader::new(subject), read: VecDeque::new(), points: BTreeMap::new() }
    }

    /// What it is of.
    pub fn subject(&self) -> &Subject {
        &self.reader.subject
    }

    /// Reads at most `budget` frames, and says whether that was all. Points past the history's end
    /// stay up to the tick `ahead`: in a loop, they are the last lap's.
    pub fn keep_up(&mut self, timeline: &Timeline, ahead: u64, budget: usize) -> bool {
        let tape = timeline.tape();
        while self.read.pop_back_if(|(moment, _)| tape.place_of(*moment).is_err()).is_some() {}
        while self.read.pop_front_if(|(moment, _)| tape.place_of(*moment).is_err()).is_some() {}
        let next = self.read.back().and_then(|(last, _)| tape.place_of(*last).ok());
        let unread = next.map_or(0, |last| last + 1)..tape.frames.len();
        for place in unread.clone().take(budget) {
            let (frame, sample) = (tape.frames[place], self.reader.read(tape, place));
            let value = sample.ok().and_then(|sample| number(&sample.value()?));
            self.points.insert(frame.tick, value.unwrap_or(f64::NAN));
            self.read.push_back((frame.moment, frame.tick));
        }
        let [first, last] = [self.read.front(), self.read.back()].map(|it| it.map_or(0, |it| it.1));
        self.points.split_off(&(last.max(ahead) + 1));
        self.points = self.points.split_off(&first);
        unread.len() <= budget
    }
}
