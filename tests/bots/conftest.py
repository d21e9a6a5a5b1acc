import pytest

from games.engine import Result, Variant, Verdict


class Tag(Variant):
    """Stands in for a variant from another package: no kernel and no weights."""

    key = "tag"
    name = "Tag"
    summary = "Two checkers each, and the first hit wins."
    layout = {20: 1, 16: 1}

    def judge(self, play, state):
        return Verdict(Result.WIN, "hit first") if play.hits else super().judge(play, state)


@pytest.fixture
def foreign_variant(tmp_path, monkeypatch):
    monkeypatch.setenv("BARPOINT_DATA_DIR", str(tmp_path))
    return Tag()
