//! The standard layout of a rule file.
