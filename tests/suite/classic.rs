//! Classic scripts.
