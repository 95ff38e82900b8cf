"""A certificate authority, a TLS server and a small guarded service."""

import json
import ssl
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import yaml
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from certification.engine.verdicts.canned_answers import NOWHERE
from portal.cli.main import main
from portal.demo.examples.server import LoopbackServer
from tests.support.servers import _Handler

PEM = serialization.Encoding.PEM
OK = 200, "application/json", "{}"
UNAUTHORISED = 401, "application/json", "{}"


class Holder:
    """A key with its certificate. Without an issuer, it is an authority."""

    def __init__(self, name, issuer=None, key=None, days=1):
        self.private = key or ec.generate_private_key(ec.SECP256R1())
        self.name = x509.Name.from_rfc4514_string(f"CN={name}")
        now, address = datetime.now(UTC), x509.IPAddress(ip_address("127.0.0.1"))
        certificate = (
            x509.CertificateBuilder()
            .subject_name(self.name)
            .issuer_name((issuer or self).name)
            .public_key(self.private.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - timedelta(days=9))
            .not_valid_after(now + timedelta(days=days))
            .add_extension(x509.BasicConstraints(ca=not issuer, path_length=None), critical=True)
            .add_extension(x509.SubjectAlternativeName([address]), critical=False)
            .sign((issuer or self).private, hashes.SHA256())
        )
        self.certificate = certificate.public_bytes(PEM).decode()
        self.key = self.locked_key(b"")
        self.identity = {"certificate": self.certificate, "key": self.key}

    def locked_key(self, passphrase):
        lock = passphrase and serialization.BestAvailableEncryption(passphrase)
        lock = lock or serialization.NoEncryption()
        return self.private.private_bytes(PEM, serialization.PrivateFormat.PKCS8, lock).decode()


class _SecureServer(LoopbackServer):
    def get_request(self):
        connection, address = super().get_request()
        return self.context.wrap_socket(connection, server_side=True), address


@contextmanager
def serve_mutual_tls(handler, authority, folder, version=ssl.TLSVersion.TLSv1_3):
    own = Holder("service", authority)
    (pem := folder / "service.pem").write_text(own.certificate + own.key)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    context.load_verify_locations(cadata=authority.certificate)
    context.verify_mode, context.maximum_version = ssl.CERT_REQUIRED, version
    server = _SecureServer(0, _Handler)
    server.handler, server.context = handler, context
    with server:
        yield f"https://127.0.0.1:{server.port}"


def openapi(*parameters):
    page = {"name": "page", "in": "query", "schema": {"type": "integer", "minimum": 1}}
    content = {"application/json": {"schema": {"type": "object"}}}
    operation = {
        "operationId": "listNotes",
        "parameters": [page, *parameters],
        "responses": {"default": {"description": "Any", "content": content}},
    }
    info = {"title": "Notes", "version": "1"}
    return json.dumps({"openapi": "3.0.3", "info": info, "paths": {"/notes": {"get": operation}}})


def answer(call):
    """A service that said the same even to an unknown path could not pass."""
    return (404, "application/json", "{}") if NOWHERE in call.path else OK


def guarded(admits):
    return lambda call: answer(call) if admits(call) else UNAUTHORISED


@dataclass
class Outcome:
    status: int
    report: dict
    told: str  # the terminal and both reports


def run(folder, capsys, endpoint, credentials, *options, interface=None, source=None):
    (folder / "interface").write_text(interface or openapi())
    words = ["run", source or folder / "interface", "--endpoint", endpoint, "--max-calls", 60]
    words += ["--json", folder / "report.json", "--junit", folder / "report.xml", *options]
    if credentials:
        (folder / "credentials.yaml").write_text(yaml.safe_dump(credentials))
        words += ["--credentials", folder / "credentials.yaml"]
    status = main(list(map(str, words)))
    printed = "".join(capsys.readouterr())
    assert (folder / "report.json").exists(), printed
    report, junit = ((folder / f"report.{kind}").read_text() for kind in ("json", "xml"))
    assert report, printed
    return Outcome(status, json.loads(report), printed + report + junit)
