"""The broken schemes, against the command's samples."""

import pickle

import pqinv
import pytest
from pqinv.insecure import Prover, PublicKey, SecretKey, Verifier


@pytest.fixture(scope="module")
def yoo(samples):
    return SecretKey.load(samples / "yoo.key")


def test_they_are_only_here(yoo):
    for call in (
        lambda: pqinv.SecretKey.generate("sike-p434"),
        lambda: pqinv.SecretKey.from_pem(yoo.to_pem()),
        lambda: pqinv.SecretKey.from_raw("yoo-p434", yoo.to_raw()),
        lambda: pqinv.PublicKey.from_pem(yoo.public_key.to_pem()),
        lambda: pqinv.PublicKey.from_raw("yoo-p434", yoo.public_key.to_raw()),
    ):
        with pytest.raises(ValueError, match="is broken.*pqinv.insecure"):
            call()


def test_sidh(samples, seed):
    alice = SecretKey.generate("sidh-p434", seed=seed)
    bob = pickle.loads(pickle.dumps(SecretKey.generate("sidh-p434", side="b", seed=seed)))
    secret = bytes.fromhex((samples / "sidh.secret").read_text())
    assert (alice.public_key.side, bob.public_key.side) == ("a", "b")
    assert alice.agree(bob.public_key) == bob.agree(alice.public_key.compressed()) == secret
    with pytest.raises(ValueError, match="side"):
        alice.agree(alice.public_key)
    with pytest.raises(TypeError, match="PublicKey"):
        alice.agree(bob)


@pytest.mark.parametrize("name", ["sike-p434", "sike-p434-compressed"])
def test_sike(name, samples, seed):
    sent = (samples / f"{name}.ct").read_bytes()
    secret = bytes.fromhex((samples / f"{name}.secret").read_text())
    assert PublicKey.load(samples / f"{name}.pub").encapsulate(seed=seed) == (sent, secret)
    assert SecretKey.load(samples / f"{name}.key").decapsulate(sent) == secret
    keys = SecretKey.generate_many(name, 9)
    ciphertexts, secrets = zip(*pqinv.encapsulate_many(key.public_key for key in keys))
    assert pqinv.decapsulate_many(zip(keys, ciphertexts)) == list(secrets)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("yoo-unruh", {"inversion": "single"}),
        ("yoo-fiat-shamir-compressed", {"transform": "fiat-shamir", "compress": True}),
    ],
)
def test_yoo(name, options, yoo, samples, seed):
    message = (samples / "message").read_bytes()
    signature = yoo.sign(message, seed=seed, **options)
    assert signature == (samples / f"{name}.sig").read_bytes()
    assert pqinv.inspect(signature).compressed == ("compress" in options)
    public = PublicKey.load(samples / "yoo-compressed.pub")
    assert public.verify_many([(message, signature), (b"", signature)]) == [True, False]


def test_encryption(samples):
    alice, bob = (SecretKey.load(samples / f"sidh-{side}.key") for side in "ab")
    ciphertext = bob.public_key.encrypt(b"attack at dawn")
    assert b"dawn" not in ciphertext
    assert bob.decrypt(ciphertext) == b"attack at dawn"
    with pytest.raises(ValueError, match="ciphertext"):
        bob.decrypt(ciphertext[:50])
    with pytest.raises(ValueError, match="side b"):
        alice.public_key.encrypt(b"")


def test_identification(yoo):
    prover = Prover(yoo, 64)
    verifier = Verifier(yoo.public_key, 64, prover.commitment)
    verifier.check(prover.respond(verifier.challenge))
    with pytest.raises(ValueError, match="one challenge"):
        prover.respond(verifier.challenge)

    impostor = Prover(SecretKey.generate("yoo-p434"), 64)
    verifier = Verifier(yoo.public_key, 64, impostor.commitment)
    with pytest.raises(pqinv.VerificationError):
        verifier.check(impostor.respond(verifier.challenge))


def test_identification_refuses_misuse(yoo):
    prover = Prover(yoo, 2)
    with pytest.raises(TypeError, match="pickle"):
        pickle.dumps(prover)
    with pytest.raises(ValueError, match="commitment"):
        Verifier(yoo.public_key, 64, prover.commitment)
    with pytest.raises(ValueError, match="rounds"):
        Prover(yoo, 0)
    with pytest.raises(ValueError, match="yoo key"):
        Prover(SecretKey.generate("bike-l1"), 1)
