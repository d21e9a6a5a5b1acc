"""A play's statements, which go round the ORM."""

import pytest
from django.db import connection

from barpoint.runtime import rows
from games.models import Action, Match


def test_more_rows_than_one_statement_takes_are_all_stored(casual):
    table = casual()
    entries = Action.objects.filter(match_id=table.id)
    values = entries.order_by("number").values().last()
    numbers = range(values["number"] + 1, values["number"] + 2 * rows.ROWS_A_STATEMENT + 2)
    rows.insert([Action(**values | {"id": None, "number": number}) for number in numbers])
    assert list(entries.filter(number__gt=values["number"]).values_list("number", flat=True)) == [*numbers]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite keeps its statements by itself")
def test_postgresql_plans_a_plays_statements_once_and_no_others(casual):
    table = casual()
    for _ in range(12):
        table.move()
        Match.objects.count()
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement FROM pg_prepared_statements WHERE statement LIKE '%%games_%%'")
        prepared = [statement for (statement,) in cursor]
    assert {statement.split()[0] for statement in prepared} == {"SELECT", "UPDATE", "INSERT"}
    assert not any("COUNT" in statement for statement in prepared)
