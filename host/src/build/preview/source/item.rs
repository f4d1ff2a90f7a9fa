//! What previews need to know about one item of the source.

use std::ops::Range;

use super::mentions::Mentions;
use super::tokens::unraw;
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
    /// Its `#[cfg]` attributes.
    pub conditions: String,
    /// Where it is in its file, with its attributes.
    pub bytes: Range<usize>,
    /// Two versions mean the same if they agree on this, and on what they mention.
    pub code: String,
    pub mentions: Mentions,
    /// Whether a copy of it in another crate is sure to do what it does here.
    pub is_portable: bool,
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
    /// A struct or a union with its fields, an enum or an alias.
    Type(Vec<(String, Visibility)>),
    Trait,
    /// A macro's definition or a call of one, with the names that it may declare.
    Macro(Vec<String>),
    /// Anything else, such as the head of a trait's `impl`.
    Other,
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
    /// The names of its parameters, if it can pass a call on through a pointer.
    pub arguments: Option<Vec<String>>,
}

/// The head of an `impl`, in pieces.
#[derive(Clone, Default)]
pub struct Owner {
    /// `<'a, T: Copy>`
    pub generics: String,
    /// `<'a, T>`
    pub arguments: String,
    pub self_type: String,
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

    /// Whether it is a call of a macro that may bring a trait into scope.
    pub fn may_import(&self) -> bool {
        let is_known = |name: &String| ["export", "thread_local"].contains(&name.as_str());
        self.mentions.defined.is_empty() && !self.mentions.macros.iter().any(is_known)
    }

    /// Whether it has a `use` inside it, or is a macro. Then any name may mean anything.
    pub fn has_own_imports(&self) -> bool {
        matches!(self.role, Role::Macro(_)) || self.mentions.plain.contains("use")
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
        self.function().filter(|function| self.is_portable && function.arguments.is_some())?;
        Some(format!("__slots::S{:X}", digest_of(&self.key)))
    }

    /// Whether this is a member that a base keeps to itself, so that a patch needs a copy to use it.
    ///
    /// Made public, a private method would win calls that in the real build go to a trait's. And a
    /// public constant would win over the patch's new value for it.
    pub fn is_withheld(&self) -> bool {
        self.owner.as_ref().is_some_and(|owner| owner.of_trait.is_none())
            && (!self.visibility.scope.is_root()
                || self.is_portable && matches!(self.role, Role::Value(_)))
    }
}
