from django.urls import include, path
from rest_framework.routers import SimpleRouter

from . import api
from .actions import ACTIONS
from .views import home, members, settings
from .views.actions import ClubPage

app_name = "clubs"

router = SimpleRouter()
router.register("clubs", api.Clubs, "api-club")
router.register("members", api.Members, "api-member")

urlpatterns = [
    path("api/v1/", include(router.urls)),
    path("clubs/", home.clubs, name="clubs"),
    path("clubs/new/", settings.found, name="found"),
    path("clubs/<slug:slug>/", home.club, name="club"),
    path("clubs/<slug:slug>/settings/", settings.change, name="settings"),
    path("clubs/<slug:slug>/members/", members.member_list, name="members"),
    path("clubs/<slug:slug>/members/roster/", members.roster, name="roster"),
    path("clubs/<slug:slug>/discipline/", members.discipline_history, name="discipline"),
    path("clubs/<slug:slug>/do/<slug:key>/", ClubPage.as_view(actions=ACTIONS["club"]), name="club-action"),
    path("members/<int:pk>/", members.member, name="member"),
    path(
        "members/<int:pk>/do/<slug:key>/", ClubPage.as_view(actions=ACTIONS["member"]), name="member-action"
    ),
    path("members/pass/<slug:key>/", members.claim, name="claim"),
]
