//! Which items a patch must compile again, for the base to behave as the saved source does.
//!
//! A function with a slot is simply taken over. Anything else that has changed, such as a type, a
//! signature or a constant, is baked into the code that names it, so that has changed too. This
//! spreads until it has reached only bodies. Code cannot hold a value without naming its type or
//! something whose signature does, so no code that is left in the base meets a type of the patch's.

use std::collections::BTreeMap;

use super::original::Original;
use super::source::{Item, Macros, Role, Source};
use super::uses::Uses;
use super::waiting::Early;

/// The most bytes of code in a patch. Beyond that the real build, which has a cache, is done first.
const MAX_CODE: usize = 40_000;

/// How an item comes to be in a patch.
#[derive(PartialEq)]
pub enum Way {
    /// It takes over the base's function, by this slot.
    Slot(String),
    /// It goes by its name, and all its users are in the patch too.
    Named,
    /// Likewise, as a member of an `impl` that is copied whole.
    InBlock,
    /// It has not changed, but the base cannot lend it. The base goes on using its own.
    Spare,
}

pub struct Copied<'a> {
    pub item: &'a Item,
    pub way: Way,
}

#[derive(Default)]
pub struct Change<'a> {
    /// What is to be compiled, by key.
    pub copies: BTreeMap<&'a str, Copied<'a>>,
    /// The base's items that have been removed, or that a copy replaces.
    pub outdated: Vec<&'a Item>,
}

pub fn between<'a>(
    original: &'a Original,
    uses: &'a Uses<'a>,
    old_macros: &Macros,
) -> Early<Change<'a>> {
    let (old, new) = (&original.source, uses.source);
    let (before, after) = (by_key(old, new)?, by_key(new, old)?);
    let is_same = |old: &Item, new: &Item| {
        let only_pub_differs = || {
            old.owner.is_none()
                && old.code_without_pub() == new.code_without_pub()
                && uses.is_blind_to_pub()
                && !original.withholds(old)
        };
        (old.code == new.code || only_pub_differs())
            && (old.layout == new.layout || !uses.macros.reads_line(new))
    };
    let has_twin = |it: &Item, all: &Keyed| all.get(&*it.key).is_some_and(|twin| is_same(twin, it));
    let gone: Vec<_> = before.values().copied().filter(|it| !has_twin(it, &after)).collect();
    let come: Vec<_> = after.values().copied().filter(|it| !has_twin(it, &before)).collect();

    let mut search =
        Search { original, uses, before, after, change: Change::default(), due: Due::default() };
    for &old in &gone {
        old_macros.reached_by(old).into_iter().chain([old]).try_for_each(Item::check_portable)?;
        if !search.after.contains_key(&*old.key) {
            search.remove(old)?;
        }
    }
    // An `impl` of no trait is nothing but its members.
    for &new in come.iter().filter(|it| !it.is_inherent_block()) {
        let is_alike = search.before.get(&*new.key).is_some_and(|old| old.has_head_of(new));
        search.want(new, is_alike)?;
    }
    // Windows looks for the entry in the patch alone.
    let entry = new.items().filter(|it| cfg!(windows) && it.is_entry());
    uses.macros.namesakes().chain(entry).try_for_each(|it| search.want(it, false))?;

    let withheld: Vec<_> = new.items().filter(|item| original.withholds(item)).collect();
    while search.step(&withheld)? {
        if search.due.code > MAX_CODE {
            let causes = || come.iter().chain(&gone).copied().chain(uses.macros.namesakes());
            let cause = causes().find(|it| matches!(it.role, Role::Type(_))).or(causes().next());
            cause.map_or(Ok(()), |it| Err(it.waits("changed, and too much code depends on it")))?;
        }
    }
    Ok(search.change)
}

type Keyed<'a> = BTreeMap<&'a str, &'a Item>;

/// The items of the files in which `source` differs from the `other`.
fn by_key<'a>(source: &'a Source, other: &'a Source) -> Early<Keyed<'a>> {
    let mut map = Keyed::new();
    for item in source.items_apart_from(other) {
        if map.insert(&item.key, item).is_some_and(|twin| twin.code != item.code) {
            return Err(item.waits("is declared twice"));
        }
    }
    Ok(map)
}

struct Search<'a> {
    original: &'a Original,
    uses: &'a Uses<'a>,
    before: Keyed<'a>,
    after: Keyed<'a>,
    change: Change<'a>,
    due: Due<'a>,
}

/// What is still to be done, in this order: each list may settle what is on those below it.
#[derive(Default)]
struct Due<'a> {
    /// Items whose names mean something new, and whose users are to be found.
    replaced: Vec<&'a Item>,
    /// Members to copy, unless their whole `impl` is, each with whether only its body has changed.
    members: Vec<(&'a Item, bool)>,
    /// Each `impl`, or member of one, that needs a type or a trait of the patch's own.
    unanchored: Vec<&'a Item>,
    /// Copies that may use what the base cannot lend.
    unserved: Vec<&'a Item>,
    /// How many bytes have been copied.
    code: usize,
}

