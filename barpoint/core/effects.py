"""What a change will do, in sentences, and the confirmation that they were read."""

import hashlib
from dataclasses import dataclass

from django.db.models import Model
from django.utils.translation import gettext as _

from .errors import Conflict, Refusal


@dataclass(frozen=True)
class Effects:
    subject: Model
    sentences: list[str]

    @property
    def confirmation(self) -> str:
        shown = (self.subject._meta.label, self.subject.pk, self.sentences)
        return hashlib.sha256(repr(shown).encode()).hexdigest()[:32]

    def confirm(self, confirmation: str | None) -> None:
        if not confirmation:
            raise Refusal(
                _("This cannot be undone, so it needs the confirmation from a preview."), code="unconfirmed"
            )
        if confirmation != self.confirmation:
            raise EffectsChanged(self)


class EffectsChanged(Conflict):
    code = "effects_changed"

    def __init__(self, preview: object) -> None:
        super().__init__(_("Something has happened since the preview, and this would now do something else."))
        self.preview = preview
