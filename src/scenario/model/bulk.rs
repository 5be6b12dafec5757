//! A parallel map, for scenarios with a great many fighters.

use rayon::prelude::*;

use crate::scenario::source::Result;

/// Below this, starting threads takes longer than the work.
const WORTH_THREADS: usize = 10_000;

/// A thread takes this many items at a time.
const CHUNK: usize = 1_000;

/// Gives each item's result in order, or else the first error. The first argument of `work` is a cache that lasts from
/// one item to the next.
pub(crate) fn try_map<Memo: Default, T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&mut Memo, &T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let map_chunk = |items: &[T]| -> Result<Vec<U>> {
        let mut memo = Memo::default();
        items.iter().map(|item| work(&mut memo, item)).collect()
    };
    let chunks = if items.len() < WORTH_THREADS {
        vec![map_chunk(items)]
    } else {
        items.par_chunks(CHUNK).inspect(|_| make_room()).map(map_chunk).collect()
    };
    let mut all = Vec::with_capacity(items.len());
    for chunk in chunks {
        all.extend(chunk?);
    }
    Ok(all)
}

/// glibc grows the heap of any thread but the first by a system call for each page, during which the other threads
/// wait. Asking once for about as much as a chunk needs saves hundreds of them.
fn make_room() {
    std::hint::black_box(Vec::<u8>::with_capacity(CHUNK * 3_000));
}
