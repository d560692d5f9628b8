//! What is left when one of the host's closures panics.

/// Has `work` change `value`. If it panics, `value` is left at its default rather than half written.
pub(crate) fn whole_or_reset<T: Default, R>(value: &mut T, work: impl FnOnce(&mut T) -> R) -> R {
    let mut taken = std::mem::take(value);
    let result = work(&mut taken);
    *value = taken;
    result
}
