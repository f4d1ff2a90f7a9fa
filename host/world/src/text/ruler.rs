//! Answers gameplay's `measure`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hotshot_api::TextStyle;

use super::{FOLDER, Fonts, Layout, Spacing};
use crate::Files;

/// The fonts as gameplay measures with them. A game that measures nothing reads none.
#[derive(Default)]
pub struct Ruler {
    fonts: Fonts,
    /// Set when it reads the files, and cleared by its owner at a save.
    pub has_read: Arc<AtomicBool>,
}

impl Ruler {
    /// The answer to an [`Ask::Measure`](hotshot_api::abi::Ask::Measure).
    pub fn measure(&mut self, files: &dyn Files, question: &[u8]) -> Option<Vec<u8>> {
        if !self.has_read.swap(true, Ordering::Relaxed) {
            // Whoever draws with a bad font reports it.
            files.list(FOLDER).iter().for_each(|file| _ = self.fonts.reload(files, file));
        }
        let (style, text) = question.split_at_checked(size_of::<TextStyle>())?;
        let (style, text) = (bytemuck::pod_read_unaligned(style), String::from_utf8_lossy(text));
        let size = Layout::new(&self.fonts, style, Spacing::Natural, &text).size * style.size;
        Some(bytemuck::bytes_of(&size.to_array()).into())
    }
}
