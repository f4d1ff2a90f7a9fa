//! From a file's text to its items.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use syn::spanned::Spanned;
use syn::{AttrStyle, Attribute, TraitItem, UseTree};

use super::item::{Item, Module, Role, Type, Visibility};
use super::mentions::Mentions;
use super::rules;
use super::tokens::{Token, Tokens, unraw};
use crate::build::preview::waiting::{Early, Waiting};
use crate::build::watch::digest_of;

/// The items of a module's file, in order, without those for tests.
pub fn items(path: &Path, text: &str, module: &Module) -> Early<Vec<Item>> {
    let read = || {
        let (tokens, outline) = Tokens::of(text)?;
        let file: syn::File = syn::parse2(outline)?;
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        let mut reader = Reader { file: path.into(), text, line_ends, tokens, items: Vec::new() };
        if !reader.is_for_tests(&file.attrs) {
            check_attributes(&file.attrs)?;
            file.items.iter().try_for_each(|item| reader.read(item, module))?;
        }
        Ok(reader)
    };
    let unread = |error: syn::Error| Waiting::at(path, error.span().start().line, error);
    let items = read().map_err(unread)?.items;
    let ban = |item: &Item| Some(item.waits(&rules::ban(item, &items)?));
    // A member comes after its `impl`, and is the better to name.
    items.iter().rev().find_map(ban).map_or(Ok(items), Err)
}

pub(super) struct Reader<'a> {
    file: Arc<Path>,
    text: &'a str,
    line_ends: Vec<usize>,
    pub tokens: Tokens<'a>,
    items: Vec<Item>,
}

/// What every kind of item starts with.
pub(super) struct Head<'a> {
    pub bytes: Range<usize>,
    pub attributes: &'a [Attribute],
    pub visibility: &'a syn::Visibility,
    pub name: String,
}

/// The head of an item of syn's. Their types differ, but they name their fields alike.
macro_rules! head {
    ($item:expr, $name:expr) => {
        Head {
            bytes: bytes($item),
            attributes: &$item.attrs,
            visibility: &$item.vis,
            name: $name.to_string(),
        }
    };
}
pub(super) use head;

impl<'a> Head<'a> {
    pub fn nameless(bytes: Range<usize>, attributes: &'a [Attribute]) -> Self {
        Self { bytes, attributes, visibility: &syn::Visibility::Inherited, name: String::new() }
    }
}

