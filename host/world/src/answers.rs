//! The host's side of the callback: what gameplay has asked, and what it was told.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hotshot_api::abi::{Answer, Ask, Callback, Exchange};

use crate::folder::{as_spelt, asset_at};
use crate::text::Ruler;
use crate::{Files, Miss, Problem, levels};

/// The most that is kept of one kind.
const MAX_BYTES: usize = 64 << 20;
const MAX_MAP_BYTES: usize = 256 << 20;
/// Once the sizes of this much text are kept, they are forgotten: a clock is never the same twice.
const MEASURED_BYTES: usize = 256 << 10;

/// Answers each question once, and then keeps to that. So a game pays only for the files that it
/// uses, and they stay as they are between two saves.
// Gameplay holds its address while the owner is moved and borrowed, hence the `Arc` and the lock.
pub struct Answers(Arc<Mutex<Inner>>);

type Source = dyn FnMut(Ask, &[u8]) -> Vec<u8> + Send;

struct Inner {
    source: Box<Source>,
    kept: BTreeMap<Ask, Kept>,
    /// The maps and animations that have been forgotten, to stand in for a version that is bad or gone.
    last_good: BTreeMap<(Ask, Vec<u8>), Vec<u8>>,
    has_read_fonts: Arc<AtomicBool>,
}

#[derive(Default)]
struct Kept {
    by_question: BTreeMap<Vec<u8>, Vec<u8>>,
    bytes: usize,
}

impl Answers {
    /// Those of a game with these files. Strict ones refuse a misspelt name, as a test would want.
    pub(crate) fn from_files(files: Arc<dyn Files>, is_strict: bool) -> Self {
        let mut ruler = Ruler::default();
        let has_read_fonts = ruler.has_read.clone();
        let answers = Self::new(move |kind, question| {
            let name = &*String::from_utf8_lossy(question);
            let found = match kind {
                Ask::Schema => return Vec::new(),
                Ask::File => file(&*files, name),
                Ask::Map => levels::map(&*files, name),
                Ask::Animation => levels::animation(&*files, name),
                Ask::Measure => ruler.measure(&*files, question).map(Ok),
                Ask::Miss => match Miss::parse(name) {
                    miss if is_strict && miss.is_of_name() => {
                        return ending(miss.explain(&*files).into(), Answer::Refused);
                    }
                    _ => None,
                },
            };
            match found {
                None => ending(Vec::new(), Answer::Missing),
                Some(Ok(bytes)) => ending(bytes, Answer::Found),
                Some(Err(problem)) => ending(problem.to_string().into(), Answer::Refused),
            }
        });
        lock(&answers.0).has_read_fonts = has_read_fonts;
        answers
    }

    /// Those that `source` gives, each ending with its [`Answer`].
    pub fn new(source: impl FnMut(Ask, &[u8]) -> Vec<u8> + Send + 'static) -> Self {
        let (kept, last_good, has_read_fonts) = Default::default();
        Self(Arc::new(Mutex::new(Inner {
            source: Box::new(source),
            kept,
            last_good,
            has_read_fonts,
        })))
    }

    /// Another handle to the same answers.
    pub(crate) fn shared(&self) -> Self {
        Self(self.0.clone())
    }

    /// Lets a call with this exchange ask. Nothing may be forgotten until that call has ended.
    pub fn lend(&self, exchange: &mut Exchange) {
        lock(&self.0)
            .kept
            .retain(|kind, kept| *kind != Ask::Measure || kept.bytes < MEASURED_BYTES);
        exchange.callback = (callback as Callback as *const ()).expose_provenance() as u64;
        exchange.context = Arc::as_ptr(&self.0).expose_provenance() as u64;
    }

    /// Forgets them all.
    pub fn forget(&mut self) {
        lock(&self.0).kept.clear();
        self.forget_fonts();
    }

    /// Forgets those that rest on the fonts.
    pub(crate) fn forget_fonts(&mut self) {
        let mut inner = lock(&self.0);
        inner.kept.remove(&Ask::Measure);
        inner.has_read_fonts.store(false, Ordering::Relaxed);
    }

