"""The web app manifest. An iPhone offers push only to a site on its Home Screen that opens `standalone`."""

from django.http import HttpRequest, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _

from barpoint.core.configuration.current import current_site

from ..events.entries.services import entry_for_link


def manifest(request: HttpRequest, key: str | None = None) -> JsonResponse:
    """Under a private link the app opens on that link, since its holder has no account to log in to."""
    pictures = [
        {"src": static(f"barpoint/icon-{size}.png"), "sizes": f"{size}x{size}", "purpose": "any maskable"}
        for size in (192, 512)
    ]
    described = {
        "name": current_site().name,
        "description": _("Backgammon events and live play"),
        "start_url": reverse("home") if key is None else entry_for_link(key).private_url,
        "scope": "/",
        "display": "standalone",
        "background_color": "#f6f1e7",
        "theme_color": "#17382b",
        "icons": [*pictures, {"src": static("barpoint/icon.svg"), "sizes": "any", "type": "image/svg+xml"}],
    }
    return JsonResponse(described, content_type="application/manifest+json")
