from django.urls import path
from rest_framework.routers import SimpleRouter

from .events import Events
from .play import Calls, Entrants, Ladder, Pairings, PlayerHistory
from .stages import Stages

router = SimpleRouter()
router.register("events", Events)
router.register("stages", Stages)
router.register("pairings", Pairings)
router.register("entrants", Entrants)
router.register("calls", Calls)

urlpatterns = [
    *router.urls,
    path("ladder/", Ladder.as_view(), name="ladder-list"),
    path("players/<str:username>/", PlayerHistory.as_view(), name="player-detail"),
]
