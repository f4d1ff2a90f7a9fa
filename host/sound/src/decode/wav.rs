//! Rewrites a WAV in the one form that symphonia reads. It refuses RF64, Wave64 and RIFX, odd
//! depths, and the wrong lengths and loose tags that recorders write.

use std::sync::Arc;

/// From here on, a length is what ffmpeg and sox write when they do not know it yet.
const OPEN_ENDED: usize = 0x7fff_0000;

const INTEGER: u16 = 1;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const MP2: u16 = 0x50;
const MP3: u16 = 0x55;
const EXTENSIBLE: u16 = 0xfffe;

/// The format and samples alone, and whether all of those are there. `None` if it is no WAV.
pub fn plain(file: &[u8]) -> Option<(Arc<[u8]>, bool)> {
    // The bytes of a chunk's name and of its length, what the length counts besides, and the padding.
    let (name, width, extra, align) = match file.first_chunk()? {
        b"RIFF" | b"RIFX" | b"RF64" | b"BW64" => (4, 4, 0, 2),
        b"riff" => (16, 8, 24, 8),
        _ => return None,
    };
    let is_big_endian = file.starts_with(b"RIFX");
    let number = |bytes: &[u8]| {
        let push = |sum: usize, byte: &u8| sum.saturating_mul(256) | usize::from(*byte);
        if is_big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rfold(0, push) }
    };
    let (mut rest, mut claim) = (file.get(2 * name + width..)?, number(&file[name..][..width]));
    let (mut format, mut long_length) = (Vec::new(), None);
    let length = loop {
        let head = rest.split_off(..name + width)?;
        let length = number(&head[name..]).saturating_sub(extra);
        match &head[..4] {
            b"ds64" => (claim, long_length) = (number(rest.get(..8)?), rest.get(8..16).map(number)),
            b"fmt " => format = rest.get(..length)?.chunks(2).map(|it| number(it) as u16).collect(),
            b"data" => break long_length.unwrap_or(length),
            _ => {}
        }
        rest = rest.get(length.checked_next_multiple_of(align)?..)?;
    };
    let is_whole = length <= rest.len() || !(file.len() + 1..OPEN_ENDED).contains(&claim);
    let mut data = rest[..length.min(rest.len())].to_vec();

    let [kind, channels, .., bits] = *format.first_chunk::<8>()?;
    let depth = bits.div_ceil(8).clamp(1, 8);
    if is_big_endian {
        format.swap(2, 3);
        data.chunks_mut(depth.into()).for_each(<[u8]>::reverse);
    }
    match if kind == EXTENSIBLE && channels <= 2 { *format.get(12)? } else { kind } {
        MP2 | MP3 => return Some((data.into(), is_whole)),
        INTEGER if depth > 4 => {
            data = data
                .chunks_exact(depth.into())
                .flat_map(|it| &it[it.len() - 2..])
                .copied()
                .collect();
            format = [&[INTEGER], &format[1..7], &[16]].concat();
        }
        kind @ (INTEGER | FLOAT | A_LAW | MU_LAW) => {
            format = [&[kind], &format[1..7], &[depth * 8, 0]].concat();
        }
        _ => {}
    }
    let format: Vec<u8> = format.into_iter().flat_map(u16::to_le_bytes).collect();
    let [first, second] = [&format, &data].map(|chunk| (chunk.len() as u32).to_le_bytes());
    let parts = [&b"RIFF\xff\xff\xff\xffWAVEfmt "[..], &first, &format, b"data", &second, &data];
    Some((parts.concat().into(), is_whole))
}
