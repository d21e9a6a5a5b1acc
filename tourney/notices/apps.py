from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "tourney.notices"

    def ready(self) -> None:
        from barpoint.core import additions, banners
        from barpoint.runtime import deadlines, live

        from .. import signals
        from ..clubs.signals import anonymised
        from . import causes, delivery, field, store, unseen, upkeep
        from .models import Delivery, EventNotice, Look, WebhookDelivery
        from .news import looking
        from .webhooks import causes as webhook_causes
        from .webhooks import delivery as webhook_delivery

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
        additions.register("head", "notices/head.html")
        additions.register("account-links", "notices/bell.html")
        additions.register("private-page", "notices/private_links.html")
        additions.register("club-staff-links", "notices/staff_links.html")
