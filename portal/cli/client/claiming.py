"""Finds, changes or makes the service that `audition submit` names."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from certification.engine.credentials.reading import load_credentials
from certification.engine.credentials.sections import PEM_MARK
from portal.cli.remote import Portal, files_at
from portal.cli.status import UsageError
from portal.network.policy import ANYWHERE
from registry.descriptions.files.bundle import Bundle, read_file
from registry.descriptions.files.documents import text_of
from registry.descriptions.problems import did_you_mean
from registry.descriptions.wording import printable, series

CLAIMED = ("endpoint", "release", "profile", "binding")
PEM_KEYS = ("certificate", "key", "ca")


class Claim:
    """What the command line says of the service. What it leaves out stays as it is."""

    def __init__(self, portal: Portal, arguments: argparse.Namespace) -> None:
        self.portal, self.arguments = portal, arguments
        if arguments.paths and arguments.standard:
            raise UsageError("Give either your own specification's files, or --standard.")
        if arguments.version and not arguments.standard:
            raise UsageError("--version needs --standard, the name of the body's specification.")
        self.files = files_at(arguments.paths) if arguments.paths else []
        self.version = self._version() if arguments.standard else None
        given = {name: getattr(arguments, name) for name in (*CLAIMED, "side_effects")} | {
            "version": self.version,
            "params": dict(arguments.param) or None,
            "credentials": arguments.credentials and _credentials(arguments.credentials),
        }
        self.fields = {name: each for name, each in given.items() if each is not None}

    def existing(self) -> Any:
        """By its name or id; or without one, by its endpoint and specification."""
        own, named = list(self.portal.each("services/?mine=true")), self.arguments.service
        if named:
            found = [each for each in own if named in (each["id"], each["name"])]
        else:
            found = [e for e in own if e["endpoint"] == self.arguments.endpoint and self._fits(e)]
        if not (found or (self.arguments.endpoint and (self.files or self.version))):
            advice = did_you_mean(named or "", [each["name"] for each in own])
            start = f"You have no service '{named}'.{advice}" if named else "Name a --service."
            raise UsageError(f"{start} A new one needs --endpoint, and files or --standard.")
        return _only(found, "services", "--service") if found else None

    def create(self, wishes: dict[str, Any]) -> Any:
        fields = {"name": self.arguments.service or "", **self.fields, **wishes}
        return self._send("services/", fields, "POST")

    def amend(self, service: Any) -> Any:
        changed = [
            name for name in CLAIMED if self.fields.get(name, service[name]) != service[name]
        ]
        changed += [] if self._fits(service) else ["specification"]
        if changed and service["status"] in ("listed", "suspended") and not self.arguments.revoke:
            raise UsageError(
                printable(f"A new {series(changed)} revokes the certificate of {service['name']}. ")
                + "Add --revoke to go ahead, or name another --service."
            )
        if not (self.fields or self.files):
            return service
        return self._send(f"services/{service['id']}/", self.fields, "PATCH")

    def certifier(self, service: Any) -> str:
        named = self.arguments.certifier
        if not (version := self.version or (service and (service["version"] or {}).get("id"))):
            raise UsageError("A certifier reviews a claim of a body's specification only.")
        standard = self.portal.get(f"versions/{version}/")["standard"]["id"]
        accepted = self.portal.get(f"standards/{standard}/")["certifiers"]
        if not (found := [each for each in accepted if named in (each["id"], each["name"])]):
            names = series(each["name"] for each in accepted) or "none"
            raise UsageError(printable(f"The body accepts no '{named}'. It accepts: {names}."))
        return str(_only(found, "certifiers", "--certifier")["id"])

    def _fits(self, service: Any) -> bool:
        claimed = service["version"] and service["version"]["id"]
        if self.files:
            return not claimed and service["specification"]["digest"] == Bundle(self.files).digest
        return self.version in (None, claimed)

    def _send(self, path: str, fields: dict[str, Any], method: str) -> Any:
        if self.files:
            return self.portal.upload(path, fields, self.files, method)
        return self.portal.send(path, fields, method)

    def _version(self) -> str:
        named, number = self.arguments.standard, self.arguments.version
        every = list(self.portal.each("standards/"))
        found = [e for e in every if named.casefold() in (e["id"], e["name"].casefold())]
        if not found:
            advice = did_you_mean(named, [each["name"] for each in every])
            raise UsageError(printable(f"No body has published '{named}'.{advice}"))
        versions = _only(found, "standards", "--standard")["versions"]
        published = [each for each in versions if each["stage"] == "published"]
        chosen = [each for each in versions if each["number"] == number] if number else published
        if len(chosen) != 1:
            numbers = series((each["number"] for each in published), "or") or "none is published"
            raise UsageError(printable(f"Give --version for {named}: {numbers}."))
        return str(chosen[0]["id"])


def _only(found: Iterable[Any], what: str, option: str) -> Any:
    first, *others = found
    if others:
        ids = series((each["id"] for each in (first, *others)), "or")
        raise UsageError(f"Several {what} fit. Give {option} an id: {ids}.")
    return first


def _credentials(path: Path) -> Any:
    """With the PEM files that they name, since the portal cannot read this disk."""
    load_credentials(path, token_policy=ANYWHERE)  # names the line of any fault

    def inlined(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: inlined(name, each) for name, each in value.items()}
        is_path = key in PEM_KEYS and value and PEM_MARK not in value
        return text_of(value, read_file(path.parent / value)) if is_path else value

    return inlined("", yaml.load(text_of(str(path), read_file(path)), yaml.CBaseLoader))
