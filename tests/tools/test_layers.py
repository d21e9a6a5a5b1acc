"""The import contract can fail. Each case changes a copy of the project's graph, or adds a template."""

import copy
import tomllib
from pathlib import Path

import pytest

grimp = pytest.importorskip("grimp")
layers = pytest.importorskip("tools.layers")

ROOT = Path(__file__).parents[2]
OPTIONS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["importlinter"]


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph(*OPTIONS["root_packages"], include_external_packages=True, cache_dir=None)


@pytest.fixture
def faults(graph, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(imports=(), templates=()):
        changed = copy.deepcopy(graph)
        for importer, imported in imports:
            changed.add_import(importer=importer, imported=imported)
        for name, text in templates:
            path = tmp_path / "templates" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        (contract,) = OPTIONS["contracts"]
        result = layers.Layers("", OPTIONS, contract).check(changed, verbose=False)
        assert result.kept == (not result.metadata["faults"])
        return result.metadata["faults"]

    return check


@pytest.mark.parametrize(
    ("low", "high"),
    [
        ("barpoint.core.errors", "barpoint.runtime.live"),
        ("games.views", "bots.views"),
        ("tourney.events.advancing", "tourney.bux.fees"),
        ("tourney.clubs.models", "tourney.models"),
        ("tourney.events.advancing", "tourney.clubs.discipline"),
        ("barpoint.site.views", "tools.layers"),
    ],
)
def test_an_import_runs_downwards_only(faults, low, high):
    assert faults([(high, low)]) == []
    assert faults([(low, high)]) == [f"{low} uses {high}, which is above it."]


def test_a_new_subject_must_be_given_a_layer(faults):
    assert faults([("tourney.raffles", "tourney.models")]) == ["tourney.raffles is in no layer."]


def test_a_pure_package_may_not_reach_django_through_another(faults):
    found = faults([("tourney.formats.swiss", "barpoint.core.models")])
    assert any(fault.startswith("tourney.formats must need no Django") for fault in found)


@pytest.mark.parametrize(
    "tag",
    [
        '{% extends "series/page.html" %}',
        "{% include 'money/form.html' with event=event %}",
        "{% static 'leagues/leagues.css' %}",
        "{% load i18n backups %}",
    ],
)
def test_a_template_obeys_it_too(faults, tag):
    assert faults(templates=[("site/page.html", tag)]) == []
    (fault,) = faults(templates=[("desk/page.html", tag)])
    assert fault.startswith("desk/page.html uses ")


def test_a_template_may_link_upwards(faults):
    assert faults(templates=[("base.html", "{% url 'money:ticks' 1 %}")]) == []


def test_a_folder_of_templates_is_named_for_a_package(faults):
    (fault,) = faults(templates=[("misc/page.html", "")])
    assert fault == "misc/page.html is in a folder that is named for no package."
