//! What may be stored in a pool, and the built-in types that may.

mod bytes;
pub mod describe;
pub(crate) mod list;
pub(crate) mod packed;
pub(crate) mod text;

use glam::{IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec3A, Vec4};

use describe::{Gathered, Json, Pooled};

/// Plain data: a value that means the same after a reload, in a save, or in another process.
///
/// Numbers, `bool`, `char`, glam vectors, [`Entity`](crate::Entity), [`Text`](crate::Text), ids,
/// `Option`s, arrays, [`List`](crate::List)s and tuples are plain data. Derive it for your own
/// structs and `#[repr(u8)]` enums, generic ones too. Every derive of this crate also implements
/// `Default`, and reads these attributes:
///
/// | attribute | on | meaning |
/// |---|---|---|
/// | `#[default(50)]` | a field | its value until a data file or the code sets one; otherwise zero |
/// | `#[default]` | a variant | the enum's default; otherwise the first |
/// | `#[was("hp")]` | a field, variant or pool | keep the values stored under this former name |
/// | `#[capacity(64)]` | a component | any entity may gain and lose it: see [`Sparse`] |
/// | `#[keep_on_load]` | a [`Persistent`](crate::Persistent) resource | loading a save does not take it back |
/// | `#[position]` | a `Vec2` field | where the entity is, for scenes and the host's tools |
/// | `#[hitbox]` | an `f32` field | the radius that the inspector outlines |
///
/// ```
/// use hotshot_api::{Component, Data, Entity};
///
/// #[derive(Clone, Copy, Debug, PartialEq, Data)]
/// #[repr(u8)]
/// enum Mood {
///     Hunting { prey: Entity },
///     #[default]
///     Idle,
/// }
///
/// #[derive(Clone, Copy, Component)]
/// struct Brain {
///     mood: Mood,
///     #[default(0.5)]
///     patience: f32,
/// }
///
/// assert_eq!(Brain::default().mood, Mood::Idle);
/// assert_eq!(Brain::default().patience, 0.5);
/// ```
///
/// A pointer would outlive the library that it points into, so this does not compile:
///
/// ```compile_fail
/// #[derive(Clone, Copy, hotshot_api::Component)]
/// struct Pilot {
///     name: &'static str,
/// }
/// ```
///
/// Nor does it under another name, or with a default:
///
/// ```compile_fail,E0277
/// type Rank = &'static u8;
///
/// #[derive(Clone, Copy, hotshot_api::Component)]
/// struct Pilot {
///     #[default(&7)]
///     rank: Rank,
/// }
/// ```
///
/// Nor does an enum without `#[repr(u8)]`, whose layout the host could not know:
///
/// ```compile_fail
/// #[derive(Clone, Copy, hotshot_api::Data)]
/// enum Mood { Idle, Hunting }
/// ```
///
/// Nor a numbered variant, because variants are known by name:
///
/// ```compile_fail
/// #[derive(Clone, Copy, hotshot_api::Data)]
/// #[repr(u8)]
/// enum Mood { Idle = 1 }
/// ```
///
/// Nor a generic type with a pool of its own, because a pool has one name; make it a field:
///
/// ```compile_fail
/// #[derive(Clone, Copy, hotshot_api::Component)]
/// struct Trail<const N: usize>([f32; N]);
/// ```
///
/// Nor an enum with a pool of its own; make it a struct's field:
///
/// ```compile_fail
/// #[derive(Clone, Copy, hotshot_api::Component)]
/// #[repr(u8)]
/// enum Mood { Idle, Hunting }
/// ```
///
/// # Safety
///
/// `describe` must give the type's layout exactly, and all-zero bytes must be a valid value. A type
/// with padding must have a `gather` of its own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be game state, because it is not plain data",
    label = "the host could not keep this across a reload",
    note = "state lives in the host's memory, so it cannot hold a pointer, reference, `Vec`, `Box`, `String` or `dyn`",
    note = "use an array, `List<T, N>`, `Text<N>` or an `Entity` handle; for a type of your own, add #[derive(Clone, Copy, Data)]"
)]
pub unsafe trait Data: Copy + 'static {
    /// The layout, for the schema.
    fn describe() -> Json;

    /// The default value. `Default` itself is missing from long arrays.
    fn initial() -> Self;

    /// Hands over every part of `value` that is not padding.
    fn gather(value: &Self, bytes: &mut Gathered) {
        // SAFETY: a type that keeps this body has no padding.
        unsafe { bytes.plain(value, size_of::<Self>()) };
    }
}

/// A struct with a pool, and a row in it for each entity whose prefab names it.
///
/// # Safety
///
/// Only the derive may implement it: the type must be in the schema, as a component.
pub unsafe trait Component: Pooled {
    #[doc(hidden)]
    const IS_SPARSE: bool = false;
}

/// A component with a `#[capacity(N)]`: any entity may gain and lose it, and `N` can have it at once.
/// See [`World::insert`](crate::World::insert).
///
/// Without that attribute a component has rows only for the prefabs that name it:
///
/// ```compile_fail,E0277
/// # #[derive(Clone, Copy, hotshot_api::Component)] struct Health { hp: i32 }
/// # fn system(world: &mut hotshot_api::World, ship: hotshot_api::Entity) {
/// world.remove::<Health>(ship);
/// # }
/// ```
///
/// # Safety
///
/// Only the derive may implement it: the type must be in the schema, with a capacity.
#[diagnostic::on_unimplemented(
    message = "an entity cannot gain or lose `{Self}`",
    note = "put #[capacity(64)] under its #[derive(Component)], with the most that can have it at once"
)]
pub unsafe trait Sparse: Component {}

