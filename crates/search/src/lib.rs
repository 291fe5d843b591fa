//! Game-tree search for Plyground. Internal: use the `plyground` crate.
