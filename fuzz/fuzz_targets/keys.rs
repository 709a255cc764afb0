//! Key files. Input that begins with the magic is a header and a body, and gets a right checksum.
#![no_main]

use pqinv::Engine;
use pqinv::keys::{Error, Header, Kind, PublicKey, SecretKey};
use pqinv_fuzz::{Choices, pem};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if !data.starts_with(pem::START) {
        if let Ok(canonical) = read(data, None) {
            assert!(pem::is_within(&canonical, data));
        }
        return;
    }
    // Where the seeds have their checksum, the fuzzer has its choices.
    let (bytes, choices) = data.split_at(data.len() - 4);
    let (mut bytes, mut choices) = (bytes.to_vec(), Choices(choices));
    let header = Header::of(pem::encode(&bytes).as_bytes());
    assert_eq!(header.is_ok(), pem::is_listed(&bytes));
    let Ok(header) = header else { return };
    assert_eq!(Header::of(&pem::mail(&pem::encode(&bytes), &mut choices)), Ok(header));

    let (scheme, raw) = (header.scheme, &bytes[pem::HEADER..]);
    let id = match header.kind {
        Kind::PublicKey => PublicKey::from_raw(scheme, raw, Engine::new()).map(|key| key.id()),
        Kind::SecretKey => {
            SecretKey::from_raw(scheme, raw, Engine::new()).map(|key| key.public_key().id())
        }
        // Any cost but the least would only spend the fuzzer's time.
        _ if matches!(
            raw,
            [8..=255, 0, 2..=10, ..] | [9..=255, 0, 1, ..] | [_, 1..=4, 1..=10, ..]
        ) =>
        {
            return;
        }
        _ => return assert!(read(pem::encode(&bytes).as_bytes(), Some(b"a guess")).is_err()),
    };
    if let Ok(id) = id {
        let id = u64::from_str_radix(&id.to_string(), 16).unwrap();
        bytes[pem::HEADER - 8..pem::HEADER].copy_from_slice(&id.to_be_bytes());
    }
    let file = pem::encode(&bytes);
    if let Ok(canonical) = read(file.as_bytes(), None) {
        assert!(id.is_ok());
        assert_eq!(canonical, file, "a key has one encoding");
    }
});

/// The file that the library would write for the key that it finds.
fn read(file: &[u8], passphrase: Option<&[u8]>) -> Result<String, Error> {
    let secret = SecretKey::from_pem(file, passphrase, Engine::new());
    let Ok(public) = PublicKey::from_pem(file, Engine::new()) else {
        return secret.map(|key| key.to_pem().to_string());
    };
    assert!(secret.is_err());
    if let Ok(short) = public.compressed() {
        let again = PublicKey::from_pem(short.to_pem().as_bytes(), Engine::new()).unwrap();
        assert_eq!((again.id(), again), (public.id(), short));
    }
    Ok(public.to_pem())
}
