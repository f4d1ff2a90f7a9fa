//! Maps and animations: views of what the host has made of an editor's files.

mod animation;
mod changes;
mod draw;
mod map;
mod object;
mod tile;

use bytemuck::Pod;

use crate::abi::Span;
pub use animation::Animation;
pub use changes::TileChanges;
pub(crate) use draw::Backdrop;
pub use map::{Layer, Map};
pub use object::{Object, Properties, Shape};
pub use tile::Tile;

/// An answer of the host's. See [`abi::levels`](crate::abi::levels).
#[derive(Clone, Copy, Default)]
struct Records<'w>(&'w [u8]);

impl<'w> Records<'w> {
    /// The record at the start, or zeros if there is no answer.
    fn root<T: Pod>(self) -> T {
        self.0.get(..size_of::<T>()).map_or_else(T::zeroed, bytemuck::pod_read_unaligned)
    }

    #[inline]
    fn item<T: Pod>(self, offset: u32, place: u32) -> T {
        let start = offset as usize + place as usize * size_of::<T>();
        bytemuck::pod_read_unaligned(&self.0[start..start + size_of::<T>()])
    }

    fn all<T: Pod>(self, span: Span) -> impl ExactSizeIterator<Item = T> + Clone + use<'w, T> {
        (0..span.len).map(move |place| self.item(span.offset, place))
    }

    fn bytes(self, span: Span) -> &'w [u8] {
        &self.0[span.offset as usize..][..span.len as usize]
    }

    fn text(self, span: Span) -> &'w str {
        std::str::from_utf8(self.bytes(span)).unwrap_or_default()
    }

    /// The first item that is not `before` what is looked for, of some that are in order.
    fn search<T: Pod>(self, span: Span, before: impl Fn(T) -> bool) -> Option<T> {
        let (mut low, mut high) = (0, span.len);
        while low < high {
            let middle = low.midpoint(high);
            if before(self.item(span.offset, middle)) { low = middle + 1 } else { high = middle }
        }
        (low < span.len).then(|| self.item(span.offset, low))
    }
}
