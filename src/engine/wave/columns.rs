//! The memory of a wave's columns.

use std::cell::RefCell;
use std::mem::take;
use std::ops::{Deref, DerefMut};

use super::Cells;

thread_local! {
    /// An allocator may be unable to use an aligned block again once a small one has been cut from it. Allocating for
    /// each batch then costs kilobytes for every result that is kept.
    static SPARE: RefCell<Vec<Vec<Cells>>> = const { RefCell::new(Vec::new()) };
}

/// Columns that start as zeros, and whose memory goes to the thread's next batch.
#[derive(Default)]
pub(in crate::engine) struct Columns(Vec<Cells>);

impl Columns {
    pub fn new(count: usize) -> Self {
        // If any spare would do, each would in time grow as large as the largest.
        let nearest = |spare: &mut Vec<Vec<Cells>>| {
            let index = (0..spare.len()).min_by_key(|&it| spare[it].capacity().abs_diff(count))?;
            Some(spare.swap_remove(index))
        };
        let mut columns = SPARE.with_borrow_mut(nearest).unwrap_or_default();
        columns.clear();
        columns.resize(count, Cells::ZERO);
        Self(columns)
    }
}

impl Drop for Columns {
    fn drop(&mut self) {
        if !self.0.is_empty() {
            SPARE.with_borrow_mut(|spare| spare.push(take(&mut self.0)));
        }
    }
}

impl Deref for Columns {
    type Target = [Cells];

    #[inline(always)]
    fn deref(&self) -> &[Cells] {
        &self.0
    }
}

impl DerefMut for Columns {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Cells] {
        &mut self.0
    }
}
