//! What only the libraries of version 1 need. Their layouts are a prefix of today's, so it is little.

/// What they answer to [`Call::Identify`](super::Call::Identify).
pub const IDENTITY: u64 = 0x1_9ef2_7093;
