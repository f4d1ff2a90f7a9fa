//! State that lives on the heap, kept in the world as bytes.

use std::any::Any;
use std::cell::RefCell;
use std::error::Error;
use std::marker::PhantomData;
use std::rc::Rc;

use crate::describe::{Gathered, Json};
use crate::{Data, List};

/// A value that can be turned into bytes and back: by serde, with a format of your choice.
pub trait Pack: Default + 'static {
    /// Its bytes, which must be the same on every machine for values that are the same.
    fn pack(&self) -> Result<Vec<u8>, Box<dyn Error>>;

    /// A value that goes on just as the one that was packed would have.
    fn unpack(bytes: &[u8]) -> Result<Self, Box<dyn Error>>;
}

/// Any [`Pack`] value as plain data, in at most `KIB` KiB. So it is rewound, saved and replayed.
///
/// ```
/// use hotshot_api::{Pack, Packed, Resource, World};
///
/// #[derive(Default)]
/// struct Story(String);
///
/// impl Pack for Story {
///     fn pack(&self) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
///         Ok(self.0.clone().into())
///     }
///
///     fn unpack(bytes: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
///         Ok(Self(String::from_utf8(bytes.into())?))
///     }
/// }
///
/// #[derive(Clone, Copy, Resource)]
/// struct Diary(Packed<Story, 16>);
///
/// fn write(world: &mut World) {
///     let mut story = world.resource::<Diary>().0.copy();
///     story.0 += &format!("Nothing happened on tick {}. ", world.tick());
///     world.resource_mut::<Diary>().0.set(story);
/// }
/// ```
///
/// The last value of each type is remembered with its bytes, so one is unpacked only after a jump.
#[repr(transparent)]
pub struct Packed<T, const KIB: usize>(Bytes<KIB>, PhantomData<fn() -> T>);

/// As words, which the host hashes and checks eight times as fast.
type Kibibyte = [u64; 128];

#[derive(Clone, Copy, Data)]
struct Bytes<const KIB: usize> {
    /// `None` until it is first set.
    packed_bytes: Option<u32>,
    packed: List<Kibibyte, KIB>,
}

/// Some bytes, and the value that they are of.
type Unpacked = (Vec<u8>, Rc<dyn Any>);

thread_local! {
    static UNPACKED: RefCell<Vec<Unpacked>> = const { RefCell::new(Vec::new()) };
}

impl<T: Pack, const KIB: usize> Packed<T, KIB> {
    /// The value, to read. It is the default until one is set.
    ///
    /// # Panics
    ///
    /// If the bytes cannot be unpacked, as may be after an edit to `T`.
    #[track_caller]
    pub fn get(&self) -> Rc<T> {
        let Some(len) = self.0.packed_bytes else { return Rc::default() };
        let all: &[u8] = bytemuck::cast_slice(self.0.packed.as_flattened());
        let bytes = all.get(..len as usize).unwrap_or(all);
        if let Some(Ok(known)) = recall(bytes, <dyn Any>::is::<T>).map(Rc::downcast) {
            return known;
        }
        let value = Rc::new(Self::unpack(bytes));
        remember(Some((bytes.to_vec(), value.clone())), <dyn Any>::is::<T>);
        value
    }

    /// A value of your own, to change and then [`set`](Self::set). It panics as [`get`](Self::get) does.
    #[track_caller]
    pub fn copy(&self) -> T {
        let mut value = self.get();
        remember(None, <dyn Any>::is::<T>);
        if Rc::strong_count(&value) > 1 {
            // Someone is still reading that one.
            value = self.get();
            remember(None, <dyn Any>::is::<T>);
        }
        Rc::into_inner(value).expect("nobody else has it")
    }

    /// Packs a value. That takes time, so do it once in a tick.
    ///
    /// # Panics
    ///
    /// If it cannot be packed, or does not fit.
    #[track_caller]
    pub fn set(&mut self, value: T) {
        let bytes = match value.pack() {
            Ok(bytes) => bytes,
            Err(error) => panic!("this value cannot be packed: {error}"),
        };
        let needed = bytes.len().div_ceil(size_of::<Kibibyte>());
        assert!(
            needed <= KIB,
            "this value takes {needed} KiB, and its `Packed` has room for {KIB}"
        );
        self.0.packed.clear();
        self.0.packed.extend(std::iter::repeat_n([0; 128], needed)).ok();
        let room: &mut [u8] = bytemuck::cast_slice_mut(self.0.packed.as_flattened_mut());
        room[..bytes.len()].copy_from_slice(&bytes);
        self.0.packed_bytes = Some(bytes.len() as u32);
        remember(Some((bytes, Rc::new(value))), <dyn Any>::is::<T>);
    }

    #[track_caller]
    fn unpack(bytes: &[u8]) -> T {
        match T::unpack(bytes) {
            Ok(value) => value,
            Err(error) => panic!(
                "this value cannot be unpacked ({error}); if its type has changed, undo that or restart"
            ),
        }
    }
}

fn recall(bytes: &[u8], is_it: fn(&dyn Any) -> bool) -> Option<Rc<dyn Any>> {
    UNPACKED.with_borrow(|all| {
        all.iter().find(|(its, value)| is_it(value.as_ref()) && its == bytes).map(|it| it.1.clone())
    })
}

fn remember(new: Option<Unpacked>, is_old: fn(&dyn Any) -> bool) {
    // Taken out, since the old one's `drop` is gameplay's code.
    let mut all = UNPACKED.take();
    all.retain(|(_, value)| !is_old(value.as_ref()));
    all.extend(new);
    UNPACKED.set(all);
}

impl<T, const KIB: usize> Clone for Packed<T, KIB> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const KIB: usize> Copy for Packed<T, KIB> {}

impl<T: 'static, const KIB: usize> Default for Packed<T, KIB> {
    fn default() -> Self {
        Self::initial()
    }
}

// SAFETY: laid out as the bytes that it wraps.
unsafe impl<T: 'static, const KIB: usize> Data for Packed<T, KIB> {
    fn describe() -> Json {
        Bytes::<KIB>::describe()
    }

    fn initial() -> Self {
        Self(Bytes::initial(), PhantomData)
    }

    fn gather(value: &Self, bytes: &mut Gathered) {
        Bytes::gather(&value.0, bytes);
    }
}
