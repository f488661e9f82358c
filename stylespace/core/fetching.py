"""Downloading a photo without ever connecting to a private address."""

import ipaddress
import socket
import time
from urllib.parse import urljoin

import urllib3
from django.conf import settings
from urllib3.util import Url, parse_url

from stylespace.core import images, limits
from stylespace.core.errors import Refused

_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
_PORTS = {"http": 80, "https": 443}


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    # Mapped, NAT64, 6to4 and Teredo addresses each wrap an IPv4 address, which may be private.
    if ip.version == 6 and (ip not in _GLOBAL_UNICAST or ip.sixtofour or ip.teredo):
        return False
    return ip.is_global and not ip.is_multicast


def fetch(url: str) -> bytes:
    deadline = time.monotonic() + limits.PHOTO_SECONDS
    try:
        for _ in range(limits.REDIRECTS + 1):
            target = parse_url(url)
            with _pool(target) as pool, _get(pool, target) as response:
                if location := response.get_redirect_location():
                    url = urljoin(url, location)
                elif response.status == 200:
                    return _body(response, deadline)
                else:
                    raise Refused(f"The server answered {response.status} {response.reason}.")
    except socket.gaierror:
        raise Refused("The address names a host that cannot be found.") from None
    except (urllib3.exceptions.HTTPError, OSError, ValueError) as error:
        raise Refused(f"The download failed ({type(error).__name__}).") from None
    raise Refused(f"The address redirects more than {limits.REDIRECTS} times.")


def _pool(target: Url) -> urllib3.HTTPConnectionPool:
    """Connects to the very address that was checked, so that DNS cannot change its answer."""
    if target.scheme not in _PORTS or not target.host:
        raise Refused("Only http and https addresses are fetched.")
    host, port = target.host.strip("[]"), target.port or _PORTS[target.scheme]
    found = sorted(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))  # IPv4 first
    addresses = [str(entry[4][0]) for entry in found]
    listed = {host, f"{target.host}:{port}"} & set(settings.PHOTO_HOSTS)
    if not listed and not all(map(is_public, addresses)):
        raise Refused(f"{host} is a private address, and is not in STYLESPACE_PHOTO_HOSTS.")
    if target.scheme == "http":
        return urllib3.HTTPConnectionPool(addresses[0], port)
    return urllib3.HTTPSConnectionPool(
        addresses[0], port, server_hostname=host, assert_hostname=host
    )


def _get(pool: urllib3.HTTPConnectionPool, target: Url) -> urllib3.BaseHTTPResponse:
    return pool.urlopen(
        "GET",
        target.request_uri,
        headers={"Host": target.netloc or "", "User-Agent": "Stylespace", "Accept": "image/*"},
        timeout=limits.PHOTO_SECONDS / 2,
        redirect=False,
        retries=False,
        preload_content=False,
        assert_same_host=False,
    )


def _body(response: urllib3.BaseHTTPResponse, deadline: float) -> bytes:
    body = bytearray()
    while part := response.read1(2**16):
        body += part
        images.check_size(len(body))
        if time.monotonic() > deadline:
            raise Refused(f"The download took more than {limits.PHOTO_SECONDS} seconds.")
    return bytes(body)
