"""The parts that backups add to the Site page and to the first-run page."""

from typing import Any

from django import template
from django.urls import reverse

from ..backups import automatic, second_folder, series, uploads

register = template.Library()


@register.inclusion_tag("backups/summary.html")
def backups_summary() -> dict[str, Any]:
    return {"latest": series.latest(), "second": second_folder.chosen(), "failure": automatic.KEEPER.failure}


@register.inclusion_tag("backups/upload.html")
def backup_upload_form(first_run_code: str = "") -> dict[str, Any]:
    route = {"code": first_run_code} if first_run_code else {}
    return {"action": reverse("backups:upload", kwargs=route, query={"ticket": uploads.ticket()})}
