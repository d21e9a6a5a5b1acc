from rest_framework.routers import SimpleRouter

from .base import PASS
from .events import Events
from .play import Calls, Entrants, Pairings
from .players import OwnEntrants, OwnPairings, PassEntrants, PassPairings, PassStages
from .stages import Stages

router = SimpleRouter()
router.register("events", Events)
router.register("stages", Stages)
router.register("pairings", Pairings)
router.register("entrants", Entrants)
router.register("calls", Calls, "call")
router.register("pairings", OwnPairings, "own-pairing")
router.register("entrants", OwnEntrants, "own-entrant")
router.register("passes", PassEntrants, "pass")
router.register(f"{PASS}/pairings", PassPairings, "pass-pairing")
router.register(f"{PASS}/stages", PassStages, "pass-stage")

urlpatterns = router.urls
