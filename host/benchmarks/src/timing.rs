//! Contestants take short turns, so that whatever else the machine is doing hits them all alike.

use cpu_time::ThreadTime;

/// One contestant's figure in each round.
#[derive(Clone, Default)]
pub struct Samples(pub Vec<f64>);

impl Samples {
    /// The value that this share of the rounds stayed under.
    pub fn quantile(&self, share: f64) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[(sorted.len() as f64 * share) as usize]
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// The median of the two's ratios, round by round.
    pub fn over(&self, other: &Self) -> f64 {
        Self(self.0.iter().zip(&other.0).map(|(ours, theirs)| ours / theirs).collect()).median()
    }

    /// The one with the lower median.
    pub fn faster<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.median() <= other.median() { self } else { other }
    }
}

/// Calls `turn` with each round and each of `N` contestants. They take it in turn to go first.
pub fn interleave<const N: usize>(
    rounds: usize,
    mut turn: impl FnMut(usize, usize) -> f64,
) -> [Samples; N] {
    let mut samples = std::array::from_fn(|_| Samples::default());
    for round in 0..rounds {
        for contestant in (0..N).map(|place| (place + round) % N) {
            samples[contestant].0.push(turn(round, contestant));
        }
    }
    samples
}

/// The nanoseconds of CPU time that this thread spends in `work`.
pub fn cpu_nanos(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_nanos() as f64
}
