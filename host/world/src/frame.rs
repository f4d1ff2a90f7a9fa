//! A finished drawing, owned by the host.

use hotshot_api::{Canvas, DrawList, FIELD, Picture, Quad};

/// What one canvas was given to draw.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The labels, the pictures' names and the look.
    pub list: Box<DrawList>,
    /// The quads, back to front.
    pub quads: Vec<Quad>,
}

impl Default for Frame {
    fn default() -> Self {
        // SAFETY: zeros are a valid list. It is large, and this way its unused pages cost nothing.
        let mut list = unsafe { Box::<DrawList>::new_zeroed().assume_init() };
        list.clear();
        list.view = FIELD;
        Self { list, quads: Vec::new() }
    }
}

impl Frame {
    /// Replaces the drawing with what `paint` draws, in at most `max_quads` quads.
    pub fn paint(&mut self, max_quads: usize, paint: impl FnOnce(&mut Canvas)) {
        self.list.clear();
        self.quads.resize(max_quads, Quad::default());
        let mut canvas = Canvas::new(&mut self.list, &mut self.quads, 1.0);
        paint(&mut canvas);
        canvas.finish();
        self.quads.truncate(self.list.quad_count as usize);
    }

    /// Copies another drawing, into the memory that this one already has.
    pub fn copy_from(&mut self, list: &DrawList, quads: &[Quad]) {
        self.list.copy_from(list);
        self.quads.clear();
        self.quads.extend_from_slice(&quads[..quads.len().min(list.quad_count as usize)]);
    }

    /// Whether this sprite, or this very part of one, was drawn.
    pub fn shows(&self, picture: impl Into<Picture>) -> bool {
        let picture = picture.into();
        self.list.numbered_pictures().any(|(_, drawn)| drawn == picture)
    }

    /// Whether any label contains this text.
    pub fn says(&self, text: &str) -> bool {
        self.list.labels().any(|(_, label)| label.contains(text))
    }
}
