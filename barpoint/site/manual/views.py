from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from . import pages


@require_safe
def show(request: HttpRequest, part: str, name: str = pages.CONTENTS) -> HttpResponse:
    if (part, name) not in pages.names():
        raise Http404
    contents = None if name == pages.CONTENTS else pages.page(part, pages.CONTENTS)
    context = {"part": part, "page": pages.page(part, name), "contents": contents}
    return render(request, "manual/page.html", context)
