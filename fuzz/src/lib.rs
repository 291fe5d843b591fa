//! What the fuzz targets do with their bytes. Each panics if it finds a fault of ours; input that is
//! refused with a message is no finding. `scripts/fuzz` runs them.

mod engines;
mod formats;
mod games;
mod language;
mod play;
mod reword;

pub use engines::{gtp, uci};
pub use formats::{positions, records, trees};
pub use language::{classic, rules};
pub use play::play;
pub use reword::reword;
