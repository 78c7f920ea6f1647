//! Asks Linux for large pages. Engines read their memory all over, and small pages then cost a walk of the page tables.

/// For all of a vector's capacity, before it is first written.
pub fn advise<T>(vector: &Vec<T>) {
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
