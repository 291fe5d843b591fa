//! The standard layout of a rule file.

use crate::{LoadError, RuleFile};

impl RuleFile {
    /// The text of the rules in the standard layout, as `plyground fmt` writes it, with every
    /// comment. It fails on syntax errors, but not on other mistakes. Lines end in `\n`.
    ///
    /// ```
    /// let rules = plyground::RuleFile::from_text("pass.game", "players A,B;move pass{draw}");
    /// assert_eq!(rules.formatted()?, "players A, B\nmove pass { draw }\n");
    /// # Ok::<(), plyground::LoadError>(())
    /// ```
    pub fn formatted(&self) -> Result<String, LoadError> {
        plyground_lang::format::format(&self.source).map_err(LoadError::Problems)
    }
}
