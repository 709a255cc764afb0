//! SIKE, the key encapsulation of NIST's third round. **Broken**, as SIDH is.
//!
//! Every operation takes a batch, whose items share lanes and inversions; an item's result is the
//! one that it would have alone. The compressed scheme has encodings of its own, not Microsoft's.

use super::encoding;
use super::encryption::mask;
use super::sidh::{self, Side, basis_of, key_walks, shared_walks};
use crate::error::check_len;
use crate::hash::{Hash, random};
use crate::{Context, Error, Prime};
use alloc::vec::Vec;
use core::fmt;
use pqinv_cpu::{Mask, declassify};
use pqinv_isogeny::{Arrival, Basis, Curves, Degree, Scalar, Start, Subgroup};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

type Secret = Zeroizing<Vec<u8>>;

/// One of the eight schemes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parameters {
    /// The prime.
    pub prime: Prime,
    /// Whether public keys and ciphertexts are compressed.
    pub compressed: bool,
}

impl Parameters {
    /// The length of a public key.
    pub fn public_key_len(self) -> usize {
        encoding::len(self.prime, Degree::Two, self.compressed)
    }

    /// The length of a secret key, which holds the public key too.
    pub fn secret_key_len(self) -> usize {
        self.shared_secret_len() + sidh::secret_key_len(self.prime, Side::B) + self.public_key_len()
    }

    /// The length of a ciphertext.
    pub fn ciphertext_len(self) -> usize {
        self.ephemeral_len() + self.shared_secret_len()
    }

    /// The length of a shared secret.
    pub fn shared_secret_len(self) -> usize {
        match self.prime {
            Prime::P751 => 32,
            Prime::P503 | Prime::P610 => 24,
            _ => 16,
        }
    }

    fn ephemeral_len(self) -> usize {
        encoding::len(self.prime, Degree::Three, self.compressed)
    }

    /// Side A's secret, which the message and the public key fix.
    fn ephemeral_secret(self, message: &[u8], key: &PublicKey) -> Scalar {
        let mut stream = Hash::default().bytes(message).bytes(&key.bytes).stream();
        self.prime
            .torsion(Degree::Two)
            .truncate(&stream.take(sidh::secret_key_len(self.prime, Side::A)))
    }

    fn shared_secret(self, message: &[u8], ciphertext: &[u8]) -> Secret {
        Hash::default().bytes(message).bytes(ciphertext).stream().take(self.shared_secret_len())
    }

    /// Each basis that is about to be sent, with its encoding.
    fn publish(
        self,
        curves: &dyn Curves,
        degree: Degree,
        ends: &[Arrival],
    ) -> Vec<(Basis, Vec<u8>)> {
        let mut bases: Vec<_> = ends.iter().map(basis_of).collect();
        // They are public keys, or parts of ciphertexts.
        declassify(&mut bases[..]);
        let encodings = match self.compressed {
            true => encoding::compress(curves, degree, &bases),
            false => bases.iter().map(|basis| encoding::write_plain(&basis.points)).collect(),
        };
        bases.into_iter().zip(encodings).collect()
    }
}

/// A public key that has been validated.
#[derive(Clone)]
pub struct PublicKey {
    parameters: Parameters,
    basis: Basis,
    bytes: Vec<u8>,
}

impl PublicKey {
    /// Reads a key, and checks that its points are a basis on a supersingular curve.
    pub fn from_bytes(
        cx: Context<'_>,
        parameters: Parameters,
        bytes: &[u8],
    ) -> Result<Self, Error> {
        check_len("public key", bytes, parameters.public_key_len())?;
        let curves = cx.curves_vartime(parameters.prime);
        let basis =
            encoding::read_valid_vartime(&*curves, Degree::Two, bytes, parameters.compressed)?;
        Ok(Self { parameters, basis, bytes: bytes.into() })
    }

    /// The encoding.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The key's scheme.
    pub fn parameters(&self) -> Parameters {
        self.parameters
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PublicKey").field("parameters", &self.parameters).finish_non_exhaustive()
    }
}

/// A secret key, with its public key. It is wiped when dropped.
#[derive(Clone)]
pub struct SecretKey {
    /// s, which stands in for the message of a bad ciphertext.
    fallback: Secret,
    secret: Zeroizing<Scalar>,
    public: PublicKey,
}

impl SecretKey {
    /// A new key.
    pub fn generate(
        cx: Context<'_>,
        parameters: Parameters,
        rng: &mut (impl CryptoRng + ?Sized),
    ) -> Self {
        Self::generate_many(cx, parameters, 1, rng).remove(0)
    }

