//! Our engine over the Go Text Protocol.
