//! Which items a patch must compile again, for the base to behave as the saved source does.
//!
//! A function with a slot is simply taken over. Anything else that has changed, such as a constant,
//! a `use` or a generic function, is baked into the code that names it, so that has changed too.
//! If this spreads to something that a patch cannot stand in for, there is no preview.

use std::collections::{BTreeMap, BTreeSet};

use super::source::{Item, Mentions, Module, Role, Source, is_foreign_macro};

/// An item for a patch to compile.
pub struct Copied<'a> {
    pub item: &'a Item,
    /// The slot of the base's function that it takes over. Without one, it goes by its name.
    pub slot: Option<String>,
}

/// What is to be compiled, by key.
pub type Copies<'a> = BTreeMap<&'a str, Copied<'a>>;

/// `None` if only the real build will do.
pub fn between<'a>(old: &'a Source, new: &'a Source) -> Option<Copies<'a>> {
    let mut change = Change {
        source: new,
        before: by_key(old.items_apart_from(new))?,
        after: by_key(new.items_apart_from(old))?,
        copies: Copies::new(),
        replaced: Vec::new(),
        is_opaque: new
            .items()
            .flat_map(|it| &it.mentions.macros)
            .any(|it| is_foreign_macro(it, new)),
    };
    for (key, old) in change.before.clone() {
        match change.after.get(key).copied() {
            Some(new) if new.code == old.code => {}
            Some(new) => {
                let signature = |item: &'a Item| item.function().map(|it| &it.signature);
                let is_alike = signature(old) == signature(new)
                    && old.visibility.scope == new.visibility.scope;
                (is_alike && old.is_portable).then_some(())?;
                change.copy(new, true)?;
            }
            None => change.remove(old)?,
        }
    }
    for (key, new) in change.after.clone() {
        if !change.before.contains_key(key) {
            change.copy(new, false)?;
        }
    }
    while let Some(item) = change.replaced.pop() {
        for (user, is_in_body) in users(item, new) {
            change.copy(user, is_in_body)?;
        }
    }
    change.copy_withheld_members()?;
    Some(change.copies)
}

fn by_key<'a>(items: impl Iterator<Item = &'a Item>) -> Option<BTreeMap<&'a str, &'a Item>> {
    let mut map = BTreeMap::new();
    for item in items {
        let twin = map.insert(item.key.as_str(), item);
        twin.is_none_or(|twin| twin.code == item.code).then_some(())?;
    }
    Some(map)
}

struct Change<'a> {
    source: &'a Source,
    /// The items of the files that differ.
    before: BTreeMap<&'a str, &'a Item>,
    after: BTreeMap<&'a str, &'a Item>,
    copies: Copies<'a>,
    /// Items whose names mean something new, and whose users are still to be found.
    replaced: Vec<&'a Item>,
    /// Whether the crate calls another's macro, which may use an item without a word of it here.
    is_opaque: bool,
}

impl<'a> Change<'a> {
    /// `is_in_body` says that its signature means what it did.
    fn copy(&mut self, item: &'a Item, is_in_body: bool) -> Option<()> {
        let key = item.key.as_str();
        if self.copies.get(key).is_some_and(|copy| copy.slot.is_none() || is_in_body) {
            return Some(());
        }
        item.is_portable.then_some(())?;
        let original =
            if self.after.contains_key(key) { self.before.get(key).copied() } else { Some(item) };
        let slot = original.filter(|_| is_in_body).and_then(Item::slot);
        if slot.is_none() {
            // No name in a patch can hide a trait's member, or a public one of the base's.
            let is_in_the_way = item.owner.as_ref().is_some_and(|owner| {
                owner.of_trait.is_some() || original.is_some_and(|it| !it.is_withheld())
            });
            // To rustc, a letter with an accent is the same however it is spelt.
            let may_be_missed = !item.name().is_ascii() || original.is_some() && self.is_opaque;
            (!is_in_the_way && !may_be_missed).then_some(())?;
            self.replaced.push(item);
        }
        self.copies.insert(key, Copied { item, slot });
        Some(())
    }

    fn remove(&mut self, item: &'a Item) -> Option<()> {
        let is_still_reached = item.owner.as_ref().is_some_and(|owner| {
            owner.of_trait.is_some() || !item.is_withheld() && !users(item, self.source).is_empty()
        });
        self.replaced.push(item);
        (item.is_portable && !is_still_reached && !self.is_opaque).then_some(())
    }

