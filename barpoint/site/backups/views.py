"""The admin's pages. On a new site, the code of the first-run link stands in for a login."""

import asyncio
from collections.abc import AsyncIterator, Callable
from functools import wraps
from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.views import redirect_to_login
from django.contrib.messages.storage import default_storage
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from barpoint.core.accounts import services as accounts
from barpoint.core.admission import export
from barpoint.core.errors import Forbidden, NotFound, Refusal
from barpoint.core.forms import RefusalAsError
from barpoint.core.submissions.changes import ChangesForm

from . import archive, automatic, restoring, second_folder, series, uploads
from .preview import preview_of

View = Callable[..., HttpResponseBase]

CHUNK_BYTES = 2**18


class SecondFolderForm(ChangesForm):
    folder = forms.CharField(
        label=gettext_lazy("Folder"),
        required=False,
        max_length=1000,
        help_text=gettext_lazy(
            "Its whole path, on the computer that runs Barpoint. Leave it empty for none."
        ),
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
    )


def for_keeper(view: View) -> View:
    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest, **route: str) -> HttpResponseBase:
        if "code" in route:
            accounts.check_admin_code(route["code"])
        elif not request.user.is_authenticated:
            return redirect_to_login(reverse("backups:list"))
        elif not accounts.current_user(request).is_site_admin:
            raise Forbidden(_("Only a site admin can see to backups."))
        return view(request, **route)

    return guarded


@for_keeper
def backups(request: HttpRequest) -> HttpResponseBase:
    form = SecondFolderForm(request.POST or None, initial={"folder": second_folder.chosen()})
    if form.is_valid():
        with RefusalAsError(form, "folder"):
            second_folder.choose(form.cleaned_data["folder"])
            return _catch_up(request, _("Saved."))
    context = {
        "backups": series.listed(series.own_folder()),
        "folder": series.own_folder(),
        "most_bytes": series.MOST_BYTES,
        "failure": automatic.KEEPER.failure,
        "form": form,
    }
    return render(request, "backups/list.html", context)


@export
@require_POST
@for_keeper
def back_up(request: HttpRequest) -> HttpResponseBase:
    series.add(series.Reason.ASKED)
    return _catch_up(request, _("The site is backed up."))


def _catch_up(request: HttpRequest, news: str) -> HttpResponseBase:
    """The second folder gets its copy now, so that the next page shows whether that works."""
    automatic.KEEPER.work_now()
    messages.success(request, news)
    return redirect("backups:list")


def _find(name: str) -> Path:
    for pattern, folder in ((series.NAME, series.own_folder()), (uploads.NAME, uploads.folder())):
        if pattern.fullmatch(name) and (folder / name).exists():
            return folder / name
    raise NotFound(_("This backup is no longer kept. Choose another, or upload it again."))


@export
@for_keeper
def download(request: HttpRequest, name: str) -> HttpResponseBase:
    path = _find(name)
    headers = {
        "Content-Type": "application/vnd.sqlite3",
        "Content-Length": str(path.stat().st_size),
        "Content-Disposition": content_disposition_header(True, name),
        "Content-Encoding": "identity",  # Compressing it would hold up the event loop.
    }
    return StreamingHttpResponse(_chunks(path), headers=headers)


async def _chunks(path: Path) -> AsyncIterator[bytes]:
    """Under ASGI, Django would read the whole of a `FileResponse` into memory."""
    with path.open("rb") as file:
        while chunk := await asyncio.to_thread(file.read, CHUNK_BYTES):
            yield chunk


@require_POST
@for_keeper
def upload(request: HttpRequest, **first_run: str) -> HttpResponseBase:
    file: Any = request.FILES.get("file")
    if file is None:
        raise Refusal(_("Choose a backup file first."))
    return redirect(reverse("backups:restore", kwargs={"name": uploads.keep(file).name, **first_run}))


@for_keeper
def restore(request: HttpRequest, name: str, **first_run: str) -> HttpResponseBase:
    path = _find(name)
    if request.method != "POST":
        archive.check_restorable(path, name)
        context = {"preview": preview_of(path), "has_data": restoring.site_has_data(), **first_run}
        return render(request, "backups/restore.html", context)
    restoring.restore(path)
    uploads.discard()
    auth.logout(request)  # In the backup, this account's id may be somebody else's.
    # The store that the request began with would sign its cookie with the secret that has gone.
    request._messages = default_storage(request)  # type: ignore[attr-defined]
    if claim := accounts.admin_claim_path():
        messages.success(request, _("The backup is restored. It has no site admin yet."))
        return redirect(claim)
    messages.success(request, _("The backup is restored. Log in with the password that you had then."))
    return redirect(settings.LOGIN_URL)
