//! What previews need to know about one item of the source.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::mentions::Mentions;
use super::tokens::unraw;
use crate::build::preview::waiting::{Early, Waiting};
use crate::build::watch::digest_of;

/// A module's path from the crate's root, as in `::arcade::menu`. The root's is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Module(pub String);

impl Module {
    pub fn child(&self, name: &str) -> Self {
        Self(format!("{}::{name}", self.0))
    }

    pub fn parent(&self) -> Self {
        Self(self.0.rsplit_once("::").unwrap_or_default().0.to_owned())
    }

    /// The names on the way to it, its own last.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.split("::").skip(1).map(unraw)
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the other is this one, or somewhere inside it.
    pub fn contains(&self, other: &Self) -> bool {
        other.0.strip_prefix(&self.0).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
    }
}

/// Something that a module or an `impl` declares. Each name in a `use` is an item of its own.
pub struct Item {
    /// Finds it again in another version of the source.
    pub key: String,
    pub module: Module,
    /// The `impl` that it is a member of.
    pub owner: Option<Owner>,
    /// As written, and empty if it has none.
    pub spelling: String,
    pub role: Role,
    pub visibility: Visibility,
    /// Its `#[cfg]` attributes and those of its `impl`, and a module's `#[macro_use]`.
    pub conditions: String,
    pub file: Arc<Path>,
    /// Where it starts, after its attributes.
    pub line: usize,
    /// Where it is in its file, with its attributes.
    pub bytes: Range<usize>,
    /// Two versions mean the same if they agree on this, and on what they mention.
    pub code: String,
    /// If it calls a macro that may be `line!` or come to that, a digest of its lines.
    pub layout: Option<u64>,
    pub mentions: Mentions,
    /// Why a copy of it in another crate may not do what it does here. It follows its name.
    pub obstacle: Option<String>,
}

pub enum Role {
    Function(Box<Function>),
    /// A `const` or a `static`. For a member of an `impl`, with its declaration for a trait.
    Value(String),
    /// With what follows `use`.
    Import(String),
    /// `use path::*`, likewise.
    Glob(String),
    Module {
        is_inline: bool,
    },
    Type(Type),
    /// With the names of its members.
    Trait(Vec<String>),
    /// An `impl`. Its members are items of their own.
    Impl(Box<Owner>),
    /// A `macro_rules!`.
    Macro,
    /// A call of a macro among the items, with the names that it may declare.
    Expansion(Vec<String>),
    /// A public name that such a call declares, or an associated type.
    Other,
}

/// A struct, a union, an enum or an alias.
#[derive(Default)]
pub struct Type {
    pub fields: Vec<(String, Visibility)>,
    pub is_alias: bool,
    /// Whether a derive may have put it in the schema.
    pub may_be_pooled: bool,
}

pub struct Function {
    /// What its callers depend on.
    pub signature: String,
    /// The signature as a trait would declare it.
    pub declaration: String,
    /// What the signature and the head of its `impl` mention.
    pub types: Mentions,
    /// The keyword `const`.
    pub constness: Option<Range<usize>>,
    pub body: Range<usize>,
    /// The name of each parameter, or `_`, and where that is; if it can pass a call on through a pointer.
    pub arguments: Option<Vec<(String, usize)>>,
}

/// The head of an `impl`, in pieces.
#[derive(Clone, Default)]
pub struct Owner {
    /// The key of the `impl` itself.
    pub block: String,
    /// `<'a, T: Copy>`
    pub generics: String,
    /// `<'a, T>`
    pub arguments: String,
    pub self_type: String,
    /// `Ship`, for `fleet::Ship<T>`.
    pub self_name: String,
    /// The names of which one must be its crate's own: the type's, the trait's, and then their arguments.
    pub anchors: Vec<String>,
    pub where_clause: String,
    /// The trait's path, without its arguments.
    pub of_trait: Option<String>,
    /// The name and the value of each associated type.
    pub types: Vec<(String, String)>,
}

#[derive(Clone, Default)]
pub struct Visibility {
    /// The module inside which the item can be seen.
    pub scope: Module,
    /// Where `pub` is, or would go.
    pub bytes: Range<usize>,
}

impl Visibility {
    /// Says the same, anywhere in the scope.
    pub fn spell(&self) -> String {
        format!("pub(in crate{})", self.scope.0)
    }
}

impl Item {
    pub fn name(&self) -> &str {
        unraw(&self.spelling)
    }

    pub fn function(&self) -> Option<&Function> {
        if let Role::Function(function) = &self.role { Some(function) } else { None }
    }

