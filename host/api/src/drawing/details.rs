//! The room that a frame's labels, shapes and uniforms share.

use std::fmt::{self, Write};

use bytemuck::Pod;

use crate::DrawList;

const ROW_BYTES: usize = 16;
/// A list's length comes first.
const HEAD_BYTES: usize = 4;

impl DrawList {
    /// The list that starts in this row of the details.
    pub fn detail<T: Pod>(&self, row: u16) -> &[T] {
        let words = self.details.get(usize::from(row)..).unwrap_or_default().as_flattened();
        let Some((&len, rest)) = words.split_first() else { return &[] };
        let bytes = bytemuck::cast_slice::<_, u8>(rest).get(..len as usize).unwrap_or_default();
        bytemuck::try_cast_slice(bytes).unwrap_or_default()
    }

    /// The first item of a list that has just been added.
    pub(super) fn detail_mut<T: Pod>(&mut self, row: u16) -> &mut T {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.details[usize::from(row)..]);
        bytemuck::from_bytes_mut(&mut bytes[HEAD_BYTES..][..size_of::<T>()])
    }

    /// Adds a list, and returns its row. With no room, it counts as refused.
    pub(super) fn add_detail<T: Pod>(&mut self, items: &[T]) -> Option<u16> {
        self.write_detail(&mut |room| room.put(bytemuck::cast_slice(items)))
    }

    /// The same for what `write` puts there.
    pub(super) fn write_detail(
        &mut self,
        write: &mut dyn FnMut(&mut Room) -> fmt::Result,
    ) -> Option<u16> {
        let row = self.details.len().min(self.detail_count as usize);
        let mut room = Room { bytes: bytemuck::cast_slice_mut(&mut self.details[row..]), used: 0 };
        let Ok(used) =
            room.put(&[0; HEAD_BYTES]).and_then(|()| write(&mut room)).map(|()| room.used)
        else {
            self.refused += 1;
            return None;
        };
        self.details[row][0] = (used - HEAD_BYTES) as u32;
        self.detail_count += used.div_ceil(ROW_BYTES) as u32;
        Some(row as u16)
    }
}

/// Bytes that are being filled.
pub(super) struct Room<'a> {
    pub bytes: &'a mut [u8],
    pub used: usize,
}

impl Room<'_> {
    pub fn put(&mut self, bytes: &[u8]) -> fmt::Result {
        self.bytes[self.used..].get_mut(..bytes.len()).ok_or(fmt::Error)?.copy_from_slice(bytes);
        self.used += bytes.len();
        Ok(())
    }
}

impl Write for Room<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.put(text.as_bytes())
    }
}
