//! The source of a patch: the crate, cut down to the copied items and the names that they need.
//!
//! Modules, `use` lines and visibilities are the crate's own, so each name is resolved as in the real
//! build. Only where it comes to an item that is not copied does it go on into the base:
//!
//! ```text
//! mod physics { pub use __base::physics::Physics; }
//! mod shoot { use crate::physics::Physics;  const _: () = { fn shoot(..) {..}  SLOT = shoot }; }
//! ```
//!
//! A copy keeps its file, line and column. All else is written on whichever line has been reached.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::change::{self, Change, Copied, Way};
use super::original::{Files, Original};
use super::pointers;
use super::source::{File, Item, Macros, Module, Owner, Role, Source, Type, Words};
use super::uses::Uses;
use super::waiting::Early;

/// Starts the name of each scope that a patch puts around a function.
pub const SCOPE: &str = "__Patch";

/// The files of a patch. `foreign` are the words of the dependencies' macros.
pub fn write(original: &Original, source: &Source, foreign: &Words) -> Early<Files> {
    let uses = Uses::of(source, foreign);
    let Change { mut copies, outdated } =
        change::between(original, &uses, &Macros::of(&original.source, foreign))?;
    copies.retain(|_, copy| copy.item.is_code());
    let code = copies.values().map(|copy| copy.item);
    pointers::check(
        code.filter(|it| matches!(it.role, Role::Function(_) | Role::Value(_))),
        source,
    )?;
    let homes = source.files.iter().map(|(path, file)| (&file.module, (path.as_path(), &**file)));
    let mut patch = Patch {
        homes: homes.collect(),
        with_code: copies.values().map(|copy| &copy.item.module).collect(),
        copies,
        kept: BTreeSet::new(),
        files: Files::new(),
    };
    patch.keep_what_is_named(&uses.macros);
    patch.write_file(
        &Module::default(),
        &outdated.into_iter().filter_map(withdraw).collect::<String>(),
    );
    Ok(patch.files)
}

struct Patch<'a> {
    /// The file of each module that has one.
    homes: BTreeMap<&'a Module, (&'a Path, &'a File)>,
    copies: BTreeMap<&'a str, Copied<'a>>,
    with_code: BTreeSet<&'a Module>,
    /// The keys of the items that keep their names.
    kept: BTreeSet<&'a str>,
    files: Files,
}

impl<'a> Patch<'a> {
    /// Follows names from the root down and along imports, until they lead nowhere new.
    fn keep_what_is_named(&mut self, macros: &Macros<'a>) {
        let code = || self.copies.values().map(|copy| copy.item);
        let mut names: BTreeSet<_> =
            code().flat_map(|item| item.mentions.items().chain(item.module.names())).collect();
        let callers: Vec<_> = code().filter(|it| it.mentions.may_mean_anything()).collect();
        let mut has_globs = code().any(Item::has_own_imports);
        // A macro can be reached by its name alone, from another module.
        let mut candidates: Vec<_> =
            self.items_of(&Module::default()).chain(macros.own.clone()).collect();
        loop {
            let is_needed = |item: &mut &Item| {
                // A trait does its work without being named.
                let traits_matter = has_globs || self.with_code.contains(&item.module);
                let is_written = || callers.iter().any(|it| macros.may_write(it, item.name()));
                item.owner.is_none()
                    && match item.role {
                        Role::Glob(_) => true,
                        Role::Import(_) | Role::Trait(_) if traits_matter => true,
                        Role::Impl(_) | Role::Expansion(_) => false,
                        _ => item.name() != "_" && (names.contains(item.name()) || is_written()),
                    }
            };
            let needed: Vec<_> = candidates.extract_if(.., is_needed).collect();
            if needed.is_empty() {
                return;
            }
            for item in needed {
                self.kept.insert(&item.key);
                has_globs |= matches!(item.role, Role::Glob(_));
                match item.role {
                    Role::Import(_) | Role::Glob(_) => names.extend(item.mentions.items()),
                    Role::Macro => names.extend(item.module.names()),
                    Role::Module { .. } => {
                        candidates.extend(self.items_of(&item.module.child(&item.spelling)));
                    }
                    _ => {}
                }
            }
        }
    }

    fn home(&self, module: &Module) -> (&'a Path, &'a File) {
        self.homes.get(module).copied().unwrap_or_else(|| self.home(&module.parent()))
    }

    fn items_of(&self, module: &Module) -> impl Iterator<Item = &'a Item> + use<'a> {
        let (file, module) = (self.home(module).1, module.clone());
        file.items.iter().filter(move |item| item.module == module)
    }

    fn write_file(&mut self, module: &Module, tail: &str) {
        let (path, file) = self.home(module);
        let mut page = Page { original: &file.text, text: String::new() };
        self.write_module(module, &mut page);
        self.files.insert(path.to_owned(), page.text + tail);
    }

    fn write_module(&mut self, module: &Module, page: &mut Page) {
        for item in self.items_of(module) {
            let copy = self.copies.get(item.key.as_str());
            if let Some(copy) = copy.filter(|it| it.way != Way::InBlock) {
                page.copy(item, &copy.way, &self.scope_for(item));
            }
            let has_its_name = copy.is_some_and(|it| !matches!(it.way, Way::Slot(_)));
            if !self.kept.contains(item.key.as_str()) || has_its_name {
                continue;
            }
            let (head, name) = (item.conditions.clone() + &item.visibility.spell(), &item.spelling);
            match &item.role {
                Role::Import(path) | Role::Glob(path) => page.put(&format!("{head} use {path};")),
                Role::Module { is_inline: true } => {
                    page.put(&format!("{head} mod {name} {{"));
                    self.write_module(&module.child(name), page);
                    page.put("}");
                }
                Role::Module { is_inline: false } => {
                    page.put(&format!("{head} mod {name};"));
                    self.write_file(&module.child(name), "");
                }
                Role::Macro => page.put_in_place(item),
                // A `use` would bring the base's namesake along, as with `mod draw` and `fn draw`.
                _ if self.items_of(module).any(|it| {
                    it.owner.is_none() && it.name() == item.name() && it.key != item.key
                }) =>
                {
                    let (from, conditions) =
                        (format!("{SCOPE}Lent{}", item.bytes.start), &item.conditions);
                    page.put(&format!(
                        "{conditions} mod {from} {{ pub use ::__base{}::{name}; }}",
                        module.0
                    ));
                    page.put(&format!("{head} use self::{from}::*;"));
                }
                _ => page.put(&format!("{head} use ::__base{}::{name};", module.0)),
            }
        }
        self.import_members(module, page);
    }

