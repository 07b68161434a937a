"""The C library in other projects: NIST's interface, and the example bootloader on the bare port."""

import ctypes
import hashlib
import os
import subprocess
import sys

import pytest

import isosign
from library.nist_answers import ANSWERS, CASES, HERE, LEVELS, PRIME, Drbg, Harness, answered_twice
from support.symbols import foreign_symbols

SWEEP = bool(os.environ.get("ISOSIGN_SWEEP"))
ROOT = HERE.parents[1]


@pytest.fixture(scope="module")
def harness():
    return Harness()


def test_the_generator_gives_the_seed_that_opens_every_nist_file():
    assert Drbg(bytes(range(48))).draw(48).hex().upper().startswith("061550234D158C5EC95595FE04EF7A25")


def test_the_known_answers_are_reproduced(harness):
    assert harness.answers(CASES) == ANSWERS.read_text()


def test_an_altered_or_short_message_does_not_open(harness):
    public, secret = harness.keypair()
    signed = harness.transform("crypto_sign", b"message", secret)
    for altered in (
        signed[:-1],
        signed + b"!",
        bytes([signed[0] ^ 1]) + signed[1:],
        signed[: harness.signature_bytes - 1],
        b"",
    ):
        assert harness.transform("crypto_sign_open", altered, public) is None


def test_a_change_of_sampler_that_keeps_the_commitments_is_noticed():
    answers = ANSWERS.read_text()
    resampled = answers.replace("\n\ncount = 1\n", "00\n\ncount = 1\n")
    assert (answered_twice(answers, answers), len(answered_twice(answers, resampled))) == ([], 1)


def test_a_change_of_sampler_that_conjugates_a_commitment_is_noticed():
    answers = ANSWERS.read_text()
    signed = answers.split("\nsm = ")[1].split()[0]
    fields = int.from_bytes(bytes.fromhex(signed), "little")
    real = fields % 2**PRIME.bits
    conjugate = (fields - real + (PRIME.p - real)).to_bytes(len(signed) // 2, "little")  # -conj(A), of conj(A)'s curve
    assert len(answered_twice(answers, answers.replace(signed, conjugate.hex().upper()))) == 1


def test_the_entropy_of_a_known_answer_does_not_repeat_the_commitment_of_0_1_0():
    old = (ROOT / "tests/released/0.1.0/first_known_answer.rsp").read_text()
    request = old[: old.index("\nsm = ")]
    assert ANSWERS.read_text().startswith(request)
    assert answered_twice(old, ANSWERS.read_text()) == []


@pytest.mark.parametrize("level", LEVELS if SWEEP else [1])
def test_the_host_verifies_what_the_library_signs(level):
    harness = Harness(level)
    assert foreign_symbols(harness.folder) == []
    public, secret = harness.keypair()
    key = isosign.PublicKey("library", harness.scheme, "sign", public)
    signed = harness.transform("crypto_sign", b"message", secret)
    signature = isosign.Signature(key.scheme, key.fingerprint, signed[: harness.signature_bytes])
    isosign.verify(key, b"message", signature)
    with pytest.raises(isosign.Rejected):
        isosign.verify(key, b"massage", signature)


@pytest.mark.parametrize("split", [0, 1, 63, 64, 65])
def test_the_hash_is_sha256_at_every_length(harness, split):
    state, digest = ctypes.create_string_buffer(128), ctypes.create_string_buffer(32)
    for size in range(260):
        message = bytes(i % 251 for i in range(size))
        harness.library.isosign_hash_start(state)
        for piece in (message[:split], message[split:]):
            harness.library.isosign_hash_update(state, piece, ctypes.c_size_t(len(piece)))
        harness.library.isosign_hash_finish(state, digest)
        assert digest.raw == hashlib.sha256(message).digest()


def test_the_bootloader_accepts_only_signed_updates_that_are_not_older(tmp_path):
    example, folder = ROOT / "examples/bootloader", ROOT / "build/bootloader"
    outcomes = {
        "version 1.9": "accepted",
        "version 1.10": "accepted",
        "version 1.9.7": "older",
        "version 1.10.0": "accepted",
        "": "not a version",
        "version 65536": "not a version",
        "version 3": "rejected",  # Its comment is edited below,
        "version 4": "rejected",  # and this one's content.
        "version 2": "accepted",
    }
    updates = {comment: tmp_path / f"{index}.bin" for index, comment in enumerate(outcomes)}
    with isosign.connect(f"native:{tmp_path}/state") as signer:
        signer.init()
        signer.keygen("release", "signhd507" if SWEEP else "signhd329").save(tmp_path / "release.pub")
        for comment, update in updates.items():
            update.write_bytes(bytes(range(256)))
            text = signer.sign("release", update, comment=comment).text()
            update.with_suffix(".bin.isig").write_text(text.replace("version+3", "version+5"))
    updates["version 4"].write_bytes(b"altered")
    options = ["-GNinja", "--toolchain", ROOT / "cmake/aarch64.cmake", f"-DRELEASE_KEY={tmp_path}/release.pub"]
    subprocess.run(["cmake", "-S", example, "-B", folder, *options], check=True)
    subprocess.run(["cmake", "--build", folder], check=True)
    assert foreign_symbols(folder) == []

    command = [sys.executable, example / "send.py", folder / "bootloader.elf", *updates.values()]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    for answer, expected in zip(result.stdout.splitlines(), outcomes.values(), strict=True):
        assert expected in answer
