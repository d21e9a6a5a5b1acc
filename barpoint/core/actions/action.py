"""An action, the table of a subject's actions, and one attempt to carry one out."""

from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from django.db.models import Model
from django.urls import reverse
from django.utils.translation import gettext as _

from ..effects import Effects
from ..errors import Forbidden, NotFound
from .inputs import Input, Json, Text
from .sights import NOTHING, Sight

Who = Callable[[Any, Any], Json]
"""Given a subject and a caller, it raises `Forbidden`, or returns the arguments that tell a service who acts.

It is asked before any input is read, so that a stranger is told the real cause. The service checks too.
"""


def only_if(test: Callable[[Any, Any], bool], refusal: Text) -> Who:
    def who(subject: Any, caller: Any) -> Json:
        if not test(subject, caller):
            raise Forbidden(str(refusal))
        return {"by": caller}

    return who


class Preview(Enum):
    """When a page shows what a rehearsed action will do before doing it."""

    #: It cannot void or reverse anything, so no time is spent on finding out.
    NEVER = auto()
    IF_IT_UNDOES = auto()
    ALWAYS = auto()


@dataclass(frozen=True)
class Action:
    label: Text
    #: Takes the subject, who acts, and the inputs. It checks permission, and writes the log.
    service: Callable[..., Any]
    inputs: tuple[Input, ...] = ()
    explanation: Text = ""
    #: When its subject's page offers it; without this it has a button of its own.
    offered: Callable[[Any], object] | None = None
    preview: Preview = Preview.IF_IT_UNDOES
    #: A doubt to put first, given the subject and the inputs; "" if there is none.
    question: Callable[[Any, Mapping[str, Any]], str] | None = None
    #: By default, its table's.
    who: Who | None = None
    #: What must still be as its page showed it. By default, its table's.
    about: Sight | None = None
    #: Its form opens on the subject's own values, and passes on only those that were changed.
    edits: bool = False
    #: What a page says afterwards. `{0}` is what the service returned.
    done: Text = ""
    #: Takes what the service takes, and says what it would do. It is the preview of what is not rehearsed.
    effects: Callable[..., Effects] | None = None
    #: It cannot be undone, so it is done only with the confirmation of its effects.
    is_final: bool = False


class Done(NamedTuple):
    returned: Any
    #: What it added to a log.
    entries: Sequence[Any] = ()
    is_repeat: bool = False


@dataclass
class Attempt:
    """Somebody who may do an action has asked for it."""

    action: Action
    subject: Any
    #: For the service. The inputs join them once they have been read.
    arguments: Json
    sight: Sight = NOTHING
    seen: str | None = None

    @staticmethod
    def has_preview(action: Action) -> bool:
        return action.effects is not None

    def question(self) -> str:
        return self.action.question(self.subject, self.arguments) if self.action.question else ""

    def change(self) -> Any:
        self.sight.check(self.subject, self.seen)
        return self.action.service(**self.arguments)

    def preview(self) -> Any:
        """What it would do, with the `confirmation` of that."""
        assert self.action.effects is not None
        return self.action.effects(**self.arguments)

    def carry_out(self) -> Done:
        return self.confirm("") if self.action.is_final else Done(self.change())

    def confirm(self, confirmation: str) -> Done:
        """Carry it out if it still does just what its preview showed."""
        self.preview().confirm(confirmation)
        return Done(self.change())


class Actions(dict[str, Action]):
    """What can be done to one kind of subject, by key."""

    def __init__(
        self,
        kind: str,
        model: type[Model],
        actions: Mapping[str, Action],
        *,
        who: Who,
        about: Sight = NOTHING,
        attempts: type[Attempt] = Attempt,
        page: str = "",
    ) -> None:
        """The services take the subject as `kind`. `page` names a URL that takes its id and a key."""
        super().__init__(actions)
        self.kind, self.model, self.page = kind, model, page
        self.who, self.about, self.attempts = who, about, attempts

    def add(self, key: str, action: Action, *, after: str) -> None:
        """For a package above the subject's, when its app is ready."""
        listed = list(self.items())
        listed.insert(list(self).index(after) + 1, (key, action))
        self.clear()
        self.update(listed)

    def sight(self, key: str) -> Sight:
        return self[key].about or self.about

    def attempt(self, key: str, subject: Any, caller: Any) -> Attempt:
        if key not in self:
            raise NotFound(_("There is no such action."))
        acting = (self[key].who or self.who)(subject, caller)
        return self.attempts(self[key], subject, {self.kind: subject} | acting, self.sight(key))

    def allowed(self, subject: Any, caller: Any) -> list[str]:
        """The keys of what the caller may do."""
        whos = {key: action.who or self.who for key, action in self.items()}
        admitting = []
        for who in set(whos.values()):
            with suppress(Forbidden):
                who(subject, caller)
                admitting.append(who)
        return [key for key, who in whos.items() if who in admitting]

    def address(self, subject: Any, key: str) -> str:
        return reverse(self.page, args=[subject.pk, key])

    def offers(self, subject: Any, among: Container[str]) -> list[tuple[str, str]]:
        """Labels and addresses of what can be done to this, as things stand."""
        return [
            (str(action.label), self.address(subject, key))
            for key, action in self.items()
            if key in among and action.offered and action.offered(subject)
        ]
