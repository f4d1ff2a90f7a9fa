//! The handle to an entity.

use std::fmt;
use std::str::FromStr;

use crate::describe::{self, Json};
use crate::{Data, Entity};

impl Entity {
    /// The handle with these two parts.
    #[inline]
    pub const fn new(index: u32, generation: u32) -> Self {
        Self { index, generation }
    }

    /// Its slot.
    #[inline]
    pub const fn index(self) -> u32 {
        self.index
    }

    /// Which of the entities that have had that slot it is, from 1.
    #[inline]
    pub const fn generation(self) -> u32 {
        self.generation
    }
}

// SAFETY: two `u32`s, in the order that the host reads them.
unsafe impl Data for Entity {
    fn describe() -> Json {
        describe::simple(&Self::default(), "Entity")
    }

    fn initial() -> Self {
        Self::default()
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}v{}", self.index, self.generation)
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl FromStr for Entity {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split_once('v')
            .and_then(|(index, generation)| {
                Some(Self::new(index.parse().ok()?, generation.parse().ok()?))
            })
            .ok_or_else(|| format!("expected an entity such as \"0v1\", found {text:?}"))
    }
}
