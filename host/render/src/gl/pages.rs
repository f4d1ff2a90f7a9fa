//! The atlas's textures. Each is only as large as what lies on its page: software GL keeps all of
//! one in memory, used or not.

use glam::{UVec2, Vec2, uvec2};
use glow::{Context, HasContext};

use super::texture::{Format, Texture};
use crate::art::{Bitmap, Region, needs_own_page};

/// A shared page grows by this many texels at a time.
const STEP: u32 = 256;

struct Page {
    texture: Texture,
    /// What its regions are measured in. The texture is smaller if the driver has none so large.
    size: UVec2,
    is_shared: bool,
}

pub struct Pages {
    pages: Vec<Option<Page>>,
    max_side: u16,
    is_crisp: bool,
}

impl Pages {
    pub fn new(gl: &Context) -> Self {
        // SAFETY: the context is current.
        let max_side = unsafe { gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) };
        Self {
            pages: Vec::new(),
            max_side: max_side.clamp(2048, u16::MAX.into()) as u16,
            is_crisp: false,
        }
    }

    /// Puts pictures in their places.
    pub fn write<'a>(&mut self, gl: &Context, all: impl Iterator<Item = (Region, &'a Bitmap)>) {
        let mut all = Vec::from_iter(all);
        // The lowest first, so that a page seldom grows twice.
        all.sort_by_key(|(region, _)| std::cmp::Reverse(far_corner(*region).y));
        for (region, bitmap) in all {
            if let Err(error) = self.write_one(gl, region, bitmap) {
                log::warn!("the GL driver has no texture for a picture: {error}");
            }
        }
    }

    fn write_one(&mut self, gl: &Context, region: Region, bitmap: &Bitmap) -> anyhow::Result<()> {
        let (number, is_shared) = (usize::from(region.page), !needs_own_page(region.size));
        self.pages.resize_with(self.pages.len().max(number + 1), || None);
        let fitted = region.size.map(|side| side.min(self.max_side - 2));
        let shrunk = (fitted != region.size).then(|| bitmap.cut([0, 0], region.size, fitted));
        let (size, region) = (far_corner(region), Region { size: fitted, ..region });
        let place = &mut self.pages[number];
        if let Some(other) = place.take_if(|page| !(page.is_shared && is_shared)) {
            other.texture.delete(gl);
        }
        let page = match place {
            Some(page) => page,
            None => place.insert(Page {
                texture: Texture::new(gl, Format::Color)?,
                size: UVec2::ZERO,
                is_shared,
            }),
        };
        if size.cmpgt(page.size).any() {
            page.size = if is_shared {
                size.max(page.size).map(|it| it.next_multiple_of(STEP))
            } else {
                size
            };
            page.texture.grow(gl, if is_shared { page.size } else { far_corner(region) })?;
            page.texture.set_crisp(gl, self.is_crisp);
        }
        let Region { origin, size, .. } = region.with_border();
        page.texture.write(
            gl,
            origin,
            size,
            shrunk.as_ref().unwrap_or(bitmap).pixels.as_flattened(),
        );
        Ok(())
    }

    /// Frees the textures of the pages that are out of use.
    pub fn retain(&mut self, gl: &Context, is_used: impl Fn(usize) -> bool) {
        let unused = self.pages.iter_mut().enumerate().filter(|(number, _)| !is_used(*number));
        unused.filter_map(|(_, page)| page.take()).for_each(|page| page.texture.delete(gl));
    }

    /// Chooses between the nearest texel and a blend of the nearest four.
    pub fn set_crisp(&mut self, gl: &Context, is_crisp: bool) {
        if std::mem::replace(&mut self.is_crisp, is_crisp) != is_crisp {
            self.pages.iter().flatten().for_each(|page| page.texture.set_crisp(gl, is_crisp));
        }
    }

    /// Lets shaders read a page, and returns the size of one of its texels.
    pub fn bind(&self, gl: &Context, page: u16) -> Option<Vec2> {
        let page = self.pages.get(usize::from(page))?.as_ref()?;
        page.texture.bind(gl, 0);
        Some(page.size.as_vec2().recip())
    }
}

/// That of its border.
fn far_corner(Region { origin, size, .. }: Region) -> UVec2 {
    uvec2((origin[0] + size[0]).into(), (origin[1] + size[1]).into()) + 1
}
