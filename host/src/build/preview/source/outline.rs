//! From a file's text to its items.

use std::ops::Range;

use syn::spanned::Spanned;
use syn::{AttrStyle, Attribute, FnArg, GenericParam, ImplItem, Pat, UseTree};

use super::item::{Function, Item, Module, Owner, Role, Visibility};
use super::mentions::Mentions;
use super::rules;
use super::tokens::{Token, Tokens};
use crate::build::watch::digest_of;

/// The items of a module's file, in order, without those for tests. `None` if it is not understood.
pub fn items(text: &str, module: &Module) -> Option<Vec<Item>> {
    let (tokens, outline) = Tokens::of(text)?;
    let file: syn::File = syn::parse2(outline).ok()?;
    let mut reader = Reader { text, tokens, items: Vec::new() };
    if !reader.is_for_tests(&file.attrs) {
        file.attrs.iter().all(rules::is_harmless).then_some(())?;
        file.items.iter().try_for_each(|item| reader.read(item, module))?;
    }
    let allows = |item: &Item| rules::allows_previews(item, reader.tokens.within(&item.bytes));
    reader.items.iter().all(allows).then_some(reader.items)
}

struct Reader<'a> {
    text: &'a str,
    tokens: Tokens<'a>,
    items: Vec<Item>,
}

/// What every kind of item starts with.
struct Head<'a> {
    bytes: Range<usize>,
    attributes: &'a [Attribute],
    visibility: &'a syn::Visibility,
    name: String,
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

impl<'a> Head<'a> {
    fn nameless(bytes: Range<usize>, attributes: &'a [Attribute]) -> Self {
        Self { bytes, attributes, visibility: &syn::Visibility::Inherited, name: String::new() }
    }
}

