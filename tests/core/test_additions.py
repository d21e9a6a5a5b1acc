import re
from pathlib import Path

from django.template import Context, Template

from barpoint.core import additions

TEMPLATES = Path(__file__).parents[2] / "templates"


def test_every_place_that_is_filled_is_on_a_page_and_the_other_way_round():
    pages = "".join(path.read_text(encoding="utf-8") for path in TEMPLATES.rglob("*.html"))
    assert set(re.findall(r'{% additions "([^"]+)"', pages)) == set(additions.places)


def test_an_addition_sees_the_page_and_its_own_variables_which_the_page_does_not(monkeypatch):
    monkeypatch.setitem(additions.places, "here", [])
    additions.register("here", "outlook/own.html", lambda name: None)
    additions.register("here", "outlook/own.html", lambda name: {"proved": {"stage": {"name": name}}})
    additions.register("here", "seasons/panels/planning.html")
    page = Template('{% additions "here" name %}[{{ proved }}]')
    html = page.render(Context({"name": "<Final>", "club": {"slug": "rooks"}}))
    assert html.count("qualify for &lt;Final&gt;.") == 1
    assert html.index("Final") < html.index("/rooks/")
    assert html.endswith("[]")
