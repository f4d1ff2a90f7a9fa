//! The files that build.rs put inside this binary. There are none unless it was installed.

use std::hint::black_box;
use std::path::Path;

use anyhow::Context;

use crate::platform;

/// Each file's name and length, in the order of [`BYTES`]. The library comes first.
const INDEX: &[(&str, usize)] = include!(concat!(env!("OUT_DIR"), "/carried.rs"));
static BYTES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/carried.bin"));

/// Whether this binary was built by `cargo install`.
pub fn was_installed() -> bool {
    !INDEX.is_empty()
}

/// Whether it still has its files, which [`bare_program`] blanks behind the compiler's back.
pub fn is_present() -> bool {
    black_box(BYTES).first().is_some_and(|&byte| byte != 0)
}

/// A number that tells its files from another install's.
pub fn checksum() -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(BYTES);
    crc.sum()
}

/// Writes the files that are `wanted` into `folder`.
pub fn unpack(folder: &Path, wanted: impl Fn(&str) -> bool) -> anyhow::Result<()> {
    let mut rest = BYTES;
    for &(name, len) in INDEX {
        let contents;
        (contents, rest) = rest.split_at(len);
        if wanted(name) {
            super::put(&folder.join(name), contents)?;
        }
    }
    Ok(())
}

/// This program with zeros in place of its files, which then take no room in an archive.
pub fn bare_program() -> anyhow::Result<Vec<u8>> {
    let mut program = super::read(&platform::own_program()?)?;
    if !platform::SIGNS_PROGRAMS {
        let start = (0..program.len()).find(|&start| program[start..].starts_with(BYTES));
        let start = start.context("this program's file has changed since it started; try again")?;
        program[start..][..BYTES.len()].fill(0);
    }
    Ok(program)
}
