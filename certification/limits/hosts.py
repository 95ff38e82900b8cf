"""Which host an address means, however it is spelt."""

from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

from portal.network.policy import LOOPBACK, PUBLIC, origin_of, resolve


@dataclass(frozen=True)
class Host:
    """In public, a name with all its ports. In a private range, one address and port."""

    name: str
    addresses: tuple[str, ...] = ()  # only public ones
    is_loopback: bool = False


def host_of(url: str) -> Host:
    _, name, port = origin_of(url)
    name = unquote(name).lower().rstrip(".")
    with suppress(UnicodeError):
        name = name.encode("idna").decode()
    found = resolve(url) or resolve(f"http://{name}/")
    addresses = sorted({_plain(each) for each, _ in found}, key=lambda each: (":" in each, each))
    if all(PUBLIC.admits(each, port) for each in addresses):
        return Host(name, tuple(addresses))
    first = addresses[0]
    socket = f"[{first}]:{port}" if ":" in first else f"{first}:{port}"
    return Host(socket, is_loopback=all(LOOPBACK.admits(each, port) for each in addresses))


def place_of(url: str) -> str:
    """The same for all spellings of one endpoint."""
    return host_of(url).name + unquote(urlsplit(url).path).rstrip("/").lower().replace("\0", "")


def _plain(address: str) -> str:
    parsed = ip_address(address.partition("%")[0])
    return str(getattr(parsed, "ipv4_mapped", None) or parsed)
