//! Hints that shorten the wait for memory, which engines read all over. They change no value.

/// Starts to bring `address` into the cache.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address is harmless.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}

/// Spares Linux most walks of the page tables. For all of a vector's capacity, before it is first written.
pub fn ask_for_huge_pages<T>(vector: &Vec<T>) {
    #[cfg(target_os = "linux")]
    {
        const PAGE: usize = 4096;
        let (start, bytes) = (vector.as_ptr().addr(), vector.capacity() * size_of::<T>());
        if bytes >= 4 << 20 {
            // From the start of the first page, since advice for part of a mapping splits it, and it then cannot grow.
            let first = vector.as_ptr().wrapping_byte_sub(start % PAGE).cast_mut().cast();
            // SAFETY: this advice changes no byte of memory, and a refusal does no harm.
            unsafe { libc::madvise(first, bytes + start % PAGE, libc::MADV_HUGEPAGE) };
        }
    }
    let _ = vector;
}
