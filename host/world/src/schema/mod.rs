//! A library's description of its own data. Everything that the host does with game state, it does
//! by reading this: it knows no game type.

mod check;
mod json;
mod number;
mod parts;
mod walk;

use serde::{Deserialize, Serialize};

pub use json::{Mistake, Reader, Sprites};
pub use number::Number;
pub use parts::Items;

/// Every type that has a place in the world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    /// Sorted by name.
    pub pools: Vec<PoolType>,
}

/// A component, resource, tuning or effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PoolType {
    /// The struct's name.
    pub name: String,
    /// Its `#[was]` hint, or "".
    pub was: String,
    /// Which derive it has.
    pub kind: Kind,
    /// Its layout, always a struct.
    pub ty: Type,
}

/// The part that a type plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// A row for each entity that has it.
    Component,
    /// One value.
    Resource,
    /// One value, set by data files alone.
    Tuning,
    /// Cosmetic rows that belong to no entity.
    Effect,
    /// A component that any entity may gain and lose.
    Sparse {
        /// How many can have it at once.
        capacity: u32,
    },
}

/// A layout in memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Type {
    /// In bytes.
    pub size: usize,
    /// In bytes.
    pub align: usize,
    /// What is inside.
    pub shape: Shape,
}

/// What a [`Type`] is made of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant's line explains its fields")]
pub enum Shape {
    /// One byte, 0 or 1.
    Bool,
    /// A handle.
    Entity,
    /// A number.
    Number(Number),
    /// UTF-8 padded with zeros, and what it names: "sprite", say, or "" for free text.
    Text(String),
    /// `len` items, end to end. A glam vector is one of these.
    Array { item: Box<Type>, len: usize },
    /// Either the bytes `none`, or a `some` at the offset `payload`. In a checked schema, `none` is
    /// all zeros but for a tag that hides in the payload.
    Option { some: Box<Type>, payload: usize, none: Vec<u8> },
    /// Named fields.
    Struct(Vec<Field>),
    /// A tag byte that indexes `variants`, and that variant's fields.
    Enum { variants: Vec<Variant>, default: usize },
    /// A `u32` that counts the live items, and room for `capacity` of them from the offset `start`.
    List { item: Box<Type>, capacity: usize, start: usize },
    /// A `u32` that is a Unicode scalar value.
    Char,
}

/// A field of a struct or of a variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    /// Its name; in a tuple, its number.
    pub name: String,
    /// Its `#[was]` hint, or "".
    pub was: String,
    /// "position", "hitbox" or "".
    pub role: String,
    /// From the start of the struct or enum.
    pub offset: usize,
    /// Its layout.
    pub ty: Type,
    /// Its `#[default]`, where it has one.
    pub default: Option<Vec<u8>>,
}

/// A variant of an enum.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    /// Its name.
    pub name: String,
    /// Its `#[was]` hint, or "".
    pub was: String,
    /// What it carries.
    pub fields: Vec<Field>,
}

/// A field that is not itself a struct, however deep in nested structs it lies. Data files set
/// leaves, and migration moves them.
#[derive(Clone, Debug)]
pub struct Leaf<'a> {
    /// The names on the way to it, joined by dots.
    pub path: String,
    /// The same, with each `#[was]` hint in place of its name.
    pub former_path: String,
    /// From the start of the outermost struct.
    pub offset: usize,
    /// The innermost field.
    pub field: &'a Field,
}

impl Leaf<'_> {
    /// Its bytes within the outermost struct.
    pub fn range(&self) -> std::ops::Range<usize> {
        self.offset..self.offset + self.field.ty.size
    }
}

impl Schema {
    /// Reads and checks the JSON that a library reports.
    pub fn parse(json: &str) -> Result<Self, String> {
        let mut schema: Self =
            serde_json::from_str(json).map_err(|error| match error.to_string() {
                deep if deep.contains("recursion limit") => check::too_deep(),
                other => format!("the schema cannot be read: {other}"),
            })?;
        schema.check()?;
        Ok(schema)
    }

    /// The number of the pool with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        let sorted = self.pools.binary_search_by(|pool| pool.name.as_str().cmp(name));
        // Nothing holds a schema that was made by hand to its order.
        sorted.ok().or_else(|| self.pools.iter().position(|pool| pool.name == name))
    }

    /// The pools of one [family](Kind::family) of kinds, each with its number.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (usize, &PoolType)> {
        self.pools.iter().enumerate().filter(move |(_, pool)| pool.kind.family() == kind)
    }

    /// The components with a `#[capacity]`, each with its number.
    pub fn sparse(&self) -> impl Iterator<Item = (usize, &PoolType)> {
        self.pools.iter().enumerate().filter(|(_, pool)| pool.kind.is_sparse())
    }
}

