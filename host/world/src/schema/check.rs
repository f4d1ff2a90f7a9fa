//! Checks a schema before anything indexes by it. One can come from a damaged save.

use hotshot_api::abi::ALIGN;

use super::parts::word;
use super::{Field, Number, PoolType, Schema, Shape, Type};

const MAX_POOLS: usize = 4096;
const MAX_TYPE_BYTES: usize = 1 << 20;
const MAX_FIELDS: usize = 1024;
const MAX_DEPTH: usize = 16;

pub(super) fn too_deep() -> String {
    format!("types are nested more than {MAX_DEPTH} deep")
}

impl Schema {
    /// Refuses a schema that is inconsistent or past a limit, and clears the padding in its defaults
    /// so that equal schemas compare equal.
    pub fn check(&mut self) -> Result<(), String> {
        if self.pools.len() > MAX_POOLS {
            return Err(format!(
                "the library declares {} types; the limit is {MAX_POOLS}",
                self.pools.len()
            ));
        }
        // Gameplay finds a pool by the hash of its name, and trusts what it finds.
        let mut names = std::collections::BTreeMap::new();
        for PoolType { name, .. } in &self.pools {
            let clash = match names.insert(hotshot_api::describe::key(name), name) {
                None => continue,
                Some(other) if other == name => format!("two types are named `{name}`"),
                Some(other) => format!("the names `{other}` and `{name}` have the same hash"),
            };
            return Err(format!("{clash}; the host knows types by name, so rename one"));
        }
        for pool in &mut self.pools {
            let checked = check_type(&mut pool.ty, 0).and_then(|()| match pool.ty.shape {
                Shape::Struct(_) if pool.ty.leaves().len() <= MAX_FIELDS => Ok(()),
                _ => Err(format!("expected a struct of at most {MAX_FIELDS} fields")),
            });
            checked.map_err(|cause| format!("{}: {cause}", pool.name))?;
        }
        Ok(())
    }
}

impl PoolType {
    /// Refuses bytes that Rust would not allow as a value of this type.
    pub(crate) fn check_value(&self, value: &[u8]) -> Result<(), String> {
        let Self { name, ty, .. } = self;
        if value.len() != ty.size {
            return Err(format!("{name} takes {} bytes, and is given {}", ty.size, value.len()));
        }
        if !ty.is_valid(value) {
            return Err(format!(
                "{name} holds a tag, bool or text that cannot be, or a list that is too long"
            ));
        }
        Ok(())
    }

    /// Copies values from outside, if Rust allows them. The padding is cleared, because an
    /// `Option`'s tag can be wider than the part that is checked.
    pub(crate) fn admit(&self, outside: &[u8], values: &mut [u8]) -> Result<(), String> {
        let size = self.ty.size.max(1);
        outside.chunks_exact(size).zip(values.chunks_exact_mut(size)).try_for_each(|(from, to)| {
            self.ty.copy_without_padding(from, to);
            self.check_value(to)
        })
    }
}

fn repeated<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut seen = std::collections::BTreeSet::new();
    names.find(|name| !seen.insert(*name))
}

fn check_type(ty: &mut Type, depth: usize) -> Result<(), String> {
    let size = ty.size;
    if depth > MAX_DEPTH {
        return Err(too_deep());
    }
    if size > MAX_TYPE_BYTES {
        return Err(format!("it takes {size} bytes; the limit for one value is 1 MiB"));
    }
    if !ty.align.is_power_of_two() || ty.align > ALIGN {
        return Err(format!("its alignment is {}; the limit is {ALIGN}", ty.align));
    }
    let consistent = match &mut ty.shape {
        Shape::Bool => size == 1,
        Shape::Char => size == 4,
        Shape::Entity => size == 8,
        Shape::Number(number) => size == number.size(),
        Shape::Text(_) => true,
        Shape::Array { item, len } => check_items(item, *len, depth)? <= size,
        Shape::List { item, capacity, start } => {
            check_items(item, *capacity, depth)?.saturating_add(*start) <= size && *start >= 4
        }
        Shape::Option { some, payload, none } => {
            check_type(some, depth + 1)?;
            size > 0
                && none.len() == size
                && size.checked_sub(some.size).is_some_and(|room| *payload <= room)
                && keep_only_tag(none, some, *payload)
        }
        Shape::Struct(fields) => check_fields(fields, 0, size, depth)?,
        Shape::Enum { variants, default } => {
            let mut fit = size > 0 && *default < variants.len() && variants.len() <= 256;
            for variant in variants.iter_mut() {
                fit &= check_fields(&mut variant.fields, 1, size, depth)?;
            }
            fit && repeated(variants.iter().map(|variant| variant.name.as_str())).is_none()
        }
    };
    if consistent { Ok(()) } else { Err("its layout contradicts itself".to_owned()) }
}

