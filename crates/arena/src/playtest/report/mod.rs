//! Findings as sentences, as JSON and as a page.

mod charts;
mod json;
mod numbers;
mod page;
mod single;
mod sweep;
mod words;

pub use page::is_report;
