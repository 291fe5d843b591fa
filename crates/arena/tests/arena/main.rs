//! Tests of the statistics, against simulated players of known strength.

mod coverage;
mod players;
mod sequential;
