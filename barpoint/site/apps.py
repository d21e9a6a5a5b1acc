from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "barpoint.site"

    def ready(self) -> None:
        from barpoint.core.accounts import signals as accounts
        from barpoint.runtime.deadlines import deadline_failed

        from .failing_deadlines import back_off
        from .personal_data import erasure, export

        deadline_failed.connect(back_off)
        accounts.exporting.connect(export.export)
        accounts.deleting.connect(erasure.erase)
