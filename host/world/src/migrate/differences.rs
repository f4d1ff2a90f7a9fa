//! What is found while two schemas are compared, whatever is being paired.

use super::lineage::{Edit, Name, Steps};
use super::pairing::Pairing;

/// The differences found so far.
#[derive(Default)]
pub struct Differences {
    /// One line for each, for the user.
    pub changes: Vec<String>,
    /// The same, for the lineage.
    pub edits: Vec<(Name, Edit)>,
    /// What may or may not be a rename. A wrong guess would put values in the wrong field.
    pub doubts: Vec<String>,
}

/// How far apart two schemas are.
#[derive(Clone, Copy)]
pub enum Apart<'a> {
    /// A rename can be told by its place.
    OneSave,
    /// These steps say what became of everything.
    Known(Steps<'a>),
    /// All that can be done is to take them for one save apart, and to say so.
    Unknown,
}

/// Compares two schemas. [`compare`](super::compare) has the rules for types.
pub struct Comparison<'a> {
    pub apart: Apart<'a>,
    /// What is being compared, by today's names.
    pub within: Name,
    pub found: Differences,
    /// How many of the changes drop values.
    pub losses: usize,
    /// How many leave a part of the new values to its default.
    pub gaps: usize,
}

impl<'a> Comparison<'a> {
    pub fn new(apart: Apart<'a>) -> Self {
        Self { apart, within: Vec::new(), found: Differences::default(), losses: 0, gaps: 0 }
    }

    pub fn say(&mut self, change: String) {
        self.found.changes.push(change);
    }

    pub fn say_loss(&mut self, change: String) {
        self.losses += 1;
        self.say(change);
    }

    pub fn say_gap(&mut self, change: String) {
        self.gaps += 1;
        self.say(change);
    }

    /// Runs `compare` on what is inside a pool, field or variant.
    pub fn inside<T>(&mut self, name: &str, compare: impl FnOnce(&mut Self) -> T) -> T {
        self.within.push(name.to_owned());
        let result = compare(self);
        self.within.pop();
        result
    }

    fn name_of(&self, own: &str) -> Name {
        self.within.iter().map(String::as_str).chain([own]).map(str::to_owned).collect()
    }

    /// Pairs the pools, fields or variants here, each given as `(name, hint)`. Where the steps are
    /// not known, it goes by names and then lets `guess` pair the rest and return its doubts.
    pub fn pair(
        &mut self,
        place: &str,
        noun: &str,
        [old, new]: [&[(&str, &str)]; 2],
        guess: impl FnOnce(&mut Pairing) -> Vec<(usize, usize)>,
    ) -> Pairing {
        if let Apart::Known(steps) = self.apart {
            let mut pairing = Pairing::new(old.len(), new.len());
            let origin = |to: usize| steps.origin(&self.name_of(new[to].0));
            pairing.by_key(|from| old[from].0.to_owned(), origin);
            // A hint can still mend a rename that was taken for a removal.
            let hint = |to: usize| Some(new[to].1).filter(|hint| *hint != new[to].0);
            pairing.by_key(|from| old[from].0, hint);
            return pairing;
        }
        let mut pairing = Pairing::by_name(old, new);
        let doubts = guess(&mut pairing);
        for (from, to) in &doubts {
            self.found.doubts.push(format!(
                "{place}: cannot tell whether `{0}` became `{1}`; put #[was(\"{0}\")] on the {noun} \
                 that it became, or remove it in a save of its own",
                old[*from].0, new[*to].0
            ));
        }
        let mut vacated = Vec::new();
        for (source, (name, _)) in pairing.sources.iter().zip(new) {
            match source.map(|from| old[from].0) {
                None => self.note(name, Edit::Added),
                Some(former) if former != *name => {
                    self.note(name, Edit::RenamedFrom(former.to_owned()));
                    vacated.push(former);
                }
                Some(_) => {}
            }
        }
        // Whatever takes such a name later is not what has just given it up.
        vacated.into_iter().for_each(|name| self.note(name, Edit::Added));
        for from in pairing.dropped().filter(|from| doubts.iter().all(|doubt| doubt.0 != *from)) {
            self.note(old[from].0, Edit::Removed);
        }
        pairing
    }

    fn note(&mut self, own_name: &str, edit: Edit) {
        self.found.edits.push((self.name_of(own_name), edit));
    }

    /// Says that something in `place` has a new name, if it has.
    pub fn say_rename(&mut self, place: &str, old: &str, (new, hint): (&str, &str)) {
        let is_guess = matches!(self.apart, Apart::Unknown) && hint != old;
        let caveat = if is_guess { " (a guess: no record of that edit is here)" } else { "" };
        if old != new {
            self.say(format!("{place}: renamed {old} to {new}{caveat}"));
        }
    }
}