    /// The keys that `count` calls of [`Self::generate`] would make.
    pub fn generate_many(
        cx: Context<'_>,
        parameters: Parameters,
        count: usize,
        rng: &mut (impl CryptoRng + ?Sized),
    ) -> Vec<Self> {
        let (torsion, len) = (
            parameters.prime.torsion(Degree::Three),
            sidh::secret_key_len(parameters.prime, Side::B),
        );
        let draw =
            |_| (random(parameters.shared_secret_len(), rng), torsion.truncate(&random(len, rng)));
        Self::derive(cx, parameters, &Zeroizing::new((0..count).map(draw).collect::<Vec<_>>()))
    }

    fn derive(cx: Context<'_>, parameters: Parameters, secrets: &[(Secret, Scalar)]) -> Vec<Self> {
        let curves = cx.curves(parameters.prime);
        let kernels = subgroups(secrets.iter().map(|secret| &secret.1));
        let ends = curves.walk(&[key_walks(
            Side::B,
            Start::Standard(&kernels),
            &curves.standard_basis(Degree::Two),
        )]);
        let key = |((fallback, secret), (basis, bytes)): (&(Secret, Scalar), _)| Self {
            fallback: fallback.clone(),
            secret: Zeroizing::new(*secret),
            public: PublicKey { parameters, basis, bytes },
        };
        secrets.iter().zip(parameters.publish(&*curves, Degree::Two, &ends[0])).map(key).collect()
    }

    /// Reads the specification's encoding, s ‖ secret ‖ public key, and checks that the parts agree.
    pub fn from_bytes(
        cx: Context<'_>,
        parameters: Parameters,
        bytes: &[u8],
    ) -> Result<Self, Error> {
        check_len("secret key", bytes, parameters.secret_key_len())?;
        let (fallback, rest) = bytes.split_at(parameters.shared_secret_len());
        let (secret, public) = rest.split_at(rest.len() - parameters.public_key_len());
        let secrets = [(
            Zeroizing::new(fallback.into()),
            sidh::read_secret(parameters.prime, Side::B, secret)?,
        )];
        let key = Self::derive(cx, parameters, &*Zeroizing::new(secrets)).remove(0);
        // Both are public keys.
        if Mask::equal_bytes(&key.public.bytes, public).declassify() {
            Ok(key)
        } else {
            Err(Error::Inconsistent)
        }
    }

    /// The encoding that [`Self::from_bytes`] takes.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let parameters = self.public.parameters;
        let mut bytes = Zeroizing::new(Vec::with_capacity(parameters.secret_key_len()));
        bytes.extend_from_slice(&self.fallback);
        sidh::write_secret(parameters.prime, Side::B, &self.secret, &mut bytes);
        bytes.extend_from_slice(&self.public.bytes);
        bytes
    }

    /// The public key.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKey").field("public", &self.public).finish_non_exhaustive()
    }
}

/// A ciphertext and its shared secret for each key.
pub fn encapsulate(
    cx: Context<'_>,
    keys: &[&PublicKey],
    rng: &mut (impl CryptoRng + ?Sized),
) -> Vec<(Vec<u8>, Zeroizing<Vec<u8>>)> {
    let items: Vec<_> =
        keys.iter().map(|&key| (key, random(key.parameters.shared_secret_len(), rng))).collect();
    by_scheme(
        &items,
        |item| item.0.parameters,
        |parameters, items| {
            let curves = cx.curves(parameters.prime);
            let secrets =
                items.iter().map(|(key, message)| parameters.ephemeral_secret(message, key));
            let secrets = Zeroizing::new(secrets.collect::<Vec<_>>());
            let theirs: Vec<_> =
                items.iter().map(|item| &item.0.basis).zip(secrets.iter()).collect();
            let ends = curves.walk(&[
                key_walks(
                    Side::A,
                    Start::Standard(&subgroups(secrets.iter())),
                    &curves.standard_basis(Degree::Three),
                ),
                shared_walks(Side::A, Start::Bases(&theirs)),
            ]);
            let ephemerals = parameters.publish(&*curves, Degree::Three, &ends[0]);
            let finish = |(i, (_, mut ciphertext)): (usize, (Basis, Vec<u8>))| {
                ciphertext.extend_from_slice(&mask(&ends[1][i].j.to_bytes(), &items[i].1));
                // It is sent.
                declassify(&mut ciphertext[..]);
                let secret = parameters.shared_secret(&items[i].1, &ciphertext);
                (ciphertext, secret)
            };
            ephemerals.into_iter().enumerate().map(finish).collect()
        },
    )
}

