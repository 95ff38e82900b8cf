import json
from pathlib import Path

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from certification.certificates.evidence import evidence_of
from certification.certificates.signing import key_set
from portal.cli.main import main
from tests.actors.providers import auditioned, owner, submitted  # noqa: F401

ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"


@pytest.fixture
def certificate(owner, examples, tmp_path, monkeypatch):  # noqa: F811
    endpoint = f"{examples.endpoint('postage')}?key=hush-hush"
    certificate = auditioned(submitted(owner, endpoint)).certificate
    monkeypatch.chdir(tmp_path)
    Path("keys.json").write_text(json.dumps(key_set()))
    Path("evidence.json").write_bytes(evidence_of(certificate))
    return certificate


def verify(token, *more):
    Path("certificate.jws").write_text(token)
    return main(["verify", "certificate.jws", "--keys", "keys.json", *more])


def test_offline_it_accepts_only_the_very_certificate_and_evidence(certificate, capsys):
    token, claims, kid = certificate.jws, certificate.claims, {"kid": certificate.key_id}
    assert verify(f"\ufeff{token[:70]}\r\n{token[70:]}\r\n", "--evidence", "evidence.json") == 0
    assert "Revocation was not checked" in capsys.readouterr().out
    assert main(["verify", "certificate.jws"]) == 2
    assert b"hush-hush" not in evidence_of(certificate)

    header, _, signature = token.split(".")
    stranger = ec.generate_private_key(ec.SECP256R1())
    brought = {"jwk": jwt.algorithms.ECAlgorithm.to_jwk(stranger.public_key(), as_dict=True)}
    changed = jwt.encode(claims | {"release": "9"}, None, "none").split(".")[1]
    for forged, complaint in (
        (f"{header}.{changed}.{signature}", "signature does not match"),
        (token[:-1] + ALPHABET[ALPHABET.index(token[-1]) ^ 1], "altered"),
        (token[:-10], "altered"),
        (jwt.encode(claims, None, "none", kid), "algorithm 'none'"),
        (jwt.encode(claims, "k" * 32, "HS256", kid), "algorithm 'HS256'"),
        (jwt.encode(claims, stranger, "ES256", kid | brought), "signature does not match"),
        (jwt.encode(claims, stranger, "ES256", {"kid": "other"}), "not in the key set"),
    ):
        assert verify(forged) == 1
        assert complaint in capsys.readouterr().out

    Path("evidence.json").write_bytes(evidence_of(certificate).replace(b"POST-1", b"POST-9"))
    assert verify(token, "--evidence", "evidence.json") == 1
