from django.apps import AppConfig


class RuntimeConfig(AppConfig):
    name = "barpoint.runtime"

    def ready(self) -> None:
        from barpoint.core import additions, banners

        from . import live

        live.register(banners.FRAGMENT, banners.of_account, may_see=live.is_own)
        banners.outdated.connect(live.banners_changed)
        additions.register("banners", "runtime/banners.html")
