"""The trained networks: `NAME.npz` holds the layers, `NAME.json` the recipe, strength and checksum."""

import hashlib
import io
import json
import os
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_data_path

from bots.network import Network
from games.engine import Variant
from games.engine.variants import BUILT_IN

SHIPPED = Path(__file__).parent
BORROWED = {"nackgammon": "standard", "99-cube": "standard"}  # the same aim and movement, so the same network


class WeightsError(Exception):
    """A weights file is missing or damaged."""


def local_folder() -> Path:
    """Where the networks that were trained here are. The rule is `barpoint.datadir`'s, which needs Django."""
    nearby = Path("barpoint-data")
    unnamed = nearby if nearby.is_dir() else user_data_path("barpoint", appauthor=False)
    return Path(os.environ.get("BARPOINT_DATA_DIR") or unnamed).expanduser().resolve() / "weights"


def network_name(variant: Variant) -> str:
    """The variant's key, then any house rules that are not the default."""
    defaults = type(variant)().house
    changed = [f"{rule}={value}" for rule, value in variant.house.items() if value != defaults[rule]]
    return "_".join([BORROWED.get(variant.key, variant.key), *changed])


def built_in_variants() -> Iterator[Variant]:
    """Each of our own variants under each set of its house rules."""
    for variant in BUILT_IN:
        for values in product(*(rule.choices for rule in variant.house_rules.values())):
            yield variant(**dict(zip(variant.house_rules, values, strict=True)))


def path_for(variant: Variant) -> Path:
    return (SHIPPED if type(variant) in BUILT_IN else local_folder()) / f"{network_name(variant)}.npz"


def network_for(variant: Variant) -> Network | None:
    """None for a variant from another package that has not been trained here."""
    path = path_for(variant)
    if path.parent == SHIPPED:
        return _load_once(path, 0)
    return _load_once(path, path.stat().st_mtime_ns) if path.exists() else None


def check_weights() -> None:
    """Raise a WeightsError that names the first file that is missing or damaged."""
    shipped = set(map(path_for, built_in_variants()))
    for path in sorted(shipped | set(local_folder().glob("*.npz"))):
        _verified_bytes(path)


def load(path: Path) -> Network:
    with np.load(io.BytesIO(_verified_bytes(path))) as arrays:
        return Network(tuple(arrays[name].astype(np.float32) for name in arrays.files))


def save(path: Path, network: Network, record: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(path, *(layer.astype(np.float16) for layer in network.layers))
    _write_record(path, {"sha256": hashlib.sha256(path.read_bytes()).hexdigest(), **record})


def record_strength(variant: Variant, title: str, result: str) -> None:
    record = read_record(path_for(variant))
    record["strength"][title] = result
    _write_record(path_for(variant), record)


def read_record(path: Path) -> dict[str, Any]:
    record: dict[str, Any] = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    return record


def _write_record(path: Path, record: dict[str, Any]) -> None:
    path.with_suffix(".json").write_text(
        json.dumps(record, indent=1, ensure_ascii=False) + "\n", encoding="utf-8"
    )


@cache
def _load_once(path: Path, modified: int) -> Network:
    return load(path)


def _verified_bytes(path: Path) -> bytes:
    remedy = "Reinstall Barpoint." if path.parent == SHIPPED else "Restore it, or train the variant again."
    try:
        data, checksum = path.read_bytes(), read_record(path)["sha256"]
    except OSError as error:
        raise WeightsError(
            f"Cannot read the weights file {error.filename}: {error.strerror}. {remedy}"
        ) from None
    except (ValueError, KeyError, TypeError):
        raise WeightsError(f"The weights record {path.with_suffix('.json')} is damaged. {remedy}") from None
    if hashlib.sha256(data).hexdigest() != checksum:
        raise WeightsError(f"The weights file {path} is damaged: its checksum is wrong. {remedy}")
    return data
