//! Angles, and functions that give the same bits on every machine and in every build.
//!
//! `f32::sin` and its kin call the system's maths library, whose last digit varies, and a replay
//! would drift. Angles are in radians: 0 points up, and positive turns left.

use std::f32::consts::{PI, TAU};

use glam::Vec2;
pub use libm::{atan2f as atan2, cosf as cos, expf as exp, logf as ln, powf as pow, sinf as sin};

/// The vector of length 1 that points along `angle`.
///
/// ```
/// use hotshot_api::{glam::Vec2, math};
///
/// assert_eq!(math::direction(0.0), Vec2::Y);
/// assert!(math::direction(90_f32.to_radians()).abs_diff_eq(Vec2::NEG_X, 1e-6));
/// ```
pub fn direction(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(-sin, cos)
}

/// The angle along which `vector` points: the inverse of [`direction`].
pub fn angle_of(vector: Vec2) -> f32 {
    atan2(-vector.x, vector.y)
}

/// `vector`, turned by `angle`.
pub fn rotate(vector: Vec2, angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(cos, sin).rotate(vector)
}

/// The shortest turn from one angle to another, between -π and π.
///
/// ```
/// let turn = hotshot_api::math::turn_between(350_f32.to_radians(), 10_f32.to_radians());
/// assert!((turn.to_degrees() - 20.0).abs() < 1e-3);
/// ```
pub fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}
