//! What gameplay paints on.

use glam::{Vec2, Vec4};

use super::color_bytes;
use crate::abi::Stroke;
use crate::levels::Backdrop;
use crate::{Camera, DrawList, Label, Picture, Quad};

/// What `draw` paints on, back to front. Nothing here allocates.
///
/// ```
/// use hotshot_api::glam::{Vec2, vec2, vec4};
/// use hotshot_api::{Camera, Canvas};
///
/// fn draw(canvas: &mut Canvas, ship: Vec2, hp: i32) {
///     canvas.camera(Camera::at(ship).zoom(2.0));
///     canvas.sprite("ship", ship, vec2(51.0, 86.0)).angle(0.3);
///     canvas.layer(-1).sprite("planet", Vec2::ZERO, vec2(300.0, 300.0));
///     canvas.start_hud();
///     canvas.text(vec2(20.0, 580.0), 18.0, format_args!("HP {hp}")).tint(vec4(1.0, 0.4, 0.4, 1.0));
/// }
/// ```
pub struct Canvas<'a> {
    pub(super) list: &'a mut DrawList,
    quads: &'a mut [Quad],
    blend: f32,
    pub(super) offset: Vec2,
    /// What [`parallax`](Self::parallax) is relative to.
    camera: Option<Camera>,
    /// Neighbours mostly share a picture, so the last is kept with its number.
    last_picture: Option<(Picture, u16)>,
    /// What a caller gets to adjust once the list is full.
    pub(super) spare: (Quad, Label),
    pub(crate) backdrop: Option<Backdrop<'a>>,
}

impl<'a> Canvas<'a> {
    /// A canvas that adds to `list` and `quads`.
    pub fn new(list: &'a mut DrawList, quads: &'a mut [Quad], blend: f32) -> Self {
        let (offset, spare) = (Vec2::ZERO, Default::default());
        Self { list, quads, blend, offset, camera: None, last_picture: None, spare, backdrop: None }
    }

    /// The size of the view. With no camera, and in the HUD, this is its top right corner.
    pub fn view(&self) -> Vec2 {
        self.list.view
    }

    /// The size of all that is shown, with the view in its middle. It is larger than the view only
    /// in a game with `fill_window = true`.
    pub fn window(&self) -> Vec2 {
        self.list.view + 2.0 * self.list.margin
    }

    /// The bottom left and top right corners of a box round all that can be seen from here on:
    /// the tiles that are worth drawing.
    pub fn visible(&self) -> (Vec2, Vec2) {
        let camera = self.list.camera(self.stroke().camera);
        let plain = (Vec2::ZERO - self.list.margin, self.view() + self.list.margin);
        let (min, max) = camera.map_or(plain, |it| it.visible(self.window()));
        (min - self.offset, max - self.offset)
    }

    /// How far this frame lies between the last tick (0) and the newest (1).
    pub fn blend(&self) -> f32 {
        self.blend
    }

    /// Sets the colour behind everything.
    pub fn background(&mut self, color: Vec4) {
        self.list.background = color_bytes(color);
    }

    /// Makes bright things bleed light; 1 is a good amount.
    pub fn bloom(&mut self, strength: f32) {
        self.list.bloom = strength;
    }

    /// Shows everything drawn from here on through a camera. The pointer and the host's tools follow
    /// the last one that is set before the HUD.
    ///
    /// # Panics
    ///
    /// If its zoom is not above 0, or one of its numbers is not finite.
    #[track_caller]
    pub fn camera(&mut self, camera: Camera) -> &mut Self {
        let Camera { position, zoom, angle } = camera;
        assert!(
            zoom > 0.0 && position.extend(zoom).extend(angle).is_finite(),
            "a camera needs finite numbers and a zoom above 0; this is {camera:?}"
        );
        self.camera = Some(camera);
        self.look_through(camera);
        if !self.is_hud() {
            self.list.world_camera = self.stroke().camera.into();
        }
        self
    }

    /// Makes everything drawn from here on scroll by a share of the camera's movement: 0 for the
    /// sky, 0.5 for distant hills, and 1 for the world again.
    #[track_caller]
    pub fn parallax(&mut self, share: f32) -> &mut Self {
        if let Some(camera) = self.camera {
            let position = (self.view() / 2.0).lerp(camera.position, share);
            self.look_through(Camera { position, ..camera });
        }
        self
    }

    /// Puts everything drawn from here on on a layer. Higher ones cover lower ones, and drawing
    /// starts on 0. The HUD has layers of its own, above all others.
    #[track_caller]
    pub fn layer(&mut self, layer: i32) -> &mut Self {
        self.begin_stroke(Stroke { layer, ..self.stroke() });
        self
    }