/// The shared secret of each ciphertext. Only a wrong length is an error: any other bad ciphertext
/// is rejected implicitly, and gives a secret that its sender cannot know.
pub fn decapsulate(
    cx: Context<'_>,
    items: &[(&SecretKey, &[u8])],
) -> Vec<Result<Zeroizing<Vec<u8>>, Error>> {
    let sized = |item: &(&SecretKey, &[u8])| {
        check_len("ciphertext", item.1, item.0.public.parameters.ciphertext_len())
    };
    let items: Vec<_> = items.iter().map(|item| sized(item).map(|()| item)).collect();
    crate::error::on_good(&items, |items| {
        by_scheme(
            items,
            |item| item.0.public.parameters,
            |parameters, items| {
                let items: Vec<_> = items.iter().map(|item| ****item).collect();
                let mut messages: Vec<_> =
                    items.iter().map(|item| item.0.fallback.clone()).collect();
                for (i, honest, message) in decrypt(cx, parameters, &items) {
                    for (kept, byte) in messages[i].iter_mut().zip(message.iter()) {
                        *kept = honest.select((*byte).into(), (*kept).into()) as u8;
                    }
                }
                let secret = |(message, item): (&Secret, (_, &[u8]))| {
                    parameters.shared_secret(message, item.1)
                };
                messages.iter().zip(items).map(secret).map(Ok::<_, Error>).collect()
            },
        )
    })
}

/// For each ciphertext that parses, which anyone can tell: its index, whether encrypting again
/// gives it back, and its message.
fn decrypt(
    cx: Context<'_>,
    parameters: Parameters,
    items: &[(&SecretKey, &[u8])],
) -> Vec<(usize, Mask, Secret)> {
    let (public, curves) = (cx.curves_vartime(parameters.prime), cx.curves(parameters.prime));
    let (sent, masked): (Vec<_>, Vec<_>) =
        items.iter().map(|item| item.1.split_at(parameters.ephemeral_len())).unzip();
    let mut frames = Vec::new();
    let parsed = if parameters.compressed {
        let parsed = encoding::decompress_vartime(&*public, Degree::Three, &sent);
        frames.extend(parsed.iter().flatten().map(|(frame, _)| *frame));
        parsed.into_iter().map(|result| result.map(|(_, basis)| basis)).collect()
    } else {
        encoding::read_plain_vartime(&*public, &sent)
    };
    let good: Vec<_> = parsed
        .iter()
        .enumerate()
        .filter_map(|(i, basis)| Some((i, basis.as_ref().ok()?)))
        .collect();

    // Encrypting again always gives a basis on a supersingular curve, so the comparison at the end
    // refuses every other ciphertext. Until then the walk takes the same time on any input.
    let kernels: Vec<_> = good.iter().map(|&(i, basis)| (basis, &*items[i].0.secret)).collect();
    let shared = curves.walk(&[shared_walks(Side::B, Start::Bases(&kernels))]).remove(0);
    let messages: Vec<_> = good
        .iter()
        .zip(shared.iter())
        .map(|(&(i, _), end)| mask(&end.j.to_bytes(), masked[i]))
        .collect();

    let secrets = good
        .iter()
        .zip(&messages)
        .map(|(&(i, _), m)| parameters.ephemeral_secret(m, &items[i].0.public).into());
    let kernels = Zeroizing::new(secrets.collect::<Vec<Subgroup>>());
    let ends = curves.walk(&[key_walks(
        Side::A,
        Start::Standard(&kernels),
        &curves.standard_basis(Degree::Three),
    )]);
    let bases = Zeroizing::new(ends[0].iter().map(basis_of).collect::<Vec<_>>());
    // These curves are secret if a ciphertext is bad, so they get no search of their own.
    let again = Zeroizing::new(match parameters.compressed {
        true => encoding::compress_in(
            &*curves,
            Degree::Three,
            &frames.iter().zip(bases.iter()).collect::<Vec<_>>(),
        ),
        false => bases.iter().map(|basis| encoding::write_plain(&basis.points)).collect(),
    });
    let verdict = |(k, message): (usize, Secret)| {
        let i = good[k].0;
        (i, Mask::equal_bytes(&again[k], sent[i]), message)
    };
    messages.into_iter().enumerate().map(verdict).collect()
}

fn subgroups<'a>(secrets: impl Iterator<Item = &'a Scalar>) -> Zeroizing<Vec<Subgroup>> {
    Zeroizing::new(secrets.map(|&secret| secret.into()).collect())
}

/// Runs one batch for each scheme among the items, and answers in the order of the items.
fn by_scheme<T, R>(
    items: &[T],
    scheme: impl Fn(&T) -> Parameters,
    batch: impl Fn(Parameters, &[&T]) -> Vec<R>,
) -> Vec<R> {
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    while let Some(first) = results.iter().position(Option::is_none) {
        let parameters = scheme(&items[first]);
        let (group, slots): (Vec<_>, Vec<_>) =
            items.iter().zip(&mut results).filter(|(item, _)| scheme(item) == parameters).unzip();
        slots
            .into_iter()
            .zip(batch(parameters, &group))
            .for_each(|(slot, result)| *slot = Some(result));
    }
    results.into_iter().flatten().collect()
}
