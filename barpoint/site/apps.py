from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "barpoint.site"

    def ready(self) -> None:
        from barpoint.core import additions
        from barpoint.core.accounts import signals as accounts
        from barpoint.runtime.deadlines import deadline_failed

        from .failing_deadlines import back_off
        from .personal_data import erasure, export
        from .templatetags.backups import backup_upload_form

        deadline_failed.connect(back_off)
        accounts.exporting.connect(export.export)
        accounts.deleting.connect(erasure.erase)
        additions.register("first-run", "backups/upload.html", backup_upload_form)
        additions.register("site-links", "manual/menu_link.html")
        additions.register("footer-links", "manual/footer_links.html")