    /// Moves everything drawn from here on: a camera shake.
    pub fn shift(&mut self, offset: Vec2) {
        self.offset = offset;
        if offset != Vec2::ZERO && !self.is_hud() {
            self.list.world_shift = offset;
        }
    }

    /// Hides whatever is drawn from here on outside a rectangle, centred on `position`. Under a
    /// turned camera, it is the upright box round that.
    #[track_caller]
    pub fn clip(&mut self, position: Vec2, size: Vec2) -> &mut Self {
        let (view, stroke) = (self.view(), self.stroke());
        let camera = self.list.camera(stroke.camera).unwrap_or(Camera::at(view / 2.0));
        let center = camera.to_view(view, position + self.offset);
        let reach = Camera { zoom: camera.zoom.recip(), ..camera }.reach(size.max(Vec2::ZERO));
        let corners = [center - reach, center + reach].map(<[f32; 2]>::from);
        let clip = self.list.add_detail(&corners).unwrap_or_default();
        self.begin_stroke(Stroke { clip, ..stroke });
        self
    }

    /// Ends a [`clip`](Self::clip).
    #[track_caller]
    pub fn unclip(&mut self) -> &mut Self {
        self.begin_stroke(Stroke { clip: 0, ..self.stroke() });
        self
    }

    /// Keeps everything drawn from here on still, sharp and on top: no camera, shift, clip, light
    /// or bloom.
    #[track_caller]
    pub fn start_hud(&mut self) {
        (self.offset, self.camera) = (Vec2::ZERO, None);
        self.begin_stroke(Stroke { uniforms: self.stroke().uniforms, ..Stroke::default() });
        (self.list.hud_quad, self.list.hud_label) = (self.list.quad_count, self.list.label_count);
    }

    /// Draws a sprite by its name or id, or a [`Picture`] that is part of one, centred on `position`.
    #[inline]
    #[track_caller]
    pub fn sprite(&mut self, sprite: impl Into<Picture>, position: Vec2, size: Vec2) -> &mut Quad {
        self.push_picture(sprite.into(), position, size)
    }

    #[cfg_attr(not(debug_assertions), inline)]
    #[track_caller]
    fn push_picture(&mut self, picture: Picture, position: Vec2, size: Vec2) -> &mut Quad {
        let number = match &self.last_picture {
            Some((last, number)) if *last == picture => *number,
            _ => self.last_picture.insert((picture, self.list.number_of(&picture))).1,
        };
        self.push(number, position, size)
    }

    #[inline]
    pub(super) fn push(&mut self, picture: u16, position: Vec2, size: Vec2) -> &mut Quad {
        let Some(quad) = self.quads.get_mut(self.list.quad_count as usize) else {
            self.list.refused += 1;
            return &mut self.spare.0;
        };
        self.list.quad_count += 1;
        let position = position + self.offset;
        *quad =
            Quad { position, size, color: [u8::MAX; 4], picture, ..bytemuck::Zeroable::zeroed() };
        quad
    }

    pub(super) fn is_hud(&self) -> bool {
        self.list.hud_quad != u32::MAX
    }

    pub(super) fn stroke(&self) -> Stroke {
        self.list.strokes().last().copied().unwrap_or_default()
    }

    /// Begins a stroke with these settings, unless the last one has them.
    #[track_caller]
    pub(super) fn begin_stroke(&mut self, stroke: Stroke) {
        let (last, list) = (self.stroke(), &mut *self.list);
        if last == (Stroke { quad: last.quad, label: last.label, ..stroke }) {
            return;
        }
        let (quad, label) = (list.quad_count, list.label_count as u16);
        if (last.quad, last.label) == (quad, label) {
            list.stroke_count = list.stroke_count.saturating_sub(1);
        }
        let (count, limit) = (list.stroke_count as usize, list.strokes.len());
        assert!(
            count < limit,
            "a frame can change its layer, camera, clip or uniforms at most {limit} times"
        );
        list.strokes[count] = Stroke { quad, label, ..stroke };
        list.stroke_count += 1;
    }

    #[track_caller]
    fn look_through(&mut self, camera: Camera) {
        let (count, limit) = (self.list.camera_count as usize, self.list.cameras.len());
        let place = self.list.cameras[..count].iter().position(|used| *used == camera);
        if place.is_none() {
            assert!(count < limit, "a frame can use at most {limit} different cameras");
            self.list.cameras[count] = camera;
            self.list.camera_count += 1;
        }
        self.begin_stroke(Stroke { camera: place.unwrap_or(count) as u16 + 1, ..self.stroke() });
    }
}
