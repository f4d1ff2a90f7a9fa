//! A list that is plain data: its items are stored in place, up to a fixed number.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};
use std::slice;

use crate::Data;
use crate::describe::{self, Gathered, Json};

/// Up to `N` items, stored in place. It derefs to a slice, so it can be indexed, searched and sorted.
///
/// ```
/// use hotshot_api::{List, ListFull, Resource};
///
/// #[derive(Clone, Copy, Resource)]
/// struct Bag {
///     #[default([3, 1].into())]
///     keys: List<u32, 3>,
/// }
///
/// let mut keys = Bag::default().keys;
/// assert_eq!(keys.push(2), Ok(()));
/// assert_eq!(keys.push(4), Err(ListFull));
/// keys.sort();
/// keys.retain(|key| *key > 1);
/// assert_eq!(keys, [2, 3]);
/// ```
#[repr(C)]
pub struct List<T, const N: usize> {
    /// At most `N`. The first `len` items are initialised, and the rest mean nothing.
    len: u32,
    /// As `MaybeUninit`, they also offer an `Option` no place to hide its tag.
    items: [MaybeUninit<T>; N],
}

/// A [`List`] has no room for more, and is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListFull;

impl<T: Copy, const N: usize> List<T, N> {
    /// An empty list.
    pub const fn new() -> Self {
        Self { len: 0, items: [MaybeUninit::zeroed(); N] }
    }

    /// How many items it has room for: `N`.
    pub const fn capacity(&self) -> usize {
        N
    }

    /// Whether a `push` would fail.
    pub const fn is_full(&self) -> bool {
        self.len as usize == N
    }

    /// The items.
    pub fn as_slice(&self) -> &[T] {
        self
    }

    /// The items, to change.
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }

    /// Adds an item at the end.
    pub fn push(&mut self, item: T) -> Result<(), ListFull> {
        self.items.get_mut(self.len as usize).ok_or(ListFull)?.write(item);
        self.len += 1;
        Ok(())
    }

    /// Adds an item at `index`, and moves the later ones up.
    ///
    /// # Panics
    ///
    /// If `index` is greater than the length.
    #[track_caller]
    pub fn insert(&mut self, index: usize, item: T) -> Result<(), ListFull> {
        assert!(index <= self.len(), "cannot insert at {index} in a list of {}", self.len);
        self.push(item)?;
        self[index..].rotate_right(1);
        Ok(())
    }

    /// Adds all of these items at the end, or none if they do not all fit.
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> Result<(), ListFull> {
        let before = self.len();
        items
            .into_iter()
            .try_for_each(|item| self.push(item))
            .inspect_err(|_| self.truncate(before))
    }

    /// The same, from a slice.
    pub fn extend_from_slice(&mut self, items: &[T]) -> Result<(), ListFull> {
        self.extend(items.iter().copied())
    }

    /// Takes the last item.
    pub fn pop(&mut self) -> Option<T> {
        let last = *self.last()?;
        self.len -= 1;
        Some(last)
    }

    /// Takes the item at `index`, and moves the later ones down.
    ///
    /// # Panics
    ///
    /// If there is no such item.
    #[track_caller]
    pub fn remove(&mut self, index: usize) -> T {
        let item = self[index];
        self.copy_within(index + 1.., index);
        self.len -= 1;
        item
    }

    /// Takes the item at `index`, and puts the last one in its place.
    ///
    /// # Panics
    ///
    /// If there is no such item.
    #[track_caller]
    pub fn swap_remove(&mut self, index: usize) -> T {
        let item = self[index];
        self[index] = self[self.len() - 1];
        self.len -= 1;
        item
    }

    /// Keeps the items that `keep` likes, in order.
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        self.retain_mut(|item| keep(item));
    }

    /// The same, and `keep` may change them.
    pub fn retain_mut(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        let mut kept = 0;
        for index in 0..self.len() {
            if keep(&mut self[index]) {
                self[kept] = self[index];
                kept += 1;
            }
        }
        self.truncate(kept);
    }

    /// Keeps at most the first `len` items.
    pub fn truncate(&mut self, len: usize) {
        self.len = len.min(self.len()) as u32;
    }

    /// Removes every item.
    pub fn clear(&mut self) {
        self.len = 0;
    }
}

