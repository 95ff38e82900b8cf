"""Follows links over HTTP, and picks the pages that are worth a browser's time."""

from collections import Counter, defaultdict, deque
from urllib.parse import parse_qs, urljoin, urlsplit

import requests
from django.conf import settings
from django.urls import Resolver404, resolve
from lxml import html

# What these show differs most from one row to the next.
VARIED = {"process_job": 6, "candidate": 4, "version": 3, "review": 2, "process_activity": 9}
VARIED |= dict.fromkeys(["run", "service", "facet"], 20)
POST_ONLY = 405
OWN_ELEMENTS = "//main/*[not(@id='alert-banner')]/descendant-or-self::*"


class Walker:
    def __init__(self, url):
        self.url, self.faults = url, []
        self.reached, self.leading_on = set(), set()  # routes
        self._parts = defaultdict(set)  # of each route's pages so far
        self._known, self._shown = set(), set()  # all those parts, and the routes shown of late

    def pages(self, stage, is_thorough):
        """The role, route and address of each page that shows something new.

        A thorough walk also follows the links of pages that show nothing new.
        """
        visits, seen = Counter(), set()
        if is_thorough:
            self._shown.clear()
        waiting = deque((role, address, None) for role, address in stage.starts)
        while waiting:
            role, address, source = waiting.popleft()
            if (role, address) in seen or not (match := self._resolved(address, source)):
                continue
            seen.add((role, address))
            visits[kind := (role, match.route, *sorted(parse_qs(urlsplit(address).query)))] += 1
            is_known = not is_thorough and match.route in self.reached
            if source and (is_known or visits[kind] > VARIED.get(match.url_name, 1)):
                continue
            answer = self._get(stage.sessions[role], address)
            if answer.is_redirect:
                self.leading_on.add(match.route)
                waiting.append((role, answer.headers["Location"], address))
            elif answer.ok or (answer.status_code == POST_ONLY and not source):
                self.reached.add(match.route)
            else:
                self.faults.append(f"{address} gives {role} {answer.status_code}, from {source}")
            if answer.status_code == 200 and answer.content.startswith(b"<!doctype html>"):
                page = html.fromstring(answer.text)
                if is_new := self._is_new(page, match.route, role):
                    yield role, match, address
                if is_new or is_thorough:
                    waiting.extend((role, link, address) for link in self._links(page, address))

    def _get(self, session, address):
        cookies = {settings.SESSION_COOKIE_NAME: session} if session else {}
        return requests.get(self.url + address, cookies=cookies, allow_redirects=False, timeout=60)

    def _resolved(self, address, source):
        try:
            return resolve(urlsplit(address).path)
        except Resolver404:
            self.faults.append(f"{address} is no route, from {source}")
            return None

    def _links(self, page, address):
        """Those to other hosts are users' own, and are not followed."""
        for href in page.xpath("//a/@href"):
            if href.startswith("#") and not page.xpath("//*[@id=$id]", id=href[1:]):
                self.faults.append(f"{address} has no {href}")
            target = urlsplit(urljoin(address, href.removeprefix(settings.PORTAL_URL)))
            if not (target.netloc or target.scheme):
                yield target._replace(fragment="").geturl()

    def _is_new(self, page, route, role):
        """A route's first page, its first fuller one in the demo, or any with a new element."""
        parts = {(e.tag, e.get("class"), e.get("name")) for e in page.xpath(OWN_ELEMENTS)}
        name = route or f"home of {role}"  # each role has its own, and its own menu
        is_fuller = name not in self._shown and not parts <= self._parts[name]
        if is_fuller or not parts <= self._known:
            self._parts[name] |= parts
            self._known |= parts
            self._shown.add(name)
            return True
        return False
