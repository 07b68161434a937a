"""Computes NIST's known-answer file, as its PQCgenKAT_sign does. Run as a program, it rewrites the committed one."""

import ctypes
import re
import subprocess
import sys
from pathlib import Path

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from tools.generate.curves import Fp2
from tools.generate.primes import PRIMES

HERE = Path(__file__).resolve().parent
ANSWERS = HERE.parents[1] / "firmware/nist/PQCsignKAT_32.rsp"
#: The scheme at each level, and the sizes of its public key and its signature.
LEVELS = {1: ("signhd329", 84, 140), 3: ("signhd507", 128, 212), 5: ("signhd667", 168, 277)}
SECRET_BYTES, CASES = 32, 100
PRIME = next(prime for prime in PRIMES if prime.bits == 329)
RandomSource = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_ulonglong)


class Drbg:
    """SP 800-90A's CTR_DRBG on AES-256, without a derivation function."""

    def __init__(self, seed):
        self.key, self.counter = bytes(32), 0
        self.update(seed)

    def encrypt(self, data):
        first = ((self.counter + 1) % 2**128).to_bytes(16, "big")
        self.counter += -(-len(data) // 16)
        return Cipher(algorithms.AES(self.key), modes.CTR(first)).encryptor().update(data)

    def update(self, data):
        state = self.encrypt(data)
        self.key, self.counter = state[:32], int.from_bytes(state[32:], "big")

    def draw(self, size):
        output = self.encrypt(bytes(size))
        self.update(bytes(48))
        return output


class Harness:
    def __init__(self, level=1):
        self.scheme, self.public_bytes, self.signature_bytes = LEVELS[level]
        self.folder = folder = HERE.parents[1] / f"build/nist/{level}"
        options = [f"-DISOSIGN_SETS={self.scheme}", f"-DISOSIGN_NIST_LEVEL={level}"]
        subprocess.run(["cmake", "-S", HERE, "-B", folder, "-GNinja", *options], check=True)
        subprocess.run(["cmake", "--build", folder], check=True)
        self.library = ctypes.CDLL(str(folder / "libharness.so"))
        self.drbg = Drbg(bytes(48))
        self.source = RandomSource(lambda out, size: int(not ctypes.memmove(out, self.drbg.draw(size), size)))
        ctypes.c_void_p.in_dll(self.library, "random_source").value = ctypes.cast(self.source, ctypes.c_void_p).value

    def keypair(self):
        public, secret = ctypes.create_string_buffer(self.public_bytes), ctypes.create_string_buffer(SECRET_BYTES)
        assert self.library.crypto_sign_keypair(public, secret) == 0
        return public.raw, secret.raw

    def transform(self, name, data, key):
        """crypto_sign or crypto_sign_open, in place as pqm4 calls them. None if it fails."""
        buffer, size = ctypes.create_string_buffer(data, len(data) + self.signature_bytes), ctypes.c_ulonglong()
        status = getattr(self.library, name)(buffer, ctypes.byref(size), buffer, ctypes.c_ulonglong(len(data)), key)
        return None if status else buffer.raw[: size.value]

    def answers(self, cases):
        requests, text = Drbg(bytes(range(48))), f"# {self.scheme}\n\n"
        for count in range(cases):
            seed, message = requests.draw(48), requests.draw(33 * (count + 1))
            self.drbg = Drbg(seed)
            public, secret = self.keypair()
            signed = self.transform("crypto_sign", message, secret)
            assert self.transform("crypto_sign_open", signed, public) == message
            fields = {"count": count, "seed": seed, "mlen": len(message), "msg": message, "pk": public, "sk": secret}
            for name, value in (fields | {"smlen": len(signed), "sm": signed}).items():
                text += f"{name} = {value.hex().upper() if isinstance(value, bytes) else value}\n"
            text += "\n"
        return text


def commitment_of(signed):
    """The j-invariant of the curve that a signature starts with, up to conjugation. Frobenius joins conjugate curves,
    so responses from the two give as much away as two from one."""
    fields = int.from_bytes(bytes.fromhex(signed), "little")
    a = Fp2(PRIME.p, fields % 2**PRIME.bits, (fields >> PRIME.bits) % 2**PRIME.bits)
    j = (a * a - 3) ** 3 * 256 / (a * a - 4)
    return j.re, j.norm()


def answered_twice(old, new):
    """The commitments that two files of answers both have, with different responses. Each would give a key away."""
    first, second = ({commitment_of(sm): sm for sm in re.findall("^sm = (.*)", text, re.M)} for text in (old, new))
    return [commitment for commitment in first.keys() & second.keys() if first[commitment] != second[commitment]]


if __name__ == "__main__":
    answers = Harness().answers(CASES)
    if answered_twice(ANSWERS.read_text(), answers):
        sys.exit(
            "The same entropy now gives the same commitment another response: change SAMPLER in firmware/nist/sign.c."
        )
    ANSWERS.write_text(answers)
