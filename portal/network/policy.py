"""Which addresses outbound calls may reach."""

from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from portal.network.names import addresses_of

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

NAT64 = IPv6Network("64:ff9b::/96")
GLOBAL_UNICAST = IPv6Network("2000::/3")
PROTOCOL_ASSIGNMENTS = IPv4Network("192.0.0.0/24")  # older Pythons call most of it global


@dataclass(frozen=True)
class AddressPolicy:
    """Admits globally routable addresses, the `networks` named, and single `sockets`."""

    public: bool = True
    networks: tuple[Network, ...] = ()
    sockets: tuple[tuple[str, int], ...] = ()

    def admits(self, host: str, port: int) -> bool:
        """`host` is a numeric address, as the socket will use it."""
        return self.names(host, port) or (self.public and _is_public(_address(host)))

    def names(self, host: str, port: int) -> bool:
        """Whether the operator listed this address, rather than it being public."""
        address = _address(host)
        return (str(address), port) in self.sockets or any(address in n for n in self.networks)


PUBLIC = AddressPolicy()
LOOPBACK = AddressPolicy(public=False, networks=(IPv4Network("127.0.0.0/8"), IPv6Network("::1")))
ANYWHERE = AddressPolicy(networks=(IPv4Network("0.0.0.0/0"), IPv6Network("::/0")))


def check_url(url: str) -> None:
    """Raises `ValueError`, with the cause, for what is not a plain HTTP address."""
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError as error:
        raise ValueError(f"'{url}' is not an address: {error}.") from error
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError(f"'{url}' is not an address that starts with http:// or https://.")
    if "@" in parts.netloc:
        raise ValueError("The address holds a user name. Give credentials apart from it.")
    if not url.isprintable() or " " in url or "\\" in url:
        raise ValueError(f"{url!r} holds a space, a backslash or a control character.")


def origin_of(url: str) -> tuple[str, str, int]:
    parts = urlsplit(url)
    return (
        parts.scheme,
        parts.hostname or "",
        parts.port or (443 if parts.scheme == "https" else 80),
    )


def resolve(url: str) -> list[tuple[str, int]]:
    """The addresses of a URL's host as of now, or none. Calls check again as they connect."""
    _, host, port = origin_of(url)
    return [(each, port) for each in addresses_of(host)]


def is_loopback(url: str) -> bool:
    addresses = resolve(url)
    return bool(addresses) and all(LOOPBACK.admits(*each) for each in addresses)


def _address(host: str) -> Address:
    address = ip_address(host.partition("%")[0])
    return getattr(address, "ipv4_mapped", None) or address


def _is_public(address: Address) -> bool:
    if isinstance(address, IPv4Address):
        return (
            address.is_global and not address.is_multicast and address not in PROTOCOL_ASSIGNMENTS
        )
    if address in NAT64:
        return _is_public(IPv4Address(address.packed[-4:]))
    return address in GLOBAL_UNICAST and address.is_global and not address.sixtofour
