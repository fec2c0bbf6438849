"""Call a function of the R files in this folder. Only numbers, flags and fixed words cross."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from genewire.core.errors import InputError, logger, warn

# (name, arguments) -> the reply of `evaluate` in bridge.R
Evaluator = Callable[[str, dict[str, Any]], Mapping[str, Any]]

BACKENDS = ("native", "r")
_BIOCONDUCTOR = ("WGCNA", "DESeq2")  # WGCNA is on CRAN, but some of its imports are not
_evaluator: Evaluator | None = None


class MissingBackendError(InputError):
    """rpy2, R or an R package cannot be used. The message says what mends it."""


class RError(RuntimeError):
    """R stopped with an error."""


def sources() -> list[str]:
    """Return the paths of the R files. Sourced into one environment, they define `evaluate`."""
    return sorted(map(str, Path(__file__).parent.glob("*.R")))


def set_evaluator(evaluator: Evaluator | None) -> Evaluator | None:
    """Send calls to this function instead of rpy2, or to rpy2 if None. Return the one before."""
    global _evaluator
    before, _evaluator = _evaluator, evaluator
    return before


def call(name: str, **arguments: Any) -> dict[str, Any]:
    """Run an R function, and return its named list as float64 arrays and strings.

    R's warnings and errors become Python's, and its messages are logged. Its random state and
    options are restored. The evaluator runs on the calling thread.
    """
    from genewire.r._embedded import evaluate

    reply = (evaluate if _evaluator is None else _evaluator)(name, _plain(arguments))
    for message in reply["messages"]:
        logger.info("R: %s", message)
    for message in dict.fromkeys(reply["warnings"]):
        warn(f"R: {message}")
    if package := reply.get("missing"):
        raise MissingBackendError(
            f"The R package {package} is not installed. In R, run: {_installation(package)}"
        )
    if "error" in reply:
        raise RError(f"R stopped in {name}: {reply['error']}")
    # An evaluator may hand over R's own, read-only memory.
    return {
        key: value if isinstance(value, str) else np.require(value, np.float64, ["C", "W", "O"])
        for key, value in reply["value"].items()
    }


def version(package: str = "base") -> str:
    """Load an R package and return its version. That of "base" is R's."""
    return call("package_version_text", package=package)["version"]


def _plain(value: Any) -> Any:
    """Make every number a double: R has no small or 64-bit integers."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if sparse.issparse(value):
        value = value.astype(np.float64).toarray()
    return np.asfortranarray(value, np.float64) if np.ndim(value) else float(value)


def _installation(package: str) -> str:
    if package in _BIOCONDUCTOR:
        return f'install.packages("BiocManager"); BiocManager::install("{package}")'
    return f'install.packages("{package}")'