impl<'a> Search<'a> {
    /// False if there was nothing left to do.
    fn step(&mut self, withheld: &[&'a Item]) -> Early<bool> {
        if let Some(item) = self.due.replaced.pop() {
            for (user, is_in_body) in self.uses.users(item) {
                self.want(user, is_in_body)?;
            }
        } else if let Some((member, is_in_body)) = self.due.members.pop() {
            self.copy(member, is_in_body)?;
        } else if let Some(item) = self.due.unanchored.pop() {
            self.anchor(item)?;
        } else if let Some(copy) = self.due.unserved.pop() {
            self.serve(copy, withheld)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// `is_in_body` says that its signature means what it did.
    fn want(&mut self, item: &'a Item, is_in_body: bool) -> Early<()> {
        if item.owner.is_none() {
            return self.copy(item, is_in_body);
        }
        self.due.members.push((item, is_in_body));
        Ok(())
    }

    fn copy(&mut self, item: &'a Item, is_in_body: bool) -> Early<()> {
        match self.way_of(item) {
            Some(Way::Named | Way::InBlock) => return Ok(()),
            Some(Way::Slot(_)) if is_in_body => return Ok(()),
            _ => {}
        }
        let key = item.key.as_str();
        let old =
            if self.after.contains_key(key) { self.before.get(key).copied() } else { Some(item) };
        if let Some(slot) = old.filter(|_| is_in_body).and_then(Item::slot) {
            return self.add(item, Way::Slot(slot));
        }
        if let Some(owner) = &item.owner {
            // No name in a patch can hide a trait's member, or a public one of the base's.
            let can_stand_alone = owner.of_trait.is_none()
                && item.conditions.is_empty()
                && old.is_none_or(Item::is_withheld);
            if !can_stand_alone {
                let block = self.uses.source.items().find(|it| it.key == owner.block);
                return block.map_or(Ok(()), |block| self.copy(block, false));
            }
        }
        self.add(item, Way::Named)?;
        if let Role::Impl(_) = item.role {
            let members = self
                .uses
                .source
                .items()
                .filter(|it| it.owner.as_ref().is_some_and(|owner| owner.block == key));
            self.due.unanchored.push(item);
            return members.into_iter().try_for_each(|member| self.add(member, Way::InBlock));
        }
        self.replace(item, old)
    }

    fn remove(&mut self, item: &'a Item) -> Early<()> {
        match item.block() {
            None if matches!(item.role, Role::Expansion(_)) => return Err(item.waits("is gone")),
            // Its items would seem unchanged.
            None if matches!(item.role, Role::Module { .. })
                && self.after.values().any(|it| it.is_module(&item.module, item.name())) =>
            {
                return Err(item.waits("has another condition"));
            }
            None => return self.replace(item, Some(item)),
            Some(block) if block.of_trait.is_some() => self.due.unanchored.push(item),
            Some(_) if item.is_inherent_block() => {}
            Some(_) if item.is_withheld() => return self.replace(item, None),
            // The base's would still win those calls.
            Some(_) => self.due.unanchored.extend(self.uses.users(item).first().map(|_| item)),
        }
        Ok(())
    }

    fn replace(&mut self, item: &'a Item, old: Option<&'a Item>) -> Early<()> {
        // To rustc, a letter with an accent is the same however it is spelt.
        if !item.name().is_ascii() {
            return Err(item.waits("is not a name in ASCII"));
        }
        self.change.outdated.extend(old);
        // A call of a member that it has lost may now go to another.
        self.due
            .replaced
            .extend(old.filter(|it| matches!(it.role, Role::Trait(_)) && it.code != item.code));
        self.due.replaced.extend(Some(item).filter(|it| !matches!(it.role, Role::Expansion(_))));
        Ok(())
    }

    /// Only its own crate can give a type an `impl`, or take one away. So the patch gets the type too.
    fn anchor(&mut self, item: &'a Item) -> Early<()> {
        let Some(block) = item.block() else { return Ok(()) };
        let mut anchors = Vec::new();
        for (place, name) in block.anchors.iter().enumerate() {
            // Code can use an `impl` without naming what is only an argument in its head.
            if place == 2 && !anchors.is_empty() {
                break;
            }
            let is_it = |it: &&Item| {
                it.name() == name
                    && matches!(it.role, Role::Type(_) | Role::Trait(_))
                    && !it.is_alias()
            };
            let mut namesakes: Vec<_> = self.uses.source.items().filter(is_it).collect();
            if namesakes.iter().any(|it| it.module == item.module) {
                namesakes.retain(|it| it.module == item.module);
            }
            if !namesakes.is_empty() || self.change.outdated.iter().any(is_it) {
                anchors.push(namesakes);
            }
        }
        if anchors.iter().any(|all| all.iter().all(|it| self.way_of(it) == Some(&Way::Named))) {
            return Ok(());
        }
        let first = anchors.first().ok_or_else(|| item.waits("is for another crate's type"))?;
        first.iter().try_for_each(|anchor| self.copy(anchor, false))
    }

    /// Adds what a copy uses and cannot get from the base.
    fn serve(&mut self, user: &'a Item, withheld: &[&'a Item]) -> Early<()> {
        self.original.check_expansions(user, &self.uses.macros)?;
        let needed =
            withheld.iter().copied().filter(|it| self.original.is_missed(it, user, self.uses));
        for item in needed.chain(self.uses.macros.reached_by(user)).collect::<Vec<_>>() {
            // Two of these would each have statics of their own.
            let has_state =
                item.mentions.plain.contains("static") || item.mentions.may_mean_anything();
            let can_be_two = matches!(item.role, Role::Macro)
                || item.owner.is_some() && item.conditions.is_empty() && !has_state;
            match self.way_of(item) {
                Some(Way::Slot(_)) if item.owner.is_none() => self.copy(item, false)?,
                Some(_) => {}
                None if can_be_two => self.add(item, Way::Spare)?,
                None => self.copy(item, item.owner.is_some())?,
            }
        }
        Ok(())
    }

    fn add(&mut self, item: &'a Item, way: Way) -> Early<()> {
        item.check_portable()?;
        if self.change.copies.insert(&item.key, Copied { item, way }).is_none() && item.is_code() {
            self.due.unserved.push(item);
            self.due.code += item.code.len();
        }
        Ok(())
    }

    fn way_of(&self, item: &Item) -> Option<&Way> {
        self.change.copies.get(item.key.as_str()).map(|copy| &copy.way)
    }
}
