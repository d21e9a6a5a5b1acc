from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from games.engine import Variant, get_variant


def within(lowest: int, highest: int, **options: Any) -> "models.PositiveIntegerField[Any, Any]":
    """A bounded whole number, optional unless it has a default."""
    limits = [MinValueValidator(lowest), MaxValueValidator(highest)]
    optional = "default" not in options
    return models.PositiveIntegerField(validators=limits, null=optional, blank=optional, **options)


def choices_of(kinds: type[StrEnum]) -> list[tuple[str, str]]:
    """For a column that stores one of the formats' enums, which cannot be Django's own kind."""
    return [(kind.value, kind.value.capitalize()) for kind in kinds]


def variant_with(key: str, house_rules: Mapping[str, str]) -> Variant:
    """A stage keeps one set of house rules; each variant takes those that it declares."""
    declared = get_variant(key).house_rules
    return get_variant(key, **{name: value for name, value in house_rules.items() if name in declared})
