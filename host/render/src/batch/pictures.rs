//! Where in the atlas each picture of a frame is.

use std::collections::HashSet;

use glam::Vec2;
use hotshot_api::{DrawList, Picture, Sheet, SpriteId};
use hotshot_world::names;

use super::cuts::Cuts;
use crate::art::{Art, Region, SPRITE_FOLDER};

/// The most bad pictures that are named in the log.
const MAX_REPORTED: usize = 1024;
/// A whole sprite with a longer side than this gets mipmaps.
const LARGE: u16 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A plain rectangle.
    Solid,
    /// A whole sprite that is always drawn from its own texels.
    Small,
    /// A whole sprite with mipmaps.
    Large,
    /// A part of a sprite.
    Part,
    /// A part with no area.
    Empty,
}

/// One picture of the frame at hand.
#[derive(Clone, Copy)]
pub struct Found {
    pub kind: Kind,
    pub region: Region,
    sprite: SpriteId,
    /// The copy that it was last drawn from.
    copy: Region,
    /// That copy is right while the texels that a quad can take lie between these.
    suits: [Vec2; 2],
}

#[derive(Default)]
pub struct Pictures {
    /// By picture number. The last is the plain rectangle.
    found: Vec<Found>,
    /// Their origins and sizes by number plus one, so that the rectangle comes first. They are
    /// zeros where they vary from quad to quad, or lie beyond the first page.
    pub fixed: Vec<[[u16; 2]; 2]>,
    pub cuts: Cuts,
    reported: HashSet<Picture>,
}

impl Pictures {
    /// Looks up the pictures of the next list to be drawn.
    pub fn find(&mut self, list: &DrawList, art: &Art) {
        let of = |kind, region, sprite| Found {
            kind,
            region,
            sprite,
            copy: region,
            suits: [Vec2::ZERO; 2],
        };
        // Having no size is what tells the shader that a quad is a plain rectangle.
        let solid = of(Kind::Solid, Region { size: [0; 2], ..art.atlas.white() }, "".into());
        self.found.clear();
        for (_, picture) in list.numbered_pictures() {
            let (kind, region) = locate(picture, art).unwrap_or_else(|| {
                // The session tells of a sprite that is not there at all.
                if let Some(sprite) = art.atlas.sprite(picture.sheet.sprite)
                    && self.reported.len() < MAX_REPORTED
                    && self.reported.insert(picture)
                {
                    log::warn!("{SPRITE_FOLDER}: {}", complaint(picture, sprite.region.size));
                }
                (Kind::Small, art.atlas.placeholder())
            });
            self.found.push(of(kind, region, picture.sheet.sprite));
        }
        self.fixed.clear();
        self.fixed.extend([&solid].into_iter().chain(&self.found).map(|it| match it.kind {
            Kind::Solid | Kind::Small if it.region.page == 0 => [it.region.origin, it.region.size],
            _ => [[0; 2]; 2],
        }));
        self.found.push(solid);
    }

    /// The texels to draw a part of a picture from, so that it picks up nothing round it.
    pub fn part(&mut self, number: u16, part: Region, art: &Art) -> Region {
        let (found, atlas) = (self.get(number), &art.atlas);
        let sprite = atlas.sprite(found.sprite).filter(|_| found.region != atlas.placeholder());
        sprite.map_or(part, |sprite| self.cuts.get(atlas, sprite, part, part.size))
    }

    #[inline]
    pub fn get(&self, number: u16) -> &Found {
        &self.found[usize::from(number).min(self.found.len() - 1)]
    }

    /// The texels to draw a large sprite or a part from, at this size on screen. Each side is
    /// halved until it has at most two texels to a pixel, which plain filtering can cope with.
    #[inline]
    pub fn region_at(&mut self, number: u16, pixels: Vec2, art: &Art) -> Region {
        let (found, most) = (&mut self.found[usize::from(number)], 2.05 * pixels.abs());
        let [least, beyond] = found.suits;
        if !(most.cmpge(least) & most.cmplt(beyond)).all() {
            found.choose_copy(most, &mut self.cuts, art);
        }
        found.copy
    }
}

impl Found {
    #[inline(never)]
    fn choose_copy(&mut self, most: Vec2, cuts: &mut Cuts, art: &Art) {
        let mut size = self.region.size;
        for (axis, side) in size.iter_mut().enumerate() {
            self.suits[1][axis] = f32::INFINITY;
            while *side > 1 && f32::from(*side) > most[axis] {
                (self.suits[1][axis], *side) = (f32::from(*side), side.div_ceil(2));
            }
            self.suits[0][axis] = if *side > 1 { f32::from(*side) } else { 0.0 };
        }
        if let Some(sprite) = art.atlas.sprite(self.sprite) {
            self.copy = cuts.get(&art.atlas, sprite, self.region, size);
        }
    }
}

/// `None` if there is no such sprite, or the part does not lie inside it.
fn locate(picture: Picture, art: &Art) -> Option<(Kind, Region)> {
    let Sheet { sprite, cell, corner, gap } = picture.sheet;
    let whole = art.atlas.sprite(sprite)?.region;
    if picture.is_whole() {
        let is_large = whole.size[0].max(whole.size[1]) > LARGE;
        return Some((if is_large { Kind::Large } else { Kind::Small }, whole));
    }
    if cell.contains(&0) {
        return Some((Kind::Empty, whole));
    }
    let [columns, rows] = grid(picture.sheet, whole.size);
    let frame = Some(u32::from(picture.frame)).filter(|frame| *frame < columns * rows)?;
    let place = [frame % columns, frame / columns];
    let origin = [0, 1].map(|axis| {
        let skipped = place[axis] * (u32::from(cell[axis]) + u32::from(gap));
        whole.origin[axis] + corner[axis] + skipped as u16
    });
    Some((Kind::Part, Region { origin, size: cell, ..whole }))
}

/// How many columns and rows of whole frames a sprite of this size has.
fn grid(sheet: Sheet, size: [u16; 2]) -> [u32; 2] {
    let gap = u32::from(sheet.gap);
    [0, 1].map(|axis| {
        let room = u32::from(size[axis].saturating_sub(sheet.corner[axis]));
        (room + gap) / (u32::from(sheet.cell[axis]) + gap)
    })
}

fn complaint(Picture { sheet, frame }: Picture, size @ [width, height]: [u16; 2]) -> String {
    let name = names::spell(sheet.sprite.as_str());
    let ([columns, rows], [x, y], [wide, high]) = (grid(sheet, size), sheet.corner, sheet.cell);
    match columns * rows {
        0 => format!(
            "`{name}` is {width} x {height} pixels, so {wide} x {high} at {x}, {y} is not inside it"
        ),
        count => format!(
            "`{name}` has no frame {frame}: its frames of {wide} x {high} pixels are 0 to {}",
            count - 1
        ),
    }
}
