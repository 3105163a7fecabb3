"""Blocks fetches into the user's private network (server-side request forgery, SSRF)."""

import re
import socket
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from resources.web.transport import Failure

Resolver = Callable[[str], list[str]]

_WRAPS_IPV4 = (ip_network("64:ff9b::/96"), ip_network("::ffff:0:0/96"), ip_network("::/96"))
_PRIVATE_NAME = re.compile(
    r"^[^.:]+$|(^|\.)(intranet|internal|corp)\."
    r"|\.(local|localhost|localdomain|internal|intranet|intra|corp|lan|home|private|arpa|onion)$"
)


def system_resolver(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


@dataclass(frozen=True)
class Guard:
    allowed: Collection[str]
    resolve: Resolver = system_resolver

    def address_of(self, url: str) -> str:
        """Resolves the one IP address to fetch from. Raises Failure for a private host."""
        host, port = _host_and_port(url)
        if not (addresses := self._addresses(host)):
            raise Failure("unavailable", f"is on {host}, which cannot be found")
        is_allowed = not {host, f"{host}:{port}"}.isdisjoint(map(str.lower, self.allowed))
        if not is_allowed and not all(map(_is_public, addresses)):
            raise Failure("refused", f"leads to {host}, a private host that is not in allow_hosts")
        return str(addresses[0])

    def is_named_as_private(self, url: str) -> bool:
        """Whether the host looks private or is in `allow_hosts`. No DNS lookup is made."""
        host = _host_and_port(url)[0].rstrip(".")
        with suppress(ValueError):
            if not _is_public(ip_address(host)):
                return True
        allowed = {name.lower() for name in self.allowed}
        allowed |= {re.sub(r"\.?(:\d+)?$", "", name).strip("[]") for name in allowed}
        return host in allowed or bool(_PRIVATE_NAME.search(host))

    def resolves_publicly(self, url: str) -> bool:
        """Whether the host has only public addresses. An unknown one may be on an intranet."""
        addresses = self._addresses(_host_and_port(url)[0])
        return bool(addresses) and all(map(_is_public, addresses))

    def _addresses(self, host: str) -> list[IPv4Address | IPv6Address]:
        try:
            return sorted(map(ip_address, self.resolve(host)), key=lambda a: a.version)
        except (OSError, ValueError):
            return []


def _host_and_port(url: str) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            return parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
    raise Failure("disallowed", "is not a web address, or leads to one that is not")


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if any(address in network for network in _WRAPS_IPV4):
            return _is_public(IPv4Address(int(address) & 0xFFFFFFFF))
        if address.sixtofour or address.is_site_local:
            return False
    return address.is_global and not address.is_multicast
