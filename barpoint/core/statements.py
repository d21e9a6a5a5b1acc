"""What happened, stored as a kind and its parameters, and worded only when it is read.

Matches, events' logs, notices and webhooks all define their sentences here.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Union

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Parameters = Mapping[str, Any]
Wording = Union["StrOrPromise", Callable[[Parameters], "StrOrPromise"]]
"""A whole sentence with `{placeholders}`, or a function of the parameters that chooses one."""
Readings = Mapping[str, Callable[[Any], str]]
"""How a parameter reads in a sentence. Any other is shown as it is."""
Fill = Callable[[str, Parameters], str]
"""Puts the parameters into a sentence, and may escape them for HTML or the like."""

_defined: dict[str, tuple[Wording, Readings]] = {}


def define(wordings: Mapping[str, Wording], *, prefix: str = "", readings: Readings | None = None) -> None:
    """Kinds are stored, so one that has been released is never renamed. Its wording may change freely."""
    new = {prefix + kind: (wording, readings or {}) for kind, wording in wordings.items()}
    if taken := new.keys() & _defined.keys():
        raise ValueError(f"These kinds of statement are already defined: {', '.join(sorted(taken))}.")
    _defined.update(new)


@dataclass(frozen=True)
class Statement:
    kind: str
    parameters: Parameters = field(default_factory=dict)

    def __str__(self) -> str:
        return self.worded()

    def worded(self, fill: Fill = str.format_map) -> str:
        wording, readings = _defined[self.kind]
        sentence = wording(self.parameters) if callable(wording) else wording
        read = {name: readings[name](value) for name, value in self.parameters.items() if name in readings}
        return fill(str(sentence), {**self.parameters, **read})

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "parameters": dict(self.parameters)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Statement":
        return cls(stored["kind"], stored["parameters"])


def verbatim(text: str) -> Statement:
    """Somebody's own words, or a sentence that an earlier release stored."""
    return Statement("verbatim", {"text": text})


define({"verbatim": "{text}"})
