//! The tutorial and its mistakes.
