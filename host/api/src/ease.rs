//! Easing curves.

use std::f32::consts::{FRAC_PI_2, TAU};

use crate::{Data, math};

/// A way from 0 to 1. It is plain data, so a tuning file can choose one.
///
/// ```
/// use hotshot_api::{Ease, glam::vec2};
///
/// let (hidden, shown, seconds) = (vec2(160.0, -40.0), vec2(160.0, 40.0), 0.25);
/// assert_eq!(hidden.lerp(shown, Ease::Quad.ease_out(seconds / 0.5)), vec2(160.0, 20.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Data)]
#[repr(u8)]
pub enum Ease {
    /// At one speed.
    Linear,
    /// The gentlest curve.
    Sine,
    /// As a stone falls.
    Quad,
    /// Steeper than that.
    Cubic,
    /// Nearly all at once.
    Expo,
    /// A tenth too far, and back.
    Back,
    /// As on a spring.
    Elastic,
    /// As a dropped ball.
    Bounce,
}

impl Ease {
    /// How far along it is at a share of its time, with the slow or playful part at the start.
    /// Before 0 it is 0, and after 1 it is 1.
    pub fn ease_in(self, time: f32) -> f32 {
        if time <= 0.0 || time >= 1.0 {
            return time.clamp(0.0, 1.0);
        }
        let swell = || (math::pow(1024.0, time) - 1.0) / 1023.0;
        match self {
            Self::Linear => time,
            Self::Sine => 1.0 - math::cos(time * FRAC_PI_2),
            Self::Quad => time * time,
            Self::Cubic => time * time * time,
            Self::Expo => swell(),
            Self::Back => time * time * (time + 1.7 * (time - 1.0)),
            Self::Elastic => swell() * math::cos((1.0 - time) * TAU / 0.3),
            Self::Bounce => {
                // Hops that peak at these elevenths of the time, each twice as long as the last.
                let hop = |(peak, half): (f32, f32)| {
                    half * half - (11.0 * time - peak) * (11.0 * time - peak)
                };
                [(0.5, 0.5), (2.0, 1.0), (5.0, 2.0), (11.0, 4.0)]
                    .map(hop)
                    .into_iter()
                    .fold(0.0, f32::max)
                    / 16.0
            }
        }
    }

    /// The same, with that part at the end.
    pub fn ease_out(self, time: f32) -> f32 {
        1.0 - self.ease_in(1.0 - time)
    }

    /// The same, with one at each end.
    pub fn ease_in_out(self, time: f32) -> f32 {
        (self.ease_in(2.0 * time) + self.ease_out(2.0 * time - 1.0)) / 2.0
    }
}

#[cfg(test)]
mod tests {
    use super::Ease::*;

    #[test]
    fn every_curve_goes_from_0_to_1_without_a_jump() {
        for ease in [Linear, Sine, Quad, Cubic, Expo, Back, Elastic, Bounce] {
            let way =
                Vec::from_iter((-5..=1005).map(|step| ease.ease_in_out(step as f32 / 1000.0)));
            assert_eq!([way[0], way[505], way[1010]], [0.0, 0.5, 1.0], "{ease:?}");
            assert!(way.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.02), "{ease:?}");
        }
        assert!((Back.ease_out(0.58) - 1.1).abs() < 0.005);
    }
}
