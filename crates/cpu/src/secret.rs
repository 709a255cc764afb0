//! The mark on each place where a value that came from a secret becomes public.

/// Declares that branches and addresses may now depend on the bytes of `value` itself (not on what
/// it points to). Each caller says why. Under valgrind this marks the bytes as defined; elsewhere
/// it does nothing.
#[inline(always)]
pub fn declassify<T: ?Sized>(value: &mut T) {
    const MAKE_MEM_DEFINED: usize = 0x4d43_0002;
    client_request(MAKE_MEM_DEFINED, value);
}

#[inline(always)]
fn client_request<T: ?Sized>(request: usize, value: &mut T) {
    let len = size_of_val(value);
    let _arguments = [request, core::ptr::from_mut(value).cast::<u8>() as usize, len, 0, 0, 0];
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the rotations add up to two whole turns, so on hardware the sequence changes only
    // the flags. Valgrind recognises it, reads the six words and answers in rdx.
    unsafe {
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") _arguments.as_ptr(), inout("rdx") 0usize => _, options(nostack),
        );
    }
}