/// A struct of which the world has one: the score, say. A scene file can set its first value.
///
/// # Safety
///
/// Only the derive may implement it: the type must be in the schema, as a resource.
pub unsafe trait Resource: Pooled {}

/// A struct of numbers that `assets/tuning/` sets and gameplay only reads.
///
/// # Safety
///
/// Only the derive may implement it: the type must be in the schema, as tuning.
pub unsafe trait Tuning: Pooled {}

/// A struct with a cosmetic pool, such as a particle. It survives a reload but stays out of the
/// hash, the history and saves, so no rule may depend on it. A scene file sets the capacity.
///
/// # Safety
///
/// Only the derive may implement it: the type must be in the schema, as an effect.
pub unsafe trait Effect: Pooled {}

macro_rules! built_in {
    ($($ty:ty => $shape:ident $arguments:tt,)*) => {$(
        built_in!($ty, $shape $arguments);
    )*};
    ($ty:ty, $shape:ident($($argument:expr),*)) => {
        // SAFETY: each line below gives a number its own name, or a vector its lanes.
        unsafe impl Data for $ty {
            fn describe() -> Json {
                describe::$shape(&Self::default(), $($argument),*)
            }

            #[inline]
            fn initial() -> Self {
                Self::default()
            }
        }
    };
}

built_in! {
    bool => simple("Bool"),
    u8 => named("Number", "u8"),
    u16 => named("Number", "u16"),
    u32 => named("Number", "u32"),
    u64 => named("Number", "u64"),
    i8 => named("Number", "i8"),
    i16 => named("Number", "i16"),
    i32 => named("Number", "i32"),
    i64 => named("Number", "i64"),
    f32 => named("Number", "f32"),
    f64 => named("Number", "f64"),
    usize => named("Number", &format!("u{}", usize::BITS)),
    isize => named("Number", &format!("i{}", isize::BITS)),
    Vec2 => array(&f32::describe(), 2),
    Vec3 => array(&f32::describe(), 3),
    Vec4 => array(&f32::describe(), 4),
    IVec2 => array(&i32::describe(), 2),
    IVec3 => array(&i32::describe(), 3),
    IVec4 => array(&i32::describe(), 4),
    UVec2 => array(&u32::describe(), 2),
    UVec3 => array(&u32::describe(), 3),
    UVec4 => array(&u32::describe(), 4),
}

// SAFETY: four bytes, and the host refuses any that are no `char`.
unsafe impl Data for char {
    fn describe() -> Json {
        describe::simple(&'\0', "Char")
    }

    fn initial() -> Self {
        '\0'
    }

    fn gather(value: &Self, bytes: &mut Gathered) {
        bytes.letter(value);
    }
}

/// To the host, a tuple is a tuple struct.
macro_rules! tuples {
    ($(($($place:tt $ty:ident),*))*) => {$(
        // SAFETY: the places of its fields are measured on a real value.
        unsafe impl<$($ty: Data),*> Data for ($($ty,)*) {
            fn describe() -> Json {
                let value = Self::initial();
                describe::structure(&value, concat!($($place, "\n"),*), &[$(&value.$place),*])
            }

            fn initial() -> Self {
                ($($ty::initial(),)*)
            }

            fn gather(value: &Self, bytes: &mut Gathered) {
                bytes.fields(&[$(&value.$place),*]);
            }
        }
    )*};
}

tuples! {
    (0 A)
    (0 A, 1 B)
    (0 A, 1 B, 2 C)
    (0 A, 1 B, 2 C, 3 D)
    (0 A, 1 B, 2 C, 3 D, 4 E)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H)
}

// SAFETY: three lanes, and `gather` leaves out the room for a fourth.
unsafe impl Data for Vec3A {
    fn describe() -> Json {
        describe::array(&Self::ZERO, &f32::describe(), 3)
    }

    fn initial() -> Self {
        Self::ZERO
    }

    fn gather(value: &Self, bytes: &mut Gathered) {
        // SAFETY: the three lanes come first.
        unsafe { bytes.plain(value, size_of::<Vec3>()) };
    }
}

// SAFETY: an array is its items, end to end.
unsafe impl<T: Data, const N: usize> Data for [T; N] {
    fn describe() -> Json {
        describe::array(&Self::initial(), &T::describe(), N)
    }

    fn initial() -> Self {
        [T::initial(); N]
    }

    fn gather(value: &Self, bytes: &mut Gathered) {
        for item in value {
            T::gather(item, bytes);
        }
    }
}

// SAFETY: the layout is measured on real values rather than assumed.
unsafe impl<T: Data> Data for Option<T> {
    fn describe() -> Json {
        let some = Some(T::initial());
        let Some(inside) = &some else { unreachable!() };
        describe::option(&None::<T>, &some, inside)
    }

    fn initial() -> Self {
        None
    }

    fn gather(value: &Self, bytes: &mut Gathered) {
        bytes.option(value);
    }
}