/// The bytes that this many take.
fn check_items(item: &mut Type, count: usize, depth: usize) -> Result<usize, String> {
    check_type(item, depth + 1)?;
    if item.size == 0 {
        return Err("an array's items must hold something, and so must a list's".to_owned());
    }
    Ok(item.size.saturating_mul(count))
}

/// Clears the padding in the bytes of a `None`, which may hold anything. The tag is found by the
/// payload's type: it is in front, or else in the one part that has a value it cannot have.
fn keep_only_tag(none: &mut [u8], some: &Type, payload: usize) -> bool {
    if some.size < none.len() {
        let is_in_front = none[0] == 0 && (payload > 0 || some.size == 0);
        none.fill(0);
        return is_in_front;
    }
    let mut tags = Vec::new();
    find_spare_values(some, none, 0, &mut tags);
    let [(at, tag)] = &tags[..] else { return false };
    none.fill(0);
    none[*at..][..tag.len()].copy_from_slice(tag);
    true
}

/// Lists the places where the compiler could hide a tag and where `bytes` hold one, with that tag.
fn find_spare_values(ty: &Type, bytes: &[u8], at: usize, found: &mut Vec<(usize, Vec<u8>)>) {
    let mut look = |width: usize, values: usize| {
        if usize::from(bytes[at]) >= values {
            // A tag that is wider than a byte is a number near zero, on either side.
            let mut tag = vec![if bytes[at].cast_signed() < 0 { u8::MAX } else { 0 }; width];
            tag[0] = bytes[at];
            found.push((at, tag));
        }
    };
    match &ty.shape {
        Shape::Bool => look(1, 2),
        Shape::Enum { variants, .. } => look(1, variants.len()),
        Shape::Char if char::from_u32(word(&bytes[at..])).is_none() => {
            found.push((at, bytes[at..][..ty.size].to_vec()));
        }
        Shape::Option { some, .. } if some.size < ty.size => look(ty.size - some.size, 2),
        Shape::Option { some, none, .. } => {
            let mut inside = Vec::new();
            find_spare_values(some, bytes, at, &mut inside);
            // This option's own `None` is a value like any other.
            if !inside.iter().any(|(place, tag)| none[place - at..].starts_with(tag)) {
                found.append(&mut inside);
            }
        }
        Shape::Array { item, len: 1.. } => find_spare_values(item, bytes, at, found),
        _ => {
            for field in ty.fields() {
                find_spare_values(&field.ty, bytes, at + field.offset, found);
            }
        }
    }
}

/// Whether the fields lie between `start` and `end` without overlapping.
fn check_fields(
    fields: &mut [Field],
    start: usize,
    end: usize,
    depth: usize,
) -> Result<bool, String> {
    let mut ranges = Vec::new();
    for field in fields.iter_mut() {
        check_field(field, depth).map_err(|cause| format!("{}: {cause}", field.name))?;
        ranges.push((field.offset, field.offset.saturating_add(field.ty.size)));
    }
    ranges.sort_unstable();
    let mut free = start;
    let apart = ranges.into_iter().all(|(from, to)| from >= std::mem::replace(&mut free, to));
    Ok(apart && free <= end && repeated(fields.iter().map(|field| field.name.as_str())).is_none())
}

fn check_field(field: &mut Field, depth: usize) -> Result<(), String> {
    check_type(&mut field.ty, depth + 1)?;
    let is_float = |ty: &Type| ty.shape == Shape::Number(Number::F32);
    let is_vec2 = matches!(&field.ty.shape, Shape::Array { item, len: 2 } if is_float(item));
    match field.role.as_str() {
        "position" if !is_vec2 => return Err("#[position] belongs on a Vec2".to_owned()),
        "hitbox" if !is_float(&field.ty) => return Err("#[hitbox] belongs on an f32".to_owned()),
        _ => {}
    }
    if let Some(default) = &mut field.default {
        if default.len() != field.ty.size || !field.ty.is_valid(default) {
            return Err("its default is not a value of its type".to_owned());
        }
        *default = field.ty.without_padding(default);
    }
    Ok(())
}