impl Kind {
    /// The kind that data files and migration take it for: a sparse component is a component.
    pub fn family(self) -> Self {
        if self.is_sparse() { Self::Component } else { self }
    }

    /// A component's `#[capacity]`, if it has one.
    pub fn capacity(self) -> Option<u32> {
        match self {
            Self::Sparse { capacity } => Some(capacity),
            _ => None,
        }
    }

    /// Whether it has.
    pub fn is_sparse(self) -> bool {
        self.capacity().is_some()
    }

    /// The word for it in messages.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Component | Self::Sparse { .. } => "component",
            Self::Resource => "resource",
            Self::Tuning => "tuning",
            Self::Effect => "effect",
        }
    }
}

impl Type {
    /// The layout of a type that this binary knows, such as [`hotshot_api::Input`].
    pub fn of<T: hotshot_api::Data>() -> Self {
        serde_json::from_str(&T::describe()).expect("the api crate writes what this crate reads")
    }

    /// A struct's fields; nothing for any other type.
    pub fn fields(&self) -> &[Field] {
        match &self.shape {
            Shape::Struct(fields) => fields,
            _ => &[],
        }
    }

    /// A struct's leaves, in the order of the source.
    pub fn leaves(&self) -> Vec<Leaf<'_>> {
        leaves(self.fields())
    }

    /// The leaf marked `#[position]` or `#[hitbox]`.
    pub fn leaf_with_role(&self, role: &str) -> Option<Leaf<'_>> {
        self.leaves().into_iter().find(|leaf| leaf.field.role == role)
    }

    /// Whether both have the same names and types in the same places. Defaults and hints may differ.
    pub fn same_layout(&self, other: &Self) -> bool {
        self.size == other.size
            && match (&self.shape, &other.shape) {
                (Shape::Array { item, len }, Shape::Array { item: other, len: other_len }) => {
                    len == other_len && item.same_layout(other)
                }
                (
                    Shape::List { item, capacity, start },
                    Shape::List { item: other, capacity: room, start: other_start },
                ) => (capacity, start) == (room, other_start) && item.same_layout(other),
                (
                    Shape::Option { some, payload, none },
                    Shape::Option { some: other, payload: other_payload, none: other_none },
                ) => (payload, none) == (other_payload, other_none) && some.same_layout(other),
                (Shape::Struct(fields), Shape::Struct(others)) => same_fields(fields, others),
                (Shape::Enum { variants, .. }, Shape::Enum { variants: others, .. }) => {
                    let same = |(a, b): (&Variant, &Variant)| {
                        a.name == b.name && same_fields(&a.fields, &b.fields)
                    };
                    variants.len() == others.len() && variants.iter().zip(others).all(same)
                }
                (shape, other) => shape == other,
            }
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.shape {
            Shape::Bool => out.write_str("bool"),
            Shape::Entity => out.write_str("Entity"),
            Shape::Number(number) => number.fmt(out),
            Shape::Text(names) if names.is_empty() => write!(out, "Text<{}>", self.size),
            Shape::Text(names) => write!(out, "{names} id"),
            Shape::Array { item, len } => write!(out, "[{item}; {len}]"),
            Shape::List { item, capacity, .. } => write!(out, "List<{item}, {capacity}>"),
            Shape::Char => out.write_str("char"),
            Shape::Option { some, .. } => write!(out, "Option<{some}>"),
            Shape::Struct(_) => out.write_str("struct"),
            Shape::Enum { .. } => out.write_str("enum"),
        }
    }
}

pub(crate) fn same_fields(fields: &[Field], others: &[Field]) -> bool {
    let same = |(a, b): (&Field, &Field)| {
        a.name == b.name && a.offset == b.offset && a.ty.same_layout(&b.ty)
    };
    fields.len() == others.len() && fields.iter().zip(others).all(same)
}

pub(crate) fn leaves(fields: &[Field]) -> Vec<Leaf<'_>> {
    let mut found = Vec::new();
    for field in fields {
        let former_name = if field.was.is_empty() { &field.name } else { &field.was };
        match &field.ty.shape {
            Shape::Struct(inner) => found.extend(leaves(inner).into_iter().map(|leaf| Leaf {
                path: format!("{}.{}", field.name, leaf.path),
                former_path: format!("{former_name}.{}", leaf.former_path),
                offset: field.offset + leaf.offset,
                field: leaf.field,
            })),
            _ => found.push(Leaf {
                path: field.name.clone(),
                former_path: former_name.clone(),
                offset: field.offset,
                field,
            }),
        }
    }
    found
}
