import asyncio
import re
from io import StringIO
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command

from tools.load import overload
from tools.load.load import Plan
from tools.sites.processes import manage, site_environment


@pytest.mark.server
@pytest.mark.slow
def test_a_small_load_test_measures_plays_on_both_servers(tmp_path):
    report = manage(
        site_environment(tmp_path), "loadtest", "--tables=4", "--viewers=3", "--seconds=2", "--pace=0.2"
    )
    assert re.search(r"Play to opponent +p50 \d+ ms", report)
    assert re.search(r"Bare consumer .* p50 \d+ ms", report)
    assert re.search(r"Ratio +[\d.]+: [\d.]+ is spent without plays", report)


def test_it_is_bounded():
    with pytest.raises(CommandError, match="--tables is from 1 to 4000"):
        call_command("loadtest", tables=10**6, stdout=StringIO())


@pytest.mark.server
@pytest.mark.slow
def test_bursts_are_compared_with_the_usual_delay(tmp_path):
    small = ["--tables=4", "--viewers=1", "--seconds=1", "--pace=0.2", "--no-bare", "--burst-scale=0.01"]
    bursts = "round-start", "visitors", "wifi"
    report = manage(site_environment(tmp_path), "loadtest", *small, "--burst", *bursts)
    assert re.search(r"Burst: round-start .* 4 × 200", report)
    assert re.search(r"Burst: visitors .* 2 × 200", report)
    assert re.search(r"Burst: wifi .* 4 back in play", report)


def test_overload_rises_until_the_site_falls_behind_and_then_offers_twice_its_best(monkeypatch):
    async def offer(test, plays):
        carried = plays if plays < 100 else 60
        return overload.Stage(plays, SimpleNamespace(rate=carried), [])

    async def offered():
        return [
            round(stage.offered)
            async for stage in overload.stages(SimpleNamespace(plan=Plan(200, 0, 1, 4)), 50)
        ]

    monkeypatch.setattr(overload, "_offer", offer)
    assert asyncio.run(offered()) == [50, 70, 98, 137, 196]
