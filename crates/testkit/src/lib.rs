//! Oracles and shared checks for Plyground's tests. Internal: use the `plyground` crate.
