//! What a frame is made of. `src/drawing/` has the ways to make and read one.

use glam::Vec2;

use crate::{Data, SpriteId, Text};

/// The most different pictures in a frame.
pub const MAX_PICTURES: usize = 8192;

/// Everything in a frame but its quads, whose number depends on the scene.
// Not `Data`: a default value would be built on the stack. Each field is a multiple of four bytes
// and asks for no more alignment than that, so there is no padding.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct DrawList {
    /// The colour behind everything.
    pub background: [u8; 4],
    /// The light where no lamp reaches, unless it has no alpha.
    pub ambient: [u8; 4],
    /// How much bright things bleed light; 0 is not at all.
    pub bloom: f32,
    /// The first quad that bloom leaves alone.
    pub hud_quad: u32,
    /// The first label that bloom leaves alone.
    pub hud_label: u32,
    /// Quads drawn.
    pub quad_count: u32,
    /// Pictures used.
    pub picture_count: u32,
    /// Labels drawn.
    pub label_count: u32,
    /// Rows of the details used.
    pub detail_count: u32,
    /// Quads, shapes and labels left out for lack of room.
    pub refused: u32,
    /// The size of the view that it is drawn for. The host sets it, and `clear` leaves it.
    pub view: Vec2,
    /// How far the window reaches beyond each side of that. Likewise.
    pub margin: Vec2,
    /// The last camera that was set before the HUD, counted as in a [`Stroke`].
    pub world_camera: u32,
    /// The last shift other than zero before the HUD.
    pub world_shift: Vec2,
    /// Cameras used.
    pub camera_count: u32,
    /// Strokes begun.
    pub stroke_count: u32,
    /// Shaders named.
    pub shader_count: u32,
    /// Passes asked for.
    pub pass_count: u32,
    /// The passes, in order.
    pub passes: [Pass; 16],
    /// The names of the shaders, by [`Quad::shader`](Quad#structfield.shader) less one.
    pub shaders: [Text<24>; 255],
    /// The cameras.
    pub cameras: [Camera; 256],
    /// The strokes, in the order in which they were drawn.
    pub strokes: [Stroke; 16384],
    /// The pictures, each once, by number.
    pub pictures: [Picture; MAX_PICTURES],
    /// A hash table of picture numbers plus one. Only the canvas reads it.
    pub picture_index: [u16; 2 * MAX_PICTURES],
    /// The row of each [`Label`] in the details, back to front.
    pub labels: [u16; 8192],
    /// Lists of whatever a frame has few of, or many: labels, text, figures, points and uniforms.
    /// Each starts a row with its length in bytes, and is known by that row. Row 0 is the empty list.
    pub details: [[u32; 4]; 56320],
}

/// Quads and labels that were drawn in a row, with the same settings of the canvas. Those before
/// the first are on layer 0, with no camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Data)]
#[repr(C)]
pub struct Stroke {
    /// Its first quad. It ends where the next stroke starts.
    pub quad: u32,
    /// Its first label.
    pub label: u16,
    /// An index into [`DrawList::cameras`] plus one, or 0 for no camera.
    pub camera: u16,
    /// Higher layers cover lower ones.
    pub layer: i32,
    /// The row of two corners in the view, if nothing outside them shows.
    pub clip: u16,
    /// The row of its [`Uniform`]s.
    pub uniforms: u16,
}

/// A value for shaders.
#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(C)]
pub struct Uniform {
    /// Its name in GLSL.
    pub name: Text<32>,
    /// A shader takes as many of these as its type has.
    pub value: [f32; 4],
}

/// A shader that the whole picture goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Data)]
#[repr(C)]
pub struct Pass {
    /// Its name.
    pub shader: Text<24>,
    /// The row of its [`Uniform`]s.
    pub uniforms: u16,
    /// 1 if the HUD goes through it too.
    pub has_hud: u16,
}

/// A picture or a shape on the field.
#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(C)]
pub struct Quad {
    /// Its centre.
    pub position: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// Radians; positive turns left.
    pub angle: f32,
    /// Red, green, blue and alpha, multiplied with the picture.
    pub color: [u8; 4],
    /// A number for [`DrawList::picture`] or [`DrawList::figure`], or [`Quad::SOLID`].
    pub picture: u16,
    /// 0 covers what lies behind, 255 adds light to it.
    pub glow: u8,
    /// 0 leaves the picture as it is, 255 turns it white.
    pub flash: u8,
    /// An index into [`DrawList::shaders`] plus one, or 0 for none.
    pub shader: u8,
    /// 0, [`Quad::MULTIPLY`] or [`Quad::SHINE`].
    pub blend: u8,
    /// The top half of an `f32`: the width of its outline, or 0 if it is filled.
    pub outline: u16,
}

impl Quad {
    /// No picture: a rectangle of the quad's colour.
    pub const SOLID: u16 = u16::MAX;
    /// The same, but an ellipse.
    pub const DISC: u16 = u16::MAX - 1;
    /// It darkens what lies behind.
    pub const MULTIPLY: u8 = 1;
    /// It lights the world.
    pub const SHINE: u8 = 2;
}

