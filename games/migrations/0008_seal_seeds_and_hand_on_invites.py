"""Earlier backups hold the seeds of matches under way, so those are marked to be replaced."""

import hashlib

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from games.seeds import seal


def seal_seeds(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    matches = apps.get_model("games", "Match").objects.exclude(sealed_seed="")
    sealed = [
        (seal(seed), hashlib.sha256(seed.encode()).hexdigest(), status != "finished", pk)
        for pk, seed, status in matches.values_list("pk", "sealed_seed", "status")
    ]
    with schema_editor.connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE games_match SET sealed_seed = %s, commitment = %s, seed_exposed = %s WHERE id = %s",
            sealed,
        )


def hand_on_invites(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """The rematches of a table that was kept for a friend are as private as it is."""
    matches = apps.get_model("games", "Match").objects
    invites: dict[int, str] = {}
    for pk, own, rematch in (
        matches.exclude(rematch=None).order_by("pk").values_list("pk", "invite", "rematch")
    ):
        if invite := own or invites.get(pk):
            invites[rematch] = invite
    for pk, invite in invites.items():
        matches.filter(pk=pk).update(invite=invite)


class Migration(migrations.Migration):
    dependencies = [("games", "0007_sealed_seeds_and_private_chat")]

    operations = [migrations.RunPython(seal_seeds), migrations.RunPython(hand_on_invites)]
