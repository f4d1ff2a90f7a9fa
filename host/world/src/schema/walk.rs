//! Walks the bytes of a value by its type. Padding, and the fields of variants that are not in use,
//! can hold anything, so values are never compared, hashed or checked as plain bytes.

use std::ops::Range;

use super::parts::word;
use super::{Field, Shape, Type, Variant};

impl Type {
    /// Calls `visit` with the type, the offset and the bytes of each part of the value that means
    /// something. For an enum or an option, that part is the tag; for a list, the length.
    pub fn walk(&self, bytes: &[u8], visit: &mut impl FnMut(&Type, usize, &[u8])) {
        self.walk_from(bytes, 0, visit);
    }

    fn walk_from(&self, bytes: &[u8], at: usize, visit: &mut impl FnMut(&Type, usize, &[u8])) {
        let fields = match &self.shape {
            Shape::Struct(fields) => fields.as_slice(),
            Shape::Enum { variants, .. } => {
                visit(self, at, &bytes[at..=at]);
                variants.get(usize::from(bytes[at])).map_or(&[][..], |variant| &variant.fields)
            }
            Shape::Array { .. } | Shape::List { .. } => {
                if let Shape::List { .. } = self.shape {
                    visit(self, at, &bytes[at..at + 4]);
                }
                if let Some(items) = self.items(&bytes[at..]) {
                    items.offsets().for_each(|item| items.ty.walk_from(bytes, at + item, visit));
                }
                return;
            }
            Shape::Option { some, payload, none } => {
                let (tag, is_some) = (tag(none), self.is_some(&bytes[at..]));
                // Where the tag hides inside the payload, a `Some` has no tag of its own.
                if !is_some || *payload > 0 || some.size == 0 {
                    visit(self, at + tag.start, &bytes[at..][tag]);
                }
                if is_some {
                    some.walk_from(bytes, at + payload, visit);
                }
                return;
            }
            _ => return visit(self, at, &bytes[at..at + self.size]),
        };
        fields.iter().for_each(|field| field.ty.walk_from(bytes, at + field.offset, visit));
    }

    /// Whether an option holds a value.
    pub fn is_some(&self, bytes: &[u8]) -> bool {
        let Shape::Option { none, .. } = &self.shape else { return false };
        tag(none).any(|at| bytes[at] != none[at])
    }

    /// The variant that an enum holds.
    pub fn variant(&self, bytes: &[u8]) -> Option<&Variant> {
        match &self.shape {
            Shape::Enum { variants, .. } => variants.get(usize::from(bytes[0])),
            _ => None,
        }
    }

    /// The same value, with every byte that means nothing in one fixed state.
    pub fn without_padding(&self, bytes: &[u8]) -> Vec<u8> {
        let mut clean = vec![0; self.size];
        self.copy_without_padding(bytes, &mut clean);
        clean
    }

    /// The same, into memory that the caller has.
    pub fn copy_without_padding(&self, bytes: &[u8], clean: &mut [u8]) {
        clean[..self.size].fill(0);
        self.walk(bytes, &mut |ty, at, part| match &ty.shape {
            // A tag can be wider than the part that tells `None` from `Some`.
            Shape::Option { none, .. } if *part == none[tag(none)] => {
                clean[at - tag(none).start..][..ty.size].copy_from_slice(none);
            }
            _ => clean[at..at + part.len()].copy_from_slice(part),
        });
    }

    /// Whether two values are equal, bit for bit, in every part that means something.
    pub fn same_value(&self, bytes: &[u8], other: &[u8]) -> bool {
        // Both ways, because of two tags in one `char`, one can be a part of the other.
        [(bytes, other), (other, bytes)].into_iter().all(|(bytes, other)| {
            let mut same = true;
            self.walk(bytes, &mut |_, at, part| same &= other[at..at + part.len()] == *part);
            same
        })
    }

