//! The names that a run of tokens mentions.

use std::collections::{BTreeMap, BTreeSet};

use super::rules::{self, KNOWN_CRATES};
use super::tokens::{Token, unraw};

/// Every name that some code may refer to. It errs toward too many: a local variable counts, and so
/// does each word in a string, which a format string may capture.
#[derive(Clone, Default)]
pub struct Mentions {
    /// `name`
    pub plain: BTreeSet<String>,
    /// `qualifier::name`, by the name.
    qualified: BTreeMap<String, BTreeSet<String>>,
    /// `.name`
    pub dotted: BTreeSet<String>,
    /// `name(..)` or `name::<T>`, with a dot before it or not.
    pub called: BTreeSet<String>,
    /// What `name::` never is: the names that end a path.
    pub finals: BTreeSet<String>,
    /// `name!(..)`. One from a crate that is not known has its qualifier too.
    pub macros: BTreeSet<String>,
    /// `macro_rules! name`
    pub defined: BTreeSet<String>,
    /// In a macro's definition: `fn name`, `struct Name` and the like.
    pub declared: Vec<String>,
    /// The last names of paths that are not called: `name` in `.map(Self::name)`.
    pub uncalled: BTreeSet<String>,
    /// `*const T`, `&raw const` or `{:p}`
    pub has_raw_addresses: bool,
    /// `fn(..)`
    pub has_fn_pointers: bool,
}

impl Mentions {
    pub fn add(&mut self, tokens: &[Token]) {
        let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
        let around = |index: usize| [-2, -1, 0, 1, 2].map(|by| text(index.wrapping_add_signed(by)));
        for index in 0..tokens.len() {
            match around(index) {
                ["macro_rules", "!", name, ..] => drop(self.defined.insert(unraw(name).into())),
                [_, _, "if" | "while" | "match" | "return" | "break", ..] => {}
                [from, "::", name, "!", "(" | "[" | "{"] if !rules::has(KNOWN_CRATES, from) => {
                    self.macros.insert(format!("{from}::{name}"));
                }
                [_, _, name, "!", "(" | "[" | "{"] => self.macros.extend(words(name)),
                [_, "*" | "raw", "const", ..] => self.has_raw_addresses = true,
                [_, _, "fn", "(", _] => self.has_fn_pointers = true,
                [_, _, token, ..] => self.has_raw_addresses |= token.contains(":p}"),
            }
        }
        if !self.defined.is_empty() {
            self.declared.extend(rules::declared_in(tokens).iter().map(|it| it.0.to_owned()));
        }
        let is_loose = self.may_mean_anything();
        for index in 0..tokens.len() {
            let [from, before, token, after, next] = around(index);
            // These declare a name, or give a field its value.
            if (before == "fn" || after == ":") && !is_loose || token.starts_with('\'') {
                continue;
            }
            let goes_on = ["(", "::", "!", "."].contains(&after) && next != "<";
            for word in words(token) {
                // A macro may put anything before a name, and a derive may read a string as a path.
                if is_loose || token.contains("::") {
                    self.qualify(word.clone(), "crate");
                    self.plain.insert(word.clone());
                }
                let has_arguments = after == "::" && next == "<";
                if is_loose || after == "(" || has_arguments {
                    self.called.insert(word.clone());
                }
                if is_loose || after != "::" || has_arguments {
                    self.finals.insert(word.clone());
                }
                if before != "." && !goes_on && !token.contains('"') {
                    self.uncalled.insert(word.clone());
                }
                match before {
                    "." => self.dotted.insert(word),
                    "::" => self.qualify(word, unraw(from)),
                    _ => self.plain.insert(word),
                };
            }
        }
    }

    fn qualify(&mut self, name: String, qualifier: &str) -> bool {
        self.qualified.entry(name).or_default().insert(qualifier.to_owned())
    }

    /// Whether some of it is for a macro to read, and need not be Rust.
    pub fn may_mean_anything(&self) -> bool {
        !self.defined.is_empty() || !self.macros.iter().all(|name| rules::is_known_macro(name))
    }

    pub fn extend(&mut self, other: &Self) {
        self.finals.extend(other.finals.iter().cloned());
        self.plain.extend(other.plain.iter().cloned());
        for (name, qualifiers) in &other.qualified {
            qualifiers.iter().for_each(|qualifier| _ = self.qualify(name.clone(), qualifier));
        }
    }

    /// What comes before `::name`, each time.
    pub fn qualifiers<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.qualified.get(name).into_iter().flatten().map(String::as_str)
    }

    /// All that comes before a `::`.
    pub fn doors(&self) -> impl Iterator<Item = &str> {
        self.qualified.values().flatten().map(String::as_str)
    }

    /// Whether they may refer to an item of a module by this name.
    pub fn has_item(&self, name: &str) -> bool {
        self.plain.contains(name) || self.qualifiers(name).next().is_some()
    }

    /// Whether they may call a method of this name by its dot.
    pub fn has_method(&self, name: &str) -> bool {
        self.dotted.contains(name) && self.called.contains(name)
    }

    /// Whether they may refer to a method or an associated item by this name.
    pub fn has_member(&self, name: &str) -> bool {
        self.has_method(name) || self.qualifiers(name).next().is_some()
    }

    /// Every name for which [`Self::has_item`] holds.
    pub fn items(&self) -> impl Iterator<Item = &str> {
        self.plain.iter().chain(self.qualified.keys()).map(String::as_str)
    }
}

/// The names in a token. In a string, that is whatever a format string could capture.
fn words(token: &str) -> Vec<String> {
    let string = token.contains('\\').then(|| syn::parse_str::<syn::LitStr>(token).ok()).flatten();
    let text = string.map_or_else(|| unraw(token).to_owned(), |string| string.value());
    let is_gap =
        |it: char| it.is_whitespace() || it.is_ascii() && !it.is_alphanumeric() && it != '_';
    // As in `{score:0DIGITS$}`.
    let names = text.split(is_gap).map(|word| word.trim_start_matches('0'));
    names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
}
