//! The schemes: their names, uses, sizes and status.

use super::{Error, Kind, Prime};
use crate::bike::Level;
use alloc::{string::ToString, vec::Vec};
use core::{fmt, str::FromStr};
use pqinv_schemes::isosig;
#[cfg(feature = "insecure")]
use {
    super::Side,
    pqinv_schemes::{sidh, sike, yoo},
};

#[cfg(feature = "insecure")]
pub(super) const NAMES: &str = "isosig-P, yoo-P, sidh-P, sike-P and sike-P-compressed, with P one \
                                of p434, p503, p610 and p751; and bike-l1, bike-l3 and bike-l5";
#[cfg(not(feature = "insecure"))]
pub(super) const NAMES: &str =
    "isosig-p434, isosig-p503, isosig-p610, isosig-p751, bike-l1, bike-l3 and bike-l5";

/// A scheme with its parameters.
///
/// ```
/// use pqinv::keys::{Purpose, Scheme};
/// let scheme: Scheme = "bike-l1".parse()?;
/// assert_eq!((scheme.purpose(), scheme.sizes().public_key), (Purpose::Kem, 1541));
/// # Ok::<(), pqinv::keys::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scheme {
    /// The isogeny signature that the attacks of 2022 do not touch.
    Isosig(Prime),
    /// The signature of Yoo, Azarderakhsh, Jalali, Jao and Soukharev. Broken.
    #[cfg(feature = "insecure")]
    Yoo(Prime),
    /// One side of SIDH's key exchange. The name leaves the side out, and parses as side A. Broken.
    #[cfg(feature = "insecure")]
    Sidh(Prime, Side),
    /// SIKE. Broken.
    #[cfg(feature = "insecure")]
    Sike(Prime),
    /// SIKE with compressed keys and ciphertexts. Broken.
    #[cfg(feature = "insecure")]
    SikeCompressed(Prime),
    /// BIKE 5.1.
    Bike(Level),
}

/// What a scheme's keys do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Purpose {
    /// Sign and verify.
    Signature,
    /// Encapsulate and decapsulate.
    Kem,
    /// Agree on a secret with another key.
    Agreement,
}

/// Lengths in bytes, without any header. What a scheme lacks is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sizes {
    /// The raw public key.
    pub public_key: usize,
    /// The public key's second, shorter form.
    pub compressed_public_key: Option<usize>,
    /// The raw secret key.
    pub secret_key: usize,
    /// The mean length of a signature under the default options.
    pub signature: Option<usize>,
    /// The ciphertext of a KEM.
    pub ciphertext: Option<usize>,
}

impl Scheme {
    /// Every scheme that has a name of its own in this build.
    pub fn all() -> Vec<Self> {
        let families: &[fn(Prime) -> Self] = &[
            Self::Isosig,
            #[cfg(feature = "insecure")]
            Self::Yoo,
            #[cfg(feature = "insecure")]
            |prime| Self::Sidh(prime, Side::A),
            #[cfg(feature = "insecure")]
            Self::Sike,
            #[cfg(feature = "insecure")]
            Self::SikeCompressed,
        ];
        let isogenies = families.iter().flat_map(|family| Prime::ALL.iter().copied().map(family));
        isogenies.chain(Level::ALL.iter().copied().map(Self::Bike)).collect()
    }

    /// What its keys do.
    pub fn purpose(self) -> Purpose {
        match self {
            Self::Isosig(_) => Purpose::Signature,
            #[cfg(feature = "insecure")]
            Self::Yoo(_) => Purpose::Signature,
            #[cfg(feature = "insecure")]
            Self::Sidh(..) => Purpose::Agreement,
            _ => Purpose::Kem,
        }
    }

    /// Whether anyone can recover its secret keys.
    pub fn is_broken(self) -> bool {
        !matches!(self, Self::Isosig(_) | Self::Bike(_))
    }

