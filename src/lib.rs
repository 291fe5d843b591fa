//! Plyground.
