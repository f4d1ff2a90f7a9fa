//! How a library describes its own data. The derives fill this in, and the host reads it as JSON.

use std::fmt::{self, Display, Formatter};

#[doc(hidden)]
pub use inventory::submit;

use crate::Data;

/// A type's layout.
#[derive(Debug)]
pub struct Type {
    /// Its size in bytes.
    pub size: usize,
    /// Its alignment in bytes.
    pub align: usize,
    /// What is inside.
    pub shape: Shape,
}

/// What a [`Type`] is made of.
#[derive(Debug)]
pub enum Shape {
    /// One byte, 0 or 1.
    Bool,
    /// A number, by its Rust name.
    Number(&'static str),
    /// A handle.
    Entity,
    /// UTF-8 padded with zeros, and what it names: "sprite", say, or "" for free text.
    Text(&'static str),
    /// So many of one type.
    Array(&'static Type, usize),
    /// An optional value of this type.
    Option(&'static Type, fn() -> OptionLayout),
    /// Named fields.
    Struct(&'static [Field]),
    /// A tag byte, then the fields of that variant, laid out as in a C struct.
    Enum {
        /// The variants, by tag.
        variants: &'static [Variant],
        /// The tag of the default.
        default: usize,
    },
}

/// How the compiler laid out an `Option`.
#[derive(Debug)]
pub struct OptionLayout {
    /// The offset of the value in a `Some`.
    pub payload: usize,
    /// The bytes of a `None`.
    pub none: Vec<u8>,
}

/// A field of a struct or of a variant.
#[derive(Debug)]
pub struct Field {
    name: &'static str,
    was: &'static str,
    role: &'static str,
    offset: Option<usize>,
    ty: &'static Type,
    default: Option<fn() -> Vec<u8>>,
}

/// A variant of an enum.
#[derive(Debug)]
pub struct Variant {
    /// Its name.
    pub name: &'static str,
    /// Its former name, or "".
    pub was: &'static str,
    /// What it carries.
    pub fields: &'static [Field],
}

/// A type with a place in the world.
///
/// # Safety
///
/// The type must have submitted a [`Declaration`]: its pool is found by `NAME` alone.
pub unsafe trait Pooled: Data {
    /// The struct's name without its module, so that moving it changes nothing.
    const NAME: &'static str;
    /// What the world looks it up by.
    const KEY: u64 = key(Self::NAME);
}

/// Puts a type in the schema. The linker gathers these, so no list of components is kept by hand.
#[derive(Debug)]
pub struct Declaration {
    name: &'static str,
    was: &'static str,
    kind: &'static str,
    ty: &'static Type,
}

inventory::collect!(Declaration);

impl Declaration {
    /// Declares `T` as a "Component", "Resource", "Tuning" or "Effect".
    pub const fn of<T: Pooled>(kind: &'static str, was: &'static str) -> Self {
        Self { name: T::NAME, was, kind, ty: T::TYPE }
    }
}

impl Type {
    /// The layout of `T`.
    pub const fn of<T>(shape: Shape) -> Self {
        Self { size: size_of::<T>(), align: align_of::<T>(), shape }
    }

    /// Whether the type has no padding, and any bytes are a valid value of it.
    pub const fn is_plain_bytes(&self) -> bool {
        match self.shape {
            Shape::Number(_) | Shape::Entity | Shape::Text(_) => true,
            Shape::Bool | Shape::Option(..) | Shape::Enum { .. } => false,
            Shape::Array(item, len) => item.is_plain_bytes() && item.size * len == self.size,
            Shape::Struct(mut fields) => {
                let mut size = 0;
                while let [field, rest @ ..] = fields {
                    if !field.ty.is_plain_bytes() {
                        return false;
                    }
                    size += field.ty.size;
                    fields = rest;
                }
                size == self.size
            }
        }
    }
}

impl Field {
    /// A field of type `T`, which follows the field before it.
    pub const fn of<T: Data>(name: &'static str) -> Self {
        Self { name, was: "", role: "", offset: None, ty: T::TYPE, default: None }
    }

    /// The same field, at a measured offset.
    pub const fn at(self, offset: usize) -> Self {
        Self { offset: Some(offset), ..self }
    }

    /// The same field, with a former name and a role; either may be "".
    pub const fn hints(self, was: &'static str, role: &'static str) -> Self {
        Self { was, role, ..self }
    }

    /// The same field, with a default other than its type's.
    pub const fn default(self, bytes: fn() -> Vec<u8>) -> Self {
        Self { default: Some(bytes), ..self }
    }
}

/// The 64-bit FNV-1a hash of a name.
pub const fn key(name: &str) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325;
    let mut bytes = name.as_bytes();
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3);
        bytes = rest;
    }
    hash
}

/// A value as it lies in memory.
pub fn bytes_of<T: Data>(value: &T) -> Vec<u8> {
    let mut bytes = vec![0; size_of::<T>()];
    copy_bytes(value, &mut bytes);
    bytes
}

/// The same, into as much of `bytes` as the value fills.
pub fn copy_bytes<T: Data>(value: &T, bytes: &mut [u8]) {
    // SAFETY: a reference is valid for the size of its type.
    unsafe { read_bytes(std::ptr::from_ref(value).cast(), &mut bytes[..size_of::<T>()]) }
}

/// # Safety
///
/// `start` must be valid for as many bytes as `bytes` has.
unsafe fn read_bytes(start: *const u8, bytes: &mut [u8]) {
    for (at, byte) in bytes.iter_mut().enumerate() {
        // SAFETY: the caller vouches for the range. The reads are volatile so that the compiler
        // takes padding as the bytes that are really there, and assumes nothing about them.
        *byte = unsafe { start.add(at).read_volatile() };
    }
}

/// The schema of every type declared in this binary, as JSON.
pub fn schema() -> String {
    let mut declarations: Vec<_> = inventory::iter::<Declaration>().collect();
    declarations.sort_by_key(|declaration| declaration.name);
    let pools = list(declarations.iter().map(|Declaration { name, was, kind, ty }| {
        format!(r#"{{"name":"{name}","was":{was:?},"kind":"{kind}","ty":{ty}}}"#)
    }));
    format!(r#"{{"pools":{pools}}}"#)
}

/// A hash that changes with any name, type or offset in these types.
pub(crate) fn fingerprint(types: &[&Type]) -> u32 {
    let hash = key(&list(types.iter().map(ToString::to_string)));
    (hash >> 32) as u32 ^ hash as u32
}

// The JSON is written by hand to keep serde out of the library's build.
impl Display for Type {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let shape = match &self.shape {
            Shape::Bool => r#""Bool""#.to_owned(),
            Shape::Entity => r#""Entity""#.to_owned(),
            Shape::Number(name) => format!(r#"{{"Number":"{name}"}}"#),
            Shape::Text(names) => format!(r#"{{"Text":"{names}"}}"#),
            Shape::Array(item, len) => format!(r#"{{"Array":{{"item":{item},"len":{len}}}}}"#),
            Shape::Struct(fields) => format!(r#"{{"Struct":{}}}"#, fields_json(fields, 0)),
            Shape::Option(some, measure) => {
                let OptionLayout { payload, none } = measure();
                format!(r#"{{"Option":{{"some":{some},"payload":{payload},"none":{none:?}}}}}"#)
            }
            Shape::Enum { variants, default } => {
                let variants = list(variants.iter().map(|Variant { name, was, fields }| {
                    format!(
                        r#"{{"name":"{name}","was":{was:?},"fields":{}}}"#,
                        fields_json(fields, 1)
                    )
                }));
                format!(r#"{{"Enum":{{"variants":{variants},"default":{default}}}}}"#)
            }
        };
        write!(out, r#"{{"size":{},"align":{},"shape":{shape}}}"#, self.size, self.align)
    }
}

/// Fields with no measured offset are packed as C would, from `end` on.
fn fields_json(fields: &[Field], mut end: usize) -> String {
    list(fields.iter().map(|Field { name, was, role, offset, ty, default }| {
        let offset = offset.unwrap_or(end.next_multiple_of(ty.align));
        end = offset + ty.size;
        let default = default.map_or("null".to_owned(), |bytes| format!("{:?}", bytes()));
        format!(r#"{{"name":"{name}","was":{was:?},"role":"{role}","offset":{offset},"ty":{ty},"default":{default}}}"#)
    }))
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}