    /// A member's trait is in scope wherever the member can be seen. It is handed up from module to
    /// module, because the way to it may be private.
    fn import_members(&self, module: &Module, page: &mut Page) {
        for item in self.copies.values().filter(|it| it.way != Way::InBlock).map(|it| it.item) {
            let (scope, name) = (&item.visibility.scope, self.scope_for(item));
            let is_inherent = item.owner.as_ref().is_some_and(|owner| owner.of_trait.is_none());
            if !is_inherent || !scope.contains(module) || item.module == *module {
                continue;
            }
            if module.contains(&item.module) {
                let child = item.module.0[module.0.len()..].split("::").nth(1).unwrap_or_default();
                page.put(&format!("{} use self::{child}::{name};", item.visibility.spell()));
            } else {
                page.put(&format!("use crate{}::{name} as _;", scope.0));
            }
        }
    }

    fn scope_for(&self, item: &Item) -> String {
        format!("{SCOPE}{}", self.copies.range(..item.key.as_str()).count())
    }
}

/// A file of the patch, written from the top down.
struct Page<'a> {
    original: &'a str,
    text: String,
}

impl Page<'_> {
    fn put(&mut self, text: &str) {
        self.text += text;
    }

    fn copy(&mut self, item: &Item, way: &Way, name: &str) {
        let slot = if let Way::Slot(slot) = way { Some(slot) } else { None };
        let Some(owner) = &item.owner else {
            let Some(slot) = slot else { return self.put_in_place(item) };
            self.put(&format!("{} const {name}: () = {{", item.conditions));
            self.put_in_place(item);
            return self.put(&(fill(slot, "", &item.spelling) + "};"));
        };
        // Only its own crate can add to a type, so a member goes into a trait. That keeps `self` and
        // `Self`; and if another trait has the same name to offer, the patch does not compile.
        let Owner { generics, arguments, self_type, where_clause, of_trait, types, .. } = owner;
        let declaration = match &item.role {
            Role::Function(function) => &function.declaration,
            Role::Value(declaration) => declaration,
            _ => return,
        };
        if let Some(path) = of_trait {
            self.put(&format!("const _: () = {{ use {path} as _;"));
        }
        let visibility = item.visibility.spell();
        self.put(&format!("{visibility} trait {name}{generics}: Sized {where_clause} {{"));
        types.iter().for_each(|(name, _)| self.put(&format!("type {name};")));
        self.put(&format!("{declaration}; }}"));
        self.put(&format!("impl{generics} {name}{arguments} for {self_type} {where_clause} {{"));
        types.iter().for_each(|(name, value)| self.put(&format!("type {name} = {value};")));
        self.put_in_place(item);
        self.put("}");
        if let Some(slot) = slot {
            let function = format!("<{self_type} as {name}{arguments}>::{}", item.spelling);
            self.put(&format!("const _: () = {{ {} }};", fill(slot, generics, &function)));
        }
        if of_trait.is_some() {
            self.put("};");
        }
    }

    fn put_in_place(&mut self, item: &Item) {
        let place = |text: &str| {
            let line = text.rsplit('\n').next().unwrap_or_default();
            (text.matches('\n').count(), line.chars().count())
        };
        let (line, column) = place(&self.original[..item.bytes.start]);
        self.text += &"\n".repeat(line.saturating_sub(place(&self.text).0));
        self.text += &" ".repeat(column.saturating_sub(place(&self.text).1));

        let mut copy = self.original[item.bytes.clone()].to_owned();
        if item.owner.is_some() {
            // A trait's members are neither `pub` nor `const fn`.
            let constness = item.function().and_then(|function| function.constness.as_ref());
            for word in constness.into_iter().chain([&item.visibility.bytes]) {
                let start = word.start - item.bytes.start;
                copy.replace_range(start..start + word.len(), &" ".repeat(word.len()));
            }
        }
        self.put(&copy);
    }
}

/// Code that takes a type of the base's out of the schema.
fn withdraw(item: &Item) -> Option<String> {
    let Item {
        conditions,
        module,
        spelling,
        role: Role::Type(Type { may_be_pooled: true, .. }),
        ..
    } = item
    else {
        return None;
    };
    Some(format!(
        "{conditions} const _: () = {{ use ::hotshot_api::describe::{{Outdated, TypeId, submit}}; \
         submit! {{ Outdated(TypeId::of::<::__base{}::{spelling}>()) }} }};",
        module.0
    ))
}

/// Code that the system runs as it loads the patch, to point a slot at a function.
fn fill(slot: &str, generics: &str, function: &str) -> String {
    let section = if cfg!(windows) { ".CRT$XCU" } else { ".init_array" };
    format!(
        "extern \"C\" fn __fill{generics}() {{ unsafe {{ ::__base::{slot} = {function} as *const () }} }} \
         #[used] #[unsafe(link_section = {section:?})] static __FILL: extern \"C\" fn() = __fill;"
    )
}
