from dataclasses import dataclass

from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting

from .errors import Refusal


class Renderer(TemplatesSetting):
    """Makes `{{ form }}` and `{{ field.as_field_group }}` match the stylesheet."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


@dataclass
class RefusalAsError:
    """Ends its `with` block at a refusal, which becomes an error of the form, or of one of its fields."""

    form: BaseForm
    field: str | None = None
    status: int = 200  # The refusal's, once there has been one.

    def __enter__(self) -> "RefusalAsError":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if not isinstance(error, Refusal):
            return False
        self.form.add_error(self.field, error.message)
        self.status = error.status
        return True
