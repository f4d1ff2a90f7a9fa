//! Which items may depend on what a name means. It goes by words, and errs toward too many.

use std::collections::BTreeSet;

use super::source::{Item, Macros, Mentions, Module, Role, Source, Words};

pub struct Uses<'a> {
    pub source: &'a Source,
    pub macros: Macros<'a>,
    with_globs: BTreeSet<&'a Module>,
    /// The names of aliases, and those that `use .. as ..` gives.
    other_names: BTreeSet<&'a str>,
}

impl<'a> Uses<'a> {
    pub fn of(source: &'a Source, foreign: &'a Words) -> Self {
        let globs = source.items().filter(|item| matches!(item.role, Role::Glob(_)));
        let renamed = source.items().filter(|item| item.is_renaming() || item.is_alias());
        Self {
            source,
            macros: Macros::of(source, foreign),
            with_globs: globs.map(|glob| &glob.module).collect(),
            other_names: renamed.map(Item::name).collect(),
        }
    }

    /// The users of an item, each with whether only its body is one.
    pub fn users(&self, item: &Item) -> Vec<(&'a Item, bool)> {
        let names = match item.role {
            Role::Glob(_) => self.brought_by(item),
            _ => Some(vec![item.name()]),
        };
        let may_be_trait = self.may_import_trait(item);
        let uses = |user: &'a Item| {
            let is_near = || {
                user.module == item.module
                    || user.has_own_imports()
                    || self.with_globs.contains(&user.module)
            };
            // What has no name reaches a macro's callers, and not the macro.
            let is_in_scope = || item.visibility.scope.contains(&user.module);
            let has = |mentions: &Mentions, name: &str| match item.role {
                _ if item.owner.is_some() => self.names_member(mentions, item),
                _ if !mentions.has_item(name) || name == "_" => false,
                Role::Macro => true,
                Role::Function(_) | Role::Value(_) if !mentions.finals.contains(name) => false,
                _ => {
                    user.has_own_imports()
                        || mentions.plain.contains(name) && is_near()
                        || mentions.qualifiers(name).any(|door| self.is_door(door, &item.module))
                }
            };
            let names_it = |mentions: &Mentions| match &names {
                Some(names) => names.iter().any(|name| has(mentions, name)),
                None => {
                    is_in_scope()
                        && (is_near() || mentions.doors().any(|it| self.is_door(it, &item.module)))
                }
            };
            let is_written = names.iter().flatten().any(|name| self.macros.may_write(user, name));
            // A trait does its work without being named.
            let calls_it = match &item.role {
                Role::Trait(members) => members.iter().any(|name| {
                    user.mentions.has_member(name) || self.macros.may_write(user, name)
                }),
                _ => may_be_trait && is_in_scope() && is_near() && user.may_call(),
            };
            let is_in_body = || {
                user.function().is_some_and(|it| {
                    !(names_it(&it.types) || is_written && it.types.may_mean_anything())
                })
            };
            (names_it(&user.mentions) || is_written || calls_it).then(|| (user, is_in_body()))
        };
        let items = self.source.items().filter(|it| !matches!(it.role, Role::Module { .. }));
        items.filter(|user| item.can_be_seen_by(user)).filter_map(uses).collect()
    }

    /// Whether a `pub` can make code fail to compile, but not change what it means.
    pub fn is_blind_to_pub(&self) -> bool {
        let brings_ours = |it: &Item| match it.role {
            Role::Glob(_) => !["std", "glam", "hotshot_api"].contains(&it.import_root()),
            _ => it.code.contains(":: *") || it.has_own_imports() && it.code.contains(", *"),
        };
        !self.source.items().any(|it| brings_ours(it) || it.mentions.has_item("Deref"))
    }

    /// Whether code may name a member of an `impl`. `Vec2::new` is not `Ship::new`.
    pub fn names_member(&self, mentions: &Mentions, member: &Item) -> bool {
        let own = member.owner.as_ref().map_or("", |owner| &owner.self_name);
        let may_be_own = |before: &str| {
            !before.starts_with(char::is_uppercase)
                || [own, "Self"].contains(&before)
                || [own, before].iter().any(|name| self.other_names.contains(name))
        };
        mentions.has_method(member.name()) || mentions.qualifiers(member.name()).any(may_be_own)
    }

    /// Whether `door::name` may be something that this module declares.
    fn is_door(&self, door: &str, module: &Module) -> bool {
        let mut modules = self.with_globs.iter().copied().chain([module]);
        ["self", "super", "crate"].contains(&door)
            || self.other_names.contains(door)
            || modules.any(|it| it.names().last() == Some(door))
    }

    /// The names that a glob brings in, if that is all that it does and they can be told.
    fn brought_by(&self, glob: &Item) -> Option<Vec<&'a str>> {
        let Role::Glob(path) = &glob.role else { return None };
        let from = path.rsplit(' ').nth(2).filter(|_| self.leads_into_crate(glob))?;
        let is_module = |it: &Item| matches!(it.role, Role::Module { .. });
        let mut namesakes = self.source.items().filter(|it| it.name() == from).peekable();
        namesakes.peek()?;
        namesakes.all(is_module).then_some(())?;
        let inside = self.source.items().filter(|it| it.module.names().last() == Some(from));
        let brought = inside.filter(|it| it.owner.is_none() && it.can_be_seen_by(glob));
        let name = |item: &'a Item| match item.role {
            Role::Glob(_) | Role::Expansion(_) | Role::Trait(_) => None,
            _ => Some(item.name()).filter(|_| !self.may_import_trait(item)),
        };
        brought.map(name).collect()
    }

    fn leads_into_crate(&self, import: &Item) -> bool {
        let is_child = |it: &Item| {
            (matches!(it.role, Role::Module { .. }) || it.import_root() == "crate")
                && it.module == import.module
                && it.name() == import.import_root()
        };
        ["crate", "super", "self"].contains(&import.import_root())
            || self.source.items().any(is_child)
    }

    /// Of what other crates declare, it goes by the convention that a trait's name is in camel case.
    fn may_import_trait(&self, item: &Item) -> bool {
        let Some(name) = item.imported_name() else { return false };
        let namesakes = || self.source.items().filter(|other| other.name() == name);
        let is_type = match item.import_root() {
            "hotshot_api" | "glam" => {
                !["Pack", "Part", "Ext", "Swizzles"].iter().any(|it| name.ends_with(it))
            }
            "std" if item.mentions.has_item("collections") => true,
            _ => {
                self.leads_into_crate(item)
                    && namesakes().any(|other| matches!(other.role, Role::Type(_)))
            }
        };
        namesakes().any(|other| matches!(other.role, Role::Trait(_)) || other.is_renaming())
            || !is_type && name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
    }
}
