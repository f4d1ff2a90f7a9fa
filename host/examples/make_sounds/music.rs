//! The three loops, and the band that plays them.

use crate::Recipe;
use crate::instruments::{bass, bell, cymbal, lead, pad, pluck, snare, thump};
use crate::synth::{Signal, note};
use crate::track::Track;

pub const RECIPES: &[Recipe] = &[
    ("music_title", -17.0, || TITLE.play()),
    ("music_battle", -18.0, || BATTLE.play()),
    ("music_boss", -17.0, || BOSS.play()),
];

/// A bar: the bass note, the chord, and the melody in eighths, where `-` holds and `.` rests.
type Bar = (&'static str, [&'static str; 3], &'static str);

/// The patterns have a character for each sixteenth of a bar, and `.` rests.
struct Song {
    /// Beats a minute. Each divides the rate, so that a beat is a whole number of samples.
    tempo: f32,
    kick: &'static str,
    snare: &'static str,
    /// `x` is closed, `-` is softer and `o` is open.
    hats: &'static str,
    /// `x` is the root and `o` its octave.
    bass: &'static str,
    /// 0 to 2 are the chord's notes, and 3 to 5 the same an octave up.
    arpeggio: &'static str,
    /// Where the bass's filter starts on each note.
    growl: f32,
    singer: fn(f32, f32) -> Signal,
    bars: &'static [Bar],
}

const A_MINOR: [&str; 3] = ["A3", "C4", "E4"];
const B_FLAT: [&str; 3] = ["Bb3", "D4", "F4"];
const C_MAJOR: [&str; 3] = ["G3", "C4", "E4"];
const D_MINOR: [&str; 3] = ["A3", "D4", "F4"];
const E_MAJOR: [&str; 3] = ["G#3", "B3", "E4"];
const E_MINOR: [&str; 3] = ["G3", "B3", "E4"];
const F_MAJOR: [&str; 3] = ["A3", "C4", "F4"];
const G_MAJOR: [&str; 3] = ["G3", "B3", "D4"];
const G_MINOR: [&str; 3] = ["G3", "Bb3", "D4"];

const TITLE: Song = Song {
    tempo: 100.0,
    kick: "x.......x.x.....",
    snare: "....x.......x...",
    hats: "-.x.-.x.-.x.-.x-",
    bass: "x.x.x.x.x.x.x.o.",
    arpeggio: "0123432101234543",
    growl: 700.0,
    singer: |hertz, seconds| bell(hertz, 0.9 + 1.5 * seconds),
    bars: &[
        ("A1", A_MINOR, "E5 - - A5 - - B5 C6"),
        ("F1", F_MAJOR, "A5 - - - - - G5 F5"),
        ("C2", C_MAJOR, "E5 - - G5 - - C5 E5"),
        ("G1", G_MAJOR, "D5 - - - - - . ."),
        ("A1", A_MINOR, "E5 - - A5 - - B5 C6"),
        ("F1", F_MAJOR, "D6 - - C6 - - A5 -"),
        ("D2", D_MINOR, "F5 - - A5 - - D5 F5"),
        ("E2", E_MINOR, "E5 - - - B4 - D5 -"),
    ],
};

const BATTLE: Song = Song {
    tempo: 128.0,
    kick: "x...x...x...x...",
    snare: "....x.......x...",
    hats: "x-o.x-o.x-o.x-o-",
    bass: "x.xxx.xox.xxx.ox",
    arpeggio: "0242352402423542",
    growl: 1300.0,
    singer: lead,
    bars: &[
        ("A1", A_MINOR, "A4 - - E5 - - D5 C5"),
        ("A1", A_MINOR, "D5 - E5 - - - . ."),
        ("F1", F_MAJOR, "A4 - - F5 - - E5 C5"),
        ("G1", G_MAJOR, "D5 - B4 - - - G4 -"),
        ("A1", A_MINOR, "A4 - - E5 - - D5 C5"),
        ("C2", C_MAJOR, "E5 - G5 - - - E5 -"),
        ("D2", D_MINOR, "F5 - - E5 - - D5 -"),
        ("E2", E_MAJOR, "E5 - - - - - . ."),
        ("F1", F_MAJOR, "A5 - - - G5 - F5 G5"),
        ("G1", G_MAJOR, "- - D5 - - - G5 -"),
        ("E2", E_MINOR, "B5 - - - A5 - G5 A5"),
        ("A1", A_MINOR, "- - E5 - - - . ."),
        // The melody rests, so that the loop has a breath in it.
        ("D2", D_MINOR, ". . . . . . . ."),
        ("F1", F_MAJOR, ". . . . . . . ."),
        ("G1", G_MAJOR, ". . . . G4 - B4 D5"),
        ("E2", E_MAJOR, "E5 - - B4 - - G#4 -"),
    ],
};