impl Reader<'_> {
    fn read(&mut self, item: &syn::Item, module: &Module) -> syn::Result<()> {
        let (head, role) = match item {
            syn::Item::Fn(it) => {
                (head!(it, it.sig.ident), self.function(&it.attrs, &it.sig, &it.block))
            }
            syn::Item::Const(it) => (head!(it, it.ident), Role::Value(String::new())),
            syn::Item::Static(it) => (head!(it, it.ident), Role::Value(String::new())),
            syn::Item::Struct(it) => {
                let may_be_pooled = it.generics.params.is_empty() && self.derives_more(&it.attrs);
                (
                    head!(it, it.ident),
                    Role::Type(Type { may_be_pooled, ..with_fields(&it.fields, module) }),
                )
            }
            syn::Item::Union(it) => {
                (head!(it, it.ident), Role::Type(with_fields(&it.fields.named, module)))
            }
            syn::Item::Enum(it) => (head!(it, it.ident), Role::Type(Type::default())),
            syn::Item::Type(it) => {
                (head!(it, it.ident), Role::Type(Type { is_alias: true, ..Type::default() }))
            }
            syn::Item::Trait(it) => {
                (head!(it, it.ident), Role::Trait(it.items.iter().filter_map(name_of).collect()))
            }
            syn::Item::Macro(it) => {
                let head = Head::nameless(bytes(it), &it.attrs);
                match &it.ident {
                    Some(name) => (Head { name: name.to_string(), ..head }, Role::Macro),
                    None => {
                        self.expansion(&it.mac, head, module);
                        return Ok(());
                    }
                }
            }
            syn::Item::Mod(it) => return self.module(it, module),
            syn::Item::Impl(it) => return self.members(it, module),
            syn::Item::Use(it) => {
                let root = if it.leading_colon.is_some() { ":: " } else { "" };
                self.imports(it, &it.tree, root, module);
                return Ok(());
            }
            _ => return Err(unknown(item)),
        };
        self.add(head, role, module);
        Ok(())
    }

    /// Adds an item and returns it, unless it is only for tests.
    pub fn add(&mut self, head: Head, role: Role, module: &Module) -> Option<&mut Item> {
        if self.is_for_tests(head.attributes) {
            return None;
        }
        let Head { bytes, attributes, visibility, name } = head;
        let conditions = attributes.iter().filter(|attribute| {
            ["cfg", "macro_use"].iter().any(|it| attribute.path().is_ident(it))
        });
        let conditions: String = conditions.map(|attribute| self.spell(attribute)).collect();
        let (tokens, mut mentions) = (self.tokens.within(&bytes), Mentions::default());
        let mut code = self.tokens.spell(&bytes);
        if let Role::Import(path) | Role::Glob(path) = &role {
            mentions.add(&path.split(' ').map(|text| Token { text, at: 0 }).collect::<Vec<_>>());
            code = format!("{} use {path}", self.spell(visibility));
        } else {
            mentions.add(tokens);
        }
        let line_of = |byte| 1 + self.line_ends.partition_point(|end| *end < byte);
        let layout = || digest_of((line_of(bytes.start), &self.text[bytes.clone()]));
        let identity = match role {
            Role::Function(_) => format!("fn {name}"),
            Role::Value(_) if name != "_" => format!("value {name}"),
            Role::Type(_) | Role::Trait(_) | Role::Other => format!("type {name}"),
            Role::Module { .. } => format!("mod {name}"),
            _ if name == "export!" => name.clone(),
            _ => code.clone(),
        };
        let visibility = visible(visibility, attributes, bytes.start, module);
        let start = self.tokens.within(&(visibility.bytes.start..bytes.end)).first();
        let item = Item {
            key: format!("{} {conditions} {identity}", module.0),
            module: module.clone(),
            owner: None,
            file: self.file.clone(),
            line: line_of(start.map_or(bytes.start, |token| token.at)),
            layout: mentions.may_mean_anything().then(layout),
            obstacle: self.obstacle(&role, &name, attributes, tokens),
            spelling: name,
            visibility,
            role,
            conditions,
            bytes,
            code,
            mentions,
        };
        Some(self.items.push_mut(item))
    }

    fn obstacle(
        &self,
        role: &Role,
        name: &str,
        attributes: &[Attribute],
        tokens: &[Token],
    ) -> Option<String> {
        let code = match role {
            Role::Expansion(_) if name != "export!" => {
                return Some("may declare anything".to_owned());
            }
            Role::Function(function) => self.tokens.within(&function.body),
            Role::Value(_) => &tokens[tokens.iter().position(|it| it.text == "=").unwrap_or(0)..],
            Role::Macro => return rules::obstacle_in(tokens),
            Role::Impl(_) | Role::Trait(_) | Role::Import(_) | Role::Glob(_) => &[],
            _ => return None,
        };
        let strange = attributes.iter().find(|it| !rules::is_harmless(it));
        let strange =
            strange.map(|it| format!("has `#[{}]`", self.spell(it.path()).replace(' ', "")));
        strange.or_else(|| rules::obstacle_in(code))
    }

    /// Whether a type has a derive besides those that are known to give it no pool.
    fn derives_more(&self, attributes: &[Attribute]) -> bool {
        let known =
            "# [ ] ( ) , derive Clone Copy Debug Default PartialEq Eq PartialOrd Ord Hash Data";
        let lists = attributes.iter().map(|it| self.spell(it)).filter(|it| it.contains("derive"));
        lists.into_iter().any(|list| !list.split(' ').all(|word| rules::has(known, word)))
    }

    fn module(&mut self, item: &syn::ItemMod, module: &Module) -> syn::Result<()> {
        let mut head = head!(item, item.ident);
        head.bytes.end = bytes(&item.ident).end;
        if self.add(head, Role::Module { is_inline: item.content.is_some() }, module).is_none() {
            return Ok(());
        }
        check_attributes(&item.attrs)?;
        let inner = module.child(&item.ident.to_string());
        item.content.iter().flat_map(|(_, items)| items).try_for_each(|it| self.read(it, &inner))
    }

    fn imports(&mut self, item: &syn::ItemUse, tree: &UseTree, path: &str, module: &Module) {
        let leaf = |ident: &syn::Ident, name: &dyn ToString| {
            let name = name.to_string();
            let import = match path.strip_suffix(" :: ").filter(|_| ident == "self") {
                Some(parent) => format!("{parent} :: {{ self as {name} }}"),
                None => format!("{path}{ident} as {name}"),
            };
            (name, Role::Import(import))
        };
        let (name, role) = match tree {
            UseTree::Path(it) => {
                return self.imports(item, &it.tree, &format!("{path}{} :: ", it.ident), module);
            }
            UseTree::Group(it) => {
                return it.items.iter().for_each(|tree| self.imports(item, tree, path, module));
            }
            UseTree::Name(it) if it.ident == "self" => {
                leaf(&it.ident, &path.rsplit(' ').nth(2).unwrap_or_default())
            }
            UseTree::Name(it) => leaf(&it.ident, &it.ident),
            UseTree::Rename(it) => leaf(&it.ident, &it.rename),
            UseTree::Glob(_) => (String::new(), Role::Glob(format!("{path}*"))),
        };
        self.add(head!(item, name), role, module);
    }

    /// A call among the items may declare anything, so no patch can stand in for it. `export!` is known.
    pub fn expansion(
        &mut self,
        call: &syn::Macro,
        mut head: Head,
        module: &Module,
    ) -> Option<&mut Item> {
        let called = call.path.segments.last().map(|it| it.ident.to_string()).unwrap_or_default();
        let inside = call.delimiter.span().join().byte_range();
        let tokens = self.tokens.within(&(bytes(&call.path).start..inside.end)).to_vec();
        let declared = rules::declared_in(&tokens);
        let names = match &*called {
            "export" => Vec::new(),
            _ if declared.is_empty() => tokens.iter().map(|it| unraw(it.text).to_owned()).collect(),
            _ => declared.iter().map(|(name, _)| (*name).to_owned()).collect(),
        };
        for (name, _) in declared.into_iter().filter(|(_, is_public)| *is_public) {
            let named = Head {
                name: name.to_owned(),
                ..Head::nameless(head.bytes.clone(), head.attributes)
            };
            self.add(named, Role::Other, module)?.visibility.scope = Module::default();
        }
        head.name = called + "!";
        self.add(head, Role::Expansion(names), module)
    }

    fn is_for_tests(&self, attributes: &[Attribute]) -> bool {
        attributes.iter().any(|it| ["cfg ( test )", "test"].contains(&&*self.spell(&it.meta)))
    }

    pub fn spell(&self, node: &impl Spanned) -> String {
        self.tokens.spell(&bytes(node))
    }
}

