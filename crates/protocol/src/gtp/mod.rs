//! Our engine over the Go Text Protocol.

pub mod vertex;
