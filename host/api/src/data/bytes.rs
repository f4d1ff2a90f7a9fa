//! A value as bytes, gathered field by field. Rust forbids reading the padding between them.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::{ptr, slice};

use super::describe::Part;
use crate::Data;

/// What keeps [`Part`] to [`Data`]: no other crate can name this.
pub trait Sealed {
    /// Its type's [`Data::gather`].
    fn gather_into(&self, bytes: &mut Gathered);
}

impl<T: Data> Sealed for T {
    fn gather_into(&self, bytes: &mut Gathered) {
        T::gather(self, bytes);
    }
}

/// A value as it lies in memory, with zeros for its padding.
pub fn bytes_of(value: &dyn Part) -> Vec<u8> {
    let mut bytes = vec![0; size_of_val(value)];
    copy_bytes(value, &mut bytes);
    bytes
}

/// The same, into as much of `bytes` as the value fills.
pub fn copy_bytes(value: &dyn Part, bytes: &mut [u8]) {
    bytes[..size_of_val(value)].fill(0);
    value.gather_into(&mut Gathered { start: address(value), bytes, tags: None });
}

pub(super) fn address(part: &dyn Part) -> usize {
    ptr::from_ref(part).addr()
}

/// The copy that [`Data::gather`] fills in. Each part goes where it lies in the whole value.
pub struct Gathered<'a> {
    /// The whole value's address.
    start: usize,
    bytes: &'a mut [u8],
    /// Where its chars and the tags of its options are, if that is being asked.
    tags: Option<Vec<Range<usize>>>,
}

impl Gathered<'_> {
    /// Takes a struct's fields.
    pub fn fields(&mut self, fields: &[&dyn Part]) {
        fields.iter().for_each(|field| field.gather_into(self));
    }

    /// Takes a `#[repr(u8)]` enum's tag, and the fields of that variant.
    pub fn variant(&mut self, value: &dyn Part, tag: u8, fields: &[&dyn Part]) {
        self.bytes[address(value) - self.start] = tag;
        self.fields(fields);
    }

    /// # Safety
    ///
    /// The first `len` bytes of `part` must have no padding among them.
    pub(crate) unsafe fn plain(&mut self, part: &dyn Part, len: usize) {
        // SAFETY: the caller's promise.
        let own = unsafe { slice::from_raw_parts(ptr::from_ref(part).cast(), len) };
        self.bytes[address(part) - self.start..][..len].copy_from_slice(own);
    }

    /// Takes a `char`, in whose four bytes an option may hide its tag.
    pub(crate) fn letter(&mut self, letter: &char) {
        self.put_tag(letter, 0..4).copy_from_slice(&u32::from(*letter).to_ne_bytes());
    }

    /// Takes an option, whose tag is in front of the payload or else hides inside it.
    pub(crate) fn option<T: Data>(&mut self, value: &Option<T>) {
        let in_front = size_of::<Option<T>>() - size_of::<T>();
        match value {
            _ if in_front > 0 => self.tag(value, 0..in_front, value.is_some().into()),
            Some(_) => {}
            None => {
                let mut copy = MaybeUninit::new(*value);
                #[expect(clippy::redundant_pattern_matching, reason = "`is_some` borrows it all")]
                // SAFETY: this reads only the tag, which `find_tag` keeps valid.
                let is_some = |it: *const u8| unsafe { matches!(*it.cast::<Option<T>>(), Some(_)) };
                // SAFETY: the copy is a `None` of this payload, and a tag is never padding.
                unsafe {
                    let tag = find_tag(copy.as_mut_ptr().cast(), &T::initial(), &is_some);
                    let own = ptr::from_ref(value).cast::<u8>().add(tag.start);
                    match tag.len() {
                        // It may be in a `char`, and then it is not near zero.
                        4 => {
                            self.put_tag(value, tag).copy_from_slice(slice::from_raw_parts(own, 4))
                        }
                        _ => self.tag(value, tag, own.read()),
                    }
                }
            }
        }
        if let Some(payload) = value {
            self.fields(&[payload]);
        }
    }

    /// A tag that is wider than a byte is a number near zero, on either side.
    fn tag(&mut self, option: &dyn Part, within: Range<usize>, low_byte: u8) {
        let tag = self.put_tag(option, within);
        tag.fill(if low_byte.cast_signed() < 0 { u8::MAX } else { 0 });
        tag[0] = low_byte;
    }

    fn put_tag(&mut self, part: &dyn Part, within: Range<usize>) -> &mut [u8] {
        let offset = address(part) - self.start;
        let place = offset + within.start..offset + within.end;
        if let Some(tags) = &mut self.tags {
            tags.push(place.clone());
        }
        &mut self.bytes[place]
    }
}

/// Where a `None` hides its tag: in some bool, char, enum or option of the payload, as a value that
/// those never have. Which one and which value differ between compilers, so this asks. It clears the
/// bytes in turn until the `None` is a `Some`, and a wider tag all at once, so that none is invalid.
///
/// # Safety
///
/// `none` must point to a spare `None` that is as large as `payload`, which is of its payload's type.
unsafe fn find_tag(
    none: *mut u8,
    payload: &dyn Part,
    is_some: &dyn Fn(*const u8) -> bool,
) -> Range<usize> {
    let bytes = &mut vec![0; size_of_val(payload)];
    let mut gathered = Gathered { start: address(payload), bytes, tags: Some(Vec::new()) };
    payload.gather_into(&mut gathered);
    let single_bytes = (0..size_of_val(payload)).map(|at| at..at + 1);
    let mut places = gathered.tags.into_iter().flatten().chain(single_bytes);
    let found = places.find(|place| {
        // SAFETY: the place lies within the payload, and so within the option.
        unsafe { none.add(place.start).write_bytes(0, place.len()) };
        is_some(none)
    });
    found.expect("zeros are a valid payload")
}
