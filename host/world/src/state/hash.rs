//! Hashes of values. Replays store them, so these functions must never change; hence not std's.

use hotshot_api::{Entity, Rng};

use crate::schema::{Shape, Type};

#[inline]
pub fn mix(hash: u64, word: u64) -> u64 {
    Rng::new(hash ^ word).bits()
}

#[inline]
pub fn mix_entity(hash: u64, entity: Entity) -> u64 {
    mix(hash, u64::from(entity.index()) << 32 | u64::from(entity.generation()))
}

/// Only what the value means counts: not its padding, nor how the compiler laid it out.
pub fn mix_value(hash: u64, ty: &Type, bytes: &[u8]) -> u64 {
    let (hash, fields) = match &ty.shape {
        Shape::Struct(fields) => (hash, fields.as_slice()),
        Shape::Enum { .. } => {
            let fields = ty.variant(bytes).map_or(&[][..], |variant| &variant.fields);
            (mix(hash, bytes[0].into()), fields)
        }
        Shape::Option { some, payload, .. } if ty.is_some(bytes) => {
            return mix_value(mix(hash, 1), some, &bytes[*payload..]);
        }
        Shape::Option { .. } => return mix(hash, 0),
        Shape::Array { item, len } if matches!(item.shape, Shape::Number(_)) => {
            return mix_bytes(hash, &bytes[..item.size * len]);
        }
        Shape::Array { item, len } => {
            let items = bytes.chunks(item.size).take(*len);
            return items.fold(hash, |hash, bytes| mix_value(hash, item, bytes));
        }
        Shape::List { .. } => {
            let Some(items) = ty.items(bytes) else { return hash };
            let hash = mix(hash, items.len as u64);
            return items.offsets().fold(hash, |hash, at| mix_value(hash, items.ty, &bytes[at..]));
        }
        _ => return mix_bytes(hash, &bytes[..ty.size]),
    };
    fields.iter().fold(hash, |hash, field| mix_value(hash, &field.ty, &bytes[field.offset..]))
}

#[inline]
fn mix_bytes(hash: u64, bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let hash = words.iter().fold(hash, |hash, word| mix(hash, u64::from_le_bytes(*word)));
    match rest {
        [] => hash,
        _ => mix(hash, rest.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte))),
    }
}
