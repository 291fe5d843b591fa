//! The rule compiler of Plyground. Internal: use the `plyground` crate.
