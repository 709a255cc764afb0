//! The 18 bytes with which every stored key and signature begins.

use super::{Error, Purpose, Scheme, Transform, hash, pem};
use alloc::vec::Vec;
use core::fmt;
use zeroize::Zeroizing;

/// The longest key or signature file, in bytes.
pub const MAX_FILE: usize = 1 << 20;

const MAGIC: &[u8; 5] = b"pqinv";
const VERSION: u8 = 1;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A public key.
    PublicKey = 1,
    /// A secret key in the clear.
    SecretKey = 2,
    /// A secret key under a passphrase.
    ProtectedSecretKey = 3,
    /// A signature.
    Signature = 4,
}

impl Kind {
    const ALL: [Self; 4] =
        [Self::PublicKey, Self::SecretKey, Self::ProtectedSecretKey, Self::Signature];

    /// Its name in lower case, such as `public key`.
    pub fn name(self) -> &'static str {
        match self {
            Self::PublicKey => "public key",
            Self::SecretKey => "secret key",
            Self::ProtectedSecretKey => "protected secret key",
            Self::Signature => "signature",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Eight bytes of a hash of a public key, the same for both of its forms. An id tells keys apart;
/// it is too short to vouch for one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct KeyId([u8; 8]);

impl KeyId {
    pub(super) fn of(scheme: Scheme, canonical_key: &[u8]) -> Self {
        Self(hash("pqinv key id", &[&[scheme.code()], canonical_key]))
    }
}

impl fmt::Display for KeyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", u64::from_be_bytes(self.0))
    }
}

impl fmt::Debug for KeyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "KeyId({self})")
    }
}

/// What a file says of itself. Reading it needs no passphrase, and validates no key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// What the file holds.
    pub kind: Kind,
    /// The key's scheme.
    pub scheme: Scheme,
    /// The id of the public key, or of the signer's.
    pub key_id: KeyId,
    /// The transform of a signature.
    pub transform: Option<Transform>,
    /// Whether this is the shorter of two forms of a public key or a signature.
    pub compressed: bool,
}

impl Header {
    /// The length of a header in bytes.
    pub const LEN: usize = 18;

    pub(super) fn new(kind: Kind, scheme: Scheme, key_id: KeyId) -> Self {
        Self { kind, scheme, key_id, transform: None, compressed: false }
    }

    /// The header of a key or signature file.
    pub fn of(file: &[u8]) -> Result<Self, Error> {
        Ok(Contents::read(file)?.header)
    }

    pub(super) fn to_bytes(self) -> [u8; Self::LEN] {
        let transform = self.transform.map_or(0, |transform| transform as u8);
        let fields =
            [VERSION, self.kind as u8, self.scheme.code(), transform, self.compressed.into()];
        let mut bytes = [0; Self::LEN];
        bytes[..5].copy_from_slice(MAGIC);
        bytes[5..10].copy_from_slice(&fields);
        bytes[10..].copy_from_slice(&self.key_id.0);
        bytes
    }

    /// Reads the start of `bytes`. A field that does not apply must be zero.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(Error::Unrecognised)?;
        let &[version, kind, scheme, transform, form, ref id @ ..] =
            rest.first_chunk::<13>().ok_or(Error::Damaged("it ends inside its header"))?;
        let unknown = |field, value| Error::Unsupported { field, value };
        if version != VERSION {
            return Err(unknown("format version", version));
        }
        let kind = Kind::ALL.into_iter().find(|&k| k as u8 == kind).ok_or(unknown("kind", kind))?;
        let signed = kind == Kind::Signature;
        let scheme = Scheme::from_code(scheme)
            .filter(|scheme| !signed || scheme.purpose() == Purpose::Signature)
            .ok_or(unknown("scheme", scheme))?;
        let transform = match transform {
            0 if !signed => None,
            1 if signed => Some(Transform::FiatShamir),
            2 if signed && !matches!(scheme, Scheme::Isosig(_)) => Some(Transform::Unruh),
            _ => return Err(unknown("transform", transform)),
        };
        let two_forms = scheme.sizes().compressed_public_key.is_some();
        if form > u8::from(two_forms && (signed || kind == Kind::PublicKey)) {
            return Err(unknown("form", form));
        }
        Ok(Self { kind, scheme, key_id: KeyId(*id), transform, compressed: form == 1 })
    }

    /// Fails unless a key's own header is this one, which its file gave.
    pub(super) fn confirm(self, actual: Self) -> Result<(), Error> {
        (self == actual).then_some(()).ok_or(Error::Damaged("its header belongs to another key"))
    }
}

/// A file without its text and its checksum.
pub(super) struct Contents {
    pub header: Header,
    /// The header and the body.
    pub bytes: Zeroizing<Vec<u8>>,
}

impl Contents {
    pub fn read(file: &[u8]) -> Result<Self, Error> {
        match file.len() {
            0 => return Err(Error::Empty),
            1..=MAX_FILE => {}
            _ => return Err(Error::TooLong),
        }
        // Text may begin with the magic too, but a version byte does not follow it there.
        let binary = file.strip_prefix(MAGIC).and_then(<[u8]>::first).is_some_and(|&next| next < 9);
        if !binary {
            return pem::decode(file);
        }
        let header = Header::parse(file)?;
        if header.kind != Kind::Signature {
            return Err(Error::Damaged("a key must be PEM text"));
        }
        Ok(Self { header, bytes: Zeroizing::new(file.into()) })
    }

    /// Like [`Self::read`], for a file that must hold the `expected` kind, protected or not.
    pub fn read_as(file: &[u8], expected: Kind) -> Result<Self, Error> {
        let contents = Self::read(file).map_err(|error| match error {
            Error::DamagedSignature(_) if expected != Kind::Signature => {
                Error::WrongKind { expected, found: Kind::Signature }
            }
            other => other,
        })?;
        match (expected, contents.header.kind) {
            (Kind::SecretKey, Kind::ProtectedSecretKey) => Ok(contents),
            (_, found) if found == expected => Ok(contents),
            (_, found) => Err(Error::WrongKind { expected, found }),
        }
    }

    pub fn body(&self) -> &[u8] {
        &self.bytes[Header::LEN..]
    }
}
