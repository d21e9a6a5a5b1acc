"""A mean with its confidence interval."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple


class MeasuringError(Exception):
    """A measurement that cannot be made as asked."""


class Estimate(NamedTuple):
    mean: float
    margin: float
    """Half the width of the 95% confidence interval."""

    @classmethod
    def of(cls, samples: Sequence[float]) -> "Estimate":
        if len(samples) < 2:
            raise MeasuringError("That is too few to measure anything: ask for more.")
        return cls(fmean(samples), 1.96 * stdev(samples) / sqrt(len(samples)))

    def __format__(self, spec: str) -> str:
        return f"{self.mean:{spec}} ± {self.margin:{spec.lstrip('+')}}"
