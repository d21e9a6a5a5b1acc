"""The contract that `lint-imports` checks. Its options are in pyproject.toml.

import-linter's own layers know no templates, and cannot put one package in two places.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, fields, output

CONTAINERS = ("tourney", "barpoint")
"""What they hold is listed name by name, so that a new subject must be given its place."""
HOMES = ("", "tourney.", "barpoint.", "barpoint.site.", "barpoint.core.")
"""Where to look for the package that a folder of templates or static files is named for."""
LOWEST_PAGES = "barpoint.core"
"""Whose the templates are that have no folder."""
DJANGO = ("django", "channels", "celery", "rest_framework")

FILE_TAG = re.compile(r"""{%\s*(?:extends|include|static)\s+["']([^"']+)["']""")
LOAD_TAG = re.compile(r"{%\s*load\s+(.+?)\s*%}")


class Layers(Contract):
    layers: Any = fields.ListField(subfield=fields.StringField())
    pure: Any = fields.ListField(subfield=fields.StringField())

    def check(self, graph: ImportGraph, verbose: bool, **kwargs: Any) -> ContractCheck:
        self.graph, roots = graph, self.session_options["root_packages"]
        self.ours = {module for module in graph.modules if module.partition(".")[0] in roots}
        self.templates = _templates()
        self.depths = {name: depth for depth, layer in enumerate(self.layers) for name in layer.split()}
        faults = {*self._misplaced(), *self._upward(), *self._impure()}
        return ContractCheck(kept=not faults, metadata={"faults": sorted(faults)})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for fault in check.metadata["faults"]:
            output.print_error(fault, bold=False)

    def _depth(self, module: str) -> int | None:
        """That of the longest name in the list which covers it."""
        while module not in self.depths:
            module = module.rpartition(".")[0]
            if not module or module in CONTAINERS:
                return None
        return self.depths[module]

    def _misplaced(self) -> Iterator[str]:
        for name in {*self.depths, *self.pure} - self.graph.modules:
            yield f"{name} is listed, but does not exist."
        for module in self.ours:
            if self._depth(module) is None:
                yield f"{module} is in no layer."
        for name, text in self.templates.items():
            for file in (name, *FILE_TAG.findall(text)):
                if not self._views_of(file):
                    yield f"{file} is in a folder that is named for no package."

    def _upward(self) -> Iterator[str]:
        for user, used, users_module, used_module in (*self._imports(), *self._tags()):
            low, high = self._depth(users_module), self._depth(used_module)
            if low is not None and high is not None and high < low:
                yield f"{user} uses {used}, which is above it."

    def _imports(self) -> Iterator[tuple[str, str, str, str]]:
        for module in self.ours:
            for imported in self.graph.find_modules_directly_imported_by(module):
                yield module, imported, module, imported

    def _tags(self) -> Iterator[tuple[str, str, str, str]]:
        libraries = {module.rpartition(".")[2]: module for module in self.ours if ".templatetags." in module}
        for name, text in self.templates.items():
            for used in FILE_TAG.findall(text):
                yield name, used, self._views_of(name), self._views_of(used)
            for loaded in " ".join(LOAD_TAG.findall(text)).split():
                yield name, f"the tags of {loaded}", self._views_of(name), libraries.get(loaded, "")

    def _views_of(self, file: str) -> str:
        """A template or static file stands with the views of the package that its folder is named for."""
        folder, has_folder, _ = file.partition("/")
        if not has_folder or folder == "barpoint":
            return LOWEST_PAGES
        packages = (home + folder for home in HOMES if folder not in CONTAINERS)
        return next((f"{package}.views" for package in packages if package in self.ours), "")

    def _impure(self) -> Iterator[str]:
        for package in self.graph.modules.intersection(self.pure):
            for library in self.graph.modules.intersection(DJANGO):
                if chain := self.graph.find_shortest_chain(package, library, as_packages=True):
                    yield f"{package} must need no Django: {' -> '.join(chain)}."


def _templates() -> dict[str, str]:
    paths = (path for path in Path("templates").rglob("*") if path.is_file())
    return {path.relative_to("templates").as_posix(): path.read_text(encoding="utf-8") for path in paths}
