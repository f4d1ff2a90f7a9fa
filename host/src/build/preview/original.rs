//! The source of a base: the crate line for line, opened up for patches.
//!
//! ```text
//! fn shoot(speed: f32) { .. }      pub fn shoot(speed: f32) { if SLOT is set { return SLOT(speed) } { .. } }
//! ```
//!
//! Items and fields become public, except where that could change what a name means.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;

use super::source::{Item, Module, Role, Source, unraw};

/// The text of each file of a crate to compile.
pub type Files = BTreeMap<PathBuf, String>;

/// The crate from which a base was made.
pub struct Original {
    pub source: Source,
    /// Fields that stay private, each with the scope from which a patch would miss it.
    withheld_fields: Vec<(String, Module)>,
    /// Names that macros may declare, of which a patch knows nothing.
    from_macros: BTreeSet<String>,
}

impl Original {
    /// Also returns the base's files.
    pub fn open_up(source: Source) -> (Self, Files) {
        let (globbed, derefs) = (Globbed::of(&source), may_deref(&source));
        let mut original = Self {
            source: source.clone(),
            withheld_fields: Vec::new(),
            from_macros: BTreeSet::new(),
        };
        let mut files = Files::new();
        for (path, file) in &source.files {
            let mut edits = Vec::new();
            for item in &file.items {
                let visibility = match (&item.role, &item.owner) {
                    (Role::Import(_) | Role::Glob(_) | Role::Macro(_) | Role::Other, _) => None,
                    (_, Some(owner)) if owner.of_trait.is_some() => None,
                    _ if item.is_withheld() => {
                        item.visibility.scope.is_root().then_some("pub(crate) ")
                    }
                    _ => (!globbed.would_leak(item)).then_some("pub "),
                };
                edits.extend(
                    visibility.map(|text| (item.visibility.bytes.clone(), text.to_owned())),
                );
                edits.extend(hook(item).into_iter().flatten());
                match &item.role {
                    Role::Macro(names) => original.from_macros.extend(names.iter().cloned()),
                    Role::Type(fields) => {
                        for (name, visibility) in fields {
                            // Where a field cannot be seen, its name may reach one of the target's.
                            if derefs.contains(item.name()) && !visibility.scope.is_root() {
                                let scope = visibility.scope.clone();
                                original.withheld_fields.push((unraw(name).to_owned(), scope));
                            } else {
                                edits.push((visibility.bytes.clone(), "pub ".to_owned()));
                            }
                        }
                    }
                    _ => {}
                }
            }
            let tail = if file.module.is_root() { slots(&source) } else { String::new() };
            files.insert(path.clone(), apply(&file.text, edits) + &tail);
        }
        (original, files)
    }

    /// Whether all that the item mentions means the same from a patch.
    pub fn can_serve(&self, item: &Item) -> bool {
        let mentions = &item.mentions;
        let misses = |(field, scope): &(String, Module)| {
            scope.contains(&item.module) && mentions.dotted.contains(field)
        };
        !self.withheld_fields.iter().any(misses)
            && mentions.dotted.is_disjoint(&self.from_macros)
            && !mentions.items().any(|name| self.from_macros.contains(name))
    }
}

/// Makes a function hand its calls to a patch. The body keeps a block of its own, in which it may
/// declare items that hide the parameters.
fn hook(item: &Item) -> Option<[(Range<usize>, String); 2]> {
    let (slot, function) = (item.slot()?, item.function()?);
    let (arguments, Range { start, end }) = (function.arguments.as_ref()?, function.body.clone());
    let (types, arguments) = ("_,".repeat(arguments.len()), arguments.join(","));
    let opening = format!(
        "{{ let __patch = unsafe {{ crate::{slot} }}; if !__patch.is_null() {{ return unsafe {{ \
         ::core::mem::transmute::<*const (), fn({types}) -> _>(__patch)({arguments}) }}; }} "
    );
    Some([(start..start, opening), (end..end, "}".to_owned())])
}

/// A patch fills its slots while it is being loaded, before any code can read them.
fn slots(source: &Source) -> String {
    let slots: BTreeSet<_> = source.items().filter_map(Item::slot).collect();
    let names = slots.iter().filter_map(|path| path.rsplit("::").next());
    let slots = names.map(|name| format!("pub static mut {name}: *const () = 0 as _;\n"));
    format!("\npub mod __slots {{\n{}}}\n", slots.collect::<String>())
}

fn apply(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(bytes, _)| bytes.start);
    let (mut edited, mut done) = (String::new(), 0);
    for (bytes, replacement) in edits {
        edited.extend([&text[done..bytes.start], &replacement]);
        done = bytes.end;
    }
    edited + &text[done..]
}

/// The names of all the types that may implement `Deref`.
fn may_deref(source: &Source) -> BTreeSet<&str> {
    let names_deref = |item: &&Item| item.mentions.has_item("Deref");
    if !source.items().any(|item| names_deref(&item)) {
        return BTreeSet::new();
    }
    let is_renamed = source.items().any(|item| item.is_renaming() && names_deref(&item));
    // An alias or a macro may stand between the `impl` and its type.
    let suspects = source.items().filter(|item| {
        names_deref(item)
            || is_renamed
            || item.is_renaming()
            || matches!(item.role, Role::Macro(_))
            || matches!(&item.role, Role::Type(fields) if fields.is_empty())
    });
    suspects.flat_map(|item| item.mentions.items()).collect()
}

/// What `use module::*` would newly bring in, were the module's items public.
struct Globbed<'a> {
    /// The names in the paths of globs, and of imports that may lead to one under another name.
    modules: BTreeSet<&'a str>,
    /// The items that see a glob, each with the names that its own module declares.
    onlookers: Vec<(&'a Item, BTreeSet<&'a str>)>,
}

impl<'a> Globbed<'a> {
    fn of(source: &'a Source) -> Self {
        let is_glob = |item: &Item| matches!(item.role, Role::Glob(_));
        let imports = source
            .items()
            .filter(|item| is_glob(item) || item.is_renaming() || item.has_own_imports());
        let mut onlookers = Vec::new();
        for file in source.files.values() {
            for item in &file.items {
                let beside = || file.items.iter().filter(|other| other.module == item.module);
                if item.has_own_imports() {
                    onlookers.push((item, BTreeSet::new()));
                } else if beside().any(is_glob) {
                    let declared = beside().filter(|other| other.owner.is_none());
                    onlookers.push((item, declared.map(Item::name).collect()));
                }
            }
        }
        Self { modules: imports.flat_map(|item| item.mentions.items()).collect(), onlookers }
    }

    fn would_leak(&self, item: &Item) -> bool {
        let (name, scope) = (item.name(), &item.visibility.scope);
        let is_caught = |(onlooker, declared): &(&Item, BTreeSet<&str>)| {
            !scope.contains(&onlooker.module)
                && (matches!(item.role, Role::Trait)
                    || onlooker.mentions.plain.contains(name) && !declared.contains(name))
        };
        item.module.names().last().is_some_and(|module| self.modules.contains(module))
            && self.onlookers.iter().any(is_caught)
    }
}