    /// The head of the `impl` that it is, or is a member of.
    pub fn block(&self) -> Option<&Owner> {
        if let Role::Impl(head) = &self.role { Some(head) } else { self.owner.as_ref() }
    }

    pub fn is_inherent_block(&self) -> bool {
        matches!(&self.role, Role::Impl(head) if head.of_trait.is_none())
    }

    pub fn is_module(&self, parent: &Module, name: &str) -> bool {
        matches!(self.role, Role::Module { .. }) && self.module == *parent && self.name() == name
    }

    pub fn code_without_pub(&self) -> String {
        // A string may have the word in it.
        let (head, rest) = self.code.split_at(self.code.find('"').unwrap_or(self.code.len()));
        let mut code = format!(" {head}");
        for visibility in [" pub ( crate ) ", " pub ( super ) ", " pub "] {
            code = code.replace(visibility, " ");
        }
        code + rest
    }

    pub fn is_alias(&self) -> bool {
        matches!(self.role, Role::Type(Type { is_alias: true, .. }))
    }

    /// Whether it does more than lead to other items.
    pub fn is_code(&self) -> bool {
        !matches!(self.role, Role::Import(_) | Role::Glob(_) | Role::Module { .. })
    }

    /// Whether it is the call of `export!`.
    pub fn is_entry(&self) -> bool {
        matches!(self.role, Role::Expansion(_)) && self.name() == "export!"
    }

    /// Whether a trait that comes into scope can make a difference to it.
    pub fn may_call(&self) -> bool {
        self.function().is_some()
            || self.mentions.may_mean_anything()
            || !self.mentions.dotted.is_empty()
    }

    /// Whether both are functions that their callers cannot tell apart.
    pub fn has_head_of(&self, other: &Self) -> bool {
        self.function().zip(other.function()).is_some_and(|(a, b)| a.signature == b.signature)
            && self.visibility.scope == other.visibility.scope
    }

    /// A macro goes by where it is called, and not by modules.
    pub fn can_be_seen_by(&self, user: &Self) -> bool {
        self.visibility.scope.contains(&user.module)
            || [self, user].iter().any(|it| matches!(it.role, Role::Macro))
    }

    /// Whether it has a `use` inside it, or is a macro's. Then any name may mean anything.
    pub fn has_own_imports(&self) -> bool {
        self.function().is_none() && self.mentions.may_mean_anything()
            || self.mentions.plain.contains("use")
    }

    /// A reason to wait, which starts with its name.
    pub fn waits(&self, rest: &str) -> Waiting {
        let name = match &self.role {
            Role::Impl(head) => {
                &format!("impl {}", head.of_trait.as_ref().unwrap_or(&head.self_name))
            }
            Role::Glob(path) => &path.replace(' ', ""),
            _ => &self.spelling,
        };
        Waiting::at(&self.file, self.line, format!("`{name}` {rest}"))
    }

    pub fn check_portable(&self) -> Early<()> {
        self.obstacle.as_ref().map_or(Ok(()), |obstacle| Err(self.waits(obstacle)))
    }

    /// For an import or a glob, the first name of its path.
    pub fn import_root(&self) -> &str {
        let (Role::Import(path) | Role::Glob(path)) = &self.role else { return "" };
        path.trim_start_matches(":: ").split(' ').next().unwrap_or_default()
    }

    /// For an import, the name that the thing has where it comes from.
    pub fn imported_name(&self) -> Option<&str> {
        let Role::Import(path) = &self.role else { return None };
        let before_as = path.split(" as ").next()?.trim_end_matches(" :: { self");
        before_as.rsplit(' ').next().map(unraw)
    }

    /// Whether it is a `use .. as ..`.
    pub fn is_renaming(&self) -> bool {
        self.imported_name().is_some_and(|name| name != self.name())
    }

    /// In a base, the name of the pointer by which a patch takes this function over.
    pub fn slot(&self) -> Option<String> {
        let can_be_copied =
            self.obstacle.is_none() && (self.owner.is_none() || self.conditions.is_empty());
        self.function().filter(|function| can_be_copied && function.arguments.is_some())?;
        Some(format!("__slots::S{:X}", digest_of(&self.key)))
    }

    /// Whether this is a member that a base keeps to itself, so that a patch needs a copy to use it.
    ///
    /// Made public, a private method would win calls that in the real build go to a trait's. And a
    /// public constant would win over the patch's new value for it.
    pub fn is_withheld(&self) -> bool {
        self.owner.as_ref().is_some_and(|owner| owner.of_trait.is_none())
            && (!self.visibility.scope.is_root()
                || self.obstacle.is_none() && matches!(self.role, Role::Value(_)))
    }
}