pub(super) fn bytes(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

pub(super) fn unknown(node: &impl Spanned) -> syn::Error {
    syn::Error::new(node.span(), "previews do not understand this item")
}

/// Those of a module. A patch can repeat a condition only if it stands before the `mod`.
fn check_attributes(attributes: &[Attribute]) -> syn::Result<()> {
    let is_plain = |it: &&Attribute| match it.style {
        AttrStyle::Outer => rules::is_harmless(it) || it.path().is_ident("macro_use"),
        AttrStyle::Inner(_) => rules::is_harmless(it) && !it.path().is_ident("cfg"),
    };
    let strange = attributes.iter().find(|it| !is_plain(it));
    strange.map_or(Ok(()), |it| {
        Err(syn::Error::new(it.span(), "previews do not understand this attribute"))
    })
}

fn name_of(member: &TraitItem) -> Option<String> {
    let name = match member {
        TraitItem::Fn(it) => &it.sig.ident,
        TraitItem::Const(it) => &it.ident,
        TraitItem::Type(it) => &it.ident,
        _ => return None,
    };
    Some(unraw(&name.to_string()).to_owned())
}

fn with_fields<'a>(fields: impl IntoIterator<Item = &'a syn::Field>, module: &Module) -> Type {
    let fields = fields.into_iter().enumerate().map(|(index, field)| {
        let name = field.ident.as_ref().map_or(index.to_string(), ToString::to_string);
        (name, visible(&field.vis, &field.attrs, bytes(field).start, module))
    });
    Type { fields: fields.collect(), ..Type::default() }
}

/// The visibility of an item or a field that starts at the byte `start`.
fn visible(
    visibility: &syn::Visibility,
    attributes: &[Attribute],
    start: usize,
    module: &Module,
) -> Visibility {
    let step = |module: Module, segment: &syn::PathSegment| match &*segment.ident.to_string() {
        "crate" => Module::default(),
        "super" => module.parent(),
        "self" => module,
        name => module.child(name),
    };
    let scope = match visibility {
        syn::Visibility::Public(_) => Module::default(),
        syn::Visibility::Restricted(to) => to.path.segments.iter().fold(module.clone(), step),
        syn::Visibility::Inherited => {
            let last = attributes.iter().rfind(|it| matches!(it.style, AttrStyle::Outer));
            let at = last.map_or(start, |attribute| bytes(attribute).end);
            return Visibility { scope: module.clone(), bytes: at..at };
        }
    };
    Visibility { scope, bytes: bytes(visibility) }
}
