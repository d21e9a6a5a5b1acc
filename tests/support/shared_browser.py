"""One Chromium for a run of browser tests."""

from contextlib import ExitStack
from functools import cache

from playwright.sync_api import sync_playwright

from tests.support import chromium

_open = ExitStack()


@cache
def _playwright():
    return _open.enter_context(sync_playwright())


@cache
def browser(*, whole):
    flags = ["--disable-gpu", "--disable-quic"]
    return _open.enter_context(
        _playwright().chromium.launch(executable_path=chromium(whole=whole), args=flags)
    )


def close():
    """Before any other test: while Playwright's loop runs, Django keeps this thread from the database."""
    _open.close()
    _playwright.cache_clear()
    browser.cache_clear()
