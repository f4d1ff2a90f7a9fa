//! Converts a whole run of rows. It goes a field at a time, so that how to move each field is
//! decided once and not for every row.

use super::PoolPlan;
use super::convert::{Convert, Move, Tally};

/// Converts the first `count` rows, as many as `new` holds. The error is the first row that does not fit.
pub fn move_rows<'a>(
    plan: &'a PoolPlan,
    old: &[u8],
    new: &mut [u8],
    count: usize,
    tally: &mut Tally<'a>,
) -> Result<(), (usize, String)> {
    if let Convert::Copy(_) = plan.convert {
        new.copy_from_slice(&old[..new.len()]);
        return Ok(());
    }
    fill(new, &plan.default);
    let mut rows = Rows { old, new, sizes: (plan.source_size, plan.default.len()), count };
    let Convert::Fields(moves) = &plan.convert else {
        return rows.convert(&plan.convert, 0, 0, tally);
    };
    let mut outcome = Ok(());
    for &Move { from, to, ref convert } in moves {
        if let Convert::Copy(len) = *convert {
            rows.copy(len, from, to);
        } else if let Err((row, misfit)) = rows.convert(convert, from, to, tally) {
            // Another field may yet fail in an earlier row.
            (rows.count, outcome) = (row, Err((row, misfit)));
        }
    }
    outcome
}

/// Makes every row a copy of `value`.
pub fn fill(rows: &mut [u8], value: &[u8]) {
    let Some(first) = rows.get_mut(..value.len()) else { return };
    first.copy_from_slice(value);
    let mut done = value.len();
    while done < rows.len() {
        let more = done.min(rows.len() - done);
        rows.copy_within(..more, done);
        done += more;
    }
}

struct Rows<'a> {
    old: &'a [u8],
    new: &'a mut [u8],
    /// Of an old row and of a new one.
    sizes: (usize, usize),
    count: usize,
}

impl Rows<'_> {
    fn convert<'plan>(
        &mut self,
        convert: &'plan Convert,
        from: usize,
        to: usize,
        tally: &mut Tally<'plan>,
    ) -> Result<(), (usize, String)> {
        for row in 0..self.count {
            let (from, to) = (row * self.sizes.0 + from, row * self.sizes.1 + to);
            convert.run(&self.old[from..], &mut self.new[to..], tally);
            if let Some(misfit) = tally.misfit.take() {
                return Err((row, misfit));
            }
        }
        Ok(())
    }

    /// Copies `len` bytes of each row. A piece of a fixed size takes no call of `memcpy`.
    fn copy(&mut self, len: usize, from: usize, to: usize) {
        let mut done = 0;
        while done < len {
            done += match len - done {
                64.. => self.copy_piece::<64>(from + done, to + done),
                16.. => self.copy_piece::<16>(from + done, to + done),
                8.. => self.copy_piece::<8>(from + done, to + done),
                4.. => self.copy_piece::<4>(from + done, to + done),
                _ => self.copy_piece::<1>(from + done, to + done),
            };
        }
    }

    fn copy_piece<const LEN: usize>(&mut self, from: usize, to: usize) -> usize {
        let Self { old, ref mut new, sizes, count } = *self;
        for row in 0..count {
            let piece = old[row * sizes.0 + from..].first_chunk::<LEN>();
            let place = new[row * sizes.1 + to..].first_chunk_mut::<LEN>();
            *place.expect("a field lies in its row") = *piece.expect("a field lies in its row");
        }
        LEN
    }
}
