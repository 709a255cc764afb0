//! Batches, in which a bad item fails alone.

use crate::Error;
use alloc::vec::Vec;

/// How many messages share lanes and inversions. More would gain nothing, and memory stays flat.
pub(crate) const MESSAGES_AT_ONCE: usize = 8;

/// Runs one batch on the items that are still good, so that a bad one fails alone and in place.
pub(crate) fn on_good<'a, T, R, E: Into<Error>>(
    items: &'a [Result<T, Error>],
    batch: impl FnOnce(&[&'a T]) -> Vec<Result<R, E>>,
) -> Vec<Result<R, Error>> {
    let mut results = batch(&items.iter().flatten().collect::<Vec<_>>()).into_iter();
    let result = |item: &Result<T, Error>| match item {
        Ok(_) => results.next().expect("a batch answers every item").map_err(E::into),
        Err(error) => Err(error.clone()),
    };
    items.iter().map(result).collect()
}
