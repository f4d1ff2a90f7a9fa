//! Reads one command.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use glam::Vec2;
use hotshot_api::{Camera, Entity};
use hotshot_world::{Recording, Subject, Until, unknown};
use serde_json::Value;

use crate::tools::why::{Question, Tripwire};

/// The most ticks in one `step`, which answers nothing else until it is done.
const MAX_STEP: u64 = 1_000_000;

/// How far out and in the user can look.
pub const ZOOMS: RangeInclusive<f32> = 0.05..=50.0;

const USAGES: [&str; 30] = [
    "pause",
    "resume",
    "restart",
    "undo",
    "reload",
    "revert",
    "mend",
    "spawn PREFAB X Y",
    "step N",
    "hold [ACTION...]",
    "type TEXT",
    "wheel N",
    "state",
    "stats",
    "screenshot FILE",
    "set POOL ENTITY FIELD JSON",
    "tune TUNING FIELD JSON|write|undo",
    "seek TICK|now",
    "speed FACTOR",
    "loop FROM TO|off",
    "trails [on|off]",
    "why POOL ENTITY FIELD [TICK]|ENTITY [TICK]|before",
    "when first|last|pause POOL ENTITY FIELD TEST|off",
    "graph [off] POOL ENTITY FIELD|off",
    "open LINE FILE",
    "look X Y ZOOM|off",
    "history on|off|auto",
    "save FILE",
    "load FILE",
    "quit",
];

/// Something to do. `docs/protocol.md` says what each one does.
#[derive(Debug, PartialEq)]
pub enum Command {
    Pause,
    Resume,
    Restart,
    Undo,
    Reload,
    Revert,
    Mend,
    Spawn { prefab: String, at: Vec2 },
    Step(u64),
    Hold(Vec<String>),
    Type(String),
    Wheel(f32),
    State,
    Stats,
    Screenshot(PathBuf),
    Set { pool: String, entity: Option<Entity>, field: String, value: Value },
    Tune { tuning: String, field: String, value: Value },
    WriteTuning,
    UndoTuning,
    Seek(Option<u64>),
    Speed(f32),
    Loop(Option<(u64, u64)>),
    Trails,
    ShowTrails(bool),
    Ask(Question),
    PauseWhen(Option<Tripwire>),
    Graph(Subject),
    DropGraphs(Option<Subject>),
    Open { file: PathBuf, line: u32 },
    Look(Option<Camera>),
    History(Recording),
    Save(PathBuf),
    Load(PathBuf),
    Quit,
}

impl Command {
    /// Whether it means nothing until a library has started.
    pub fn needs_world(&self) -> bool {
        use Command::*;
        !matches!(
            self,
            Pause
                | Resume
                | Restart
                | Reload
                | Revert
                | Hold(_)
                | Type(_)
                | Wheel(_)
                | Screenshot(_)
                | Speed(_)
                | Loop(None)
                | ShowTrails(_)
                | Quit
        )
    }
}

/// One line of input.
#[derive(Debug)]
pub struct Line {
    /// Its first word, which the reply repeats.
    pub name: String,
    /// What it says to do, or what is wrong with it.
    pub command: Result<Command, String>,
}

impl Line {
    /// `None` for a blank line.
    pub fn parse(text: &str) -> Option<Self> {
        let mut words = Words(text.trim_start_matches('\u{feff}').trim());
        let name = words.next().ok()?;
        let names = USAGES.map(|usage| usage.split(' ').next().unwrap_or(usage));
        // Spaces at either end are text like any other.
        if let Some(("type", text)) =
            text.trim_start().trim_end_matches(['\r', '\n']).split_once(' ')
        {
            words.0 = text;
        }
        let command = match names.iter().position(|known| *known == name) {
            Some(place) => {
                read(name, &mut words).map_err(|cause| format!("{cause}; usage: {}", USAGES[place]))
            }
            None if name == "help" => Err(format!("the commands are: {}", USAGES.join(", "))),
            None => Err(unknown("command", name, names)),
        };
        Some(Self { name: name.chars().take(80).collect(), command })
    }
}