    /// Its security status, in a phrase.
    pub fn status(self) -> &'static str {
        match self {
            Self::Isosig(_) => "unbroken; research grade, unaudited, not a standard",
            Self::Bike(_) => "unbroken; not chosen by NIST; use each key once",
            #[cfg(feature = "insecure")]
            _ => "broken since 2022; for research and teaching only",
        }
    }

    /// The lengths of its keys, signatures and ciphertexts.
    pub fn sizes(self) -> Sizes {
        let keys = |public_key, secret_key| Sizes { public_key, secret_key, ..Sizes::default() };
        match self {
            Self::Isosig(prime) => Sizes {
                signature: Some(isosig::mean_signature_len(prime.into())),
                ..keys(isosig::public_key_len(prime.into()), isosig::secret_key_len(prime.into()))
            },
            #[cfg(feature = "insecure")]
            Self::Yoo(prime) => Sizes {
                signature: Some(yoo::mean_signature_len(prime.into(), yoo::Options::default())),
                compressed_public_key: Some(yoo::compressed_public_key_len(prime.into())),
                ..keys(yoo::public_key_len(prime.into()), yoo::secret_key_len(prime.into()))
            },
            #[cfg(feature = "insecure")]
            Self::Sidh(prime, side) => Sizes {
                compressed_public_key: Some(sidh::compressed_public_key_len(prime.into(), side)),
                ..keys(sidh::public_key_len(prime.into()), sidh::secret_key_len(prime.into(), side))
            },
            #[cfg(feature = "insecure")]
            Self::Sike(prime) | Self::SikeCompressed(prime) => {
                let sike = self.sike(prime);
                let ciphertext = Some(sike.ciphertext_len());
                Sizes { ciphertext, ..keys(sike.public_key_len(), sike.secret_key_len()) }
            }
            Self::Bike(level) => Sizes {
                ciphertext: Some(level.ciphertext_len()),
                ..keys(level.public_key_len(), level.secret_key_len())
            },
        }
    }

    /// Whether `len` raw bytes are a public key or a secret one.
    pub fn raw_kind(self, len: usize) -> Result<Kind, Error> {
        let Sizes { public_key: public, secret_key: secret, compressed_public_key, .. } =
            self.sizes();
        match self {
            _ if len == public || Some(len) == compressed_public_key => Ok(Kind::PublicKey),
            _ if len == secret => Ok(Kind::SecretKey),
            Self::Bike(level) if len == level.reference_secret_key_len() => Ok(Kind::SecretKey),
            _ => Err(Error::RawLength { scheme: self, found: len, public, secret }),
        }
    }

    /// Fails unless its keys serve this purpose.
    pub fn require(self, asked: Purpose) -> Result<(), Error> {
        if self.purpose() == asked { Ok(()) } else { Err(self.unfit(asked)) }
    }

    pub(super) fn unfit(self, asked: Purpose) -> Error {
        Error::WrongPurpose { scheme: self, asked }
    }

    #[cfg(feature = "insecure")]
    pub(super) fn sike(self, prime: Prime) -> sike::Parameters {
        sike::Parameters {
            prime: prime.into(),
            compressed: matches!(self, Self::SikeCompressed(_)),
        }
    }

    /// The byte that stands for it in files: the family, and then the prime or the level.
    pub(super) fn code(self) -> u8 {
        let (family, prime) = match self {
            Self::Isosig(prime) => (0x10, prime),
            #[cfg(feature = "insecure")]
            Self::Yoo(prime) => (0x20, prime),
            #[cfg(feature = "insecure")]
            Self::Sidh(prime, Side::A) => (0x30, prime),
            #[cfg(feature = "insecure")]
            Self::Sidh(prime, Side::B) => (0x40, prime),
            #[cfg(feature = "insecure")]
            Self::Sike(prime) => (0x50, prime),
            #[cfg(feature = "insecure")]
            Self::SikeCompressed(prime) => (0x60, prime),
            Self::Bike(level) => return 0x70 + place(Level::ALL, level),
        };
        family + place(Prime::ALL, prime)
    }

    pub(super) fn from_code(code: u8) -> Option<Self> {
        let all = Self::all().into_iter();
        #[cfg(feature = "insecure")]
        let all = all.chain(Prime::ALL.iter().map(|&prime| Self::Sidh(prime, Side::B)));
        { all }.find(|scheme| scheme.code() == code)
    }
}

/// The position of `item` in `list`, from 1.
fn place<T: PartialEq>(list: &[T], item: T) -> u8 {
    1 + list.iter().take_while(|&other| *other != item).count() as u8
}

impl Default for Scheme {
    /// `isosig-p434`.
    fn default() -> Self {
        Self::Isosig(Prime::P434)
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Isosig(prime) => write!(f, "isosig-{prime}"),
            #[cfg(feature = "insecure")]
            Self::Yoo(prime) => write!(f, "yoo-{prime}"),
            #[cfg(feature = "insecure")]
            Self::Sidh(prime, _) => write!(f, "sidh-{prime}"),
            #[cfg(feature = "insecure")]
            Self::Sike(prime) => write!(f, "sike-{prime}"),
            #[cfg(feature = "insecure")]
            Self::SikeCompressed(prime) => write!(f, "sike-{prime}-compressed"),
            Self::Bike(level) => f.write_str(level.name()),
        }
    }
}

impl FromStr for Scheme {
    type Err = Error;

    /// Case is ignored, so liboqs's names, such as `BIKE-L1`, serve too.
    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::all().into_iter().find(|s| s.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::UnknownScheme(name.into()))
    }
}

impl fmt::Display for Purpose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Signature => "signatures",
            Self::Kem => "key encapsulation",
            Self::Agreement => "key agreement",
        })
    }
}
