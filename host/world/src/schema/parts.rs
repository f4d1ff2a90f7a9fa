//! Finds the parts of a value: the items of arrays and lists, and whatever a path leads to.

use std::ops::Range;

use super::{Shape, Type};
use crate::unknown;

/// The items of an array, or the live ones of a list.
#[derive(Clone, Copy)]
pub struct Items<'a> {
    /// The type of each.
    pub ty: &'a Type,
    /// The first one's offset.
    pub start: usize,
    /// How many there are.
    pub len: usize,
}

impl Items<'_> {
    /// Where one of them starts.
    pub fn offset(self, index: usize) -> usize {
        self.start + index * self.ty.size
    }

    /// Where each of them starts.
    pub fn offsets(self) -> impl Iterator<Item = usize> {
        (0..self.len).map(move |index| self.offset(index))
    }

    /// The bytes of them all.
    pub fn range(self) -> Range<usize> {
        self.start..self.offset(self.len)
    }
}

impl Type {
    /// What an array, a list or an option holds.
    pub fn inner(&self) -> Option<&Type> {
        match &self.shape {
            Shape::Array { item, .. } | Shape::List { item, .. } => Some(item),
            Shape::Option { some, .. } => Some(some),
            _ => None,
        }
    }

    /// The items in an array or a list. They lie within it, whatever its bytes say.
    pub fn items(&self, bytes: &[u8]) -> Option<Items<'_>> {
        match &self.shape {
            Shape::Array { item, len } => Some(Items { ty: item, start: 0, len: *len }),
            Shape::List { item, capacity, start } => {
                Some(Items { ty: item, start: *start, len: (word(bytes) as usize).min(*capacity) })
            }
            _ => None,
        }
    }

    /// Gives a list this many items, or as many as it has room for. New ones have their default.
    pub fn resize(&self, bytes: &mut [u8], len: usize) {
        let Shape::List { item, capacity, start } = &self.shape else { return };
        let len = len.min(*capacity);
        for index in word(bytes) as usize..len {
            item.write_default(&mut bytes[start + index * item.size..]);
        }
        bytes[..4].copy_from_slice(&(len as u32).to_ne_bytes());
    }

    /// The type and the offset of the part at a path such as `hp` or `position.0`. An empty path
    /// stands for the whole value.
    pub fn part(&self, bytes: &[u8], path: &str) -> Result<(&Type, usize), String> {
        let mut steps = path.split('.').filter(|step| !step.is_empty());
        steps.try_fold((self, 0), |(ty, at), step| match (ty.items(&bytes[at..]), step.parse()) {
            (Some(items), Ok(index)) if index < items.len => {
                Ok((items.ty, at + items.offset(index)))
            }
            (Some(items), _) => {
                Err(format!("expected an index below {}, found `{step}`", items.len))
            }
            (None, _) => {
                let field = ty.fields().iter().find(|field| field.name == step);
                let names = ty.fields().iter().map(|field| &field.name);
                field
                    .map(|it| (&it.ty, at + it.offset))
                    .ok_or_else(|| unknown("field", step, names))
            }
        })
    }
}

/// The `u32` that a list or a `char` starts with.
pub(super) fn word(bytes: &[u8]) -> u32 {
    bytemuck::pod_read_unaligned(&bytes[..4])
}
