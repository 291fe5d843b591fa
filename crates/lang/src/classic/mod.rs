//! The classic script dialect.
