from django.urls import path

from . import api, views

app_name = "outlook"

urlpatterns = [
    path("api/v1/events/<int:id>/outlook/", api.EventOutlook.as_view(), name="of-event"),
    path("events/new/estimate/", views.estimate, name="estimate"),
]
