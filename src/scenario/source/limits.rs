//! The limits that hold for every kind of source.

pub(crate) const MAX_FILE_BYTES: u64 = 64 << 20;

/// This bounds how deep values may nest, and how long a chain of `extends` may be.
pub(crate) const MAX_DEPTH: usize = 64;
