from django.urls import URLPattern, path

from . import api, home_screen
from . import views as pages
from .webhooks import api as webhooks_api
from .webhooks import views as webhook_pages

app_name = "notices"


def _personal_api(prefix: str, *, by_private_link: bool) -> list[URLPattern]:
    views = {
        "seen/": api.Seen,
        "settings/": api.Settings,
        "browsers/": api.Browsers,
        "addresses/": api.Addresses,
        "subscriptions/<int:id>/": api.OneSubscription,
    }
    return [
        path(prefix, api.Notices.as_view(by_private_link=by_private_link), name="api"),
        *(
            path(prefix + route, view.as_view(by_private_link=by_private_link))
            for route, view in views.items()
        ),
    ]


urlpatterns = [
    path("notices/", pages.notice_list, name="list"),
    path("notices/settings/", pages.notice_settings, name="settings"),
    path("pass/<slug:key>/notices/", pages.notice_list, name="list"),
    path("pass/<slug:key>/notices/settings/", pages.notice_settings, name="settings"),
    path("manifest.json", home_screen.manifest, name="manifest"),
    path("pass/<slug:key>/manifest.json", home_screen.manifest, name="manifest"),
    path("notices/confirm/<slug:token>/", pages.confirm, name="confirm"),
    path("notices/unsubscribe/<slug:token>/", pages.unsubscribe, name="unsubscribe"),
    path("clubs/<slug:slug>/webhooks/", webhook_pages.webhooks, name="webhooks"),
    path("webhooks/<int:pk>/", webhook_pages.webhook, name="webhook"),
    path("webhooks/<int:pk>/deliveries/<int:delivery_id>/", webhook_pages.send_again, name="send-again"),
    *_personal_api("api/v1/notices/", by_private_link=False),
    *_personal_api("api/v1/passes/<slug:key>/notices/", by_private_link=True),
    path("api/v1/clubs/<int:id>/webhooks/", webhooks_api.ClubWebhooks.as_view()),
    path("api/v1/webhooks/<int:id>/", webhooks_api.OneWebhook.as_view()),
    path("api/v1/webhooks/<int:id>/secret/", webhooks_api.Secret.as_view()),
    path("api/v1/webhooks/<int:id>/deliveries/", webhooks_api.Deliveries.as_view()),
    path("api/v1/webhooks/<int:id>/deliveries/<int:delivery_id>/resend/", webhooks_api.Resend.as_view()),
]