/// A shape that fills a quad's box.
#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(C)]
pub struct Figure {
    /// One of the constants below, which say what the rest means.
    pub kind: u16,
    /// A picture's number, or the row of some points that lie between -0.5 and 0.5.
    pub source: u16,
    /// Lengths or angles.
    pub numbers: [f32; 2],
    /// The ends of a gradient.
    pub colors: [[u8; 4]; 2],
}

impl Figure {
    /// A rectangle whose corners have the first number as their radius.
    pub const ROUNDED: u16 = 0;
    /// A slice of a disc, between two angles.
    pub const PIE: u16 = 1;
    /// The rim of that.
    pub const ARC: u16 = 2;
    /// The inside of the points.
    pub const POLYGON: u16 = 3;
    /// A line through them.
    pub const POLYLINE: u16 = 4;
    /// A rectangle that changes colour from bottom to top.
    pub const GRADIENT: u16 = 5;
    /// A disc that changes colour from centre to rim.
    pub const RADIAL: u16 = 6;
    /// A disc that fades as a lamp's light does.
    pub const LIGHT: u16 = 7;
    /// A picture whose border, of the first number of pixels, is not stretched.
    pub const NINE_SLICE: u16 = 8;
}

/// A piece of text on the field. The host owns the font, and lays it out.
#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(C)]
pub struct Label {
    /// A point halfway up the capitals of the first line.
    pub position: Vec2,
    /// The font size, in field units.
    pub size: f32,
    /// The share of each line that lies left of the position: 0, 0.5 or 1.
    pub anchor: f32,
    /// The width at which lines break between words; 0 breaks only at `\n`.
    pub wrap: f32,
    /// Red, green, blue and alpha.
    pub color: [u8; 4],
    /// Its font's name, or none for the usual one.
    pub font: Text<24>,
    /// How far its outline reaches.
    pub outline: f32,
    /// The colour of that.
    pub outline_color: [u8; 4],
    /// Where its shadow falls.
    pub shadow: Vec2,
    /// The colour of that.
    pub shadow_color: [u8; 4],
    /// How many quads are drawn before it.
    pub after_quads: u32,
    /// The row of its UTF-8 in [`DrawList::details`].
    pub text: u32,
}

/// All that decides how much room a text takes. Where one is wanted, a plain size will do.
///
/// ```
/// use hotshot_api::{Canvas, TextStyle, glam::Vec2};
///
/// const STORY: TextStyle = TextStyle::new(8.0).font("story").wrap(280.0);
///
/// fn say(canvas: &mut Canvas, at: Vec2, line: &str) -> f32 {
///     canvas.text(at, STORY, line);
///     canvas.measure(STORY, line).y
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(C)]
pub struct TextStyle {
    /// The font size.
    pub size: f32,
    /// The width at which lines break; 0 breaks only at `\n`.
    pub wrap: f32,
    /// The font's name, or none for `display`.
    pub font: Text<24>,
}

/// A way of looking at the world, for [`Canvas::camera`](crate::Canvas::camera). It is plain data:
/// make one in `draw`, or keep one in a resource to ease it along.
///
/// ```
/// use hotshot_api::{Camera, glam::vec2};
///
/// let (view, level) = (vec2(320.0, 180.0), vec2(2000.0, 180.0));
/// let camera = Camera::at(vec2(10.0, 90.0)).zoom(2.0).within(view, vec2(0.0, 0.0), level);
/// assert_eq!(camera.position, vec2(80.0, 90.0));
/// assert_eq!(camera.to_view(view, vec2(10.0, 90.0)), vec2(20.0, 90.0));
/// assert_eq!(camera.to_world(view, vec2(20.0, 90.0)), vec2(10.0, 90.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(C)]
pub struct Camera {
    /// The point of the world in the middle of the view.
    pub position: Vec2,
    /// 2 makes everything twice as large.
    #[default(1.0)]
    pub zoom: f32,
    /// Radians; positive turns the camera left, so the world seems to turn right.
    pub angle: f32,
}

/// A sprite that is a grid of frames. They count from 0 at the top left, row by row.
///
/// ```
/// use hotshot_api::{Canvas, Sheet, glam::Vec2};
///
/// const HERO: Sheet = Sheet::new("hero", 16, 24);
///
/// fn draw(canvas: &mut Canvas, at: Vec2, seconds: f32, faces_left: bool) {
///     canvas.sprite(HERO.play(4..8, 10.0, seconds), at, HERO.size()).flip_x(faces_left);
/// }
/// assert_eq!(HERO.play(4..8, 10.0, 0.55), HERO.frame(5));
/// ```
///
/// In a data file, a field of this type is `{ sprite = "hero", cell = [16, 24] }`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Data)]
#[repr(C)]
pub struct Sheet {
    /// The whole picture.
    pub sprite: SpriteId,
    /// The width and height of a frame in pixels, or [`Sheet::WHOLE`].
    #[default(Sheet::WHOLE)]
    pub cell: [u16; 2],
    /// Where the first frame starts, in pixels from the top left.
    pub corner: [u16; 2],
    /// The pixels between two frames.
    pub gap: u16,
}

/// What [`Canvas::sprite`](crate::Canvas::sprite) draws: a sprite, a [frame](Sheet::frame) of one,
/// or any other [part](Self::part).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Data)]
#[repr(C)]
pub struct Picture {
    /// The sprite, and how it is divided.
    pub sheet: Sheet,
    /// Which of those parts.
    pub frame: u16,
}
