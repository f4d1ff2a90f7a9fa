//! `why` and `when`. Other threads look for the answers, so that the game goes on meanwhile.

use hotshot_world::{Condition, Subject};
use serde_json::{Value, json};

use super::{App, Game, Message};
use crate::tools::control::{Event, Fields};
use crate::tools::why::{self, Finding, Question, Tripwire};

impl Game {
    /// The answer comes as a [`Message::Found`].
    pub fn ask(&mut self, question: Question) -> Result<(), String> {
        let (subject, until) = match &question {
            Question::Why(subject, until) => (subject.clone(), Some(*until)),
            Question::Before => self.tools.inquiry.before().map(|(it, until)| (it, Some(until)))?,
            Question::When { subject, condition, .. } => {
                self.check_test(subject, condition)?;
                (subject.clone(), None)
            }
        };
        let simulation = &self.session.simulation;
        let (archive, running) = (simulation.archive()?, simulation.engine.number());
        // The past may have a name that the present lacks. If not, this is the better error.
        let misnamed = subject.gauge(simulation.games.shown()).err();
        let (number, inbox) = (self.tools.inquiry.begin(&subject), self.inbox.clone());
        let tell = move |finding: Result<Finding, String>| {
            inbox.send(Message::Found(number, finding.map_err(|it| misnamed.unwrap_or(it)))).ok();
        };
        if let Some(until) = until {
            self.mistakes.locator.with_doubles(move |doubles| {
                let answer = why::why(&archive, &subject, until, doubles, running);
                tell(answer.map(|answer| Finding::Why(answer.into())));
            });
        } else if let Question::When { condition, is_first, .. } = question {
            std::thread::spawn(move || tell(why::when(&archive, &subject, &condition, is_first)));
        }
        Ok(())
    }

    fn check_test(&self, subject: &Subject, condition: &Condition) -> Result<(), String> {
        match subject.gauge(self.session.simulation.games.shown()) {
            Ok(gauge) if condition.needs_number() && !gauge.is_number() => {
                Err(format!("{subject} is not a number; name a part of it, or use == or !="))
            }
            _ => Ok(()),
        }
    }

    pub fn set_tripwire(&mut self, tripwire: Option<Tripwire>) -> Result<(), String> {
        if let Some(Tripwire { subject, condition }) = &tripwire {
            subject.gauge(self.session.simulation.games.shown())?;
            self.check_test(subject, condition)?;
        }
        self.tools.tripwire = tripwire;
        Ok(())
    }

    /// The value of the tripwire's field.
    pub fn at_tripwire(&self) -> Option<Value> {
        self.tools.tripwire.as_ref()?.subject.value_in(self.session.simulation.games.shown())
    }

    /// Pauses if the tick that found its field so has tripped it.
    pub fn trips(&mut self, before: Option<&Value>) -> bool {
        let (value, simulation) = (self.at_tripwire(), &mut self.session.simulation);
        let tripped =
            self.tools.tripwire.as_ref().filter(|it| it.is_tripped(before, value.as_ref()));
        let Some(Tripwire { subject, .. }) = tripped else { return false };
        simulation.run.pause();
        let tick = simulation.games.shown().tick();
        self.console.status.say(format!("paused on tick {tick}: {subject} is {}", json!(value)));
        self.console.event(&Event::Paused { tick, value });
        true
    }

    /// Has the running code's double built, for someone who is likely to ask.
    pub fn expect_questions(&mut self) {
        let code = self.session.simulation.engine.number();
        if self.tools.inspector().is_some() && crate::platform::HAS_WRITE_TRAPS {
            self.mistakes.locator.prepare(code);
        }
    }
}

impl App {
    pub(super) fn found(&mut self, number: u64, finding: Result<Finding, String>) {
        if let Some((name, _)) = self.awaited.take_if(|(_, awaited)| *awaited == number) {
            let fields =
                |finding| serde_json::from_value::<Fields>(json!(finding)).unwrap_or_default();
            self.game.console.reply(
                &name,
                finding.as_ref().map(fields).map_err(String::clone),
                None::<()>,
            );
        }
        if self.game.tools.inquiry.number == number {
            self.game.tools.inquiry.finding = Some(finding);
        }
    }
}
