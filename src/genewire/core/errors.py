"""Errors, warnings and the argument checks that raise them."""

import logging
import sys
import warnings
from collections.abc import Collection, Iterable
from itertools import takewhile
from numbers import Real
from traceback import walk_stack
from typing import Any

import numpy as np

logger = logging.getLogger("genewire")


class InputError(ValueError):
    """The input cannot be used. The message names the cause and the remedy."""


class MissingError(InputError, KeyError):
    """A column, layer, group or result does not exist."""

    __str__ = ValueError.__str__  # KeyError would quote the whole message


class TooLargeError(InputError, MemoryError):
    """The input is past a stated limit, or past free memory."""


class GenewireWarning(UserWarning):
    """Part of the input was left out, or a result needs care."""


def warn(message: str) -> None:
    """Tell the user something that changes how a result should be read."""
    frames = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe()))
    inside = sum(1 for _ in takewhile(lambda module: module.startswith("genewire"), frames))
    warnings.warn(message, GenewireWarning, stacklevel=inside + 1)


def preview(names: Iterable[Any], limit: int = 5) -> str:
    """List the first few names, for a message.

    >>> preview("abcd", limit=2)
    "'a', 'b' and 2 more"
    """
    names = list(names)
    shown = ", ".join(repr(str(name)) for name in names[:limit]) or "none"
    return f"{shown} and {len(names) - limit:,} more" if len(names) > limit else shown


def check_choice(name: str, value: Any, allowed: Collection[Any]) -> None:
    """Refuse a value that is not one of those allowed."""
    if value not in list(allowed):
        raise InputError(f"{name} must be one of {', '.join(map(repr, allowed))}; got {value!r}.")


def check_integer(name: str, value: Any, minimum: int = 1) -> int:
    """Return a whole number as an int. R sends 25 as 25.0, so whole floats pass."""
    whole = isinstance(value, Real) and not isinstance(value, bool) and float(value).is_integer()
    if not whole or value < minimum:
        raise InputError(f"{name} must be a whole number of at least {minimum}; got {value!r}.")
    return int(value)


def check_between(name: str, value: Any, low: float, high: float) -> float:
    """Return a number from `low` to `high` as a float."""
    if not isinstance(value, Real) or isinstance(value, bool) or not low <= float(value) <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}; got {value!r}.")
    return float(value)


def as_list(value: Any) -> list[Any]:
    """Accept nothing, one item or many where a list is meant."""
    if value is None:
        return []
    return [value] if isinstance(value, str) or not np.iterable(value) else list(value)
