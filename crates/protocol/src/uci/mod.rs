//! Our engine over the Universal Chess Interface.
