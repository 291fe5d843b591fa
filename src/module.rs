//! From rules to a plug-in.
