//! The worker process: the host's own binary, started again to run one library.
//!
//! It answers first with a line that is empty or says why the library cannot be loaded. Then, for
//! each `Order` on stdin, it makes that call on the shared block and answers with the outcome.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::Context;
use hotshot_api::boundary::Call;
use memmap2::MmapMut;

use super::Loader;
use crate::platform;

/// The first argument that makes the binary a worker. The library, the block and the host's
/// process id follow.
pub const FLAG: &str = "--worker";

/// Where a runaway allocation fails, long before the machine starts to swap.
pub(super) const MAX_HEAP_BYTES: u64 = 1 << 30;

/// The number of a [`Call`], and the length of the block.
pub(super) type Order = [u64; 2];

/// Serves the host until it closes the pipe.
pub fn serve(library: &Path, block: &Path, host: u32) -> anyhow::Result<()> {
    platform::die_with_host(host);
    platform::limit_memory(MAX_HEAP_BYTES);
    // So that a `println!` or a `read_line` in gameplay cannot get mixed up with our pipes.
    let (mut orders, mut answers) = (platform::take_stdin()?, platform::take_stdout()?);

    let file =
        File::options().read(true).write(true).open(block).context("cannot open the block")?;
    // SAFETY: the host never shrinks the file, and leaves it alone while it waits for an answer.
    let map = || unsafe { MmapMut::map_mut(&file) };
    let mut memory = map()?;
    let loader = match Loader::open(library) {
        Ok(loader) => loader,
        Err(error) => return Ok(writeln!(answers, "{}", format!("{error:#}").replace('\n', " "))?),
    };
    writeln!(answers)?;

    let mut order: Order = [0; 2];
    while orders.read_exact(bytemuck::bytes_of_mut(&mut order)).is_ok() {
        let [call, len] = order;
        if len != memory.len() as u64 {
            memory = map()?;
        }
        let call = Call::from_number(call as u32).context("the host sent an unknown call")?;
        // SAFETY: the host laid the block out for this library.
        let outcome = unsafe { loader.call(call, &mut memory) };
        answers.write_all(&outcome.to_ne_bytes())?;
    }
    Ok(())
}
