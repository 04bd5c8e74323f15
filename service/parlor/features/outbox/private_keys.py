"""Reading the private keys that an app gives, with which requests to providers are signed.

Each function returns the key as clean PEM text, or None if it is not of the kind that is asked for.
"""

from collections.abc import Container

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, EllipticCurvePrivateKey
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
)


def p256_key(text: str) -> str | None:
    """The kind in Apple's .p8 files."""
    key = _load(text, validate_rsa=False)  # That is slow, and an RSA key is refused in any case.
    if isinstance(key, EllipticCurvePrivateKey) and isinstance(key.curve, SECP256R1):
        return _pem_of(key)
    return None


def rsa_key(text: str, bits: Container[int]) -> str | None:
    key = _load(text, validate_rsa=True)
    return _pem_of(key) if isinstance(key, RSAPrivateKey) and key.key_size in bits else None


def _load(text: str, validate_rsa: bool) -> PrivateKeyTypes | None:
    """A key that has been through an environment variable often has its line breaks escaped."""
    pem = text.replace("\\n", "\n").encode()
    try:
        return load_pem_private_key(pem, None, unsafe_skip_rsa_key_validation=not validate_rsa)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        return None


def _pem_of(key: PrivateKeyTypes) -> str:
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode()
