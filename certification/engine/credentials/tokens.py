"""Access tokens from OAuth 2's client credentials grant (RFC 6749, section 4.4)."""

import json
import re
from base64 import b64encode
from contextlib import suppress
from dataclasses import replace
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any
from urllib.parse import quote_plus, urlencode

import certifi

from certification.engine.credentials.masking import Mask
from certification.engine.credentials.model import CredentialError, OAuth2
from certification.engine.options import Options
from portal.network.client import fetch
from portal.network.messages import Request, Response, Tls
from registry.descriptions.wording import clipped

MAX_ANSWER_BYTES = 1 << 16
EARLY_SECONDS = 60
SECONDS_AFTER_FAILURE = 5
USUAL_CALLS_IN_FLIGHT = 8
FORM_HEADERS = ("Content-Type: application/x-www-form-urlencoded", "Accept: application/json")
TOKEN = re.compile(r"[!-~]+")


def basic_value(username: str, password: str) -> str:
    return b64encode(f"{username}:{password}".encode()).decode()


class Tokens:
    """Each token that is fetched is added to `mask`."""

    def __init__(self, grant: OAuth2, options: Options, tls: Tls | None, mask: Mask) -> None:
        self._grant, self._timeout, self._mask = grant, options.timeout, mask
        self._policy = grant.policy or options.policy
        if tls and tls.ca:  # a private service may well take its tokens from a public issuer
            tls = replace(tls, ca=tls.ca + Path(certifi.where()).read_bytes())
        self._tls = tls
        self._in_flight = options.concurrency or USUAL_CALLS_IN_FLIGHT
        self._token = self._failure = ""
        self._due = -inf
        self._secret_in_body = False
        self._is_second_try = False
        self._unrejected = 0  # calls that carried this token, less those answered with 401

    def current(self) -> str:
        if monotonic() >= self._due:
            try:
                self._renew()
            except CredentialError as error:
                self._failure, self._due = str(error), monotonic() + SECONDS_AFTER_FAILURE
        if self._failure:
            raise CredentialError(self._failure)
        self._unrejected += 1
        return self._token

    def rejected(self) -> None:
        """A token that replaced a rejected one is itself replaced only if it has worked."""
        self._unrejected -= 1
        has_worked = self._unrejected >= self._in_flight
        if not self._failure and (has_worked or not self._is_second_try):
            self._due, self._is_second_try = -inf, True

    def _renew(self) -> None:
        self._is_second_try &= self._due == -inf
        asked = monotonic()
        response = self._ask(self._secret_in_body)
        if response.status in (400, 401, 403) and not (self._token or self._secret_in_body):
            # Issuers must accept Basic, yet many read the secret only from the form.
            second = self._ask(secret_in_body=True)
            self._secret_in_body = second.status == 200
            response = second if self._secret_in_body else response
        answer = self._answer(response)
        self._token, self._failure, self._unrejected = answer["access_token"], "", 0
        self._mask.add(self._token)
        self._due = inf
        with suppress(KeyError, TypeError, ValueError, OverflowError):
            if (lifetime := float(answer["expires_in"])) > 0:
                self._due = asked + lifetime - min(EARLY_SECONDS, lifetime / 2)

    def _ask(self, secret_in_body: bool) -> Response:
        grant = self._grant
        form = {
            "grant_type": "client_credentials",
            "scope": grant.scope,
            "audience": grant.audience,
        }
        headers: tuple[str, ...] = FORM_HEADERS
        if secret_in_body:
            form |= {"client_id": grant.client_id, "client_secret": grant.client_secret}
        else:
            value = basic_value(quote_plus(grant.client_id), quote_plus(grant.client_secret))
            self._mask.add(value)
            headers += (f"Authorization: Basic {value}",)
        body = urlencode({name: text for name, text in form.items() if text}).encode()
        request = Request("POST", grant.token_url, headers, body)
        return fetch(request, self._policy, self._timeout, MAX_ANSWER_BYTES, self._tls)

    def _answer(self, response: Response) -> dict[str, Any]:
        answer: dict[str, Any] = {}
        with suppress(ValueError, TypeError, RecursionError):
            answer |= json.loads(response.body)
        token = answer.get("access_token")
        if response.failure:
            cause = response.cause
        elif response.status // 100 != 2:
            said = (str(answer[key]) for key in ("error", "error_description") if key in answer)
            cause = ": ".join((f"it answered with status {response.status}", *said))
        elif not (isinstance(token, str) and TOKEN.fullmatch(token)):
            cause = "its answer holds no usable 'access_token'"
        else:
            return answer
        where = self._grant.token_url.partition("?")[0]
        cause = clipped(self._mask.text(cause), 300).rstrip(".")
        raise CredentialError(f"No token could be had from {where}: {cause}.")
