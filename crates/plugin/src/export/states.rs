//! A Rust state may own memory or have padding, so the host handles it through these.

use std::ffi::c_void;
use std::hash::Hash;
use std::marker::PhantomData;

use plyground_core::wide_hash_of;

use crate::abi::PlyStateMethods;

pub(super) struct States<S>(PhantomData<S>);

impl<S: Clone + Eq + Hash> States<S> {
    pub const METHODS: &PlyStateMethods = &PlyStateMethods {
        copy: Some(Self::copy),
        drop: Some(Self::drop),
        equal: Some(Self::equal),
        digest: Some(Self::digest),
    };

    unsafe extern "C" fn copy(from: *const c_void, to: *mut c_void) {
        // SAFETY: the ABI gives a state, and room for one.
        unsafe { to.cast::<S>().write((*from.cast::<S>()).clone()) }
    }

    unsafe extern "C" fn drop(state: *mut c_void) {
        // SAFETY: the ABI gives a state that isn't used again.
        unsafe { state.cast::<S>().drop_in_place() }
    }

    unsafe extern "C" fn equal(a: *const c_void, b: *const c_void) -> i32 {
        // SAFETY: the ABI gives two states.
        unsafe { *a.cast::<S>() == *b.cast::<S>() }.into()
    }

    unsafe extern "C" fn digest(state: *const c_void, two: *mut u64) {
        // SAFETY: the ABI gives a state, and room for two words.
        unsafe { two.cast::<[u64; 2]>().write(wide_hash_of(&*state.cast::<S>())) }
    }
}
