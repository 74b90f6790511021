"""Which requests need a person's approval. Every web and browser request passes `Rules.admit`."""

import asyncio
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import unquote

from yarl import URL

from hermes.errors import ToolError
from hermes.loop.values import Need
from hermes.net import proxy_for
from hermes.tools.context import Context

MOST_URL_CHARS = 16_384
SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_FAKE_IPS = ip_network("198.18.0.0/15")  # what a proxy's own DNS gives out for public names
_NAT64 = ip_network("64:ff9b::/96")
_CLOUD_INTERNAL = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))
# What may follow an address in a message without being part of it.
_ITS_END = re.compile(r"/?(\Z|[#)\]]|[^\x00-\x7f])")


def parse(address: str) -> URL:
    """The address in the one form that is both judged and sent."""
    try:
        if len(address) > MOST_URL_CHARS:
            raise ValueError(f"it has over {MOST_URL_CHARS} characters")
        url = URL(address.strip())
        if url.scheme not in ("http", "https") or not url.raw_host:
            raise ValueError("it must start with https:// or http:// and name a host")
        host = url.raw_host.rstrip(".")
        if not re.fullmatch(r"[\w.:-]+", host):
            raise ValueError("its host is malformed")
        if re.fullmatch(r"[\dxa-f.]+", host):
            with suppress(OSError):  # 2130706433, 0x7f.1 and 127.1 all mean 127.0.0.1
                host = socket.inet_ntoa(socket.inet_aton(host))
        return url.with_host(host)
    except (ValueError, IndexError) as error:
        message = f"Cannot use the address {address[:200]!r}: {error}. For a file, use read_file."
        raise ToolError(message, "invalid_arguments") from None


def is_private(host: str) -> bool:
    """Whether an IP address, or a name by its spelling alone, is off the public internet."""
    try:
        ip = ip_address(host)
    except ValueError:
        return f".{host}".endswith(".localhost")
    if isinstance(ip, IPv6Address):
        inner = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if inner:
            return is_private(str(inner))
        if ip.is_site_local:
            return True
    special = ip.is_multicast or ip.is_reserved or any(ip in net for net in _CLOUD_INTERNAL)
    return special or not (ip.is_global or ip in _FAKE_IPS)


def is_among(address: str, known: Iterable[str]) -> bool:
    """Word for word, but for percent-encoding, a final slash and a closing bracket."""
    wanted = unquote(address.strip()).removesuffix("/").removesuffix(")")
    texts = map(unquote, known)
    return any(text.startswith(wanted) and _ITS_END.match(text, len(wanted)) for text in texts)


def place(url: URL) -> str:
    """The host, with its port unless that is the usual one."""
    return url.host_port_subcomponent or ""


async def lookup(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


@dataclass
class Rules:
    context: Context
    looked_up: dict[str, list[str]] = field(default_factory=dict)

    async def admit(self, url: URL, *, invented: str = "", change: Need | None = None) -> list[str]:
        """The IP addresses to connect to, and no others. Raises `Unmet` to ask first.

        `invented` shows what the model itself wrote into the request, if anything.
        `change` is the approval that a request needs if it changes things.
        """
        host = url.raw_host or ""
        if self._allowed(url):
            return await self._resolve(url)
        if is_private(host):
            self._require_private(url, "")
        if change:
            self.context.require(change)
        elif invented:  # before DNS, since a name can carry data too
            self.require_outlet(url, invented)
        addresses = await self._resolve(url)
        if inside := next(filter(is_private, addresses), None):
            self._require_private(url, f" ({inside})")
        return addresses

    def require_outlet(self, url: URL, what: str) -> None:
        """Text of the model's own making may hold the user's data: ask once for each host."""
        if self._allowed(url) or f"private:{place(url)}" in self.context.granted:
            return
        text = f"Let the model send text of its own to {place(url)} during this run. First: {what}"
        self.context.require(Need(text, f"host:{place(url)}", lasting=True))

    def _allowed(self, url: URL) -> bool:
        return self.context.config.settings.network.allows(url.raw_host or "", url.port or 0)

    def _require_private(self, url: URL, address: str) -> None:
        text = f"Reach the private address {place(url)}{address} during this run. First: {url}"
        self.context.require(Need(text, f"private:{place(url)}", lasting=True))

    async def _resolve(self, url: URL) -> list[str]:
        host = url.raw_host or ""
        if host not in self.looked_up:
            try:
                self.looked_up[host] = await lookup(host)
            except (OSError, UnicodeError) as error:
                if proxy_for(str(url)):  # the proxy may know names that this machine does not
                    return []
                passing = getattr(error, "errno", None) == socket.EAI_AGAIN
                message = f"Cannot find the host {host} ({error}). Check it, or use another source."
                kind = "connection" if passing else "not_found"
                raise ToolError(message, kind, repeatable=True) from None
        return self.looked_up[host]
