"""Where a webhook may be sent: never to this host or its private networks, unless the operator has allowed it."""

import contextlib
import ipaddress
import re
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from engine.errors import Invalid, quote

Address = ipaddress.IPv4Address | ipaddress.IPv6Address

LONGEST_URL = 2_000
DEFAULT_PORTS = {"http": 80, "https": 443}
NAT64 = ipaddress.IPv6Network("64:ff9b::/96")


@dataclass(frozen=True)
class Destination:
    secure: bool
    host: str
    port: int
    target: str  # The path and the query.

    @classmethod
    def parse(cls, url: str) -> Self:
        if len(url) > LONGEST_URL or not re.fullmatch(r"[!-\[\]-~]+", url):
            raise Invalid(
                f"A webhook is a URL of up to {LONGEST_URL:,} ASCII characters, without spaces or backslashes."
            )
        try:
            parts = urlsplit(url)
            port = parts.port
            host = (parts.hostname or "").encode("idna").decode()
        except ValueError:
            raise Invalid(f"{quote(url)} is not a URL: its host or its port is malformed.") from None
        if parts.scheme not in DEFAULT_PORTS or not host or "%" in host or port == 0:
            raise Invalid(f"A webhook is a URL such as https://example.com/done, not {quote(url)}.")
        if "@" in parts.netloc:
            raise Invalid("A webhook cannot hold a user name or a password. Its signature shows who sent it.")
        target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        return cls(parts.scheme == "https", host, port or DEFAULT_PORTS[parts.scheme], target)

    def addresses(self, allowed: Sequence[str]) -> list[str]:
        """Look the host up. Raises `Invalid` if any address is out of bounds, and `OSError` if there is none."""
        found = [str(entry[4][0]) for entry in socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)]
        if self.host.removesuffix(".") not in allowed:
            networks = [ipaddress.ip_network(entry) for entry in allowed if "/" in entry]
            for address in map(_unwrapped, found):
                if not is_public(address) and not any(address in network for network in networks):
                    raise Invalid(
                        f"{quote(self.host)} is a loopback, private or link-local address. "
                        "A webhook may reach those only if DEEPEN_WEBHOOK_ALLOW names them."
                    )
        return found


def check_destination(url: str, allowed: Sequence[str]) -> None:
    """A name that cannot be looked up now is let through: it is looked up and checked again at each delivery."""
    with contextlib.suppress(OSError):
        Destination.parse(url).addresses(allowed)


def is_public(address: Address) -> bool:
    is_site_local = isinstance(address, ipaddress.IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or is_site_local)


def _unwrapped(text: str) -> Address:
    """An IPv6 address may be another spelling of an IPv4 one."""
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv4Address):
        return address
    if address in NAT64:
        return ipaddress.IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
