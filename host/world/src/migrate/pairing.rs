//! Decides which old thing each new thing is: fields, variants, pools and prefabs alike.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

/// Pairs two lists by one rule after another, strongest first.
pub struct Pairing {
    /// For each new item, the old item that it is.
    pub sources: Vec<Option<usize>>,
    /// The other way round.
    targets: Vec<Option<usize>>,
}

impl Pairing {
    pub fn new(old_len: usize, new_len: usize) -> Self {
        Self { sources: vec![None; new_len], targets: vec![None; old_len] }
    }

    /// Pairs by `#[was]` hints and then by name. Each item is `(name, former name)`, where the former
    /// name is empty or the name itself if there is no hint.
    pub fn by_name(old: &[(&str, &str)], new: &[(&str, &str)]) -> Self {
        let mut pairing = Self::new(old.len(), new.len());
        // A hint that the old schema had too was followed at an earlier reload. Following it again
        // would steal the values of whatever has taken the former name since.
        let known: HashSet<_> = old.iter().collect();
        let is_fresh = |item: &(&str, &str)| item.0 != item.1 && !known.contains(item);
        pairing.by_key(|from| old[from].0, |to| is_fresh(&new[to]).then_some(new[to].1));
        pairing.by_key(|from| old[from].0, |to| Some(new[to].0));
        // Renamed again under the same hint, or renamed back.
        pairing.by_key(|from| first_name(old[from]), |to| Some(first_name(new[to])));
        pairing
    }

    /// Pairs what is still unpaired, wherever one old item and one new have the same key.
    pub fn by_key<K: Eq + Hash>(
        &mut self,
        old_key: impl Fn(usize) -> K,
        new_key: impl Fn(usize) -> Option<K>,
    ) {
        let mut groups = HashMap::<K, [Vec<usize>; 2]>::new();
        self.dropped().for_each(|from| groups.entry(old_key(from)).or_default()[0].push(from));
        for (to, key) in self.added().filter_map(|to| Some((to, new_key(to)?))) {
            groups.entry(key).or_default()[1].push(to);
        }
        for [old, new] in groups.values() {
            if let ([from], [to]) = (&old[..], &new[..]) {
                self.join(*from, *to);
            }
        }
    }

    /// Pairs what is still unpaired, wherever `rule(old, new)` leaves no doubt on either side.
    pub fn by(&mut self, rule: impl Fn(usize, usize) -> bool) {
        let (old, new): (Vec<_>, Vec<_>) = (self.dropped().collect(), self.added().collect());
        for &to in &new {
            let mut matches = old.iter().filter(|from| rule(**from, to));
            if let (Some(&from), None) = (matches.next(), matches.next())
                && new.iter().filter(|rival| rule(from, **rival)).count() == 1
            {
                self.join(from, to);
            }
        }
    }

    /// Pairs what an editor's rename leaves: same place, `alike`, new name. A place is the gap
    /// between two items that stayed, so that it holds when something else is added further up.
    /// Of several that are alike, it prefers one that is `untouched`.
    ///
    /// Returns the old items that may or may not have been renamed, each with one candidate.
    pub fn by_place(
        &mut self,
        alike: impl Fn(usize, usize) -> bool,
        untouched: impl Fn(usize, usize) -> bool,
    ) -> Vec<(usize, usize)> {
        let old_gaps = gaps(self.targets.iter().enumerate().map(|(from, to)| to.map(|_| from)));
        let new_gaps = gaps(self.sources.iter().copied());
        let could_be =
            |from: usize, to: usize| old_gaps[from].after == new_gaps[to].after && alike(from, to);
        self.by(|from, to| could_be(from, to) && untouched(from, to));
        self.by(could_be);
        // Several neighbours, all renamed.
        self.by(|from, to| could_be(from, to) && old_gaps[from] == new_gaps[to]);
        let doubt = |from| Some((from, self.added().find(|to| could_be(from, *to))?));
        self.dropped().filter_map(doubt).collect()
    }

    fn join(&mut self, from: usize, to: usize) {
        (self.sources[to], self.targets[from]) = (Some(from), Some(to));
    }

    /// Undoes the pairs that break a rule.
    pub fn retain(&mut self, rule: impl Fn(usize, usize) -> bool) {
        for (to, source) in self.sources.iter_mut().enumerate() {
            if let Some(from) = source.take_if(|from| !rule(*from, to)) {
                self.targets[from] = None;
            }
        }
    }

    /// The old items that nothing new is.
    pub fn dropped(&self) -> impl Iterator<Item = usize> {
        (0..self.targets.len()).filter(|from| self.targets[*from].is_none())
    }

    /// The new items that nothing old was.
    pub fn added(&self) -> impl Iterator<Item = usize> {
        (0..self.sources.len()).filter(|to| self.sources[*to].is_none())
    }

    /// Each new item that an old one became, with that one.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.sources.iter().enumerate().filter_map(|(to, from)| Some((to, (*from)?)))
    }

    /// The new item that an old item became.
    pub fn target(&self, from: usize) -> Option<usize> {
        self.targets[from]
    }

    /// Whether the items that stayed are in another order.
    pub fn is_reordered(&self) -> bool {
        !self.sources.iter().flatten().is_sorted()
    }
}

fn first_name<'a>((name, former): (&'a str, &'a str)) -> &'a str {
    if former.is_empty() { name } else { former }
}

/// Where an unpaired item lies.
#[derive(Clone, Copy, PartialEq)]
struct Gap {
    /// The old number of the paired item before it.
    after: Option<usize>,
    /// Its place among the items from that one to the next paired one, and their number.
    place: usize,
    len: usize,
}

/// Takes, for each item, its old number if it is paired.
fn gaps(paired: impl Iterator<Item = Option<usize>>) -> Vec<Gap> {
    let paired: Vec<_> = paired.collect();
    let runs = paired.chunk_by(|_, next| next.is_none());
    runs.flat_map(|run| (0..run.len()).map(|place| Gap { after: run[0], place, len: run.len() }))
        .collect()
}
