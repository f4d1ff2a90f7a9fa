//! Hashes of values. Replays store them, so these functions must never change; hence not std's.

use hotshot_api::{Entity, Rng};

use crate::schema::{Number, Shape, Type};

/// Which floats a hash tells apart.
#[derive(Clone, Copy)]
pub enum Floats {
    /// All zeros are one, and all NaNs: their signs and payloads differ by compiler and by CPU.
    ByValue,
    /// As replays of version 1 have it.
    ByBits,
}

#[inline]
pub fn mix(hash: u64, word: u64) -> u64 {
    Rng::new(hash ^ word).bits()
}

#[inline]
pub fn mix_entity(hash: u64, entity: Entity) -> u64 {
    mix(hash, u64::from(entity.index()) << 32 | u64::from(entity.generation()))
}

/// Only what the value means counts: not its padding, nor how the compiler laid it out.
pub fn mix_value(hash: u64, ty: &Type, bytes: &[u8], floats: Floats) -> u64 {
    let (hash, fields) = match &ty.shape {
        Shape::Struct(fields) => (hash, fields.as_slice()),
        Shape::Enum { .. } => {
            let fields = ty.variant(bytes).map_or(&[][..], |variant| &variant.fields);
            (mix(hash, bytes[0].into()), fields)
        }
        Shape::Option { some, payload, .. } if ty.is_some(bytes) => {
            return mix_value(mix(hash, 1), some, &bytes[*payload..], floats);
        }
        Shape::Option { .. } => return mix(hash, 0),
        Shape::Array { item, len } if matches!(item.shape, Shape::Number(_)) => {
            return mix_plain(hash, item, &bytes[..item.size * len], floats);
        }
        Shape::Array { item, len } => {
            let items = bytes.chunks(item.size).take(*len);
            return items.fold(hash, |hash, bytes| mix_value(hash, item, bytes, floats));
        }
        Shape::List { .. } => {
            let Some(items) = ty.items(bytes) else { return hash };
            let hash = mix(hash, items.len as u64);
            return items
                .offsets()
                .fold(hash, |hash, at| mix_value(hash, items.ty, &bytes[at..], floats));
        }
        _ => return mix_plain(hash, ty, &bytes[..ty.size], floats),
    };
    fields
        .iter()
        .fold(hash, |hash, field| mix_value(hash, &field.ty, &bytes[field.offset..], floats))
}

/// One value that has no parts, or numbers end to end.
#[inline(always)]
fn mix_plain(hash: u64, ty: &Type, bytes: &[u8], floats: Floats) -> u64 {
    match (&ty.shape, floats) {
        (Shape::Number(Number::F32), Floats::ByValue) => mix_words(hash, bytes, |pair| {
            let one = |bits| by_value(bits, 1 << 31, f32::INFINITY.to_bits().into());
            one(pair >> 32) << 32 | one(pair & 0xffff_ffff)
        }),
        (Shape::Number(Number::F64), Floats::ByValue) => {
            mix_words(hash, bytes, |bits| by_value(bits, 1 << 63, f64::INFINITY.to_bits()))
        }
        _ => mix_words(hash, bytes, |word| word),
    }
}

/// On the bits, since a compiler may take one NaN for another.
#[inline(always)]
fn by_value(bits: u64, sign: u64, infinity: u64) -> u64 {
    match bits & !sign {
        0 => 0,
        size if size > infinity => infinity + 1,
        _ => bits,
    }
}

#[inline(always)]
fn mix_words(mut hash: u64, bytes: &[u8], meaning: impl Fn(u64) -> u64) -> u64 {
    let (words, rest) = bytes.as_chunks();
    for word in words {
        hash = mix(hash, meaning(u64::from_le_bytes(*word)));
    }
    let last = match *rest {
        [] => return hash,
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => rest.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte)),
    };
    mix(hash, meaning(last))
}