fn read(name: &str, words: &mut Words) -> Result<Command, String> {
    let command = match name {
        "pause" => Command::Pause,
        "resume" => Command::Resume,
        "restart" => Command::Restart,
        "undo" => Command::Undo,
        "mend" => Command::Mend,
        "reload" => Command::Reload,
        "revert" => Command::Revert,
        "spawn" => Command::Spawn { prefab: words.next()?.to_owned(), at: words.point()? },
        "step" if words.0.is_empty() => Command::Step(1),
        "step" => Command::Step(
            words.parse("a whole number from 0 to 1000000", |ticks| *ticks <= MAX_STEP)?,
        ),
        "hold" => {
            Command::Hold(std::iter::from_fn(|| words.next().ok().map(str::to_owned)).collect())
        }
        "type" => Command::Type(words.rest()?.to_owned()),
        "wheel" => Command::Wheel(words.parse("a number", |turns: &f32| turns.is_finite())?),
        "state" => Command::State,
        "stats" => Command::Stats,
        "screenshot" => Command::Screenshot(words.rest()?.into()),
        "set" => Command::Set {
            pool: words.next()?.to_owned(),
            entity: words.owner()?,
            field: words.next()?.to_owned(),
            value: words.json()?,
        },
        "tune" if words.skip("write") => Command::WriteTuning,
        "tune" if words.skip("undo") => Command::UndoTuning,
        "tune" => Command::Tune {
            tuning: words.next()?.to_owned(),
            field: words.next()?.to_owned(),
            value: words.json()?,
        },
        "seek" if words.skip("now") => Command::Seek(None),
        "seek" => Command::Seek(Some(words.parse("a tick", |_| true)?)),
        "speed" => Command::Speed(
            words.parse("a number from 0.01 to 4", |speed| (0.01..=4.0).contains(speed))?,
        ),
        "loop" if words.skip("off") => Command::Loop(None),
        "loop" => Command::Loop(Some((
            words.parse("a tick", |_| true)?,
            words.parse("a tick", |_| true)?,
        ))),
        "trails" if words.0.is_empty() => Command::Trails,
        "trails" => Command::ShowTrails(words.choose(&[("on", true), ("off", false)])?),
        "why" if words.skip("before") => Command::Ask(Question::Before),
        "why" => {
            // No type's name starts as a handle does.
            let subject = match words.0.starts_with(|first: char| first.is_ascii_digit()) {
                true => Subject { pool: None, entity: words.owner()?, field: String::new() },
                false => words.subject()?,
            };
            let tick = (!words.0.is_empty() && !words.skip("now"))
                .then(|| words.parse("a tick", |_| true));
            Command::Ask(Question::Why(
                subject,
                tick.transpose()?.map_or(Until::Shown, Until::Tick),
            ))
        }
        "when" if words.skip("off") => Command::PauseWhen(None),
        "when" => {
            let end =
                words.choose(&[("first", Some(true)), ("last", Some(false)), ("pause", None)])?;
            let (subject, condition) = (words.subject()?, words.rest()?.parse()?);
            match end {
                Some(is_first) => Command::Ask(Question::When { subject, condition, is_first }),
                None => Command::PauseWhen(Some(Tripwire { subject, condition })),
            }
        }
        "graph" if words.skip("off") => Command::DropGraphs(None),
        "graph" if words.0.starts_with("off ") => {
            Command::DropGraphs(Some(words.next().and_then(|_| words.subject())?))
        }
        "graph" => Command::Graph(words.subject()?),
        "open" => Command::Open {
            line: words.parse("a line", |line| *line > 0)?,
            file: words.rest()?.into(),
        },
        "look" if words.skip("off") => Command::Look(None),
        "look" => Command::Look(Some(
            Camera::at(words.point()?)
                .zoom(words.parse("a number from 0.05 to 50", |it| ZOOMS.contains(it))?),
        )),
        "history" => Command::History(words.choose(&[
            ("on", Recording::On),
            ("off", Recording::Off),
            ("auto", Recording::Auto),
        ])?),
        "save" => Command::Save(words.rest()?.into()),
        "load" => Command::Load(words.rest()?.into()),
        _ => Command::Quit,
    };
    match words.next() {
        Ok(extra) => Err(format!("unexpected `{extra}`")),
        Err(_) => Ok(command),
    }
}

