//! One font file, ready to shape with.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use rustybuzz::ttf_parser::{self, Tag};
use rustybuzz::{Direction, Face, Feature, GlyphBuffer, Script, ShapePlan, UnicodeBuffer};

const REGULAR: u16 = 400;

/// The fonts in use anywhere. Drawing and measuring each read the files, which can be very large.
static OPEN: Mutex<Vec<Weak<Font>>> = Mutex::new(Vec::new());

self_cell::self_cell!(
    struct Parsed {
        owner: Vec<u8>,
        #[covariant]
        dependent: Face,
    }
);

/// A TrueType or OpenType font, at its regular weight.
pub struct Font {
    parsed: Parsed,
    /// Making one takes longer than shaping a line with it.
    plans: Mutex<Vec<(PlanKey, ShapePlan)>>,
}

type PlanKey = (Direction, Script, bool);

impl Font {
    /// The font in a file's bytes. Of a collection, it is the first upright one nearest to regular.
    pub fn open(bytes: Vec<u8>) -> Result<Arc<Self>, String> {
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        open.retain(|font| font.strong_count() > 0);
        let mut known = open.iter().filter_map(Weak::upgrade);
        if let Some(same) = known.find(|font| *font.parsed.borrow_owner() == bytes) {
            return Ok(same);
        }
        let parsed = Parsed::try_new(bytes, |bytes| regular_face(bytes))
            .map_err(|error| format!("expected a TrueType or OpenType font ({error})"))?;
        let font = Arc::new(Self { parsed, plans: Mutex::default() });
        open.push(Arc::downgrade(&font));
        Ok(font)
    }

    /// Its tables.
    pub fn face(&self) -> &ttf_parser::Face<'_> {
        self.parsed.borrow_dependent()
    }

    /// One of its units, as a share of the font size.
    pub fn unit(&self) -> f32 {
        f32::from(self.face().units_per_em()).recip()
    }

    /// Whether it can draw this character.
    pub fn has(&self, letter: char) -> bool {
        self.face().glyph_index(letter).is_some_and(|glyph| glyph.0 != 0)
    }

    pub(super) fn has_color(&self) -> bool {
        let tables = self.face().tables();
        tables.colr.is_some() || tables.cbdt.is_some() || tables.sbix.is_some()
    }

    /// The glyphs for a run of one script and direction. `is_plain` leaves out ligatures.
    pub(super) fn shape(&self, mut run: UnicodeBuffer, key: PlanKey) -> GlyphBuffer {
        let (face, (direction, script, is_plain)) = (self.parsed.borrow_dependent(), key);
        let mut plans = self.plans.lock().unwrap_or_else(PoisonError::into_inner);
        let place = plans.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
            let off = [b"liga", b"calt"].map(|tag| Feature::new(Tag::from_bytes(tag), 0, ..));
            let features = if is_plain { &off[..] } else { &[] };
            plans.push((key, ShapePlan::new(face, direction, Some(script), None, features)));
            plans.len() - 1
        });
        run.set_direction(direction);
        run.set_script(script);
        rustybuzz::shape_with_plan(face, &plans[place].1, run)
    }
}

fn regular_face(bytes: &[u8]) -> Result<Face<'_>, String> {
    let first = ttf_parser::Face::parse(bytes, 0).map_err(|error| error.to_string())?;
    let count = ttf_parser::fonts_in_collection(bytes).unwrap_or(1);
    let all = (0..count).map_while(|number| ttf_parser::Face::parse(bytes, number).ok());
    let oddness =
        |face: &ttf_parser::Face| (face.is_italic(), face.weight().to_number().abs_diff(REGULAR));
    let mut face = all.min_by_key(oddness).unwrap_or(first);
    // A table that reaches past the end of the file would be passed over in silence.
    let mut tables = face.raw_face().table_records.into_iter();
    if tables.any(|it| u64::from(it.offset) + u64::from(it.length) > bytes.len() as u64) {
        return Err("the file is cut short".to_owned());
    }
    face.set_variation(Tag::from_bytes(b"wght"), REGULAR.into());
    Ok(Face::from_face(face))
}
