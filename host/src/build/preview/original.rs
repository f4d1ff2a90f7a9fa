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

use super::source::{Item, Macros, Module, Role, Source, Type, unraw};
use super::uses::Uses;
use super::waiting::Early;

/// The text of each file of a crate to compile.
pub type Files = BTreeMap<PathBuf, String>;

/// The crate from which a base was made.
pub struct Original {
    pub source: Source,
    /// The keys of the items that stay private, since a glob would bring them in.
    hidden: BTreeSet<String>,
    /// By the key of their type: fields that stay private, each with the scope that would miss it.
    hidden_fields: BTreeMap<String, Vec<(String, Module)>>,
}

impl Original {
    /// Also returns the base's files.
    pub fn open_up(source: Source) -> (Self, Files) {
        let (globbed, derefs) = (Globbed::of(&source), may_deref(&source));
        let mut original = Self {
            source: source.clone(),
            hidden: BTreeSet::new(),
            hidden_fields: BTreeMap::new(),
        };
        let mut files = Files::new();
        for (path, file) in &source.files {
            let mut edits = Vec::new();
            for item in &file.items {
                let visibility = match (&item.role, &item.owner) {
                    (Role::Import(_) | Role::Glob(_) | Role::Impl(_) | Role::Other, _) => None,
                    (Role::Macro | Role::Expansion(_), _) => None,
                    (_, Some(owner)) if owner.of_trait.is_some() => None,
                    _ if item.is_withheld() => {
                        item.visibility.scope.is_root().then_some("pub(crate) ")
                    }
                    _ if globbed.would_leak(item) => {
                        original.hidden.extend(item.is_code().then(|| item.key.clone()));
                        None
                    }
                    _ => Some("pub "),
                };
                edits.extend(
                    visibility.map(|text| (item.visibility.bytes.clone(), text.to_owned())),
                );
                edits.extend(hook(item).into_iter().flatten());
                let Role::Type(Type { fields, .. }) = &item.role else { continue };
                for (name, visibility) in fields {
                    // Where a field cannot be seen, its name may reach one of the target's.
                    if derefs.contains(item.name()) && !visibility.scope.is_root() {
                        let hidden = original.hidden_fields.entry(item.key.clone()).or_default();
                        hidden.push((unraw(name).to_owned(), visibility.scope.clone()));
                    } else {
                        edits.push((visibility.bytes.clone(), "pub ".to_owned()));
                    }
                }
            }
            let tail = if file.module.is_root() { slots(&source) } else { String::new() };
            files.insert(path.clone(), apply(&file.text, edits) + &tail);
        }
        (original, files)
    }

    /// Whether the base keeps some or all of an item to itself.
    pub fn withholds(&self, item: &Item) -> bool {
        item.is_withheld()
            || self.hidden.contains(&item.key)
            || self.hidden_fields.contains_key(&item.key)
    }

    /// Whether a copy of `user` would miss what it [withholds](Self::withholds) of an item.
    pub fn is_missed(&self, item: &Item, user: &Item, uses: &Uses) -> bool {
        let (mentions, may_write) = (&user.mentions, |name| uses.macros.may_write(user, name));
        if item.owner.is_some() {
            return item.can_be_seen_by(user)
                && (uses.names_member(mentions, item) || may_write(item.name()));
        }
        let is_named = mentions.has_item(item.name()) || may_write(item.name());
        let is_in_scope = matches!(item.role, Role::Trait(_)) && item.module == user.module;
        let mut fields = self.hidden_fields.get(&item.key).into_iter().flatten();
        (is_named || is_in_scope) && self.hidden.contains(&item.key)
            || fields.any(|(field, scope)| {
                (scope.contains(&user.module) || matches!(user.role, Role::Macro))
                    && (is_named || mentions.dotted.contains(field) || may_write(field))
            })
    }

    /// Makes sure that a copy needs nothing private of what a macro has put among the base's items.
    pub fn check_expansions(&self, user: &Item, macros: &Macros) -> Early<()> {
        for call in self.source.items() {
            let Role::Expansion(names) = &call.role else { continue };
            let rules = macros.reached_by(call);
            let declared = rules.iter().flat_map(|it| &it.mentions.declared);
            let is_known = |name: &str| {
                self.source.items().any(|it| it.name() == name && it.module == call.module)
                    || is_built_in(name)
            };
            let is_used = |name: &&str| {
                (user.mentions.plain.contains(*name) || user.mentions.dotted.contains(*name))
                    && !is_known(name)
            };
            if let Some(name) = names.iter().chain(declared).map(String::as_str).find(is_used) {
                return Err(
                    user.waits(&format!("uses `{name}`, which `{}` may declare", call.name()))
                );
            }
            if call.module == user.module
                && rules.iter().chain([&call]).any(|it| it.mentions.plain.contains("use"))
            {
                return Err(call.waits("may bring a trait into scope"));
            }
        }
        Ok(())
    }
}

/// Whether no item is ever given this name.
fn is_built_in(word: &str) -> bool {
    let number = word
        .strip_prefix(['f', 'i', 'u'])
        .is_some_and(|it| it == "size" || it.parse::<u8>().is_ok());
    number || ["bool", "char", "str"].contains(&word) || syn::parse_str::<syn::Ident>(word).is_err()
}

/// Makes a function hand its calls to a patch. The body keeps a block of its own, in which it may
/// declare items that hide the parameters.
fn hook(item: &Item) -> Option<Vec<(Range<usize>, String)>> {
    let (slot, function) = (item.slot()?, item.function()?);
    let (arguments, Range { start, end }) = (function.arguments.as_ref()?, function.body.clone());
    // A `_` gets a name, to be passed on by.
    let suffix =
        |(name, at): &(String, usize)| if name == "_" { format!("_{at}") } else { String::new() };
    let suffixes = arguments.iter().filter(|it| it.0 == "_").map(|it| (it.1..it.1, suffix(it)));
    let types = "_,".repeat(arguments.len());
    let arguments: String = arguments.iter().map(|it| format!("{}{},", it.0, suffix(it))).collect();
    let opening = format!(
        "{{ let __patch = unsafe {{ crate::{slot} }}; if !__patch.is_null() {{ return unsafe {{ \
         ::core::mem::transmute::<*const (), fn({types}) -> _>(__patch)({arguments}) }}; }} "
    );
    Some(suffixes.chain([(start..start, opening), (end..end, "}".to_owned())]).collect())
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
            || matches!(item.role, Role::Macro | Role::Expansion(_))
            || item.is_alias()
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
                && (matches!(item.role, Role::Trait(_))
                    || onlooker.mentions.plain.contains(name) && !declared.contains(name))
        };
        item.module.names().last().is_some_and(|module| self.modules.contains(module))
            && self.onlookers.iter().any(is_caught)
    }
}
