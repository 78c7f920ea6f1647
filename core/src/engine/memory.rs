//! All of the engines' unsafe code: memory that starts as zeros, and hints that shorten the wait for it.
//!
//! The hints change no value. [`Zeroed`] owns its allocation alone, and hands out only references that borrow from it.

use std::alloc::{self, Layout};
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU32, AtomicU64};

/// A type for which all zeros are a value.
///
/// # Safety
///
/// That must be so, and it must need no drop.
pub unsafe trait StartsAsZeros: Sync + Send {}

/// Atomics that lie within one cache line.
#[repr(C, align(32))]
pub struct Packed<T, const N: usize>(pub [T; N]);

// SAFETY: atomic integers are laid out as integers are, and so are arrays of them.
unsafe impl StartsAsZeros for AtomicU32 {}
// SAFETY: likewise.
unsafe impl StartsAsZeros for AtomicU64 {}
// SAFETY: likewise.
unsafe impl<T: StartsAsZeros, const N: usize> StartsAsZeros for Packed<T, N> {}

/// A slice whose pages cost nothing until they are written, and then cost the thread that writes them.
pub struct Zeroed<T> {
    /// Aligned for `T`, with `length` values after it that lie inside the allocation.
    first: NonNull<T>,
    length: usize,
    allocation: (NonNull<u8>, Layout),
}

// SAFETY: it is a box of values that are `Send` and `Sync`.
unsafe impl<T: StartsAsZeros> Send for Zeroed<T> {}
// SAFETY: likewise.
unsafe impl<T: StartsAsZeros> Sync for Zeroed<T> {}

impl<T: StartsAsZeros> Zeroed<T> {
    /// None if the system has no memory for it.
    pub fn new(length: usize) -> Option<Self> {
        // Asked for a wide alignment, the allocator would write every zero itself.
        let bytes = length.checked_mul(size_of::<T>())?.checked_add(align_of::<T>())?;
        let layout = Layout::from_size_align(bytes, 1).ok()?;
        // SAFETY: the size is not 0.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        ask_for_huge_pages_at(start.as_ptr(), bytes);
        // SAFETY: the step is less than the alignment, which was added to the size.
        let first = unsafe { start.add(start.addr().get().wrapping_neg() % align_of::<T>()) }.cast();
        Some(Self { first, length, allocation: (start, layout) })
    }
}

impl<T> Deref for Zeroed<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: see `first`. Only `new` makes one, so zeros are values of `T`.
        unsafe { std::slice::from_raw_parts(self.first.as_ptr(), self.length) }
    }
}

impl<T> Drop for Zeroed<T> {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout, and nothing borrows from it any more.
        unsafe { alloc::dealloc(self.allocation.0.as_ptr(), self.allocation.1) };
    }
}

/// Starts to bring `address` into the cache.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address is harmless.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch of any address is harmless, and changes no register, flag or memory.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// Spares Linux most walks of the page tables. For all of a vector's capacity, before it is first written.
pub fn ask_for_huge_pages<T>(vector: &Vec<T>) {
    ask_for_huge_pages_at(vector.as_ptr().cast(), vector.capacity() * size_of::<T>());
}

fn ask_for_huge_pages_at(start: *const u8, bytes: usize) {
    #[cfg(target_os = "linux")]
    if bytes >= 4 << 20 {
        // From the start of the first page, since advice for part of a mapping splits it, and it then cannot grow.
        let offset = start.addr() % 4096;
        // SAFETY: this advice changes no byte of memory, and a refusal does no harm.
        unsafe { libc::madvise(start.wrapping_sub(offset).cast_mut().cast(), bytes + offset, libc::MADV_HUGEPAGE) };
    }
    let _ = (start, bytes);
}
