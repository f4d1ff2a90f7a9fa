//! The host's side of the callback: what gameplay has asked, and what it was told.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hotshot_api::abi::{Answer, Ask, Callback, Exchange};

use crate::Files;

/// The most that is kept of one kind.
const MAX_BYTES: usize = 64 << 20;

/// Answers each question once, and then keeps to that. So a game pays only for the files that it
/// uses, and they stay as they are between two saves.
// Gameplay holds its address while the owner is moved and borrowed, hence the `Arc` and the lock.
pub struct Answers(Arc<Mutex<Inner>>);

type Source = dyn FnMut(Ask, &[u8]) -> Vec<u8> + Send;

struct Inner {
    source: Box<Source>,
    kept: BTreeMap<Ask, Kept>,
}

#[derive(Default)]
struct Kept {
    by_question: BTreeMap<Vec<u8>, Vec<u8>>,
    bytes: usize,
}

impl Answers {
    /// Those of a game with these files.
    pub(crate) fn from_files(files: Arc<dyn Files>) -> Self {
        Self::new(move |kind, question| match kind {
            Ask::Schema => Vec::new(),
            Ask::File => file(&*files, &String::from_utf8_lossy(question)),
        })
    }

    /// Those that `source` gives, each ending with its [`Answer`].
    pub fn new(source: impl FnMut(Ask, &[u8]) -> Vec<u8> + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(Inner { source: Box::new(source), kept: BTreeMap::new() })))
    }

    /// Lets a call with this exchange ask. Nothing may be forgotten until that call has ended.
    pub fn lend(&self, exchange: &mut Exchange) {
        exchange.callback = (callback as Callback as *const ()).expose_provenance() as u64;
        exchange.context = Arc::as_ptr(&self.0).expose_provenance() as u64;
    }

    /// Forgets them all.
    pub fn forget(&mut self) {
        lock(&self.0).kept.clear();
    }

    /// A copy of one, for another process.
    pub fn get(&self, kind: Ask, question: &[u8]) -> Vec<u8> {
        lock(&self.0).answer(kind, question).to_vec()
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
            if kept.bytes + question.len() + answer.len() > MAX_BYTES {
                let (name, limit) = (String::from_utf8_lossy(question), MAX_BYTES >> 20);
                let why = format!("{name} is too large: gameplay may read {limit} MiB in all");
                answer = ending(why.into(), Answer::Refused);
            }
            kept.bytes += question.len() + answer.len();
            kept.by_question.insert(question.to_vec(), answer);
        }
        &kept.by_question[question]
    }
}

fn file(files: &dyn Files, name: &str) -> Vec<u8> {
    let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    let file = Path::new("assets").join(name);
    match (is_inside && files.has(&file)).then(|| files.read(&file, MAX_BYTES as u64)) {
        None => ending(Vec::new(), Answer::Missing),
        Some(Ok(contents)) => ending(contents, Answer::Found),
        Some(Err(problem)) => ending(problem.to_string().into(), Answer::Refused),
    }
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
