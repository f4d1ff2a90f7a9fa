//! The list that counts a frame's quads, and holds everything else in it.

use glam::Vec2;

use crate::abi::{Figure, MAX_PICTURES, Pass, Stroke};
use crate::{Camera, DrawList, Label, Picture, SpriteId, Text};

impl DrawList {
    /// Empties the list.
    pub fn clear(&mut self) {
        (self.background, self.ambient, self.bloom) = ([0, 0, 0, 255], [0; 4], 0.0);
        (self.hud_quad, self.hud_label) = (u32::MAX, u32::MAX);
        (self.quad_count, self.picture_count, self.label_count) = (0, 0, 0);
        (self.detail_count, self.details[0], self.refused) = (1, [0; 4], 0);
        (self.shader_count, self.pass_count) = (0, 0);
        (self.world_camera, self.world_shift) = (0, Vec2::ZERO);
        (self.camera_count, self.stroke_count) = (0, 0);
    }

    /// Copies the parts of `other` that are in use, which in most frames is very little of it.
    pub fn copy_from(&mut self, other: &Self) {
        fn copy_first<T: Copy>(count: u32, from: &[T], to: &mut [T]) {
            let count = from.len().min(count as usize);
            to[..count].copy_from_slice(&from[..count]);
        }
        (self.background, self.ambient, self.bloom) =
            (other.background, other.ambient, other.bloom);
        (self.hud_quad, self.hud_label) = (other.hud_quad, other.hud_label);
        (self.quad_count, self.picture_count) = (other.quad_count, other.picture_count);
        (self.label_count, self.detail_count) = (other.label_count, other.detail_count);
        (self.refused, self.view, self.margin) = (other.refused, other.view, other.margin);
        (self.shader_count, self.pass_count) = (other.shader_count, other.pass_count);
        (self.world_camera, self.world_shift) = (other.world_camera, other.world_shift);
        (self.camera_count, self.stroke_count) = (other.camera_count, other.stroke_count);
        copy_first(other.camera_count, &other.cameras, &mut self.cameras);
        copy_first(other.stroke_count, &other.strokes, &mut self.strokes);
        copy_first(other.picture_count, &other.pictures, &mut self.pictures);
        copy_first(other.label_count, &other.labels, &mut self.labels);
        copy_first(other.detail_count, &other.details, &mut self.details);
        copy_first(other.shader_count, &other.shaders, &mut self.shaders);
        copy_first(other.pass_count, &other.passes, &mut self.passes);
    }

    /// The sprites that are drawn whole.
    pub fn pictures(&self) -> impl Iterator<Item = &SpriteId> {
        self.used_pictures().iter().filter(|it| it.is_whole()).map(|it| &it.sheet.sprite)
    }

    /// What a quad with this picture number shows.
    pub fn picture(&self, number: u16) -> Option<Picture> {
        self.used_pictures().get(usize::from(number)).copied()
    }

    /// Every picture used, with its number, in order.
    pub fn numbered_pictures(&self) -> impl Iterator<Item = (usize, Picture)> {
        self.used_pictures().iter().copied().enumerate()
    }

    fn used_pictures(&self) -> &[Picture] {
        self.pictures.get(..self.picture_count as usize).unwrap_or_default()
    }

    /// The number of a picture, which is added if it is new.
    #[track_caller]
    pub(crate) fn number_of(&mut self, picture: &Picture) -> u16 {
        // Here and not in `clear`, which every tick pays for.
        if self.picture_count == 0 {
            self.picture_index.fill(0);
        }
        let words = bytemuck::bytes_of(picture).as_chunks().0.iter();
        let hash = words.fold(0, |hash: u64, word| {
            (hash.rotate_left(23) ^ u64::from(u32::from_le_bytes(*word)))
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        let mut place = (hash >> 48) as usize % self.picture_index.len();
        while let Some(number) = self.picture_index[place].checked_sub(1) {
            if self.picture(number) == Some(*picture) {
                return number;
            }
            place = (place + 1) % self.picture_index.len();
        }

        let number = self.picture_count as usize;
        assert!(
            number < MAX_PICTURES,
            "a frame can show at most {MAX_PICTURES} different sprites and parts of sprites"
        );
        (self.pictures[number], self.picture_count) = (*picture, self.picture_count + 1);
        self.picture_index[place] = number as u16 + 1;
        number as u16
    }

    /// The strokes begun.
    pub fn strokes(&self) -> &[Stroke] {
        self.strokes.get(..self.stroke_count as usize).unwrap_or_default()
    }

    /// The camera that a [`Stroke`] names.
    pub fn camera(&self, number: u16) -> Option<Camera> {
        self.cameras.get(usize::from(number.checked_sub(1)?)).copied()
    }

    /// How the world lies in the view, shift and all. The pointer and the host's tools follow this.
    pub fn world_camera(&self) -> Option<Camera> {
        let shifted = (self.world_shift != Vec2::ZERO).then_some(Camera::at(self.view / 2.0));
        let camera = self.camera(self.world_camera as u16).or(shifted)?;
        Some(Camera { position: camera.position - self.world_shift, ..camera })
    }

    /// The labels drawn, each with its text.
    pub fn labels(&self) -> impl Iterator<Item = (&Label, &str)> {
        (0..self.labels.len().min(self.label_count as usize)).filter_map(|it| self.label(it))
    }

    /// One of them.
    pub fn label(&self, number: usize) -> Option<(&Label, &str)> {
        let label: &Label = self.detail(*self.labels.get(number)?).first()?;
        Some((label, std::str::from_utf8(self.detail(label.text as u16)).unwrap_or_default()))
    }

    /// The shape of a quad with this picture number.
    pub fn figure(&self, number: u16) -> Option<&Figure> {
        self.detail(number.checked_sub(MAX_PICTURES as u16)?).first()
    }

    /// The name of the shader that a quad has by this number.
    pub fn shader(&self, number: u8) -> Option<Text<24>> {
        self.shaders
            .get(..self.shader_count as usize)?
            .get(usize::from(number.checked_sub(1)?))
            .copied()
    }

    /// The passes asked for.
    pub fn passes(&self) -> &[Pass] {
        self.passes.get(..self.pass_count as usize).unwrap_or_default()
    }
}
