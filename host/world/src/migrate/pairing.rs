//! Decides which old thing each new thing is: fields, variants, pools and prefabs alike.

/// Pairs two lists by one rule after another, strongest first.
pub struct Pairing {
    /// For each new item, the old item that it is.
    pub sources: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl Pairing {
    pub fn new(old_len: usize, new_len: usize) -> Self {
        Self { sources: vec![None; new_len], taken: vec![false; old_len] }
    }

    /// Pairs by `#[was]` hints and then by name. Each item is `(name, former name)`, where the former
    /// name is empty or the name itself if there is no hint.
    pub fn by_name(old: &[(&str, &str)], new: &[(&str, &str)]) -> Self {
        let mut pairing = Self::new(old.len(), new.len());
        // A hint that the old schema had too was followed at an earlier reload. Following it again
        // would steal the values of whatever has taken the former name since.
        let fresh: Vec<bool> =
            new.iter().map(|item| item.0 != item.1 && !old.contains(item)).collect();
        pairing.by(|old_item, new_item| fresh[new_item] && new[new_item].1 == old[old_item].0);
        pairing.by(|old_item, new_item| new[new_item].0 == old[old_item].0);
        // Renamed again under the same hint, or renamed back.
        pairing.by(|old_item, new_item| first_name(new[new_item]) == first_name(old[old_item]));
        pairing
    }

    /// Pairs what is still unpaired, wherever `rule(old, new)` leaves no doubt on either side.
    pub fn by(&mut self, rule: impl Fn(usize, usize) -> bool) {
        let old: Vec<usize> = self.dropped().collect();
        let new: Vec<usize> =
            (0..self.sources.len()).filter(|new| self.sources[*new].is_none()).collect();
        for &new_item in &new {
            let mut matches = old.iter().filter(|old_item| rule(**old_item, new_item));
            if let (Some(&old_item), None) = (matches.next(), matches.next())
                && new.iter().filter(|rival| rule(old_item, **rival)).count() == 1
            {
                self.sources[new_item] = Some(old_item);
                self.taken[old_item] = true;
            }
        }
    }

    /// Undoes a pair.
    pub fn part(&mut self, new_item: usize) {
        if let Some(old_item) = self.sources[new_item].take() {
            self.taken[old_item] = false;
        }
    }

    /// The old items that nothing new is.
    pub fn dropped(&self) -> impl Iterator<Item = usize> {
        (0..self.taken.len()).filter(|old_item| !self.taken[*old_item])
    }

    /// The new item that an old item became.
    pub fn target(&self, old_item: usize) -> Option<usize> {
        self.sources.iter().position(|source| *source == Some(old_item))
    }

    /// Whether the items that stayed are in another order.
    pub fn is_reordered(&self) -> bool {
        !self.sources.iter().flatten().is_sorted()
    }
}

fn first_name<'a>((name, former): (&'a str, &'a str)) -> &'a str {
    if former.is_empty() { name } else { former }
}
