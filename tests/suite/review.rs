//! `analyze --review`.
