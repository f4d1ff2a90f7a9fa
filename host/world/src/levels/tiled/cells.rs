//! Tiled's encodings of a layer's cells.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::format::{Data, Layer};

/// The most cells in a layer.
pub const MAX_CELLS: u64 = 4096 * 4096;

/// The number of each of `count` tiles, with its flips.
pub fn decode(layer: &Layer, data: Data, count: u64) -> Result<Vec<u32>, String> {
    let cells = match data {
        Data::Numbers(numbers) => numbers,
        Data::Text(text) if layer.encoding == "base64" => unpack(&text, &layer.compression, count)?,
        Data::Text(text) if matches!(&*layer.encoding, "" | "csv") => {
            let words = text.split(',').map(str::trim).filter(|word| !word.is_empty());
            let bad = |word: &str| format!("`{word:.20}` is not the number of a tile");
            words.map(|word| word.parse().map_err(|_| bad(word))).collect::<Result<_, _>>()?
        }
        Data::Text(_) => return Err(format!("the encoding `{}` is not supported", layer.encoding)),
    };
    match cells.len() as u64 {
        len if len == count => Ok(cells),
        len if len < count => Err(format!("it has {len} cells, and its size calls for {count}")),
        _ => Err(format!("it has more cells than the {count} that its size calls for")),
    }
}

fn unpack(text: &str, compression: &str, count: u64) -> Result<Vec<u32>, String> {
    let damaged = |error: &dyn std::fmt::Display| format!("its cells are damaged ({error})");
    let text: String = text.split_whitespace().collect();
    let packed = &*BASE64_STANDARD.decode(text).map_err(|error| damaged(&error))?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(|it| damaged(&it))?)
        }
        other => return Err(format!("the compression `{other}` is not supported")),
    };
    let mut bytes = Vec::new();
    reader.take(4 * (count + 1)).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}