    /// Whether there have been any since.
    pub(crate) fn has_read_fonts(&self) -> bool {
        lock(&self.0).has_read_fonts.load(Ordering::Relaxed)
    }

    /// Forgets the maps and animations, but for want of better.
    pub(crate) fn doubt_levels(&mut self) {
        let Inner { kept, last_good, .. } = &mut *lock(&self.0);
        for kind in [Ask::Map, Ask::Animation] {
            for (question, answer) in kept.remove(&kind).unwrap_or_default().by_question {
                last_good.extend(is_found(&answer).then_some(((kind, question), answer)));
            }
        }
    }

    /// A copy of one, for another process.
    pub fn get(&self, kind: Ask, question: &[u8]) -> Vec<u8> {
        lock(&self.0).answer(kind, question).to_vec()
    }

    /// How many questions of a kind are kept.
    pub(crate) fn count(&self, kind: Ask) -> usize {
        lock(&self.0).kept.get(&kind).map_or(0, |kept| kept.by_question.len())
    }

    /// The questions of a kind, as text.
    pub(crate) fn questions(&self, kind: Ask) -> Vec<String> {
        let inner = lock(&self.0);
        let questions = inner.kept.get(&kind).into_iter().flat_map(|kept| kept.by_question.keys());
        questions.map(|question| String::from_utf8_lossy(question).into_owned()).collect()
    }

    /// The same, and forgets them.
    pub(crate) fn take_questions(&mut self, kind: Ask) -> Vec<String> {
        let questions = self.questions(kind);
        lock(&self.0).kept.remove(&kind);
        questions
    }
}

impl Inner {
    fn answer(&mut self, kind: Ask, question: &[u8]) -> &[u8] {
        if kind == Ask::Schema {
            // Only the newest counts.
            self.kept.remove(&kind);
        }
        let kept = self.kept.entry(kind).or_default();
        if !kept.by_question.contains_key(question) {
            let mut answer = (self.source)(kind, question);
            let last_good = self.last_good.remove(&(kind, question.to_vec()));
            answer = last_good.filter(|_| !is_found(&answer)).unwrap_or(answer);
            let limit = if kind == Ask::Map { MAX_MAP_BYTES } else { MAX_BYTES };
            if kept.bytes + question.len() + answer.len() > limit {
                let (name, limit) = (String::from_utf8_lossy(question), limit >> 20);
                let why = format!("{name} is too large: gameplay may read {limit} MiB in all");
                answer = ending(why.into(), Answer::Refused);
            }
            kept.bytes += question.len() + answer.len();
            kept.by_question.insert(question.to_vec(), answer);
        }
        &kept.by_question[question]
    }
}

fn file(files: &dyn Files, name: &str) -> Option<Result<Vec<u8>, Problem>> {
    let file = as_spelt(files, asset_at(Path::new("assets"), name)?);
    files.has(&file).then(|| files.read(&file, MAX_BYTES as u64))
}

fn is_found(answer: &[u8]) -> bool {
    answer.last() == Some(&(Answer::Found as u8))
}

fn ending(mut bytes: Vec<u8>, answer: Answer) -> Vec<u8> {
    bytes.reserve_exact(1);
    bytes.push(answer as u8);
    bytes
}

fn lock(inner: &Mutex<Inner>) -> MutexGuard<'_, Inner> {
    inner.lock().unwrap_or_else(PoisonError::into_inner)
}

unsafe extern "C" fn callback(
    context: u64,
    kind: Ask,
    question: *const u8,
    question_len: usize,
    answer_len: &mut usize,
) -> *const u8 {
    // SAFETY: `lend` gave the context, and the library passes a slice.
    let (mut inner, question) = unsafe {
        let inner = &*std::ptr::with_exposed_provenance(context as usize);
        (lock(inner), std::slice::from_raw_parts(question, question_len))
    };
    let answer = inner.answer(kind, question);
    *answer_len = answer.len();
    answer.as_ptr()
}
