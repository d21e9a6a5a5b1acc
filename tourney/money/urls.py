from django.urls import include, path
from rest_framework.routers import SimpleRouter

from . import api, views

app_name = "money"

router = SimpleRouter()
router.register("events", api.EventMoney, "api-event")
router.register("pots", api.Pots, "api-pot")

urlpatterns = [
    path("api/v1/", include(router.urls)),
    path("events/<int:pk>/money/", views.ticks, name="ticks"),
    path("events/<int:pk>/money/fees/", views.pots, name="pots"),
    path("events/<int:pk>/money/payouts/", views.payouts, name="payouts"),
    path("events/<int:pk>/money/payouts.csv", views.payouts_file, name="csv"),
]
