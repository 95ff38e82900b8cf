"""Turns the assertions of a request into what its step expects."""

import re

from registry.descriptions.files.xml import Element
from registry.descriptions.formats.soapui.elements import (
    Unrunnable,
    child,
    children,
    enabled,
    name_of,
    text,
)
from registry.descriptions.formats.soapui.properties import Properties
from registry.descriptions.literal.selection import as_json_path, path_flaw
from registry.descriptions.model.suite import ANY_FAULT, Check, Step, Test

# SoapUI saves each of these two under the other's name.
NO_FAULT, FAULT = "SOAP Fault Assertion", "Not SOAP Fault Assertion"
SCHEMA = "Schema Compliance"
ALWAYS_CHECKED = ("SOAP Response", SCHEMA)
STATUSES = {"Valid HTTP Status Codes": False, "Invalid HTTP Status Codes": True}
TOKENS = {"Simple Contains": False, "Simple NotContains": True}
CDATA = re.compile(r"<!\[CDATA\[(.*)\]\]>", re.DOTALL)
PATHS: dict[str, Test] = {
    "XPath Match": "equals",
    "XQuery Match": "equals",
    "JsonPath Match": "equals",
    "JsonPath Count": "count",
    "JsonPath Existence Match": "exists",
    "JsonPath RegEx Match": "matches",
}


def add_assertions(step: Step, request: Element, properties: Properties, has_schema: bool) -> None:
    """A step that asserts nothing about faults passes with one, as in SoapUI."""
    assertions = enabled(children(request, "assertion"))
    kinds = [each.get("type", "") for each in assertions]
    if FAULT in kinds and NO_FAULT in kinds:
        raise Unrunnable("asserts both that there is a fault and that there is none")
    if SCHEMA in kinds and not has_schema:
        raise Unrunnable("asserts a schema, so it needs the service's OpenAPI document beside it")
    step.fault = ANY_FAULT if FAULT in kinds else None
    step.may_fault = FAULT not in kinds and NO_FAULT not in kinds
    for kind, assertion in zip(kinds, assertions, strict=True):
        settings = child(assertion, "configuration")
        if kind == "Response SLA Assertion":
            limit = seconds(properties.expand(text(settings, "SLA") or "200", inline=True))
            step.within = min(limit, step.within or limit) or None
        elif kind not in (*ALWAYS_CHECKED, FAULT, NO_FAULT):
            check = Check(
                place=step.place, test="equals", value="", name=name_of(assertion) or kind
            )
            if _fill(check, kind, settings, properties):
                step.checks += (check,)


def seconds(milliseconds: str) -> float:
    if not re.fullmatch(r"[0-9]{1,10}", milliseconds.strip()):
        raise Unrunnable("has a time that is not a fixed number of milliseconds")
    return int(milliseconds) / 1000


def _fill(check: Check, kind: str, settings: Element | None, properties: Properties) -> bool:
    """False for an assertion that was never filled in, which SoapUI passes over."""
    if kind in STATUSES:
        check.test, check.negated = "status", STATUSES[kind]
        check.value = properties.expand(text(settings, "codes"), inline=True).strip()
        return bool(check.value)
    if kind in TOKENS:
        is_pattern = text(settings, "useRegEx") == "true"
        check.test, check.negated = "matches" if is_pattern else "contains", TOKENS[kind]
        check.ignore_case = not is_pattern and text(settings, "ignoreCase") == "true"
        token = properties.expand(text(settings, "token"), inline=is_pattern)
        check.value = properties.ledger.passwords.hidden_in(token)
        return bool(check.value)
    if kind in PATHS:
        return _fill_path(check, kind, settings, properties)
    if kind == "GroovyScriptAssertion":
        if text(settings, "scriptText").strip():
            raise Unrunnable("has a script assertion, and scripts are never run")
        return False
    raise Unrunnable(f"has the assertion '{kind}', which is not supported")


def _fill_path(check: Check, kind: str, settings: Element | None, properties: Properties) -> bool:
    path, content = text(settings, "path").strip(), text(settings, "content")
    if not path or child(settings, "content") is None:
        return False
    if section := CDATA.fullmatch(content.strip()):  # how SoapUI shows a text that came in one
        content = section[1]
    path = properties.expand(path, inline=True)
    check.test, check.path = PATHS[kind], as_json_path(path) if "Json" in kind else path
    if flaw := path_flaw(check.path):
        is_query = kind == "XQuery Match"
        raise Unrunnable(
            "needs XQuery, which is not supported" if is_query else f"has a fault: {flaw}"
        )
    check.wildcards = check.test == "equals" and text(settings, "allowWildcards") == "true"
    if check.test in ("exists", "matches") and content.strip() not in ("true", "false"):
        raise Unrunnable(f"has the assertion '{check.name}', which expects neither true nor false")
    if check.test == "matches":
        check.value = properties.expand(text(settings, "regEx"), inline=True)
        check.negated = content.strip() == "false"
    else:
        passwords, field = (
            properties.ledger.passwords,
            re.split(r"[/.\n]", path.removesuffix("/text()"))[-1],
        )
        check.value = passwords.hidden_in(properties.expand(content))
        if check.test == "equals" and not check.wildcards and "(" not in field:
            check.value = passwords.hidden(field.rpartition(":")[2], check.value)
    return True
