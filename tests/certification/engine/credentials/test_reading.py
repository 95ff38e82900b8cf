import pickle

import pytest

from certification.engine.credentials.reading import (
    InvalidCredentials,
    load_credentials,
    read_credentials,
)
from registry.descriptions.problems import SpecificationError
from tests.certification.engine.credentials.support import Holder


@pytest.fixture
def load(tmp_path):
    def loaded(text, encoding="utf-8"):
        (tmp_path / "c.yaml").write_text(text, encoding)
        return load_credentials(tmp_path / "c.yaml")

    return loaded


@pytest.mark.parametrize("password", ["+1.50", "007", "null", "True", "1e3"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_password_is_taken_as_it_was_typed(load, password, encoding):
    text = f"basic:\r\n  username: ann\r\n  password: {password}\r\n"
    assert load(text, encoding).basic.password == password


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", "c.yaml: this must hold one mapping"),
        ("hunter2", "c.yaml:1: the top level must be a mapping"),
        ("baerer: hunter2", "c.yaml:1: the top level has no key 'baerer'. Did you mean 'bearer'?"),
        ("\nbearer:", "c.yaml:2: 'bearer' is empty."),
        ("bearer: *hunter2", "c.yaml:1: a value that starts with * must be in quotes."),
        ('bearer: "hunter2\\nX: y"', "c.yaml:1: 'bearer' holds a line break"),
        ("bearer: a\nbearer: hunter2", "c.yaml:2: 'bearer' is given twice."),
        ("bearer: hunter2\nbasic: {}", "c.yaml:2: 'bearer' fills the Authorization header"),
        ("\nbasic:\n  username: ann", "c.yaml:2: 'basic' needs 'password'."),
        ("basic: {username: a, password:hunter2}", "c.yaml:1: 'basic' has no such key."),
        ("api_key:\n- {name: a, value: b}\n- {in: body}", "c.yaml:3: 'in' is header, query or"),
        ("api_key: {name: Host, value: hunter2}", "cannot be the name of a key's header"),
        ("oauth2:\n  token_url: http://a:hunter2@b/", "c.yaml:2: 'token_url' must be an http"),
        ("ca: hunter2", "c.yaml:1: 'ca' is neither PEM text nor a file's path"),
        ("ca: ~hunter2/ca.pem", "c.yaml:1: 'ca' is neither PEM text nor a file's path"),
        ("ca: -----BEGIN CERTIFICATE----- hunter2", "'ca' holds no whole certificate"),
    ],
)
def test_an_error_names_the_line_and_repeats_no_secret(load, text, error):
    with pytest.raises(SpecificationError) as raised:
        load(text)
    assert error in str(raised.value)
    assert "hunter2" not in str(raised.value)


def test_a_mapping_from_a_form_never_reads_a_path(tmp_path, authority):
    (path := tmp_path / "ca.pem").write_text(authority.certificate)
    with pytest.raises(InvalidCredentials, match="must be PEM text"):
        read_credentials({"ca": str(path)})
    assert read_credentials({"ca": "ca.pem"}, folder=tmp_path).ca.decode() == authority.certificate


def test_a_faulty_identity_is_refused_at_the_field_at_fault(authority):
    own = Holder("client", authority)
    faults = [
        ("key", "does not belong", {"key": authority.key}),
        ("key", "is missing", {"key": ""}),
        ("passphrase", "needs 'passphrase'", {"key": own.locked_key(b"a")}),
        ("passphrase", "does not open", {"key": own.locked_key(b"a"), "passphrase": "b"}),
        ("certificate", "expired on", Holder("old", authority, days=-1).identity),
    ]
    for key, message, change in faults:
        with pytest.raises(InvalidCredentials, match=message) as raised:
            read_credentials({"signature": own.identity | change})
        assert raised.value.keys == ("signature", key)


def test_credentials_survive_pickling_and_show_no_secret(authority):
    user = {"username": "ann", "password": "hunter2"}
    credentials = read_credentials(
        {
            "basic": user,
            "username_token": user,
            "api_key": {"name": "key", "value": "hunter2"},
            "client_certificate": authority.identity,
            "signature": authority.identity,
        }
    )
    assert pickle.loads(pickle.dumps(credentials)) == credentials
    assert "hunter2" not in repr(credentials)
    assert "PRIVATE" not in repr(credentials)
