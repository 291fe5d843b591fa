//! From a file to its entry function.

use std::error::Error;
use std::path::Path;

use object::{BinaryFormat, Object, ObjectSegment};

use crate::abi::PlyPlugin;

pub(super) type Entry = unsafe extern "C" fn() -> *const PlyPlugin;

const ENTRY: &str = "plyground_plugin";
const NO_ENTRY: &str = "it is a library, but it doesn't export the symbol `plyground_plugin`; \
    end a plug-in with `PLY_EXPORT(open)` in C, or `export_plugin!(game)` in Rust";

/// Loads a library for good. The error finishes the sentence "can't load FILE: ...".
///
/// # Safety
/// This runs the file's code.
pub(super) unsafe fn entry(path: &Path) -> Result<Entry, String> {
    // The system looks for a bare name among its own libraries.
    let path = std::path::absolute(path).map_err(|error| error.to_string())?;
    inspect(&path)?;
    // SAFETY: the caller's promise.
    let library = unsafe { open(&path) }.map_err(|error| match error.source() {
        Some(cause) => cause.to_string(),
        None => error.to_string(),
    })?;
    // SAFETY: the ABI gives the symbol this type in every version.
    let entry = *unsafe { library.get::<Entry>(ENTRY) }.map_err(|_| NO_ENTRY)?;
    // States outlive their game, and unloading breaks libraries that have thread-local data.
    std::mem::forget(library);
    Ok(entry)
}

/// Refuses what is no plug-in before any of it runs. The system would crash on a file cut short.
fn inspect(path: &Path) -> Result<(), String> {
    // Opening a pipe would wait for its writer.
    let facts = std::fs::metadata(path).map_err(|error| error.to_string())?;
    if !facts.is_file() {
        return Err("it is not a file".into());
    }
    let file = std::fs::File::open(path).map_err(|error| error.to_string())?;
    let cache = object::ReadCache::new(file);
    match object::FileKind::parse(&cache) {
        Ok(object::FileKind::MachOFat32 | object::FileKind::MachOFat64) => return Ok(()),
        Ok(_) => {}
        Err(_) => {
            return Err("it is not a plug-in, nor any compiled library; \
                `plyground build` makes a plug-in from a rule file"
                .into());
        }
    }
    let damaged = "it is not a plug-in: the library is damaged or cut short";
    let file = object::File::parse(&cache).map_err(|_| damaged)?;
    let mut ends = file.segments().map(|segment| segment.file_range());
    if ends.any(|(start, length)| start.saturating_add(length) > facts.len()) {
        return Err(damaged.into());
    }
    let native = if cfg!(windows) { BinaryFormat::Pe } else { BinaryFormat::native_object() };
    if file.format() != native {
        return Err("it was built for another operating system".into());
    }
    if file.kind() == object::ObjectKind::Relocatable {
        return Err("it is not a plug-in, but an object file; link it with `cc -shared`".into());
    }
    let exports = file.exports().map_err(|_| damaged)?;
    let has_entry = exports.iter().any(|export| export.name().ends_with(ENTRY.as_bytes()));
    // Without a table of sections, only the system can tell.
    if has_entry || file.sections().next().is_none() { Ok(()) } else { Err(NO_ENTRY.into()) }
}

/// # Safety
/// This runs the file's code.
#[cfg(unix)]
unsafe fn open(path: &Path) -> Result<libloading::Library, libloading::Error> {
    use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
    // SAFETY: the caller's promise. With `RTLD_NOW`, a missing import is an error and no crash.
    unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
}

/// # Safety
/// This runs the file's code.
#[cfg(not(unix))]
unsafe fn open(path: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: the caller's promise.
    unsafe { libloading::Library::new(path) }
}
