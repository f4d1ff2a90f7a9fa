//! A value as bytes, gathered field by field. Rust forbids reading the padding between them.

use std::mem::MaybeUninit;

use super::describe::Part;
use crate::Data;

/// What keeps [`Part`] to [`Data`]: no other crate can name this.
pub trait Sealed {
    /// Its type's [`Data::copy_parts`].
    fn copy_to_zeros(&self, bytes: &mut [u8]);
}

impl<T: Data> Sealed for T {
    fn copy_to_zeros(&self, bytes: &mut [u8]) {
        T::copy_parts(self, bytes);
    }
}

/// A value as it lies in memory, with zeros for its padding.
pub fn bytes_of(value: &dyn Part) -> Vec<u8> {
    let mut bytes = vec![0; size_of_val(value)];
    value.copy_to_zeros(&mut bytes);
    bytes
}

/// The same, into as much of `bytes` as the value fills.
pub fn copy_bytes(value: &dyn Part, bytes: &mut [u8]) {
    bytes[..size_of_val(value)].fill(0);
    value.copy_to_zeros(bytes);
}

/// Copies each of these `fields` to the place in `bytes` that it has in `value`.
pub fn copy_fields(value: &dyn Part, fields: &[&dyn Part], bytes: &mut [u8]) {
    fields.iter().for_each(|field| field.copy_to_zeros(&mut bytes[offset(value, *field)..]));
}

pub(super) fn offset(whole: &dyn Part, part: &dyn Part) -> usize {
    std::ptr::from_ref(part).addr() - std::ptr::from_ref(whole).addr()
}

/// Copies an option's tag and its payload.
pub(crate) fn copy_option<T: Data>(value: &Option<T>, bytes: &mut [u8]) {
    let mut zeros = MaybeUninit::<Option<T>>::zeroed();
    // SAFETY: zeros are a valid value of any `Data`, and the closure reads only the tag.
    unsafe {
        #[expect(clippy::redundant_pattern_matching, reason = "`is_some` would borrow all of it")]
        let is_some = |option: *const u8| matches!(*option.cast::<Option<T>>(), Some(_));
        let start = zeros.as_mut_ptr().cast();
        if is_some(start) != value.is_some() {
            let (offset, tag) = find_tag(start, size_of::<Option<T>>(), &is_some);
            bytes[offset] = tag;
        }
    }
    if let Some(inside) = value {
        copy_fields(value, &[inside], bytes);
    }
}

/// The place and the value of the one byte that turns an option of zeros into its other variant.
///
/// The tag is either in front, or it is the first spare value of some bool or enum in the payload.
/// Only the compiler knows which, so this asks: it counts up in each byte in turn. A tag's low byte
/// comes first and its first spare value ends the search, so the tag is never out of its range.
///
/// # Safety
///
/// `option` must point to the `size` zeros of an option, and `is_some` must read only its tag.
unsafe fn find_tag(
    option: *mut u8,
    size: usize,
    is_some: &dyn Fn(*const u8) -> bool,
) -> (usize, u8) {
    let of_zeros = is_some(option);
    for offset in 0..size {
        // Back to zero at the end.
        for value in (1..=u8::MAX).chain([0]) {
            // SAFETY: the byte lies within the option.
            unsafe { option.add(offset).write(value) };
            if is_some(option) != of_zeros {
                return (offset, value);
            }
        }
    }
    panic!("the compiler laid out an `Option` in a way that the host cannot read")
}
