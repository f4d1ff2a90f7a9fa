//! What a call of a macro may come to, without expanding it.
//!
//! The crate's own macros are read like any code. Another crate's can name only what is a word
//! somewhere in the dependencies' macros.

use std::collections::HashSet;

use super::rules::{has, is_known_macro};
use super::{Item, Role, Source};

/// The words in the dependencies' macros.
#[derive(Default)]
pub struct Words(HashSet<String>);

impl Words {
    /// Takes in a dependency's file. All of a procedural macro's crate may go into what it writes.
    pub fn add(&mut self, text: &str, is_procedural: bool) {
        if !is_procedural && !text.contains("macro_rules") && !text.contains("quote") {
            return;
        }
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let words = code.flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && it != '_'));
        let words = words.map(|word| word.trim_start_matches('0'));
        for word in words.chain(text.contains("line!").then_some("line!")) {
            if !self.0.contains(word) {
                self.0.insert(word.to_owned());
            }
        }
    }
}

/// The macros that one version of the crate can call.
pub struct Macros<'a> {
    pub own: Vec<&'a Item>,
    foreign: &'a Words,
}

impl<'a> Macros<'a> {
    pub fn of(source: &'a Source, foreign: &'a Words) -> Self {
        Self { own: source.items().filter(|it| matches!(it.role, Role::Macro)).collect(), foreign }
    }

    /// The crate's own that an item may call, by way of others too.
    pub fn reached_by(&self, item: &Item) -> Vec<&'a Item> {
        let (mut reached, mut rest, mut done) = (Vec::<&Item>::new(), self.own.clone(), 0);
        let mut caller = Some(item).filter(|item| item.mentions.may_mean_anything());
        while let Some(Item { mentions, .. }) = caller {
            reached.extend(rest.extract_if(.., |it| mentions.has_item(it.name())));
            (caller, done) = (reached.get(done).copied(), done + 1);
        }
        reached
    }

    /// Whether an item calls another crate's macro that may put this word in it.
    pub fn may_write(&self, item: &Item, word: &str) -> bool {
        let stds = "include_str include_bytes env option_env line file module_path";
        let is_foreign = |name: &String| {
            !(is_known_macro(name) || has(stds, name) || item.mentions.defined.contains(name))
                && self.own.iter().all(|own| own.name() != name)
        };
        item.mentions.macros.iter().any(is_foreign) && self.foreign.0.contains(word)
    }

    /// Whether an item may do something else once it has been moved to another line.
    pub fn reads_line(&self, item: &Item) -> bool {
        let reads = |it: &Item| it.mentions.has_item("line") || self.may_write(it, "line!");
        reads(item) || self.reached_by(item).into_iter().any(reads)
    }

    /// Those that share a name. Which of them a call gets depends on where it stands.
    pub fn namesakes(&self) -> impl Iterator<Item = &'a Item> {
        let count = |name: &str| self.own.iter().filter(|it| it.name() == name).count();
        self.own.iter().copied().filter(move |it| count(it.name()) > 1)
    }
}
