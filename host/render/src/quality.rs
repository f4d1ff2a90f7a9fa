//! Lowers the effect quality quickly when frames cost too much, and raises it slowly.

/// The qualities, best first.
const LEVELS: [f32; 6] = [1.0, 0.8, 0.6, 0.4, 0.25, 0.1];
/// Frames that are judged together, by their median, so that a hiccup changes nothing.
const ROUND: usize = 20;
/// A load above this lowers the quality.
const HEAVY: f32 = 0.9;
/// A load below this lets it rise.
const LIGHT: f32 = 0.6;
/// Light rounds before a rise: three seconds at first, and about a minute and a half at most.
const PATIENCE: (u32, u32) = (9, 288);

/// Chooses the quality from what frames cost.
pub struct Governor {
    level: usize,
    loads: Vec<f32>,
    light_rounds: u32,
    patience: u32,
    /// Whether the last change was a rise.
    rose: bool,
}

impl Default for Governor {
    fn default() -> Self {
        Self { level: 0, loads: Vec::new(), light_rounds: 0, patience: PATIENCE.0, rose: false }
    }
}

impl Governor {
    /// Notes the share of its time that a frame used. Returns the quality if that changes it.
    pub fn observe(&mut self, load: f32) -> Option<f32> {
        self.loads.push(load);
        if self.loads.len() < ROUND {
            return None;
        }
        self.loads.sort_unstable_by(f32::total_cmp);
        let median = self.loads[ROUND / 2];
        self.loads.clear();
        self.light_rounds = if median < LIGHT { self.light_rounds + 1 } else { 0 };

        if median > HEAVY && self.level + 1 < LEVELS.len() {
            // A rise that did not hold is tried ever more rarely, or bloom would blink.
            if self.rose {
                self.patience = (self.patience * 2).min(PATIENCE.1);
            }
            (self.level, self.rose) = (self.level + 1, false);
        } else if self.light_rounds >= self.patience && self.level > 0 {
            if self.rose {
                self.patience = (self.patience / 2).max(PATIENCE.0);
            }
            (self.level, self.rose, self.light_rounds) = (self.level - 1, true, 0);
        } else {
            return None;
        }
        Some(LEVELS[self.level])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The changes over some seconds, with the load given by the frame's number and the quality.
    fn play(governor: &mut Governor, seconds: u32, load: impl Fn(u32, f32) -> f32) -> Vec<f32> {
        (0..seconds * 60)
            .filter_map(|frame| governor.observe(load(frame, LEVELS[governor.level])))
            .collect()
    }

    #[test]
    fn it_falls_quickly_and_recovers_slowly() {
        let mut governor = Governor::default();
        assert_eq!(play(&mut governor, 3, |_, _| 2.0), [0.8, 0.6, 0.4, 0.25, 0.1]);
        assert!(play(&mut governor, 2, |_, _| 0.1).is_empty());
        assert_eq!(play(&mut governor, 20, |_, _| 0.1), [0.25, 0.4, 0.6, 0.8, 1.0]);
    }

    #[test]
    fn hiccups_change_nothing() {
        let load = |frame, _| if frame % 7 == 0 { 30.0 } else { 0.5 };
        assert!(play(&mut Governor::default(), 10, load).is_empty());
    }

    #[test]
    fn it_settles_on_a_quality_that_just_fits() {
        assert_eq!(play(&mut Governor::default(), 60, |_, quality| quality * 1.3), [0.8, 0.6]);
    }

    #[test]
    fn a_step_that_never_holds_is_seldom_tried() {
        let mut governor = Governor::default();
        let cliff = |_, quality| if quality > 0.5 { 1.2 } else { 0.3 };
        play(&mut governor, 100, cliff);
        assert_eq!(play(&mut governor, 100, cliff), [0.6, 0.4]);
    }
}
