//! How large a window opens.

use glam::{UVec2, Vec2};
use hotshot_render::window_size;
use winit::dpi::LogicalSize;
use winit::monitor::MonitorHandle;

/// What a title bar and a task bar take of a screen, in logical pixels.
const TRIM: Vec2 = Vec2::new(0.0, 80.0);

pub fn logical_size(view: Vec2, monitor: Option<MonitorHandle>) -> LogicalSize<u32> {
    let screen = monitor.map(|it| <[f32; 2]>::from(it.size().to_logical::<f32>(it.scale_factor())));
    fitting(view, screen.map_or(Vec2::ZERO, Vec2::from)).to_array().into()
}

/// The usual size of a window, or else the largest multiple of its view that the screen has room
/// for, or else a fraction. A screen of no size is an unknown one.
fn fitting(view: Vec2, screen: Vec2) -> UVec2 {
    let (usual, room) = (window_size(view), screen - TRIM);
    let scale = (room / view).min_element();
    if scale <= 0.0 || usual.as_vec2().cmple(room).all() {
        return usual;
    }
    (view * if scale < 1.0 { scale } else { scale.floor() }).round().as_uvec2().max(UVec2::ONE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_fits_its_screen() {
        for (view, screen, window) in [
            ([1920.0, 1080.0], [1366.0, 768.0], [1223, 688]),
            ([720.0, 1280.0], [1280.0, 720.0], [360, 640]),
            ([320.0, 180.0], [1024.0, 768.0], [960, 540]),
            ([800.0, 600.0], [1920.0, 1080.0], [800, 600]),
            ([800.0, 600.0], [0.0, 0.0], [800, 600]),
        ] {
            assert_eq!(fitting(view.into(), screen.into()).to_array(), window);
        }
    }
}
