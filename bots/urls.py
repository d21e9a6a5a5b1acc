from django.urls import path

from . import views

app_name = "bots"

urlpatterns = [path("api/v1/matches/<int:match_id>/review/", views.MatchReview.as_view(), name="review")]
