//! Signature files, binary and PEM. What is inside them is the job of `verifiers`.
#![no_main]

use pqinv::keys::{Header, Signature};
use pqinv_fuzz::{Choices, pem};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let read = Signature::from_bytes(data);
    if data.starts_with(pem::START) {
        let listed = pem::is_listed(data) && data[pem::START.len()] == 4;
        assert_eq!(read.as_ref().ok().map(Signature::as_bytes), listed.then_some(data));
        assert_eq!(Signature::from_bytes(pem::encode(data).as_bytes()).ok(), read.clone().ok());
    }
    let Ok(signature) = read else { return };
    let (bytes, text) = (signature.as_bytes(), signature.to_pem());
    assert!(pem::is_listed(bytes));
    assert!(bytes == data || pem::is_within(&text, data));
    assert_eq!(text, pem::encode(bytes));
    assert_eq!(Header::of(data), Ok(signature.header()));
    let mailed = pem::mail(&text, &mut Choices(&bytes[pem::START.len() + 4..]));
    assert_eq!(Signature::from_bytes(&mailed).as_ref(), Ok(&signature));
});