/// What is left of a line.
struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    fn next(&mut self) -> Result<&'a str, String> {
        let all = self.rest()?;
        let (word, rest) = all.split_once(char::is_whitespace).unwrap_or((all, ""));
        self.0 = rest.trim_start();
        Ok(word)
    }

    fn rest(&mut self) -> Result<&'a str, String> {
        Some(std::mem::take(&mut self.0))
            .filter(|rest| !rest.is_empty())
            .ok_or_else(|| "too few arguments".to_owned())
    }

    /// An entity, or `-` for none.
    fn owner(&mut self) -> Result<Option<Entity>, String> {
        Some(self.next()?).filter(|entity| *entity != "-").map(str::parse).transpose()
    }

    fn point(&mut self) -> Result<Vec2, String> {
        let mut number = || self.parse("a number", |it: &f32| it.is_finite());
        Ok(Vec2::new(number()?, number()?))
    }

    fn subject(&mut self) -> Result<Subject, String> {
        let (pool, entity) = (Some(self.next()?.to_owned()), self.owner()?);
        Ok(Subject { pool, entity, field: self.next()?.trim_matches('.').to_owned() })
    }

    fn json(&mut self) -> Result<Value, String> {
        serde_json::from_str(self.rest()?)
            .map_err(|error| format!("the value is not JSON ({error}); a name needs quotes"))
    }

    /// Takes the rest of the line if it is exactly this.
    fn skip(&mut self, rest: &str) -> bool {
        self.0 == rest && self.rest().is_ok()
    }

    fn choose<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T, String> {
        let word = self.next()?;
        let found = choices.iter().find(|(name, _)| *name == word).map(|(_, choice)| *choice);
        found.ok_or_else(|| unknown("choice", word, choices.iter().map(|(name, _)| name)))
    }

    fn parse<T: FromStr>(
        &mut self,
        expected: &str,
        allowed: impl Fn(&T) -> bool,
    ) -> Result<T, String> {
        let word = self.next()?;
        word.parse()
            .ok()
            .filter(allowed)
            .ok_or_else(|| format!("expected {expected}, found `{word}`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Command, String> {
        Line::parse(text).unwrap().command
    }

    #[test]
    fn a_file_is_the_rest_of_the_line() {
        assert_eq!(
            parse("screenshot  my shots/$(a) b.png\r"),
            Ok(Command::Screenshot("my shots/$(a) b.png".into()))
        );
    }

    #[test]
    fn typed_text_keeps_its_spaces() {
        assert_eq!(parse("type  \"a\" b \r"), Ok(Command::Type(" \"a\" b ".into())));
    }

    #[test]
    fn a_value_may_have_spaces_and_a_resource_has_no_entity() {
        let Ok(Command::Set { entity, value, .. }) = parse("set Camera - center [1, 2]") else {
            panic!()
        };
        assert_eq!((entity, value), (None, serde_json::json!([1, 2])));
    }

    #[test]
    fn mistakes_are_named() {
        for (line, error) in [
            ("stpe 1", "did you mean `step`?"),
            ("step -1", "found `-1`; usage: step N"),
            ("step 1000001", "from 0 to 1000000"),
            ("spawn bullet NaN 0", "found `NaN`"),
            ("spawn bullet 1", "too few arguments"),
            ("seek -3", "expected a tick, found `-3`"),
            ("speed 0", "from 0.01 to 4"),
            ("wheel inf", "expected a number"),
            ("loop 5", "too few arguments"),
            ("trails offf", "did you mean `off`?"),
            ("help", "spawn PREFAB X Y, step N"),
            ("set Sprite 0v1 image ship", "a name needs quotes"),
            ("why Health 0v1 hp soon", "expected a tick"),
            ("when frist Health 0v1 hp changed", "did you mean `first`?"),
            ("when last Health 0v1 hp < low", "a name needs quotes"),
            ("quit now", "unexpected `now`"),
            ("set Health first hp 1", "expected an entity"),
        ] {
            assert!(parse(line).unwrap_err().contains(error), "{line}: {:?}", parse(line));
        }
    }

    #[test]
    fn only_quit_quits() {
        for usage in USAGES {
            let name = usage.split(' ').next().unwrap();
            assert_eq!(parse(name) == Ok(Command::Quit), name == "quit");
        }
    }
}
