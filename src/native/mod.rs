//! Games written by hand in Rust.
