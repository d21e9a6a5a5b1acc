import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "barpoint.settings")
pages = get_asgi_application()

# These import models, so Django has to be set up first.
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from django.urls import path, re_path  # noqa: E402

from games.socket import TableSocket  # noqa: E402

from .runtime.live import LiveSocket  # noqa: E402
from .site.gateway import NoSuchSocket, count_as_commands, limit_body  # noqa: E402
from .site.housekeeping import lifespan  # noqa: E402

sockets = [
    path("ws/live/<slug:name>/<int:key>/", LiveSocket.as_asgi()),
    path("ws/matches/<int:match_id>/", count_as_commands(TableSocket.as_asgi())),
    re_path("", NoSuchSocket.as_asgi()),
]
application = ProtocolTypeRouter(
    {"http": limit_body(pages), "websocket": URLRouter(sockets), "lifespan": lifespan}
)
