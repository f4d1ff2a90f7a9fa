//! Safe, typed views of a block of bytes, and a cursor that hands out places in one.

use bytemuck::Pod;
use hotshot_api::abi::{ALIGN, Span};

pub fn one<T: Pod>(memory: &[u8], offset: u32) -> &T {
    &array(memory, Span { offset, len: 1 })[0]
}

pub fn one_mut<T: Pod>(memory: &mut [u8], offset: u32) -> &mut T {
    &mut array_mut(memory, Span { offset, len: 1 })[0]
}

pub fn array<T: Pod>(memory: &[u8], span: Span) -> &[T] {
    bytemuck::cast_slice(&memory[span.offset as usize..][..span.len as usize * size_of::<T>()])
}

pub fn array_mut<T: Pod>(memory: &mut [u8], span: Span) -> &mut [T] {
    bytemuck::cast_slice_mut(
        &mut memory[span.offset as usize..][..span.len as usize * size_of::<T>()],
    )
}

/// Its offsets are only good if [`end`](Self::end) turns out to fit in 32 bits.
pub struct Cursor(usize);

impl Cursor {
    /// A cursor for a block that starts with a `T`.
    pub fn after<T>() -> Self {
        Self(size_of::<T>())
    }

    pub fn take(&mut self, bytes: usize) -> u32 {
        let offset = self.0.next_multiple_of(ALIGN);
        // Capped far above any limit, so that absurd sizes add up without overflowing.
        self.0 = offset.saturating_add(bytes).min(usize::MAX / 2);
        offset as u32
    }

    pub fn array<T>(&mut self, len: usize) -> Span {
        Span { offset: self.take(len.saturating_mul(size_of::<T>())), len: len as u32 }
    }

    pub fn end(&self) -> usize {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use hotshot_api::abi::levels::*;
    use hotshot_api::abi::{Column, Exchange, Header, Pool, Prefab, Slot, SparsePool};
    use hotshot_api::abi::{Figure, Pass, Stroke, Uniform};
    use hotshot_api::{Camera, Label, Picture, Quad, TextStyle};

    use crate::schema::{Shape, Type};

    /// What their `Pod` impls promise. The others are fields of these.
    #[test]
    fn the_boundarys_tables_have_no_padding_and_no_invalid_bytes() {
        let tables = [
            Type::of::<Exchange>(),
            Type::of::<Header>(),
            Type::of::<Pool>(),
            Type::of::<Prefab>(),
            Type::of::<SparsePool>(),
        ];
        let rows = [Type::of::<Column>(), Type::of::<Slot>()];
        let levels = [
            Type::of::<MapRecord>(),
            Type::of::<LayerRecord>(),
            Type::of::<TileRecord>(),
            Type::of::<PartRecord>(),
            Type::of::<ObjectRecord>(),
            Type::of::<TagRecord>(),
            Type::of::<StepRecord>(),
        ];
        let drawing = [
            Type::of::<Quad>(),
            Type::of::<Label>(),
            Type::of::<Figure>(),
            Type::of::<Uniform>(),
            Type::of::<TextStyle>(),
            Type::of::<Pass>(),
            Type::of::<Stroke>(),
            Type::of::<Camera>(),
            Type::of::<Picture>(),
        ];
        for table in tables.into_iter().chain(rows).chain(levels).chain(drawing) {
            let mut covered = 0;
            table.walk(&table.default_value(), &mut |ty, _, part| {
                assert!(matches!(ty.shape, Shape::Number(_) | Shape::Text(_)), "{ty}");
                covered += part.len();
            });
            assert_eq!(covered, table.size);
        }
    }
}
