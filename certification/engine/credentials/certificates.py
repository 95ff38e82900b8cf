"""Checks certificates and keys as they are given, since TLS itself says little of what is wrong."""

from datetime import UTC, datetime

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes

from certification.engine.credentials.model import Identity
from certification.engine.credentials.sections import Section

PEM = serialization.Encoding.PEM


def read_authorities(section: Section, key: str) -> bytes:
    return b"".join(each.public_bytes(PEM) for each in _certificates(section, key))


def read_identity(section: Section, signs_xml: bool = False) -> Identity:
    """Without `key`, the key is beside the certificate. The chain may come in any order."""
    chain = _certificates(section, "certificate")
    key = _private_key(section)
    if signs_xml and not isinstance(key, RSAPrivateKey | EllipticCurvePrivateKey):
        section.refuse("key", "a signature needs an RSA or an elliptic-curve (ECDSA) key.")
    chain.sort(key=lambda each: each.public_key() != key.public_key())
    if chain[0].public_key() != key.public_key():
        section.refuse("key", "this key does not belong to the certificate.")
    if (end := chain[0].not_valid_after_utc) < datetime.now(UTC):
        section.refuse("certificate", f"this certificate expired on {end:%Y-%m-%d}. Renew it.")
    return Identity(
        certificate=b"".join(each.public_bytes(PEM) for each in chain),
        key=key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()),
    )


def _certificates(section: Section, key: str) -> list[x509.Certificate]:
    try:
        return x509.load_pem_x509_certificates(section.pem(key))
    except (ValueError, x509.InvalidVersion):
        section.refuse(key, f"'{key}' holds no whole certificate. Copy it with its BEGIN and END.")


def _private_key(section: Section) -> PrivateKeyTypes:
    pem = section.pem("key" if section.values.get("key") else "certificate")
    if b"PRIVATE KEY-----" not in pem:
        section.refuse("key", "the private key is missing. Give it as 'key'.")
    is_locked = b"ENCRYPTED" in pem
    passphrase = section.text("passphrase", required=is_locked).encode()
    try:
        return serialization.load_pem_private_key(pem, passphrase if is_locked else None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        if is_locked:
            section.refuse("passphrase", "this passphrase does not open the key.")
        section.refuse("key", "this key cannot be read. Copy it whole, as PEM.")
