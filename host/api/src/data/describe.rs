//! How a library describes its own data: as JSON, which `hotshot_world::schema` reads.
//!
//! Layouts are measured on real values rather than worked out. The JSON is written by hand, to keep
//! serde out of the library's build.

#[doc(hidden)]
pub use std::any::TypeId;

#[doc(hidden)]
pub use inventory::submit;

pub use super::bytes::{Gathered, bytes_of, copy_bytes};
use super::bytes::{Sealed, address};
use crate::Data;

/// A type's size, alignment and shape.
pub type Json = String;

/// A stack that is ample for [`schema`].
pub const STACK_BYTES: usize = 64 << 20;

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

/// Puts a type in the schema: its `name,former name,kind`, its [`Data::describe`], which type it is,
/// and its rows if it is sparse. The linker gathers these, so no list of components is kept by hand.
pub struct Declaration(pub &'static str, pub fn() -> Json, pub TypeId, pub Option<u32>);

inventory::collect!(Declaration);

/// Takes a type out again. A preview does this to those that the save has changed or removed.
pub struct Outdated(pub TypeId);

inventory::collect!(Outdated);

/// Any plain data. The functions here take it as `dyn`, so that they are compiled once, not for
/// each of gameplay's types.
///
/// A derive passes each field as one, and that is what proves the field to be [`Data`]. So nothing
/// else can be a part:
///
/// ```compile_fail,E0277
/// #[derive(Clone, Copy)]
/// struct Borrowed(&'static str);
///
/// impl hotshot_api::describe::Part for Borrowed {
///     fn describe_type(&self) -> String {
///         <[u64; 2] as hotshot_api::Data>::describe()
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be game state, because it is not plain data",
    note = "for a type of your own, add #[derive(Clone, Copy, Data)]"
)]
pub trait Part: Sealed {
    /// Its type's [`Data::describe`].
    fn describe_type(&self) -> Json;
}

impl<T: Data> Part for T {
    fn describe_type(&self) -> Json {
        T::describe()
    }
}

/// The schema of every type declared in this binary.
///
/// Measuring puts values on the stack. Give it [`STACK_BYTES`], and one that is too large reaches
/// the host's check.
pub fn schema() -> Json {
    let holds = |pool: &&Declaration| inventory::iter::<Outdated>().all(|old| old.0 != pool.2);
    let mut pools: Vec<_> = inventory::iter::<Declaration>().filter(holds).collect();
    pools.sort_by_cached_key(|pool| words::<3>(pool.0));
    let pools = list(pools.into_iter().map(|Declaration(heading, describe, _, rows)| {
        let [name, was, kind] = words(heading);
        let kind = match rows {
            Some(rows) => format!(r#"{{"Sparse":{{"capacity":{rows}}}}}"#),
            None => format!(r#""{kind}""#),
        };
        format!(r#"{{"name":"{name}","was":"{was}","kind":{kind},"ty":{}}}"#, describe())
    }));
    format!(r#"{{"pools":{pools}}}"#)
}

/// A struct, from its default `value`, references to each of that value's `fields`, and a line of
/// `notes` for each: `name,former name,role,default`, where all but the name may be empty.
pub fn structure(value: &dyn Part, notes: &str, fields: &[&dyn Part]) -> Json {
    shaped(value, &format!(r#"{{"Struct":{}}}"#, field_list(value, notes, fields)))
}

/// One variant of an enum: its `name,former name`, and then as for [`structure`].
pub fn variant(heading: &str, value: &dyn Part, notes: &str, fields: &[&dyn Part]) -> Json {
    let [name, was] = words(heading);
    format!(r#"{{"name":"{name}","was":"{was}","fields":{}}}"#, field_list(value, notes, fields))
}

/// A `#[repr(u8)]` enum, from any `value` of it, the tag of its default and each [`variant`].
pub fn enumeration(value: &dyn Part, default: usize, variants: &[Json]) -> Json {
    shaped(
        value,
        &format!(r#"{{"Enum":{{"variants":[{}],"default":{default}}}}}"#, variants.join(",")),
    )
}

/// A type with no parts, by the name of its shape.
pub(crate) fn simple(value: &dyn Part, shape: &str) -> Json {
    shaped(value, &format!(r#""{shape}""#))
}

/// A number by its Rust name, or text by what it names.
pub(crate) fn named(value: &dyn Part, shape: &str, name: &str) -> Json {
    shaped(value, &format!(r#"{{"{shape}":"{name}"}}"#))
}

pub(crate) fn array(value: &dyn Part, item: &str, len: usize) -> Json {
    shaped(value, &format!(r#"{{"Array":{{"item":{item},"len":{len}}}}}"#))
}

/// A `u32` length, and room for `capacity` items from the offset `start`.
pub(crate) fn list_of(value: &dyn Part, item: &str, capacity: usize, start: usize) -> Json {
    shaped(value, &format!(r#"{{"List":{{"item":{item},"capacity":{capacity},"start":{start}}}}}"#))
}

/// An `Option`, from a `None`, a `Some` and the value inside that. Rust promises no layout for one.
/// The bytes of `None` are zeros, but for a tag that hides in the payload.
pub(crate) fn option(none: &dyn Part, some: &dyn Part, inside: &dyn Part) -> Json {
    let (ty, payload, bytes) = (inside.describe_type(), offset(some, inside), bytes_of(none));
    shaped(none, &format!(r#"{{"Option":{{"some":{ty},"payload":{payload},"none":{bytes:?}}}}}"#))
}

fn shaped(value: &dyn Part, shape: &str) -> Json {
    format!(r#"{{"size":{},"align":{},"shape":{shape}}}"#, size_of_val(value), align_of_val(value))
}

fn field_list(value: &dyn Part, notes: &str, fields: &[&dyn Part]) -> Json {
    list(notes.lines().map(words).zip(fields).map(|([name, was, role, default], field)| {
        let (offset, ty) = (offset(value, *field), field.describe_type());
        let default = if default.is_empty() { "null".to_owned() } else { format!("{:?}", bytes_of(*field)) };
        format!(r#"{{"name":"{name}","was":"{was}","role":"{role}","offset":{offset},"ty":{ty},"default":{default}}}"#)
    }))
}

fn offset(whole: &dyn Part, part: &dyn Part) -> usize {
    address(part) - address(whole)
}

fn words<const N: usize>(line: &str) -> [&str; N] {
    let mut words = line.split(',');
    std::array::from_fn(|_| words.next().unwrap_or_default())
}

fn list(items: impl Iterator<Item = Json>) -> Json {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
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
