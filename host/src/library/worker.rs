//! The worker process: the host's own binary, started again to run one library.
//!
//! It answers first with a line that is empty or says why the library cannot be loaded. Then, for
//! each `Order` on stdin, it makes that call on the shared block and answers with the outcome.
//! Before that it may say `ASKING`, with a question that the host answers on stdin.
//! If a call brings it down, it answers `DYING`, and leaves its stack in the block's report.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use anyhow::Context;
use hotshot_api::abi::{self, Ask, Call, Exchange};
use hotshot_world::Answers;
use memmap2::MmapMut;

use super::Loader;
use super::trace::trace;
use crate::platform;

/// The first argument that makes the binary a worker. The library, the block and the host's
/// process id follow.
pub const FLAG: &str = "--worker";

/// Where a runaway allocation fails, long before the machine starts to swap.
pub(super) const MAX_HEAP_BYTES: u64 = 1 << 30;

/// The number of a [`Call`], the length of the block, whether to drop what the call prints, the
/// edition of the host's answers, and whether a [part](write_part) follows with a field to trace.
pub(super) type Order = [u64; 5];

/// An outcome that no library gives.
pub(super) const DYING: u64 = u64::MAX;
/// Another. The number of an [`Ask`] and a [part](write_part) follow it.
pub(super) const ASKING: u64 = u64::MAX - 1;
/// Another. A part with the trace follows it, and then the outcome.
pub(super) const TRACED: u64 = u64::MAX - 2;

/// The block of the call in progress, and null between calls.
static BLOCK: AtomicPtr<u8> = AtomicPtr::new(std::ptr::null_mut());
static ANSWERS: OnceLock<File> = OnceLock::new();

/// Serves the host until it closes the pipe.
pub fn serve(library: &Path, block: &Path, host: u32) -> anyhow::Result<()> {
    platform::die_with_host(host);
    platform::limit_memory(MAX_HEAP_BYTES);
    // So that a `println!` or a `read_line` in gameplay cannot get mixed up with our pipes.
    let (mut orders, answers) = (platform::take_stdin()?, platform::take_stdout()?);
    let mut answers = ANSWERS.get_or_init(|| answers);

    let file =
        File::options().read(true).write(true).open(block).context("cannot open the block")?;
    // SAFETY: the host never shrinks the file, and leaves it alone while it waits for an answer.
    let map = || unsafe { MmapMut::map_mut(&file) };
    let mut memory = map()?;
    let loader = match Loader::open(library) {
        Ok(loader) => loader,
        Err(error) => return Ok(writeln!(answers, "{}", format!("{error:#}").replace('\n', " "))?),
    };
    platform::before_death(say_where);
    writeln!(answers)?;

    // The host has the files, so that they stay as they were from one worker to the next.
    let replies = orders.try_clone()?;
    let mut known = Answers::new(move |kind, question| {
        ask_host(answers, &replies, kind, question).unwrap_or_else(|_| std::process::exit(0))
    });
    let (mut order, mut known_edition): (Order, _) = Default::default();
    while orders.read_exact(bytemuck::bytes_of_mut(&mut order)).is_ok() {
        let [call, len, is_muted, edition, is_traced] = order;
        if std::mem::replace(&mut known_edition, edition) != edition {
            known.forget();
        }
        if len != memory.len() as u64 {
            memory = map()?;
        }
        let call = Call::from_number(call as u32).context("the host sent an unknown call")?;
        known.lend(bytemuck::from_bytes_mut(&mut memory[..size_of::<Exchange>()]));
        BLOCK.store(memory.as_mut_ptr(), Ordering::SeqCst);
        // SAFETY: the host laid the block out for this library.
        let run = |memory: &mut [u8]| unsafe { loader.call(call, memory, is_muted != 0) };
        let outcome = if is_traced == 0 {
            run(&mut memory)
        } else {
            let spot = serde_json::from_slice(&read_part(&mut orders)?)?;
            let (outcome, trace) = trace(spot, &mut memory, run);
            answers.write_all(&TRACED.to_ne_bytes())?;
            write_part(&mut answers, &serde_json::to_vec(&trace)?)?;
            outcome
        };
        BLOCK.store(std::ptr::null_mut(), Ordering::SeqCst);
        answers.write_all(&outcome.to_ne_bytes())?;
    }
    Ok(())
}

fn ask_host(mut out: &File, mut replies: &File, kind: Ask, question: &[u8]) -> io::Result<Vec<u8>> {
    out.write_all(bytemuck::bytes_of(&[ASKING, kind as u64]))?;
    write_part(&mut out, question)?;
    read_part(&mut replies)
}

/// A length, and that many bytes.
pub(super) fn write_part(out: &mut dyn Write, part: &[u8]) -> io::Result<()> {
    out.write_all(&(part.len() as u64).to_ne_bytes())?;
    out.write_all(part)
}

pub(super) fn read_part(from: &mut dyn Read) -> io::Result<Vec<u8>> {
    let (len, mut part) = (read_number(from)?, Vec::new());
    from.take(len).read_to_end(&mut part).map(|_| part)
}

pub(super) fn read_number(from: &mut dyn Read) -> io::Result<u64> {
    let mut bytes = [0; 8];
    from.read_exact(&mut bytes).map(|()| u64::from_ne_bytes(bytes))
}

/// Runs on the thread that crashed or is stuck. It allocates, which a signal handler should not, but
/// the process is lost anyway and the host waits only so long.
fn say_where() {
    let block = BLOCK.swap(std::ptr::null_mut(), Ordering::SeqCst);
    if let (false, Some(mut answers)) = (block.is_null(), ANSWERS.get()) {
        answers.write_all(&DYING.to_ne_bytes()).ok();
        // Gameplay may have used up the heap.
        platform::limit_memory(2 * MAX_HEAP_BYTES);
        // SAFETY: the call on this block will never go on.
        unsafe { abi::report_stack(block) };
    }
}