    /// They have not changed, so the base goes on using its own.
    fn copy_withheld_members(&mut self) -> Option<()> {
        let withheld: Vec<_> = self.source.items().filter(|item| item.is_withheld()).collect();
        let mut unseen: Vec<_> = self.copies.values().map(|copy| copy.item).collect();
        while let Some(user) = unseen.pop() {
            for &item in &withheld {
                if item.visibility.scope.contains(&user.module)
                    && user.mentions.has_member(item.name())
                    && !self.copies.contains_key(item.key.as_str())
                {
                    item.is_portable.then_some(())?;
                    self.copies.insert(&item.key, Copied { item, slot: None });
                    unseen.push(item);
                }
            }
        }
        Some(())
    }
}

/// The items that may depend on what this one's name means, each with whether only its body does.
fn users<'a>(item: &Item, source: &'a Source) -> Vec<(&'a Item, bool)> {
    let name = item.name();
    let globs = source.items().filter(|item| matches!(item.role, Role::Glob(_)));
    let with_globs: BTreeSet<&Module> = globs.map(|glob| &glob.module).collect();
    // What may stand before `::name`, for that to be this item.
    let mut doors = BTreeSet::from(["self", "super", "crate"]);
    doors.extend(with_globs.iter().chain([&&item.module]).filter_map(|it| it.names().last()));
    doors.extend(source.items().filter(|item| item.is_renaming()).map(Item::name));
    let may_be_trait = may_import_trait(item, source);

    let uses = |user: &'a Item| {
        let is_near = user.module == item.module
            || user.has_own_imports()
            || with_globs.contains(&user.module);
        let names_it = |mentions: &Mentions| match item.owner {
            Some(_) => mentions.has_member(name),
            None if user.has_own_imports() => mentions.has_item(name),
            None => {
                is_near && mentions.plain.contains(name)
                    || mentions.qualifiers(name).any(|door| doors.contains(door))
            }
        };
        // A trait that comes or goes can change any call, and is named by none.
        let may_call = user.function().is_some() || !user.mentions.dotted.is_empty();
        let is_user =
            name != "_" && names_it(&user.mentions) || may_be_trait && is_near && may_call;
        is_user.then(|| (user, user.function().is_some_and(|it| !names_it(&it.types))))
    };
    let can_see = |user: &&Item| {
        item.visibility.scope.contains(&user.module) || matches!(user.role, Role::Macro(_))
    };
    source.items().filter(can_see).filter_map(uses).collect()
}

/// Of what other crates declare, it goes by the convention that a trait's name is in camel case.
fn may_import_trait(item: &Item, source: &Source) -> bool {
    let Some(name) = item.imported_name() else { return false };
    let namesakes = || source.items().filter(|other| other.name() == name);
    let is_ours = ["crate", "super", "self"].iter().any(|it| item.mentions.plain.contains(*it));
    let is_our_type = is_ours && namesakes().any(|other| matches!(other.role, Role::Type(_)));
    namesakes().any(|other| matches!(other.role, Role::Trait) || other.is_renaming())
        || !is_our_type && name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    const CODE: &str = "
        const SPEED: f32 = 1.0;
        pub fn fly() -> f32 { SPEED }
        pub fn rest() -> bool { true && false }
        mod other {
            const SPEED: f32 = 2.0;
            pub fn swim() -> f32 { SPEED + super::fly() }
        }";

    /// The names of what is compiled again after an edit.
    fn copied(old: &str, new: &str) -> Option<String> {
        let read = |text: String| {
            Source::default().update(Path::new("src/lib.rs"), |_| false, |_| Some(text.clone()))
        };
        let (before, after) = (read(CODE.to_owned())?, read(CODE.replace(old, new))?);
        let names: Vec<_> = between(&before, &after)?.values().map(|it| it.item.name()).collect();
        Some(names.join(" "))
    }

    #[test]
    fn no_more_is_compiled_than_an_edit_reaches() {
        let nested = format!("{}2.0{}", "(".repeat(10_000), ")".repeat(10_000));
        for (old, new, expected) in [
            ("pub fn fly() -> f32 {", "/// Up.\npub fn fly()->f32{ // Away.\n", Some("")),
            ("mod other", "#[cfg(test)] mod tests { struct New; } mod other", Some("")),
            ("{ SPEED }", "{ -SPEED }", Some("fly")),
            ("&&", "& &", Some("rest")),
            ("1.0", "3.0", Some("fly SPEED")),
            ("2.0", "3.0", Some("swim SPEED")),
            ("fly() -> f32", "fly() -> f64", None),
            ("mod other", "struct New; mod other", None),
            ("{ SPEED }", "{ SPEED", None),
            ("2.0", &nested, None),
        ] {
            assert_eq!(copied(old, new).as_deref(), expected, "{new:.60}");
        }
    }
}
