//! The states and actions of a plug-in, whose meaning only it knows.

use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ptr::NonNull;

use plyground_core::Player;

use crate::abi::PLY_YES;

/// A step of a move in a [`Plugin`](super::Plugin).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct PluginAction(pub(super) u64);

/// How the states of one opened game are kept. Its address tells them from those of other games.
pub(super) struct Form {
    /// Whole words, at least one.
    pub layout: Layout,
    pub methods: Option<Methods>,
}

/// [`PlyStateMethods`](crate::abi::PlyStateMethods), once it is known to be whole.
#[derive(Clone, Copy)]
pub(super) struct Methods {
    pub copy: unsafe extern "C" fn(*const c_void, *mut c_void),
    pub drop: unsafe extern "C" fn(*mut c_void),
    pub equal: unsafe extern "C" fn(*const c_void, *const c_void) -> i32,
    pub digest: unsafe extern "C" fn(*const c_void, *mut u64),
}

/// A position of a [`Plugin`](super::Plugin). Giving it to any other game is a bug, and panics.
pub struct PluginState {
    pub(super) form: &'static Form,
    bytes: NonNull<u8>,
    /// These two are asked for once, when the state is made, and checked then.
    pub(super) mover: Player,
    pub(super) mid_move: bool,
}

// SAFETY: a state owns its bytes, and the ABI ties none to a thread.
unsafe impl Send for PluginState {}
// SAFETY: nothing is written through a shared reference.
unsafe impl Sync for PluginState {}

impl PluginState {
    /// # Safety
    /// `fill` must write a state of this form over the zeroed bytes.
    pub(super) unsafe fn new(form: &'static Form, fill: impl FnOnce(*mut c_void)) -> PluginState {
        // SAFETY: the layout has a size.
        let bytes = NonNull::new(unsafe { alloc::alloc_zeroed(form.layout) });
        let bytes = bytes.unwrap_or_else(|| alloc::handle_alloc_error(form.layout));
        fill(bytes.as_ptr().cast());
        PluginState { form, bytes, mover: Player::First, mid_move: false }
    }

    #[inline]
    pub(super) fn pointer(&self) -> *mut c_void {
        self.bytes.as_ptr().cast()
    }

    /// Only for a form without methods.
    #[inline]
    fn words(&self) -> &[u64] {
        // SAFETY: the layout is of whole words, which were zeroed and are plain bytes.
        unsafe { std::slice::from_raw_parts(self.pointer().cast(), self.form.layout.size() / 8) }
    }

    /// # Safety
    /// `to` must have this form's layout, and hold no state that needs dropping.
    #[inline]
    unsafe fn copy_to(&self, to: *mut c_void) {
        // SAFETY: the caller's promise.
        unsafe {
            match self.form.methods {
                Some(methods) => (methods.copy)(self.pointer(), to),
                None => self.bytes.as_ptr().copy_to(to.cast(), self.form.layout.size()),
            }
        }
    }

    /// # Safety
    /// The bytes must be written again or freed before any other use.
    #[inline]
    unsafe fn release(&mut self) {
        if let Some(methods) = self.form.methods {
            // SAFETY: the bytes hold a state.
            unsafe { (methods.drop)(self.pointer()) };
        }
    }

    #[inline]
    fn with_identity<T>(&self, work: impl FnOnce(&[u64]) -> T) -> T {
        let Some(methods) = self.form.methods else { return work(self.words()) };
        let mut digest = [0; 2];
        // SAFETY: the bytes hold a state, and the digest has its two words.
        unsafe { (methods.digest)(self.pointer(), digest.as_mut_ptr()) };
        work(&digest)
    }
}

impl Clone for PluginState {
    fn clone(&self) -> PluginState {
        // SAFETY: the new bytes have the same form, and hold no state.
        let mut copy = unsafe { PluginState::new(self.form, |bytes| self.copy_to(bytes)) };
        (copy.mover, copy.mid_move) = (self.mover, self.mid_move);
        copy
    }

    #[inline]
    fn clone_from(&mut self, source: &PluginState) {
        if !std::ptr::eq(self.form, source.form) {
            *self = source.clone();
            return;
        }
        // SAFETY: the forms are the same, and the old state is released just before.
        unsafe {
            self.release();
            source.copy_to(self.pointer());
        }
        (self.mover, self.mid_move) = (source.mover, source.mid_move);
    }
}

impl Drop for PluginState {
    fn drop(&mut self) {
        // SAFETY: the bytes were allocated with this layout, and aren't used again.
        unsafe {
            self.release();
            alloc::dealloc(self.bytes.as_ptr(), self.form.layout);
        }
    }
}

impl PartialEq for PluginState {
    #[inline]
    fn eq(&self, other: &PluginState) -> bool {
        match self.form.methods {
            _ if !std::ptr::eq(self.form, other.form) => false,
            // SAFETY: both hold states of this form.
            Some(methods) => unsafe { (methods.equal)(self.pointer(), other.pointer()) == PLY_YES },
            None => self.words() == other.words(),
        }
    }
}

impl Eq for PluginState {}

impl Hash for PluginState {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.with_identity(|words| words.iter().for_each(|&word| hasher.write_u64(word)));
    }
}

impl fmt::Debug for PluginState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_identity(|words| write!(f, "PluginState({words:x?})"))
    }
}
