"""The layout check can fail. The crawl runs it on the site's pages."""

import pytest

from tests.browser.layout import faults_of


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ("<p style='width: 500px'>Wide</p>", "sideways scroll"),
        ("<p>One</p><p style='margin-top: -2.2em'>Two</p>", "overlaps"),
        ("<button style='width: 3em; height: 3em; overflow: hidden'>Featherstonehaugh</button>", "cut text"),
        ("<p style='width: 3em; overflow-wrap: anywhere'>Championship</p>", "word is broken"),
        ("<nav style='width: 3em; overflow: hidden'>Projector</nav>", "clipped"),
        ("<input>", "axe label"),
    ],
)
def test_the_check_finds_each_kind_of_fault(browser, html, fault):
    with browser.new_page() as page:
        page.set_content(f"<!doctype html><html lang=en><title>Test</title><main><h1>Test</h1>{html}</main>")
        faults = [found for _, found in faults_of(page)]
    assert faults and all(fault in found for found in faults)