    /// Whether the tags, lengths, bools and text in the value are ones that Rust allows.
    pub fn is_valid(&self, bytes: &[u8]) -> bool {
        let mut valid = true;
        self.walk(bytes, &mut |ty, _, part| {
            valid &= match &ty.shape {
                Shape::Bool => part[0] <= 1,
                Shape::Enum { variants, .. } => usize::from(part[0]) < variants.len(),
                Shape::Option { none, .. } => part == [1] || *part == none[tag(none)],
                Shape::List { capacity, .. } => word(part) as usize <= *capacity,
                Shape::Char => char::from_u32(word(part)).is_some(),
                Shape::Text(_) => std::str::from_utf8(part).is_ok(),
                _ => true,
            }
        });
        valid
    }

    /// The way to the part of the value at `offset`: `.position[0]`, say.
    pub fn path_to(&self, bytes: &[u8], offset: usize) -> String {
        if let Some(items) = self.items(bytes).filter(|items| items.range().contains(&offset)) {
            let index = (offset - items.start) / items.ty.size;
            let at = items.offset(index);
            return format!("[{index}]{}", items.ty.path_to(&bytes[at..], offset - at));
        }
        let fields = match &self.shape {
            Shape::Option { some, payload, .. } if self.is_some(bytes) && offset >= *payload => {
                return some.path_to(&bytes[*payload..], offset - payload);
            }
            _ => self.variant(bytes).map_or(self.fields(), |variant| &variant.fields),
        };
        let holder = fields
            .iter()
            .find(|field| (field.offset..field.offset + field.ty.size).contains(&offset));
        holder.map_or_else(String::new, |Field { name, ty, offset: start, .. }| {
            format!(".{name}{}", ty.path_to(&bytes[*start..], offset - start))
        })
    }

    /// The value that `Default` gives in the library.
    pub fn default_value(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.size];
        self.write_default(&mut bytes);
        bytes
    }

    /// Overwrites a value with the default.
    pub fn write_default(&self, bytes: &mut [u8]) {
        bytes[..self.size].fill(0);
        match &self.shape {
            Shape::Array { item, len } => {
                (0..*len).for_each(|index| item.write_default(&mut bytes[index * item.size..]));
            }
            Shape::Option { none, .. } => bytes[..self.size].copy_from_slice(none),
            Shape::Struct(fields) => write_defaults(fields, bytes),
            Shape::Enum { default, .. } => self.write_variant(*default, bytes),
            _ => {}
        }
    }

    /// Overwrites an enum with one of its variants, whose fields get their defaults.
    pub fn write_variant(&self, tag: usize, bytes: &mut [u8]) {
        if let Shape::Enum { variants, .. } = &self.shape {
            bytes[..self.size].fill(0);
            bytes[0] = tag as u8;
            write_defaults(&variants[tag].fields, bytes);
        }
    }

    /// Overwrites an option with `Some` of the default.
    pub fn write_some(&self, bytes: &mut [u8]) {
        if let Shape::Option { some, payload, .. } = &self.shape {
            bytes[..self.size].fill(0);
            // If the tag hides inside the payload, the payload overwrites this.
            bytes[0] = 1;
            some.write_default(&mut bytes[*payload..]);
        }
    }
}

/// The bytes that tell `None` from `Some`. Either the option has a tag in front, which is 0 for
/// `None`, or the compiler hid the tag in a bool, enum or `char` of the payload, as a value that none
/// of those has. [`Schema::check`](super::Schema::check) has found that one and cleared all the rest.
fn tag(none: &[u8]) -> Range<usize> {
    let start = none.iter().position(|byte| *byte != 0).unwrap_or(0);
    // One byte is enough, but in a `char`.
    let last = none[start..].iter().take(size_of::<char>()).rposition(|byte| *byte != 0);
    start..start + last.unwrap_or(0) + 1
}

fn write_defaults(fields: &[Field], bytes: &mut [u8]) {
    for field in fields {
        let bytes = &mut bytes[field.offset..][..field.ty.size];
        match &field.default {
            Some(default) => bytes.copy_from_slice(default),
            None => field.ty.write_default(bytes),
        }
    }
}
