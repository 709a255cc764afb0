//! The mark on each place where a value that came from a secret becomes public.

/// The request that [`declassify`] makes, with an address and a length.
pub const MAKE_MEM_DEFINED: usize = 0x4d43_0002;

/// Declares that branches and addresses may now depend on the bytes of `value` itself (not on what
/// it points to). Each caller says why. Only the checks of `crates/evidence` notice it.
#[inline(always)]
pub fn declassify<T: ?Sized>(value: &mut T) {
    let (len, address) = (size_of_val(value), core::ptr::from_mut(value).cast::<u8>() as usize);
    // SAFETY: this request changes only what valgrind knows of the bytes.
    unsafe { client_request([MAKE_MEM_DEFINED, address, len, 0, 0, 0]) };
}

/// Valgrind's answer to a request and its arguments. Without valgrind, or off x86-64, it is 0.
///
/// # Safety
///
/// Any memory that the request writes must be the caller's to write.
#[inline(always)]
pub unsafe fn client_request(_words: [usize; 6]) -> usize {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the rotations add up to two whole turns, so on hardware the sequence changes only
    // the flags. Valgrind recognises it, reads the six words and answers in rdx.
    unsafe {
        let answer;
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") _words.as_ptr(), inout("rdx") 0usize => answer, options(nostack),
        );
        answer
    }
    #[cfg(not(target_arch = "x86_64"))]
    0
}
