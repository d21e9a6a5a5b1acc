from functools import lru_cache
from urllib.parse import urlsplit

import segno
from django.http import HttpRequest

from barpoint.core.configuration.current import current_site


def full_address(request: HttpRequest, path: str) -> str:
    address = current_site().address
    return address + path if address else request.build_absolute_uri(path)


def is_local_only(request: HttpRequest) -> bool:
    """Whether the addresses that we print lead nowhere from another device."""
    return urlsplit(full_address(request, "/")).hostname in ("localhost", "127.0.0.1", "::1")


def qr_code(request: HttpRequest, path: str) -> str:
    """An image's `src`. Always dark on white, which is what cameras read."""
    return _qr_code(full_address(request, path))


@lru_cache(maxsize=256)  # A crowd loads the same page, and drawing its code is slow.
def _qr_code(address: str) -> str:
    return segno.make_qr(address).svg_data_uri(scale=4, border=3, light="#fff")
