"""A Markdown file of the manual as a page of the site."""

import posixpath
import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token
from PIL import Image

#: The parts that are served. pyproject.toml puts them in the wheel, so they link to no other part.
PARTS = ("playing", "directing")
#: A part's list of its pages, as a code host shows it.
CONTENTS = "README"
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


class Heading(NamedTuple):
    tag: str
    text: str
    anchor: str


class Page(NamedTuple):
    title: str
    sections: list[Heading]
    #: All that follows the title.
    html: SafeString


@cache
def names() -> set[tuple[str, str]]:
    return {(part, file.stem) for part in PARTS for file in (settings.MANUAL_DIR / part).glob("*.md")}


def address_of(path: str) -> str:
    """The site's address for a path in docs/, such as `directing/during.md#enter-results`."""
    file, mark, anchor = path.partition("#")
    part, name = file.removesuffix(".md").split("/")
    return reverse("manual:page", args=[part] if name == CONTENTS else [part, name]) + mark + anchor


def anchor_headings(tokens: list[Token]) -> list[Heading]:
    """Gives each heading the id that GitHub would, so that one link serves in both places."""
    headings = []
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            text = "".join(token.content for token in inline.children or ())
            anchor = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
            opening.attrSet("id", anchor)
            headings.append(Heading(opening.tag, text, anchor))
    return headings


@cache
def page(part: str, name: str) -> Page:
    tokens = MARKDOWN.parse((settings.MANUAL_DIR / part / f"{name}.md").read_text(encoding="utf-8"))
    title, *headings = anchor_headings(tokens)
    for block in tokens:
        for token in (block, *(block.children or ())):
            _adapt(token, part)
    html = MARKDOWN.renderer.render(tokens[3:], MARKDOWN.options, {})
    return Page(title.text, [heading for heading in headings if heading.tag == "h2"], mark_safe(html))


def _adapt(token: Token, part: str) -> None:
    if token.type == "table_open":
        token.attrSet("class", "data")
    elif token.type == "link_open":
        link = str(token.attrs["href"])
        if not urlsplit(link).scheme and not link.startswith("#"):
            token.attrSet("href", address_of(posixpath.normpath(f"{part}/{link}")))
    elif token.type == "image":
        name = posixpath.basename(str(token.attrs["src"]))
        # With its size given, a picture that arrives late does not push the linked section away.
        with Image.open(settings.MANUAL_DIR / "pictures" / name) as picture:
            token.attrs |= {"src": static(f"manual/{name}"), "width": picture.width, "height": picture.height}
