"""The part of the provider's form that takes credentials. No secret goes back to the browser."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from certification.engine.credentials.sections import MAX_CHARACTERS
from certification.runs.supplies import verify_credentials
from portal.accounts.models import User
from portal.accounts.sealing import WrongKey, seal, unseal

LONGEST_PEM = 100_000
UNSUGGESTED = {"autocomplete": "off", "spellcheck": "false"}


class SecretArea(forms.Textarea):
    def format_value(self, value: Any) -> None:
        return None


def _text(label: str, hint: str = "", widget: forms.Widget | None = None) -> forms.Field:
    most = LONGEST_PEM if isinstance(widget, forms.Textarea) else MAX_CHARACTERS
    widget = widget or forms.TextInput(UNSUGGESTED)
    return forms.CharField(
        label=label, help_text=hint, widget=widget, required=False, strip=False, max_length=most
    )


def _secret(label: str, hint: str = "") -> forms.Field:
    return _text(label, hint, forms.PasswordInput({"autocomplete": "new-password"}))


def _pem(label: str, hint: str) -> forms.Field:
    return _text(label, hint, SecretArea({"rows": 3, **UNSUGGESTED}))


def _choice(label: str, **choices: str) -> forms.Field:
    first = next(iter(choices))
    return forms.ChoiceField(
        label=label, choices=list(choices.items()), initial=first, required=False
    )


@dataclass(frozen=True)
class Kind:
    """The keys of `fields` are those of a credentials file. An empty one is the whole value."""

    label: str
    fields: dict[str, forms.Field]
    soap_only: bool = False


LOGIN = {"username": _text("User name"), "password": _secret("Password")}
IDENTITY = {
    "certificate": _pem("Certificate", "As PEM, with its chain."),
    "key": _pem("Private key", "As PEM."),
    "passphrase": _secret("Passphrase", "Only if the key is encrypted."),
}
KINDS = {
    "basic": Kind("Basic", LOGIN),
    "bearer": Kind("Bearer token", {"": _secret("Token")}),
    "api_key": Kind(
        "API key",
        {
            "in": _choice("Sent in", header="A header", query="The query", cookie="A cookie"),
            "name": _text("Key's name", "Such as X-API-Key."),
            "value": _secret("Key's value"),
        },
    ),
    "oauth2": Kind(
        "OAuth 2",
        {
            "token_url": _text("Token URL", "For the client credentials grant."),
            "client_id": _text("Client ID"),
            "client_secret": _secret("Client secret"),
            "scope": _text("Scope", "Optional."),
            "audience": _text("Audience", "Optional."),
        },
    ),
    "client_certificate": Kind("Client certificate", IDENTITY),
    "ca": Kind("Private CA", {"": _pem("CA certificates", "As PEM. They vouch for the endpoint.")}),
    "username_token": Kind(
        "WS-Security UsernameToken",
        {
            **LOGIN,
            "password_type": _choice("Password is sent as", text="Text", digest="A digest"),
            "timestamp": _choice("Timestamp", true="Included", false="Left out"),
        },
        soap_only=True,
    ),
    "signature": Kind(
        "WS-Security X.509 signature",
        {
            **IDENTITY,
            "algorithm": _choice("Digest", sha256="SHA-256", sha512="SHA-512", sha1="SHA-1"),
        },
        soap_only=True,
    ),
}


class CredentialsForm(forms.Form):
    """A stored kind stays while it is ticked and left blank.

    It is replaced whole or not at all, so a stored secret cannot be pointed at a new token URL.
    """

    held = forms.CharField(required=False, widget=forms.HiddenInput)  # typed secrets, sealed

    def __init__(self, user: User, stored: dict[str, Any], data: Any) -> None:
        super().__init__(data and self._with_held(user, data), label_suffix="")
        self.user, self.stored, self.carried = user, stored, stored
        self.credentials: dict[str, Any] = {}
        for name, kind in KINDS.items():
            self.fields[f"use-{name}"] = forms.BooleanField(
                label=kind.label, required=False, initial=name in stored
            )
            self.fields |= {_name(name, key): deepcopy(each) for key, each in kind.fields.items()}

    def kinds(self) -> list[dict[str, Any]]:
        return [
            {
                "switch": self[f"use-{name}"],
                "fields": [self[_name(name, key)] for key in kind.fields],
                "stored": name in self.carried,
                "soap_only": kind.soap_only,
            }
            for name, kind in KINDS.items()
        ]

    def clean(self) -> None:
        for name in KINDS:
            if self.cleaned_data[f"use-{name}"] and not self.errors:
                self._take(name)
        try:
            verify_credentials({} if self.errors else self.credentials)
        except ValidationError as error:
            field = (error.code or "").replace(".", "-")
            self.add_error(field if field in self.fields else None, error.messages)

    def hold_secrets(self) -> None:
        """Lets the next try go without typing them again."""
        secrets = {
            field.name: field.data
            for field in self
            if field.data and isinstance(field.field.widget, forms.PasswordInput | SecretArea)
        }
        for name in secrets:
            self.fields[name].widget.attrs["placeholder"] = "Kept. Type to replace it."
        self.data = {**self.data, "held": seal([str(self.user.pk), secrets]) if secrets else ""}

    def _take(self, name: str) -> None:
        fields = {key: self[_name(name, key)] for key in KINDS[name].fields}
        if any(each.data and each.data != each.initial for each in fields.values()):
            typed = {key: self.cleaned_data[each.name] for key, each in fields.items()}
            self.credentials[name] = typed.get("", typed)
        elif name in self.carried:
            self.credentials[name] = self.carried[name]
        else:
            moved = "Stored credentials do not follow an endpoint to another host or port. "
            message = f"Fill in the fields for {KINDS[name].label}, or untick it."
            self.add_error(None, moved * (name in self.stored) + message)

    @staticmethod
    def _with_held(user: User, data: Any) -> dict[str, str]:
        typed = {key: data[key] for key in data if data[key]}
        with suppress(WrongKey, ValueError, TypeError):
            owner, secrets = unseal(typed.get("held", ""))
            return {**secrets, **typed} if owner == str(user.pk) else typed
        return typed


def _name(kind: str, key: str) -> str:
    return f"{kind}-{key}" if key else kind
