//! A format of records.

use plyground_core::{Game, Line};

use super::input::Input;
use super::{Record, RecordError, RecordInfo, RecordedRules};

pub(super) struct Stored;

/// The next game, or `None` at the end of the file. It always takes some input, even on an error.
pub(super) fn next(input: &mut Input<'_>) -> Option<Result<Stored, RecordError>> {
    input.take_line().map(|_| Ok(Stored))
}

impl Stored {
    pub fn rules(&self) -> RecordedRules {
        RecordedRules::default()
    }

    pub fn replay<'g, G: Game + ?Sized>(
        &self,
        _: &'g G,
        _: Option<usize>,
    ) -> Result<Record<'g, G>, RecordError> {
        Err(RecordError::new("this version can't read the format"))
    }
}

pub(super) fn write<G: Game + ?Sized>(
    _: &Line<'_, G>,
    _: &RecordInfo,
) -> Result<String, RecordError> {
    Err(RecordError::new("this version can't write the format"))
}
