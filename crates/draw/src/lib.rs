//! Board drawings for Plyground. Internal: use the `plyground` crate.
