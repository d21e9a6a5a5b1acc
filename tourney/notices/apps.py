from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "tourney.notices"

    def ready(self) -> None:
        from barpoint.core import banners
        from barpoint.runtime import deadlines, live

        from .. import signals
        from ..clubs import extensions
        from ..clubs.signals import anonymised
        from . import causes, delivery, field, store, unseen, upkeep
        from .models import Delivery, EventNotice, Look, WebhookDelivery
        from .news import looking
        from .webhooks import causes as webhook_causes
        from .webhooks import delivery as webhook_delivery
        from .webhooks import views as webhook_pages

        deadlines.register(EventNotice, field.run_deadline, lock_order=15)
        deadlines.register(Look, looking.run_deadline, lock_order=16)
        deadlines.register(Delivery, delivery.run_deadline, lock_order=61)
        deadlines.register(WebhookDelivery, webhook_delivery.run_deadline, lock_order=62)
        causes.connect()
        webhook_causes.connect()
        signals.entry_claimed.connect(upkeep.entry_claimed)
        signals.entry_replaced.connect(upkeep.entry_replaced)
        anonymised.connect(upkeep.member_anonymised)
        banners.register(unseen.of_account)
        live.register(store.UNSEEN_FRAGMENT, unseen.of_entry)
        extensions.staff_links.append(webhook_pages.staff_links)
