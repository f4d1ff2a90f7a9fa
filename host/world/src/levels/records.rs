//! Lays records end to end, as gameplay reads them.

use bytemuck::Pod;
use hotshot_api::abi::Span;

/// Names with their values. Of two with one name, the first counts.
pub type Properties = Vec<(String, String)>;

pub struct Records(Vec<u8>);

impl Records {
    /// With room at the start for the record that [`finish`](Self::finish) is given.
    pub fn after<Root>() -> Self {
        Self(vec![0; size_of::<Root>()])
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    pub fn table<T: Pod>(&mut self, items: &[T]) -> Span {
        let offset = self.0.len() as u32;
        self.0.extend_from_slice(bytemuck::cast_slice(items));
        Span { offset, len: items.len() as u32 }
    }

    pub fn text(&mut self, text: &str) -> Span {
        self.table(text.as_bytes())
    }

    pub fn properties(&mut self, properties: &[(String, String)]) -> Span {
        let mut names = std::collections::BTreeSet::new();
        let firsts = properties.iter().filter(|(name, _)| names.insert(name));
        let pairs: Vec<_> = firsts.map(|(name, text)| [self.text(name), self.text(text)]).collect();
        self.table(&pairs)
    }

    pub fn finish<Root: Pod>(mut self, root: Root) -> Vec<u8> {
        self.0[..size_of::<Root>()].copy_from_slice(bytemuck::bytes_of(&root));
        self.0
    }
}