impl Reader<'_> {
    fn read(&mut self, item: &syn::Item, module: &Module) -> Option<()> {
        let (head, role) = match item {
            syn::Item::Fn(it) => {
                (head!(it, it.sig.ident), self.function(&it.attrs, &it.sig, &it.block))
            }
            syn::Item::Const(it) => (head!(it, it.ident), Role::Value(String::new())),
            syn::Item::Static(it) => (head!(it, it.ident), Role::Value(String::new())),
            syn::Item::Struct(it) => (head!(it, it.ident), fields(&it.fields, module)),
            syn::Item::Union(it) => (head!(it, it.ident), fields(&it.fields.named, module)),
            syn::Item::Enum(it) => (head!(it, it.ident), Role::Type(Vec::new())),
            syn::Item::Type(it) => (head!(it, it.ident), Role::Type(Vec::new())),
            syn::Item::Trait(it) => (head!(it, it.ident), Role::Trait),
            syn::Item::Macro(it) => self.macro_item(bytes(it), &it.attrs),
            syn::Item::Mod(it) => return self.module(it, module),
            syn::Item::Impl(it) => return self.members(it, module),
            syn::Item::Use(it) => {
                let root = if it.leading_colon.is_some() { ":: " } else { "" };
                self.imports(it, &it.tree, root, module);
                return Some(());
            }
            _ => return None,
        };
        self.add(head, role, module);
        Some(())
    }

    /// Adds an item and returns it, unless it is only for tests.
    fn add(&mut self, head: Head, role: Role, module: &Module) -> Option<&mut Item> {
        if self.is_for_tests(head.attributes) {
            return None;
        }
        let Head { bytes, attributes, visibility, name } = head;
        let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        let conditions: String = conditions.map(|attribute| self.spell(attribute)).collect();
        let (tokens, mut mentions) = (self.tokens.within(&bytes), Mentions::default());
        let mut code = self.tokens.spell(&bytes);
        if let Role::Import(path) | Role::Glob(path) = &role {
            mentions.add(&path.split(' ').map(|text| Token { text, at: 0 }).collect::<Vec<_>>());
            code = format!("{} use {path}", self.spell(visibility));
        } else {
            mentions.add(tokens);
        }
        let calls_strange_macro = !mentions.macros.iter().all(|name| rules::is_known_macro(name));
        if calls_strange_macro {
            // It may be `line!`, or come to that.
            code = format!(
                "{} {}",
                self.text[..bytes.start].matches('\n').count(),
                &self.text[bytes.clone()]
            );
        }
        if !mentions.defined.is_empty() || mentions.plain.contains("macro_use") {
            // A macro holds from where it stands, until the next of its name.
            let is_module = |item: &Item| matches!(item.role, Role::Module { .. });
            let before = self.items.iter().filter(|it| !it.is_portable || is_module(it));
            code += &format!(" {}", digest_of(before.map(|it| &it.key).collect::<Vec<_>>()));
        }
        let is_portable = attributes.iter().all(rules::is_harmless)
            && !calls_strange_macro
            && match &role {
                Role::Function(function) => rules::is_portable(self.tokens.within(&function.body)),
                Role::Value(_) => {
                    let equals = tokens.iter().position(|token| token.text == "=");
                    rules::is_portable(&tokens[equals.unwrap_or_default()..])
                }
                Role::Import(_) | Role::Module { .. } => true,
                _ => false,
            };
        let identity = match role {
            Role::Function(_) => format!("fn {name}"),
            Role::Value(_) if name != "_" => format!("value {name}"),
            _ => code.clone(),
        };
        Some(self.items.push_mut(Item {
            key: format!("{} {conditions} {identity}", module.0),
            visibility: visible(visibility, attributes, bytes.start, module),
            module: module.clone(),
            owner: None,
            spelling: name,
            role,
            conditions,
            bytes,
            code,
            mentions,
            is_portable,
        }))
    }

    fn module(&mut self, item: &syn::ItemMod, module: &Module) -> Option<()> {
        let mut head = head!(item, item.ident);
        head.bytes.end = bytes(&item.ident).end;
        if self.add(head, Role::Module { is_inline: item.content.is_some() }, module).is_none() {
            return Some(());
        }
        let is_plain = |attribute: &Attribute| {
            rules::is_harmless(attribute)
                || matches!(attribute.style, AttrStyle::Outer)
                    && ["cfg", "macro_use"].iter().any(|name| attribute.path().is_ident(name))
        };
        item.attrs.iter().all(is_plain).then_some(())?;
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

    fn members(&mut self, block: &syn::ItemImpl, module: &Module) -> Option<()> {
        if self.is_for_tests(&block.attrs) {
            return Some(());
        }
        let top = bytes(block).start..block.brace_token.span.open().byte_range().start;
        if block.trait_.is_some() {
            self.add(Head::nameless(top.clone(), &block.attrs), Role::Other, module);
        }
        let (owner, heading) = (self.owner(block), self.tokens.spell(&top));
        let mut shared = self.tokens.within(&top).to_vec();
        for member in block.items.iter().filter(|member| matches!(member, ImplItem::Type(_))) {
            shared.extend(self.tokens.within(&bytes(member)));
        }
        let mut mentions = Mentions::default();
        mentions.add(&shared);

        for member in &block.items {
            let (head, role) = match member {
                ImplItem::Fn(it) => {
                    (head!(it, it.sig.ident), self.function(&it.attrs, &it.sig, &it.block))
                }
                ImplItem::Const(it) => {
                    let declaration = format!("const {}: {}", it.ident, self.spell(&it.ty));
                    (head!(it, it.ident), Role::Value(declaration))
                }
                ImplItem::Type(it) => (head!(it, it.ident), Role::Other),
                ImplItem::Macro(it) => self.macro_item(bytes(it), &it.attrs),
                _ => return None,
            };
            let Some(item) = self.add(head, role, module) else { continue };
            item.key += &heading;
            item.owner = Some(owner.clone());
            item.is_portable &= block.attrs.iter().all(rules::is_harmless);
            item.mentions.extend(&mentions);
            if let Role::Function(function) = &mut item.role {
                function.types.extend(&mentions);
                function.arguments.take_if(|_| is_generic(&block.generics));
            }
        }
        Some(())
    }

    fn owner(&self, block: &syn::ItemImpl) -> Owner {
        let parameters = &block.generics.params;
        let arguments = parameters.iter().map(|parameter| match parameter {
            GenericParam::Lifetime(it) => format!("{},", it.lifetime),
            GenericParam::Type(it) => format!("{},", it.ident),
            GenericParam::Const(it) => format!("{},", it.ident),
        });
        let types = block.items.iter().filter_map(|member| match member {
            ImplItem::Type(it) => Some((it.ident.to_string(), self.spell(&it.ty))),
            _ => None,
        });
        let without_arguments = |path: String| path.split('<').take(1).collect();
        Owner {
            generics: format!("<{}>", self.spell(parameters)),
            arguments: format!("<{}>", arguments.collect::<String>()),
            self_type: self.spell(&block.self_ty),
            where_clause: self.spell(&block.generics.where_clause),
            of_trait: block.trait_.as_ref().map(|(path, _)| without_arguments(self.spell(path))),
            types: types.collect(),
        }
    }

    fn function(&self, attributes: &[Attribute], head: &syn::Signature, body: &syn::Block) -> Role {
        let (parameters, names): (Vec<_>, Vec<_>) =
            head.inputs.iter().map(|parameter| self.parameter(parameter)).unzip();
        let (whole, parentheses) = (bytes(head), head.paren_token.span.join().byte_range());
        let constness = head.constness.as_ref().map(bytes);
        let start = constness.as_ref().map_or(whole.start, |keyword| keyword.end);
        let tracks_caller = attributes.iter().any(|it| it.path().is_ident("track_caller"));
        let declaration = format!(
            "{}({}) {}",
            self.tokens.spell(&(start..parentheses.start)),
            parameters.join(", "),
            self.tokens.spell(&(parentheses.end..whole.end)),
        );
        let mut types = Mentions::default();
        types.add(self.tokens.within(&whole));
        let has_one_address = constness.is_none()
            && !tracks_caller
            && !is_generic(&head.generics)
            && !["impl", "async", "extern"].iter().any(|word| types.plain.contains(*word));
        Role::Function(Box::new(Function {
            signature: format!("{} {tracks_caller} {declaration}", constness.is_some()),
            arguments: names.into_iter().collect::<Option<_>>().filter(|_| has_one_address),
            body: body.brace_token.span.join().byte_range(),
            declaration,
            types,
            constness,
        }))
    }

    /// A parameter as a trait would declare it, and its name if it has just one.
    fn parameter(&self, parameter: &FnArg) -> (String, Option<String>) {
        match parameter {
            FnArg::Receiver(it) => {
                let declared = self.spell(it).trim_start_matches("mut ").to_owned();
                (declared, it.attrs.is_empty().then(|| "self".to_owned()))
            }
            FnArg::Typed(it) => {
                let name = match &*it.pat {
                    Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none() => {
                        it.attrs.is_empty().then(|| name.ident.to_string())
                    }
                    _ => None,
                };
                (format!("_: {}", self.spell(&it.ty)), name)
            }
        }
    }

    fn macro_item<'a>(&self, bytes: Range<usize>, attributes: &'a [Attribute]) -> (Head<'a>, Role) {
        let names = rules::declared_by_macro(self.tokens.within(&bytes));
        (Head::nameless(bytes, attributes), Role::Macro(names))
    }

    fn is_for_tests(&self, attributes: &[Attribute]) -> bool {
        attributes.iter().any(|it| ["cfg ( test )", "test"].contains(&&*self.spell(&it.meta)))
    }

    fn spell(&self, node: &impl Spanned) -> String {
        self.tokens.spell(&bytes(node))
    }
}

fn bytes(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

fn is_generic(generics: &syn::Generics) -> bool {
    generics.params.iter().any(|parameter| !matches!(parameter, GenericParam::Lifetime(_)))
}

fn fields<'a>(fields: impl IntoIterator<Item = &'a syn::Field>, module: &Module) -> Role {
    let fields = fields.into_iter().enumerate().map(|(index, field)| {
        let name = field.ident.as_ref().map_or(index.to_string(), ToString::to_string);
        (name, visible(&field.vis, &field.attrs, bytes(field).start, module))
    });
    Role::Type(fields.collect())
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
