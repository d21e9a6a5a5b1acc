import numpy as np
import pytest

pytest.importorskip("numba")

from bots import weights
from bots.network import OUTPUTS, SLOTS, Network, points_per_game
from bots.neural import Hard, Normal
from bots.players import get_bot
from bots.positions import every_roll
from bots.stakes import Stakes
from bots.training import selfplay
from bots.training.recipe import Recipe, TrainingError
from bots.training.run import train
from bots.training.scouting import Scout
from bots.training.selfplay import play_on
from bots.training.trainer import Trainer
from bots.training.worlds import World
from games.engine import Variant, get_variant
from tools.referees.duel import duel

pytestmark = pytest.mark.slow


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    network = Network(
        tuple(layer.astype(np.float64) for layer in Network.untrained([8, 6], OUTPUTS, rng).layers)
    )
    rows, targets = rng.integers(6, size=(10, SLOTS), dtype=np.int8), rng.random((10, OUTPUTS))

    def loss():
        outputs = network(rows)
        return -(targets * np.log(outputs) + (1 - targets) * np.log(1 - outputs)).sum() / len(rows)

    for layer, gradient in zip(network.layers, network.gradients(rows, targets), strict=True):
        direction = rng.normal(0, 1e-7, layer.shape)
        before = loss()
        layer += direction
        assert loss() - before == pytest.approx((gradient * direction).sum(), rel=1e-3)


@pytest.mark.parametrize("one_roll", [False, True])
def test_a_short_run_learns(one_roll):
    world = World(get_variant("hypergammon"))
    trainer = Trainer(
        world, Recipe(positions=15_000, hidden=(64, 64, 64), rate=0.01, tables=24, one_roll=one_roll)
    )
    untrained = Normal(world.evaluator(trainer.network))
    while not trainer.finished:
        trainer.run_round()
    result = duel(world.variant, Normal(world.evaluator(trainer.network)), untrained, games=300, seed=1)
    assert result.points.mean > result.points.margin


def test_a_briefed_scout_finds_most_of_the_networks_plays():
    world, rng = World(get_variant("standard")), np.random.default_rng(0)
    network, scout = weights.network_for(world.variant), Scout(world, rng)
    tables = world.openings(8, rng)
    rows = play_on(world, tables, network, scout.network, turns=12, trace=0, one_roll=False, rng=rng)[0]

    def best_values(plays, _, starts):
        return np.minimum.reduceat(points_per_game(network(plays)), starts)

    def share_found():
        found = best_values(*world.shortlist(rows, every_roll(rows), scout.network))
        return np.mean(found < best_values(*world.expand(rows, every_roll(rows))) + 1e-4)

    assert share_found() < 0.6
    scout.brief(network)
    assert share_found() > 0.8


def test_self_play_goes_on_by_the_networks_choice_whatever_the_scout_thinks(monkeypatch):
    monkeypatch.setattr(selfplay, "EXPLORATION", 0)
    monkeypatch.setattr(selfplay, "BLUNDERS", 0)
    world, rng = World(get_variant("longgammon")), np.random.default_rng(0)
    network, tables = weights.network_for(world.variant), world.openings(6, rng)
    seen = play_on(
        world, tables, network, Scout(world, rng).network, turns=9, trace=0, one_roll=False, rng=rng
    )[0]
    for before, after in zip(seen[-6:], tables, strict=True):
        assert after.tolist() in world.evaluator(network).best_plays(before[None], Stakes()).rows.tolist()


def test_a_resumed_run_is_the_run_that_never_stopped(tmp_path):
    world, recipe = World(get_variant("anti-gammon")), Recipe(positions=1000, hidden=(64, 64, 64), tables=2)
    unbroken, resumed = Trainer(world, recipe), Trainer(world, recipe)
    unbroken.run_round()
    unbroken.save(tmp_path / "run.npz")
    resumed.resume(tmp_path / "run.npz")
    assert resumed.run_round() == unbroken.run_round()
    assert all(map(np.array_equal, resumed.network.layers, unbroken.network.layers))

    with pytest.raises(TrainingError, match="another recipe"):
        Trainer(world, Recipe(positions=2000, hidden=(64, 64, 64), tables=2)).resume(tmp_path / "run.npz")
    (tmp_path / "run.npz").write_bytes(b"PK\3\4")
    with pytest.raises(TrainingError, match="damaged"):
        resumed.resume(tmp_path / "run.npz")


def test_a_variant_from_another_package_trains_on_the_engine_and_then_has_a_network(
    foreign_variant, tmp_path
):
    recipe = Recipe(positions=200, hidden=(64, 64, 64), tables=4)
    path = train(foreign_variant, recipe, weights.local_folder(), tmp_path / "checkpoints")
    assert path == tmp_path / "weights" / "tag.npz"
    assert weights.read_record(path)["recipe"][0].startswith(
        "manage.py train tag --positions 200 --hidden 64"
    )
    assert isinstance(get_bot("hard", foreign_variant), Hard)


def test_a_run_goes_on_from_its_own_house_rules_network_and_keeps_that_recipe(tmp_path):
    variant = get_variant("flatline", checkers="one-or-two")
    path = train(
        variant, Recipe(positions=1, start="flatline", tables=1, rate=1e-6), tmp_path, tmp_path / "runs"
    )
    *earlier, latest = weights.read_record(path)["recipe"]
    assert earlier == weights.read_record(weights.path_for(variant))["recipe"]
    assert latest.startswith("manage.py train flatline --house checkers=one-or-two --positions 1 --start")
    np.testing.assert_allclose(
        weights.load(path).layers[0], weights.network_for(variant).layers[0], atol=1e-3
    )


def test_a_variant_with_endless_states_is_refused():
    class Counting(Variant):
        key = name = "counting"
        initial_state = 0

        def after_roll(self, state, dice):
            return state + 1

    with pytest.raises(TrainingError, match="more states"):
        World(Counting())


@pytest.mark.parametrize("wrong", [{"hidden": (64,)}, {"hidden": (100, 64)}, {"rate": 0}, {"seed": -1}])
def test_an_impossible_recipe_is_refused(wrong):
    with pytest.raises(TrainingError):
        Recipe(positions=1, **wrong)
