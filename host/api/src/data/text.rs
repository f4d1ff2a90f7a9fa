//! Short inline strings, and the ids that are made of them.

use std::fmt;

use crate::Data;
use crate::describe::{self, Json};

/// Up to `N` bytes of text, stored in place.
///
/// ```
/// let name = hotshot_api::Text::<8>::new("Vega");
/// assert_eq!(name.as_str(), "Vega");
/// assert!(hotshot_api::Text::<2>::try_new("Vega").is_none());
/// ```
///
/// `write!` adds to it. What does not fit is left out, and is an error:
///
/// ```
/// let mut line = hotshot_api::Text::<9>::new("Wave");
/// assert!(write!(line, " {}", 12).is_ok());
/// assert!(write!(line, " été").is_err());
/// assert_eq!(line, "Wave 12 ");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Text<const N: usize>([u8; N]);

impl<const N: usize> Text<N> {
    /// Copies `text`.
    ///
    /// # Panics
    ///
    /// If it is longer than `N` bytes.
    #[track_caller]
    pub const fn new(text: &str) -> Self {
        Self::try_new(text).expect("this text is too long for its Text<N>")
    }

    /// Copies `text`, unless it is longer than `N` bytes.
    pub const fn try_new(text: &str) -> Option<Self> {
        if text.len() > N {
            return None;
        }
        let mut bytes = [0; N];
        bytes.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        Some(Self(bytes))
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        let len = self.0.iter().position(|byte| *byte == 0).unwrap_or(N);
        std::str::from_utf8(&self.0[..len]).unwrap_or_default()
    }

    /// Whether there is no text.
    pub fn is_empty(&self) -> bool {
        self.0.first().is_none_or(|byte| *byte == 0)
    }

    /// Removes the text.
    pub fn clear(&mut self) {
        self.0 = [0; N];
    }

    /// What `write!` calls, so that it needs no import.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> fmt::Result {
        fmt::write(self, text)
    }
}

impl<const N: usize> fmt::Write for Text<N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let len = self.as_str().len();
        append(&mut self.0[len..], text)
    }
}

/// Copies whole letters while there is room. A zero would end the text, so it does not fit either.
fn append(room: &mut [u8], text: &str) -> fmt::Result {
    let len = text.floor_char_boundary(room.len()).min(text.find('\0').unwrap_or(usize::MAX));
    room.fill(0);
    room[..len].copy_from_slice(&text.as_bytes()[..len]);
    if len == text.len() { Ok(()) } else { Err(fmt::Error) }
}

// SAFETY: `N` bytes, and `as_str` checks them.
unsafe impl<const N: usize> Data for Text<N> {
    fn describe() -> Json {
        describe::named(&Self::default(), "Text", "")
    }

    fn initial() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Default for Text<N> {
    fn default() -> Self {
        Self::initial()
    }
}

impl<const N: usize> From<&str> for Text<N> {
    #[track_caller]
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl<const N: usize> PartialEq<&str> for Text<N> {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl<const N: usize> fmt::Display for Text<N> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(out)
    }
}

impl<const N: usize> fmt::Debug for Text<N> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(out)
    }
}

/// An id is the name itself, so adding a file never changes what another id means.
macro_rules! id {
    ($(#[$doc:meta])* $id:ident, $names:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $id(pub Text<24>);

        impl $id {
            /// The id for a name of any length. One of more than 24 bytes is kept as its end, a `*`
            /// and a hash of the whole, so compare ids with ids, and not with text.
            #[inline]
            pub const fn new(name: &str) -> Self {
                Self(match Text::try_new(name) {
                    Some(text) => text,
                    None => shortened(name),
                })
            }
        }

        // SAFETY: laid out as the text that it wraps.
        unsafe impl Data for $id {
            fn describe() -> Json {
                describe::named(&Self::default(), "Text", $names)
            }

            fn initial() -> Self {
                Self::default()
            }
        }

        impl From<&str> for $id {
            #[inline]
            fn from(name: &str) -> Self {
                Self::new(name)
            }
        }

        impl std::ops::Deref for $id {
            type Target = Text<24>;

            fn deref(&self) -> &Text<24> {
                &self.0
            }
        }

        impl fmt::Display for $id {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(out)
            }
        }
    };
}

/// Saves hold what this returns, so it must never change.
const fn shortened(name: &str) -> Text<24> {
    let end = name.split_at(name.ceil_char_boundary(name.len() - 14)).1;
    let mut id = Text::<24>::new(end);
    id.0[end.len()] = b'*';
    let (mut hash, mut place) = (describe::key(name), end.len() + 1);
    while place < id.0.len() {
        id.0[place] = b'a' + (hash % 26) as u8;
        (hash, place) = (hash / 26, place + 1);
    }
    id
}

id!(
    /// A picture: `"foes/bat"` is `assets/sprites/foes/bat.png`.
    ///
    /// ```
    /// let id = hotshot_api::SpriteId::new("characters/hero/run_left_03");
    /// assert_eq!(id.as_str(), "ro/run_left_03*kzcnixdod");
    /// ```
    SpriteId,
    "sprite"
);
id!(
    /// A sound: `"laser"` is `assets/sounds/laser.wav`.
    SoundId,
    "sound"
);
id!(
    /// A kind of entity: `"bullet"` is the table `[bullet]` in one of the scene's prefab files.
    PrefabId,
    "prefab"
);
id!(
    /// A scene: `"classic"` is `assets/scenes/classic.toml`.
    SceneId,
    "scene"
);
