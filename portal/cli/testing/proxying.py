"""The proxies of `audition run`, all on one port of loopback."""

import argparse
import os
import re
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote

from certification.engine.bindings.serving import Incoming, Reply, in_plain_text
from certification.engine.mock.host import Host, Respond
from certification.engine.options import REMOTE_RATE, Options
from certification.engine.proxy.dependency import Dependency
from certification.engine.proxy.forwarding import Forwarder
from certification.engine.proxy.proxy import Proxy
from certification.engine.proxy.watch import Declared, Watch
from portal.cli.sources import bundle_of
from portal.cli.status import UsageError
from portal.network.pacing.pacer import own_pacer
from portal.network.policy import ANYWHERE, LOOPBACK, check_url, is_loopback
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.recognition import recognise
from registry.descriptions.problems import did_you_mean
from registry.descriptions.specification import Specification
from registry.descriptions.wording import printable, series

CALLS_AT_ONCE = 16
TARGET = re.compile(r"/([^/?]*)(.*)", re.DOTALL)


@contextmanager
def proxied(
    specification: Specification, bundle: Bundle, arguments: argparse.Namespace, options: Options
) -> Iterator[Options]:
    """Serves them for the length of a `with` block, and gives the options that watch them."""
    paths = _declared_paths(specification, bundle) | dict(arguments.depends)
    _check_names(arguments, paths)
    advice = "its specification was not found. Give it with --depends {}=PATH"
    watch = Watch([Declared(n, obstacle="" if p else advice.format(n)) for n, p in paths.items()])
    proxies: dict[str, Proxy] = {}
    with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:

        def respond(
            method: str, target: str, headers: Mapping[str, str], body: bytes
        ) -> Reply | Future[Reply]:
            found = TARGET.fullmatch(target)
            if not (found and (proxy := proxies.get(unquote(found[1])))):
                return in_plain_text(404, f"The proxies here are {series(proxies)}.")
            return pool.submit(proxy.respond, Incoming(method, found[2] or "/", headers, body))

        host = _listen(respond, arguments.proxy_port if any(paths.values()) else 0)
        for name, path in ((name, path) for name, path in paths.items() if path):
            address = f"{host.address}/{quote(name, safe='')}"
            proxies[name] = Proxy(_dependency(name, path, address, arguments, options), watch)
            print(printable(f"The proxy for {name} is at {address}"), file=sys.stderr)
        try:
            with host:
                yield replace(options, watch=watch)
        finally:
            for proxy in proxies.values():
                _remember(proxy)


def _declared_paths(specification: Specification, bundle: Bundle) -> dict[str, str]:
    """Relative to `audition.yaml`. Empty where nothing is there, as for a name on the portal."""
    folder = next((Path(n).parent for n, _ in recognise(bundle).of_kind("manifest")), Path())
    paths = {name: folder / where for name, where in specification.depends.items()}
    return {name: os.path.normpath(p) if p.exists() else "" for name, p in paths.items()}


def _check_names(arguments: argparse.Namespace, paths: dict[str, str]) -> None:
    for option, pairs in (("--forward", arguments.forward), ("--live", arguments.live)):
        for name, url in pairs:
            if not paths.get(name):
                hint = did_you_mean(name, paths.keys() - {name}) or f" Add --depends {name}=PATH."
                raise UsageError(f"{option}: there is no proxy for '{name}'.{hint}")
            try:
                check_url(url)
            except ValueError as error:
                raise UsageError(f"{option}: {error}") from error


def _listen(respond: Respond, port: int) -> Host:
    try:
        return Host(respond, port)
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        message = f"The proxies cannot use port {port}: {cause}. Choose one with --proxy-port."
        raise UsageError(message) from error


def _dependency(
    name: str, path: str, address: str, arguments: argparse.Namespace, options: Options
) -> Dependency:
    test_endpoint, forward = dict(arguments.forward).get(name), None
    if endpoint := test_endpoint or dict(arguments.live).get(name):
        local = is_loopback(endpoint)
        policy, pacer = (LOOPBACK, own_pacer(None)) if local else (ANYWHERE, own_pacer(REMOTE_RATE))
        theirs = Options(endpoint=endpoint, policy=policy, timeout=options.timeout / 2)
        forward = Forwarder(theirs, address, pacer)
    recalled = ""
    with suppress(OSError):
        recalled = _memory_file(address).read_text()
    return Dependency(
        name=name,
        bundle=bundle_of([path]),
        address=address,
        forward=forward,
        takes_side_effects=test_endpoint is not None,
        recalled=frozenset(recalled.split()),
    )


def _memory_file(address: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "audition" / "proxies" / quote(address, safe="")


def _remember(proxy: Proxy) -> None:
    """The service may stay up until the next run, and still hold what this one gave it."""
    if memories := proxy.memories():
        with suppress(OSError):
            (file := _memory_file(proxy.dependency.address)).parent.mkdir(
                parents=True, exist_ok=True
            )
            file.write_text("\n".join(memories))
