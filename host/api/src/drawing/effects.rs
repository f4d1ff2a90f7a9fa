//! Lights, and the game's own shaders.

use std::sync::{Mutex, PoisonError};

use glam::{Vec2, Vec3, Vec4};

use super::color_bytes;
use super::shapes::{across, of};
use crate::abi::{Figure, Pass, Stroke, Uniform};
use crate::{Canvas, Quad, SpriteId, Text};

const MAX_UNIFORMS: usize = 32;

/// The shaders that quads have been given, and how many. A quad has no room for a name and no way
/// back to its list, so it takes a number here, and a finished list gets a copy.
static SHADERS: Mutex<([Text<24>; 255], usize)> = Mutex::new(([Text::new(""); 255], 0));

/// What [`Canvas::uniform`] takes: an `f32`, or a vector of them.
pub struct ShaderValue([f32; 4]);

macro_rules! shader_value {
    ($($ty:ty => $widen:expr),*) => {$(
        impl From<$ty> for ShaderValue {
            fn from(value: $ty) -> Self {
                Self(($widen as fn($ty) -> [f32; 4])(value))
            }
        }
    )*};
}
shader_value!(
    f32 => |x| [x, 0.0, 0.0, 0.0],
    Vec2 => |it| [it.x, it.y, 0.0, 0.0],
    Vec3 => |it| [it.x, it.y, it.z, 0.0],
    Vec4 => |it| it.to_array()
);

/// ```
/// # use hotshot_api::glam::{Vec2, vec2, vec4};
/// # fn draw(canvas: &mut hotshot_api::Canvas, hero: Vec2, dying: f32) {
/// canvas.ambient(vec4(0.1, 0.1, 0.2, 1.0));
/// canvas.light(hero, 80.0).tint(vec4(1.0, 0.8, 0.5, 1.0));
/// canvas.uniform("amount", dying).sprite("hero", hero, vec2(16.0, 16.0)).shader("dissolve");
/// canvas.screen_shader("crt");
/// # }
/// ```
impl Canvas<'_> {
    /// Makes the world this dark where no [light](Self::light) reaches. White is daylight. A frame
    /// with lights and no such colour is black between them.
    pub fn ambient(&mut self, color: Vec4) {
        self.list.ambient = color_bytes(color.with_w(1.0));
    }

    /// Lights the world, on all its layers, from `center` to nothing at `radius`.
    pub fn light(&mut self, center: Vec2, radius: f32) -> &mut Quad {
        self.figure(of(Figure::LIGHT), center, across(radius)).shine()
    }

    /// Gives a value to the `uniform` of this name, in the shaders of everything drawn from here on.
    /// One that has been given none is zero.
    ///
    /// # Panics
    ///
    /// If the name is longer than 32 bytes, or the frame's 33rd.
    #[track_caller]
    pub fn uniform(&mut self, name: &str, value: impl Into<ShaderValue>) -> &mut Self {
        self.set_uniform(name, value.into())
    }

    #[track_caller]
    fn set_uniform(&mut self, name: &str, ShaderValue(value): ShaderValue) -> &mut Self {
        let name = Text::try_new(name).expect("a uniform's name can have at most 32 bytes");
        let (stroke, mut all) = (self.stroke(), [Uniform { name, value }; MAX_UNIFORMS]);
        let before: &[Uniform] = self.list.detail(stroke.uniforms);
        if before.contains(&all[0]) {
            return self;
        }
        let mut count = 1;
        for other in before.iter().filter(|other| other.name != name) {
            assert!(
                count < MAX_UNIFORMS,
                "a frame can set at most {MAX_UNIFORMS} different uniforms"
            );
            (all[count], count) = (*other, count + 1);
        }
        let uniforms = self.list.add_detail(&all[..count]).unwrap_or(stroke.uniforms);
        self.begin_stroke(Stroke { uniforms, ..stroke });
        self
    }

    /// Puts the whole world through `shaders/NAME.frag`, after its lights and bloom. Called after
    /// [`start_hud`](Self::start_hud), it takes the HUD too.
    ///
    /// # Panics
    ///
    /// At the 17th of a frame.
    #[track_caller]
    pub fn screen_shader(&mut self, name: &str) -> &mut Self {
        let (count, limit) = (self.list.pass_count as usize, self.list.passes.len());
        assert!(count < limit, "a frame can have at most {limit} screen shaders");
        let (shader, uniforms) = (SpriteId::new(name).0, self.stroke().uniforms);
        self.list.passes[count] = Pass { shader, uniforms, has_hud: self.is_hud().into() };
        self.list.pass_count += 1;
        self
    }

    /// Completes the list.
    #[doc(hidden)]
    pub fn finish(self) {
        let (names, count) = &*SHADERS.lock().unwrap_or_else(PoisonError::into_inner);
        self.list.shaders[..*count].copy_from_slice(&names[..*count]);
        self.list.shader_count = *count as u32;
    }
}

impl Quad {
    /// Makes it a [light](Canvas::light) of its own shape, such as a torch's beam or a lit window.
    pub fn shine(&mut self) -> &mut Self {
        self.blend = Self::SHINE;
        self
    }

    /// Colours it with `shaders/NAME.frag`, in place of `quad.frag`.
    ///
    /// # Panics
    ///
    /// At a game's 256th different name.
    #[track_caller]
    pub fn shader(&mut self, name: &str) -> &mut Self {
        let (name, mut known) =
            (SpriteId::new(name).0, SHADERS.lock().unwrap_or_else(PoisonError::into_inner));
        let (names, count) = &mut *known;
        let place = names[..*count].iter().position(|known| *known == name).unwrap_or(*count);
        assert!(place < names.len(), "a game can name at most {} shaders", names.len());
        (names[place], *count, self.shader) = (name, (*count).max(place + 1), place as u8 + 1);
        self
    }
}
