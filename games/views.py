from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST

from barpoint.core.accounts.services import current_user
from barpoint.core.errors import NotFound
from barpoint.core.forms import RefusalAsError

from . import engine, matfile
from .diagrams import diagrams
from .forms import TableForm
from .live.store import get_match
from .services import records, tables


@login_required
def new_table(request: HttpRequest) -> HttpResponse:
    form = TableForm(request.POST or None, initial=request.GET.dict())
    if form.is_valid():
        with RefusalAsError(form):
            return redirect(tables.open_table(host=current_user(request), **form.options()))
    traits = {
        variant.key: {
            "summary": variant.summary,
            "fixedLength": variant.fixed_length,
            "cube": variant.uses_cube,
            "ownTimer": bool(variant.turn_seconds),
            "timed": variant.timed,
        }
        for variant in engine.all_variants()
    }
    return render(request, "games/new.html", {"form": form, "traits": traits})


def table(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_match(match_id)
    if match.transcript:
        return redirect("games:replay", match.pk)
    seat = match.seat_of(request.user)
    invite = match.invite if seat is not None else request.GET.get("invite", "")
    context = {
        "match": match,
        "variant": match.rules.variant,
        "seat": seat,
        "invite": invite,
        "seat_is_kept": not tables.admits(match, invite),
        "variant_is_new": seat is not None and match.is_new_to(current_user(request).pk),
    }
    return render(request, "games/table.html", context)


@require_POST
def join(request: HttpRequest, match_id: int) -> HttpResponse:
    invite = request.POST.get("invite", "")
    if not request.user.is_authenticated:
        return redirect_to_login(get_match(match_id).get_absolute_url() + (invite and f"?invite={invite}"))
    return redirect(tables.take_seat(match_id=match_id, user=current_user(request), invite=invite))


def replay(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_match(match_id)
    context = {
        "match": match,
        "seat": match.seat_of(request.user) or 0,
        "winner_name": None if match.winner is None else match.names[match.winner],
        "has_mat": matfile.can_write(match.rules),
    }
    return render(request, "games/replay.html", context)


@gzip_page
def replay_frames(request: HttpRequest, match_id: int) -> JsonResponse:
    match = get_match(match_id)
    return JsonResponse({"names": match.names, "frames": records.frames(match)})


def dice_proof(request: HttpRequest, match_id: int) -> HttpResponse:
    return render(request, "games/dice_proof.html", {"match": get_match(match_id)})


def download(file: records.File) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, file.name)}
    return HttpResponse(file.content, content_type=file.content_type, headers=headers)


def export(request: HttpRequest, match_id: int, extension: str) -> HttpResponse:
    return download(records.export(get_match(match_id), extension))


def how_to_play(request: HttpRequest) -> HttpResponse:
    standard, *others = engine.all_variants()
    context = {"variant": standard, "variants": others, "diagrams": diagrams(standard)}
    return render(request, "games/how_to_play.html", context)


def variant_rules(request: HttpRequest, key: str) -> HttpResponse:
    try:
        variant = engine.get_variant(key)
    except engine.UnknownVariant as error:
        raise NotFound(str(error)) from None
    return render(request, "games/variant.html", {"variant": variant, "diagrams": diagrams(variant)})
