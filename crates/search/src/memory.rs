//! Room for tables and trees.

/// An empty vector with room for at most `bytes`, or for less if the system refuses so much.
///
/// The system provides the pages as they are first written, so unused room costs nothing, and
/// filling it never moves what is there.
pub(crate) fn reserve<T>(bytes: usize) -> Vec<T> {
    let (mut items, mut count) = (Vec::new(), bytes / size_of::<T>());
    while items.try_reserve_exact(count).is_err() {
        count /= 2;
    }
    use_huge_pages(items.spare_capacity_mut());
    items
}

/// With small pages, most of the time of a lookup in a large table goes on finding its page.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "this doubles the speed of large tables")]
pub(crate) fn use_huge_pages<T>(items: &mut [T]) {
    const HUGE: usize = 2 << 20;
    let (start, bytes) = (items.as_mut_ptr().cast::<u8>(), size_of_val(items));
    // The first pages stay small, for searches that need few.
    let skipped = HUGE / 2 + start.wrapping_add(HUGE / 2).align_offset(HUGE);
    let length = bytes.saturating_sub(skipped) / HUGE * HUGE;
    if length > 0 {
        // SAFETY: the range lies within the slice, and the advice changes no contents.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn use_huge_pages<T>(_: &mut [T]) {}

/// Asks the processor to fetch a value into its cache, without waiting for it.
#[inline]
#[allow(unsafe_code, reason = "tables wait on memory more than on anything else")]
pub(crate) fn prefetch<T>(_value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it reads and writes nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_value).cast());
    }
}
