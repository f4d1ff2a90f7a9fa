//! An [`Input`] as plain bytes, so that replays and the history can store what changed in it.

use hotshot_api::{Input, describe};

use crate::schema::Type;

/// Converts both ways, without allocating.
#[derive(Clone)]
pub struct InputBytes {
    pub ty: Type,
    clean: Vec<u8>,
}

impl InputBytes {
    /// The length of what [`of`](Self::of) gives: whole blocks, for the history.
    pub const LEN: usize = size_of::<Input>().next_multiple_of(64);

    pub fn new() -> Self {
        Self { ty: Type::of::<Input>(), clean: vec![0; Self::LEN] }
    }

    /// The shared part. Equal inputs have equal bytes, whatever was in their padding.
    pub fn of(&mut self, input: &Input) -> &[u8] {
        describe::copy_bytes(&input.shared(), &mut self.clean);
        &self.clean
    }

    /// `None` unless the bytes are a valid input.
    pub fn read(&mut self, bytes: &[u8]) -> Option<Input> {
        self.ty.copy_without_padding(bytes, &mut self.clean);
        // SAFETY: `clean` is long enough, and `ty`, which describes `Input`, has just passed it.
        self.ty
            .is_valid(&self.clean)
            .then(|| unsafe { self.clean.as_ptr().cast::<Input>().read_unaligned() })
    }
}