// SAFETY: the length comes first and the items' place is measured. Zeros are an empty list, and the
// host refuses a length past `N`.
unsafe impl<T: Data, const N: usize> Data for List<T, N> {
    fn describe() -> Json {
        describe::list_of(&Self::new(), &T::describe(), N, std::mem::offset_of!(Self, items))
    }

    fn initial() -> Self {
        Self::new()
    }

    fn gather(value: &Self, bytes: &mut Gathered) {
        u32::gather(&value.len, bytes);
        for item in value {
            T::gather(item, bytes);
        }
    }
}

impl<T: Copy, const N: usize> Copy for List<T, N> {}

/// The standard traits ask no more of `T` than their derives do, so a generic struct can hold a list.
impl<T: Clone, const N: usize> Clone for List<T, N> {
    fn clone(&self) -> Self {
        let item = |index| self.get(index).cloned().map_or(MaybeUninit::zeroed(), MaybeUninit::new);
        Self { len: self.len, items: std::array::from_fn(item) }
    }
}

impl<T: Copy, const N: usize> Default for List<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T, const N: usize> Deref for List<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` items are initialised.
        unsafe { self.items[..self.len as usize].assume_init_ref() }
    }
}

impl<T, const N: usize> DerefMut for List<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`.
        unsafe { self.items[..self.len as usize].assume_init_mut() }
    }
}

impl<T, const N: usize> AsRef<[T]> for List<T, N> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

/// An array that is too long does not compile.
impl<T: Copy, const N: usize, const LEN: usize> From<[T; LEN]> for List<T, N> {
    fn from(items: [T; LEN]) -> Self {
        const { assert!(LEN <= N, "this array is longer than its List") };
        Self::try_from(items.as_slice()).expect("the length has been checked")
    }
}

impl<T: Copy, const N: usize> TryFrom<&[T]> for List<T, N> {
    type Error = ListFull;

    fn try_from(items: &[T]) -> Result<Self, ListFull> {
        let mut list = Self::new();
        list.extend_from_slice(items).map(|()| list)
    }
}

/// Walks a copy, so the loop is free to change the world that the list is in.
impl<T: Copy, const N: usize> IntoIterator for List<T, N> {
    type Item = T;
    type IntoIter = ListItems<T, N>;

    fn into_iter(self) -> ListItems<T, N> {
        ListItems { list: self, next: 0 }
    }
}

/// The items of a [`List`], by value.
pub struct ListItems<T, const N: usize> {
    list: List<T, N>,
    next: usize,
}

impl<T: Copy, const N: usize> Iterator for ListItems<T, N> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let item = *self.list.get(self.next)?;
        self.next += 1;
        Some(item)
    }
}

impl<T: Copy, const N: usize> DoubleEndedIterator for ListItems<T, N> {
    fn next_back(&mut self) -> Option<T> {
        if self.next < self.list.len() { self.list.pop() } else { None }
    }
}

impl<'a, T: Copy, const N: usize> IntoIterator for &'a List<T, N> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T: Copy, const N: usize> IntoIterator for &'a mut List<T, N> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

/// With another list, an array, a slice or a `Vec`.
impl<T: PartialEq, const N: usize, Other: AsRef<[T]> + ?Sized> PartialEq<Other> for List<T, N> {
    fn eq(&self, other: &Other) -> bool {
        **self == *other.as_ref()
    }
}

impl<T: Eq, const N: usize> Eq for List<T, N> {}

impl<T: Hash, const N: usize> Hash for List<T, N> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (**self).hash(hasher);
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for List<T, N> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(out)
    }
}

impl fmt::Display for ListFull {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("the list is full")
    }
}

impl std::error::Error for ListFull {}
