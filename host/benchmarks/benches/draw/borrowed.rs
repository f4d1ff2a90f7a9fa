//! Lets Hotshot's renderer borrow macroquad's GL context, so that both draw in the same window.

use std::ffi::{c_char, c_void};

use glow::{Context, HasContext};

/// The functions of the current context, which must be one of GLX.
pub fn functions() -> anyhow::Result<Context> {
    type Find = unsafe extern "C" fn(*const c_char) -> *const c_void;
    // SAFETY: macroquad has loaded this library already, the symbol has this type, and a context
    // is current.
    unsafe {
        let library = libloading::Library::new("libGL.so.1")?;
        let find = *library.get::<Find>("glXGetProcAddressARB")?;
        Ok(Context::from_loader_function_cstr(|name| find(name.as_ptr())))
    }
}

/// Runs `work`, and then puts back the state that macroquad remembers setting.
pub fn keeping_state<T>(gl: &Context, work: impl FnOnce() -> T) -> T {
    // SAFETY: the context is current, and every value that is set was read from it.
    unsafe {
        let number = |name| gl.get_parameter_i32(name) as u32;
        let array = gl.get_parameter_vertex_array(glow::VERTEX_ARRAY_BINDING);
        let framebuffer = gl.get_parameter_framebuffer(glow::FRAMEBUFFER_BINDING);
        let blend = (number(glow::BLEND_SRC_RGB), number(glow::BLEND_DST_RGB));
        let textures = [glow::TEXTURE0, glow::TEXTURE1].map(|unit| {
            gl.active_texture(unit);
            (unit, gl.get_parameter_texture(glow::TEXTURE_BINDING_2D))
        });
        let result = work();
        for (unit, texture) in textures {
            gl.active_texture(unit);
            gl.bind_texture(glow::TEXTURE_2D, texture);
        }
        gl.blend_func(blend.0, blend.1);
        gl.bind_framebuffer(glow::FRAMEBUFFER, framebuffer);
        gl.bind_vertex_array(array);
        result
    }
}
