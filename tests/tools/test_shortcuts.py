import re

import pytest

from tools.sites.processes import manage, site_environment


@pytest.mark.server
@pytest.mark.slow
def test_hand_written_sql_is_compared_with_the_orm(tmp_path):
    small = ["--only=sqlite", "--tables=10", "--rounds=2"]
    report = manage(site_environment(tmp_path), "benchmark_shortcuts", *small)
    for way in "the ORM in place of rows.py", "the ORM in place of logins.py", "a query for each model":
        assert re.search(rf"{way}: × [\d.]+", report)
