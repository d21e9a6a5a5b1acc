from django.urls import path

from . import views

app_name = "manual"
urlpatterns = [
    path("help/<slug:part>/", views.show, name="page"),
    path("help/<slug:part>/<slug:name>/", views.show, name="page"),
]