const BOSS: Song = Song {
    tempo: 150.0,
    kick: "x...x...x...x.x.",
    snare: "....x..-....x...",
    hats: "x-x-x-o.x-x-x-o.",
    bass: "xxoxxoxxoxxoxxox",
    arpeggio: "5305305305304242",
    growl: 2200.0,
    singer: lead,
    bars: &[
        ("A1", A_MINOR, "A4 . A4 E5 - - Eb5 E5"),
        ("Bb1", B_FLAT, "F5 - - D5 - - Bb4 -"),
        ("A1", A_MINOR, "A4 . A4 E5 - - Eb5 E5"),
        ("G1", G_MINOR, "G5 - - F5 - - D5 -"),
        ("D2", D_MINOR, "A5 - - F5 - - D5 A5"),
        ("Bb1", B_FLAT, "Bb5 - - A5 - - F5 -"),
        ("E2", E_MAJOR, "G#5 - - F5 - - E5 -"),
        ("E2", E_MAJOR, "F5 E5 D5 B4 G#4 - B4 -"),
    ],
};

impl Song {
    fn play(&self) -> Track {
        let beat = self.time(0, 4);
        let backing = self.chords().with(0.0, 1.0, self.arpeggio().echo(0.75 * beat, 0.4));
        let melody = self.melody().echo(0.75 * beat, 0.3);
        let room = backing.pump(beat, 0.5).with(0.0, 1.0, melody).with(0.0, 1.0, self.snares());
        room.reverb(1.8, 0.3).with(0.0, 1.0, self.bass().pump(beat, 0.5)).with(
            0.0,
            1.0,
            self.drums(),
        )
    }

    fn time(&self, bar: usize, sixteenth: usize) -> f32 {
        (16 * bar + sixteenth) as f32 * 15.0 / self.tempo
    }

    fn silence(&self) -> Track {
        Track::looped(self.time(self.bars.len(), 0))
    }

    /// Each stroke of `pattern` through the song: its time, its bar and its character.
    fn strokes(&self, pattern: &'static str) -> impl Iterator<Item = (f32, &Bar, char)> {
        self.bars.iter().enumerate().flat_map(move |(index, bar)| {
            let strokes = pattern.char_indices().filter(|(_, stroke)| *stroke != '.');
            strokes.map(move |(step, stroke)| (self.time(index, step), bar, stroke))
        })
    }

    fn drums(&self) -> Track {
        let mut track = self.silence();
        let kick = thump(190.0, 48.0, 0.26);
        self.strokes(self.kick).for_each(|(at, ..)| track.add(at, 0.62, &kick));
        for (seed, (at, _, stroke)) in (0..).zip(self.strokes(self.hats)) {
            let (gain, seconds) = match stroke {
                'o' => (0.17, 0.2),
                'x' => (0.17, 0.06),
                _ => (0.09, 0.05),
            };
            track.add(at, gain, &cymbal(seconds, seed));
        }
        for bar in (0..self.bars.len()).step_by(8) {
            track.add(self.time(bar, 0), 0.2, &cymbal(2.0, 0));
        }
        track
    }

    /// With toms down the end of every eighth bar.
    fn snares(&self) -> Track {
        let (mut track, snare) = (self.silence(), snare());
        for (at, _, stroke) in self.strokes(self.snare) {
            track.add(at, if stroke == 'x' { 0.42 } else { 0.15 }, &snare);
        }
        for bar in (7..self.bars.len()).step_by(8) {
            for (step, hertz) in [(10, 196.0), (11, 165.0), (13, 147.0), (14, 123.0), (15, 98.0)] {
                track.add(self.time(bar, step), 0.25, &thump(hertz * 1.6, hertz, 0.22));
            }
        }
        track
    }

    fn bass(&self) -> Track {
        let mut track = self.silence();
        // Notes last longer in a pattern that leaves them room.
        let length = self.time(0, 1) * if self.bass.contains("xx") { 1.0 } else { 1.8 };
        for (at, (root, ..), stroke) in self.strokes(self.bass) {
            let hertz = note(root) * if stroke == 'o' { 2.0 } else { 1.0 };
            track.add(at, 0.36, &bass(hertz, length, self.growl));
        }
        track
    }

    fn chords(&self) -> Track {
        let mut track = self.silence();
        for (at, (_, chord, _), _) in self.strokes("x") {
            for name in chord {
                track.add(at, 0.11, &pad(note(name), self.time(1, 0) + 0.25));
            }
        }
        track
    }

    /// It brightens through each eight bars.
    fn arpeggio(&self) -> Track {
        let mut track = self.silence();
        for (at, (_, chord, _), stroke) in self.strokes(self.arpeggio) {
            let degree = stroke as usize - '0' as usize;
            let hertz = note(chord[degree % 3]) * (1 + degree / 3) as f32;
            let brightness = 2000.0 + 3000.0 * (at / self.time(8, 0)).fract();
            track.add(at, 0.13, &pluck(hertz, self.time(0, 2), brightness));
        }
        track
    }

    fn melody(&self) -> Track {
        let mut track = self.silence();
        let eighths: Vec<&str> = self.bars.iter().flat_map(|bar| bar.2.split(' ')).collect();
        assert_eq!(eighths.len(), 8 * self.bars.len(), "a bar has eight eighths");
        for (index, name) in eighths.iter().enumerate().filter(|(_, name)| !"-.".contains(**name)) {
            let held = 1 + eighths[index + 1..].iter().take_while(|next| **next == "-").count();
            let sung = (self.singer)(note(name), self.time(0, 2 * held));
            track.add(self.time(0, 2 * index), 0.24, &sung);
        }
        track
    }
}
