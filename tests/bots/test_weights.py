import shutil

import pytest

from bots import weights
from games.engine import get_variant


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "SHIPPED", shutil.copytree(weights.SHIPPED, tmp_path / "shipped"))
    return weights.SHIPPED


def test_every_variant_and_house_rule_has_weights_within_the_size_limit():
    weights.check_weights()
    assert all(weights.network_for(variant) for variant in weights.built_in_variants())
    assert sum(path.stat().st_size for path in weights.SHIPPED.glob("*.npz")) < 15e6


def test_a_house_rule_has_its_own_network_and_another_start_may_share_one():
    assert weights.network_name(get_variant("flatline", checkers="two")) == "flatline"
    assert (
        weights.network_name(get_variant("flatline", checkers="one-or-two")) == "flatline_checkers=one-or-two"
    )
    assert weights.network_for(get_variant("nackgammon")) is weights.network_for(get_variant("standard"))


@pytest.mark.parametrize("name", ["twister.npz", "twister.json"])
def test_a_missing_file_is_named(shipped, name):
    (shipped / name).unlink()
    with pytest.raises(weights.WeightsError, match=f"{name}: No such file"):
        weights.check_weights()


@pytest.mark.parametrize("name", ["pipeline.npz", "pipeline.json"])
def test_a_damaged_file_is_named(shipped, name):
    (shipped / name).write_bytes((shipped / name).read_bytes()[:-9])
    with pytest.raises(weights.WeightsError, match=f"{name} is damaged"):
        weights.check_weights()
