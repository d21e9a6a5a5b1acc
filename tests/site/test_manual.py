"""The manual: its files lead somewhere and use the product's words, and the site serves two of its parts."""

import html
import re
import tomllib
from functools import cache
from urllib.parse import urldefrag, urljoin, urlsplit

import pytest
from django.contrib.staticfiles import finders

from barpoint.site.manual import pages
from barpoint.site.manual.sections import SECTIONS
from tests.support import ROOT
from tests.support.crawl import named_routes

DOCS = ROOT / "docs"
FILES = [*ROOT.glob("*.md"), *sorted(DOCS.rglob("*.md"))]
SERVED = [file for file in FILES if file.parent.name in pages.PARTS]


@cache
def parsed(file):
    return pages.MARKDOWN.parse(file.read_text(encoding="utf-8"))


def inline_tokens(file):
    return [token for block in parsed(file) for token in block.children or ()]


def anchors(file):
    return [heading.anchor for heading in pages.anchor_headings(parsed(file))]


def targets(file):
    """The file and the anchor of each link and picture that stays within the project."""
    for token in inline_tokens(file):
        link = urlsplit(token.attrs.get("href") or token.attrs.get("src") or "")
        if (link.path or link.fragment) and not link.scheme:
            yield (file.parent / link.path).resolve() if link.path else file, link.fragment


def test_every_link_and_picture_leads_somewhere():
    broken = [
        f"{file.relative_to(ROOT)}: {target.name}#{anchor}"
        for file in FILES
        for target, anchor in targets(file)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_index_lists_every_page_and_each_part_its_own():
    for folder in (DOCS, DOCS / "api", *(DOCS / part for part in pages.PARTS)):
        listed = {target for target, _ in targets(folder / "README.md")}
        assert set(folder.rglob("*.md")) - listed <= {folder / "README.md"}


def test_every_picture_is_shown_somewhere():
    assert set((DOCS / "pictures").iterdir()) <= {target for file in FILES for target, _ in targets(file)}


def test_the_wheel_holds_all_that_the_served_parts_link_to():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    folders = {target.parent for file in SERVED for target, _ in targets(file)}
    assert {folder.relative_to(ROOT).as_posix() for folder in folders} <= set(wheel["force-include"])
    let_into_the_image = (ROOT / ".dockerignore").read_text().split()
    assert all(f"!{folder.split('/')[0]}" in let_into_the_image for folder in wheel["force-include"])


def test_words_in_bold_are_the_products_own():
    sources = [
        *(ROOT / "templates").rglob("*.html"),
        *(file for top in ("barpoint", "games", "tourney") for file in (ROOT / top).rglob("*.[pj][ys]")),
    ]
    product = "".join(file.read_text(encoding="utf-8") for file in sources if "migrations" not in file.parts)
    bold = {words for file in SERVED for words in re.findall(r"\*\*(.+?)\*\*", file.read_text("utf-8"))}
    # Django gives a model field's label its capital.
    assert {words for words in bold if words not in product and f'"{words.lower()}"' not in product} == set()


def test_pages_link_to_sections_that_exist():
    assert set(SECTIONS) <= set(named_routes())
    for section in SECTIONS.values():
        path, anchor = urldefrag(section)
        assert DOCS / path in SERVED
        assert not anchor or anchor in anchors(DOCS / path), section


@pytest.mark.django_db
def test_every_served_page_is_reached_by_links_that_work(client):
    bodies, links = {}, ["/help/playing/"]
    for link in links:
        path, anchor = urldefrag(link)
        if path not in bodies:
            response = client.get(path)
            assert response.status_code == 200, path
            bodies[path] = re.search(r"<main.*</main>", response.text, re.S)[0]
            links += [urljoin(path, html.unescape(to)) for to in re.findall(r'href="([^"]+)"', bodies[path])]
        assert not anchor or f'id="{anchor}"' in bodies[path], link
    assert len(bodies) == len(SERVED)
    pictures = re.findall(r'<img src="/static/([^"]+)" alt="[^"]+" width="\d+"', "".join(bodies.values()))
    assert len(pictures) == "".join(bodies.values()).count("<img") > 0
    assert all(map(finders.find, pictures))


@pytest.mark.django_db
def test_a_page_links_to_its_own_section_and_any_other_to_the_guides(client):
    assert '<a href="/help/playing/ratings/"><b>Help with this page' in client.get("/ladder/").text
    for address in ("/login/", "/no-such-page/"):
        page = client.get(address).text
        assert "Help with this page" not in page
        assert 'href="/help/playing/"' in page and 'href="/help/directing/"' in page


@pytest.mark.django_db
@pytest.mark.parametrize("address", ["/help/keeping/backups/", "/help/playing/poker/", "/help/pictures/"])
def test_what_is_not_served_is_not_found(client, address):
    assert client.get(address).status_code == 404
