import pytest
from django.contrib.auth import authenticate
from django.contrib.auth.hashers import make_password
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from barpoint.core.accounts.services import sign_up
from barpoint.core.errors import Refusal
from barpoint.core.models import User


@pytest.mark.slow
def test_twins_from_before_the_key_both_keep_their_accounts(transactional_db, rf):
    # Each database let in its own twins, and only SQLite let a name outgrow its column.
    is_sqlite = connection.vendor == "sqlite"
    twins = ["aydın", "aydin", *(["Émile", "émile"] if is_sqlite else [])]
    overgrown = ["x" * 720, "x" * 719] if is_sqlite else []
    executor = MigrationExecutor(connection)
    before = executor.migrate([("core", "0001_initial")]).apps.get_model("core", "User")
    try:
        for name in twins + overgrown:
            before.objects.create(username=name, password=make_password(f"password of {name}"))
    finally:
        MigrationExecutor(connection).migrate(executor.loader.graph.leaf_nodes())

    assert User.objects.count() == len(twins + overgrown)
    for user in User.objects.all():
        user.save()
        assert len(user.username) <= 40 and User.objects.named(user.username).get() == user
    for name in twins:
        assert authenticate(rf.post("/"), username=name, password=f"password of {name}").username == name
    assert User.objects.named("AYDIN").get().username == "aydın"
    with pytest.raises(Refusal, match="That name is taken"):
        sign_up(username="Aydin", password="a-long-password", address="")
