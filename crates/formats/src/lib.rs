//! Position formats for Plyground. Internal: use the `plyground` crate.
