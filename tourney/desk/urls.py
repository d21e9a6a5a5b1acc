from django.urls import path

from ..events.all_actions import ACTIONS
from . import roster, views
from .actions import DeskPage

urlpatterns = [
    path("events/new/", views.create, name="create"),
    path("events/new/forecast/", views.forecast, name="forecast"),
    path("events/<int:pk>/desk/", views.desk, name="desk"),
    path("events/<int:pk>/settings/", views.settings, name="settings"),
    path("events/<int:pk>/passes/", views.private_links, name="private-links"),
    path("events/<int:pk>/roster/", roster.preview, name="roster"),
    *(
        path(f"{kind}s/<int:pk>/desk/<slug:key>/", DeskPage.as_view(actions=actions), name=f"{kind}-action")
        for kind, actions in ACTIONS.items()
    ),
]
