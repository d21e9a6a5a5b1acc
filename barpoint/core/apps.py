from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "barpoint.core"
    verbose_name = "Accounts"
