from django.urls import path

from . import views

app_name = "backups"
urlpatterns = [
    path("site/backups/", views.backups, name="list"),
    path("site/backups/now/", views.back_up, name="back-up"),
    path("site/backups/upload/", views.upload, name="upload"),
    path("site/backups/<name>/download/", views.download, name="download"),
    path("site/backups/<name>/restore/", views.restore, name="restore"),
    path("first-admin/<code>/upload/", views.upload, name="upload"),
    path("first-admin/<code>/<name>/restore/", views.restore, name="restore"),
]
