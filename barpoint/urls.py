from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from .site import views

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.health, name="health"),
    path("favicon.ico", RedirectView.as_view(url="/static/barpoint/icon.svg")),
    path("admin/", admin.site.urls),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/v1/", SpectacularSwaggerSplitView.as_view(url_name="schema"), name="api-docs"),
    path("api/v1/", include("games.api.urls")),
    path("api/v1/", include("tourney.api.urls")),
    path("", include("barpoint.core.accounts.urls")),
    path("", include("barpoint.site.pages.urls")),
    path("", include("barpoint.site.backups.urls")),
    path("", include("barpoint.site.manual.urls")),
    path("", include("games.urls")),
    path("", include("bots.urls")),
    path("", include("tourney.urls")),
    path("", include("tourney.money.urls")),
    path("", include("tourney.series.urls")),
    path("", include("tourney.seasons.urls")),
    path("", include("tourney.notices.urls")),
    path("", include("tourney.leagues.urls")),
    path("", include("tourney.chat.urls")),
    path("", include("tourney.outlook.urls")),
    path("", include("tourney.sharing.urls")),
    path("", include("tourney.clubs.urls")),
]

handler404 = views.not_found
