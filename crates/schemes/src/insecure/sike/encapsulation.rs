//! Encapsulation, and decapsulation with implicit rejection.

use super::{Parameters, PublicKey, Secret, SecretKey, subgroups};
use crate::insecure::sidh::{Side, basis_of, key_walks, shared_walks};
use crate::insecure::{encoding, encryption::mask};
use crate::{Context, Error, batch::on_good, error::check_len, seed::random};
use alloc::vec::Vec;
use pqinv_cpu::{Mask, declassify};
use pqinv_isogeny::{Basis, Degree, Start, Subgroup};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

/// A ciphertext and its shared secret for each key.
pub fn encapsulate(
    cx: Context<'_>,
    keys: &[&PublicKey],
    rng: &mut (impl CryptoRng + ?Sized),
) -> Vec<(Vec<u8>, Zeroizing<Vec<u8>>)> {
    let messages: Vec<_> =
        keys.iter().map(|key| random(key.parameters.shared_secret_len(), rng)).collect();
    let items: Vec<_> = keys.iter().copied().zip(&messages).collect();
    by_scheme(&items, |item| item.0.parameters, |parameters, items| seal(cx, parameters, items))
}

/// Encrypts each message to its key, with an ephemeral key that the two fix.
fn seal(
    cx: Context<'_>,
    parameters: Parameters,
    items: &[(&PublicKey, &Secret)],
) -> Vec<(Vec<u8>, Secret)> {
    let curves = cx.curves(parameters.prime);
    let secrets = items.iter().map(|(key, message)| parameters.ephemeral_secret(message, key));
    let secrets = Zeroizing::new(secrets.collect::<Vec<_>>());
    let (kernels, other) = (subgroups(secrets.iter()), curves.standard_basis(Degree::Three));
    let theirs: Vec<_> = items.iter().map(|item| &item.0.basis).zip(secrets.iter()).collect();
    let ends = curves.walk(&[
        key_walks(Side::A, Start::Standard(&kernels), &other),
        shared_walks(Side::A, Start::Bases(&theirs)),
    ]);
    let ephemerals = parameters.publish(&*curves, Degree::Three, &ends[0]);
    let finish = |(i, (_, mut ciphertext)): (usize, (Basis, Vec<u8>))| {
        let (message, j) = (items[i].1, &ends[1][i].j);
        ciphertext.extend_from_slice(&mask(&j.to_bytes(), message));
        // It is sent.
        declassify(&mut ciphertext[..]);
        let secret = parameters.shared_secret(message, &ciphertext);
        (ciphertext, secret)
    };
    ephemerals.into_iter().enumerate().map(finish).collect()
}

/// The shared secret of each ciphertext. Only a wrong length is an error: any other bad ciphertext
/// is rejected implicitly, and gives a secret that its sender cannot know.
pub fn decapsulate(
    cx: Context<'_>,
    items: &[(&SecretKey, &[u8])],
) -> Vec<Result<Zeroizing<Vec<u8>>, Error>> {
    let scheme = |item: &(&SecretKey, &[u8])| item.0.public.parameters;
    let sized =
        |item: &(&SecretKey, &[u8])| check_len("ciphertext", item.1, scheme(item).ciphertext_len());
    let items: Vec<_> = items.iter().map(|item| sized(item).map(|()| *item)).collect();
    on_good(&items, |items| {
        let items: Vec<_> = items.iter().map(|item| **item).collect();
        let secrets = by_scheme(&items, scheme, |parameters, items| open(cx, parameters, items));
        secrets.into_iter().map(Ok::<_, Error>).collect()
    })
}

/// Hashes each ciphertext with its message if it is honest, and otherwise with the key's s.
fn open(cx: Context<'_>, parameters: Parameters, items: &[(&SecretKey, &[u8])]) -> Vec<Secret> {
    let mut messages: Vec<_> = items.iter().map(|(key, _)| key.fallback.clone()).collect();
    for (i, honest, message) in decrypt(cx, parameters, items) {
        for (kept, byte) in messages[i].iter_mut().zip(message.iter()) {
            *kept = honest.select((*byte).into(), (*kept).into()) as u8;
        }
    }
    let pairs = messages.iter().zip(items);
    pairs.map(|(message, (_, ciphertext))| parameters.shared_secret(message, ciphertext)).collect()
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

/// Runs one batch for each scheme among the items, and answers in the order of the items.
fn by_scheme<T: Copy, R>(
    items: &[T],
    scheme: impl Fn(&T) -> Parameters,
    batch: impl Fn(Parameters, &[T]) -> Vec<R>,
) -> Vec<R> {
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    while let Some(first) = results.iter().position(Option::is_none) {
        let parameters = scheme(&items[first]);
        let (group, slots): (Vec<T>, Vec<_>) = items
            .iter()
            .copied()
            .zip(&mut results)
            .filter(|(item, _)| scheme(item) == parameters)
            .unzip();
        slots
            .into_iter()
            .zip(batch(parameters, &group))
            .for_each(|(slot, result)| *slot = Some(result));
    }
    results.into_iter().flatten().collect()
}
