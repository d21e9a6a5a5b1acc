"""The subjects that are part of this app, and so share its namespace."""

from django.urls import include, path

app_name = "tourney"

urlpatterns = [path("", include(f"tourney.{subject}.urls")) for subject in ("desk", "public", "bux")]
