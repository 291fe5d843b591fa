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
    items
}
