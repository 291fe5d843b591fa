//! `new` and `check`.
